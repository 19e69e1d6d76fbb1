import pytest
import torch

from foundry.training.pen import published, steadied
from models.optimise import TrainingConfig
from models.pen import LENGTH, PAPER, TIP, Actor, Pen, padded, put
from models.pen_guided import CHANNELS, GuidedActor
from models.pen_measures import curvatures, distance, quality_map
from models.pen_training import Imitation, train_imitation, train_prediction


def arcs(count, radius=0.35):
    """Most of a circle, from anywhere on it."""
    angles = 2 * torch.pi * torch.rand(count, 1) + torch.linspace(0, 5, LENGTH)
    return 0.5 + radius * torch.stack([angles.cos(), angles.sin()], 2)


def miss(actor, real):
    return (actor.write(real, 20) - real)[:, 20:].norm(dim=2).mean().item()


def test_a_state_is_the_path_so_far_and_zeros():
    paths, t, action = torch.rand(2, LENGTH, 2), torch.tensor([3, 49]), torch.tensor([[0.1, 0.2], [0.3, 0.4]])
    state = padded(put(paths, t, action), t + 1)
    assert torch.equal(state[0, :3, :2], paths[0, :3])
    assert state[0, 3].tolist() == pytest.approx([0.1, 0.2, 1]) and not state[0, 4:].any()
    assert state[1, :, 2].all()


@pytest.mark.parametrize(
    ("make", "channels", "written"),
    [(lambda: Actor(PAPER, 8), 2, 2), (lambda: Actor(TIP, 8), 2, 2), (GuidedActor, CHANNELS, 3)],
)
def test_no_actor_sees_what_is_not_yet_written(make, channels, written):
    actor, paths, t = make(), torch.rand(LENGTH, LENGTH, channels), torch.arange(LENGTH)
    other = paths.clone()
    other[..., :written] += torch.ones(LENGTH, LENGTH).triu()[..., None]
    assert torch.equal(actor(paths, t), actor(other, t))
    assert not torch.equal(actor(paths[:-1], t[1:]), actor(other[:-1], t[1:]))


def test_q_is_the_reward_and_the_discounted_value_until_the_end():
    pen, paths, actions = Pen(Actor(PAPER, 8), discount=0.7), arcs(2), torch.rand(2, 2)
    t = torch.tensor([10, LENGTH - 1])
    after = put(paths, t, actions)
    wanted = pen.discriminator(after, t + 1) + torch.tensor([0.7, 0]) * pen.critic(after, t + 1)
    assert torch.allclose(pen.quality(paths, t, actions), wanted)
    corner = pen.quality(paths[:1], t[:1], torch.tensor([[0.875, 0.125]]))
    assert quality_map(pen, paths[0], 10, 4)[0, 3].item() == pytest.approx(corner.item(), abs=1e-5)


def test_curvature_is_one_over_the_radius_at_every_scale():
    for delta in (1, 7, 20):
        assert curvatures(arcs(5, 0.3), delta).numpy() == pytest.approx(1 / 0.3, rel=0.01)
    assert distance(arcs(9, 0.3), arcs(5, 0.3)) == 0
    assert distance(arcs(9, 0.3), arcs(5, 0.45)) == pytest.approx(1)
    assert curvatures(torch.zeros(1, LENGTH, 2), 1).isinf().all()


@pytest.mark.parametrize("view", [PAPER, TIP])
def test_prediction_learns_to_go_on_with_a_curve(view):
    actor, unseen = Actor(view, 8), arcs(20)
    before = miss(actor, unseen)
    train_prediction(actor, arcs(200), TrainingConfig(200, 32, 1e-2))
    assert miss(actor, unseen) < 0.5 * before


def test_the_published_imitation_learns_from_its_reward_alone():
    real = torch.tensor([0.2, 0.8]) + 0.02 * torch.randn(100, LENGTH, 2)
    pen = published(real, 150, width=8)
    assert miss(pen.actor, real) < 0.75 * miss(Actor(PAPER, 8), real)


def test_the_critic_learns_that_bad_rewards_add_up():
    pen, real, t = Pen(Actor(PAPER, 16)), arcs(100), torch.full((100,), 25)
    train_imitation(pen, real, Imitation(TrainingConfig(150, 16, 3e-3), pace=0))
    own = pen.actor.write(real, 10)
    assert pen.critic(own, t).mean() < 1.3 * pen.discriminator(own, t).mean() < 0


def test_imitation_learns_a_reward_that_prefers_real_paths():
    real, unseen, t = arcs(200), arcs(40), torch.full((40,), 30)
    pen = steadied(Actor(TIP, 8), real, 50, anchor=0, penalty=1e-3)
    own = pen.actor.write(unseen, 10)
    assert (pen.discriminator(unseen, t) > pen.discriminator(own, t)).float().mean() > 0.8
