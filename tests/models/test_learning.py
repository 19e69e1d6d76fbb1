"""Each network must get better at its job, not merely finish training."""

import copy
from dataclasses import replace
from unittest.mock import Mock

import numpy as np
import pytest
import torch

from foundry.hanzi.render import skeleton_picture
from foundry.reference import bundled
from foundry.skeletons.baseline import Written
from foundry.skeletons.hints import bare_batch, batch_of
from foundry.skeletons.table import Table
from foundry.strokes.batches import characters_of
from models import augmentation, finder_training, optimise, paper
from models.batch import HINTS, joined
from models.bboxnet import BBoxNet, train_bboxnet
from models.finder import PICTURE, Finder
from models.mpnet import MPNet, distance, train_mpnet
from models.optimise import Optimiser, TrainingConfig
from models.renderer import Renderer, train_renderer
from models.tps import MAX_OFFSET, box_of, normalised

SLANT = np.float32([[0.9, -0.3], [0.2, 1.1]])


def slanted(text, bare=False):
    table = Table(text, bundled())
    count = len(table.reference)
    truth = Written(table, table.reference @ SLANT, np.ones(count, np.float32))
    if bare:
        return bare_batch(table, truth)
    return batch_of(
        table, table.reference, np.zeros((count, HINTS, 12, 2)), np.zeros((count, HINTS + 1)), truth
    )


def shape_error(shapes, batch):
    return float(distance(shapes, normalised(batch.target)).mean())


def box_error(boxes, batch):
    return float((boxes - box_of(batch.target)).abs().mean())


def test_mpnet_learns_a_slant_that_carries_over_to_other_characters():
    known, others, network = (
        slanted(bundled().sheet_characters()[:60]),
        slanted(bundled().sheet_characters()[60:100]),
        MPNet(),
    )
    rewards = train_mpnet(network, known, TrainingConfig(150, 64, 3e-3))
    assert abs(rewards[0]) < 1e-5 < 0.02 < np.mean(rewards[-30:])
    assert shape_error(network.shapes(others), others) < 0.4 * shape_error(normalised(others.start), others)
    context = network.encoder.context(others)
    assert network(others, 1e3 * context, others.start, torch.zeros(len(context))).abs().max() <= MAX_OFFSET


def test_bboxnet_learns_a_slant_that_carries_over_to_other_characters():
    known, others, network = (
        slanted(bundled().sheet_characters()[:100]),
        slanted(bundled().sheet_characters()[100:140]),
        BBoxNet(),
    )
    train_bboxnet(network, known, normalised(known.start), TrainingConfig(80, 16, 2e-3))
    assert box_error(network.boxes(others, normalised(others.start)), others) < 0.5 * box_error(
        box_of(others.start), others
    )


def test_strokes_without_weight_teach_nothing():
    batch, network = slanted("永和九年"), BBoxNet()
    train_bboxnet(network, replace(batch, weight=0 * batch.weight), batch.start, TrainingConfig(5, 4, 1e-2))
    assert torch.equal(network.boxes(batch, batch.start), box_of(batch.start))


def test_the_papers_resnets_learn():
    batch, mpnet = slanted("十二", bare=True), MPNet(paper.StatePictures(), 1)
    rewards = train_mpnet(mpnet, batch, replace(paper.MPNET_CONFIG, steps=10, batch=4, rate=1e-3))
    assert np.mean(rewards[-3:]) > 0.02
    errors = train_bboxnet(
        BBoxNet(paper.StrokePictures()),
        batch,
        normalised(batch.start),
        replace(paper.bboxnet_config(2), steps=10),
    )
    assert errors[-1] < 0.7 * errors[0]


def test_the_renderer_learns_a_pen_that_swells_at_the_end():
    table = Table("永和九年", bundled())
    pictures = torch.from_numpy(
        np.stack([skeleton_picture(table.reference[table.rows(c)] * 170 + 128, 3, 128) for c in range(4)])
    )
    losses = train_renderer(
        Renderer(), pictures, (pictures[:, 0] + 2 * pictures[:, 4] > 0).float(), TrainingConfig(80, 4, 5e-3)
    )
    assert np.mean(losses[-15:]) < 0.6 * np.mean(losses[:15])


def test_the_finder_learns_to_move_strokes_onto_ink():
    characters, finder = characters_of("十二八人", bundled()), Finder()
    pictures, strokes = augmentation.synthesised(characters.points, characters, PICTURE)
    fonts = finder_training.Specimens(
        (255 * pictures[:, None].expand(-1, 2, -1, -1)).byte(), strokes, torch.arange(4)
    )
    errors = finder_training.train_finder(
        finder,
        characters,
        torch.arange(4)[:, None],
        fonts,
        TrainingConfig(70, 12, 3e-3, muon=True),
    )
    assert np.mean(errors[-15:]) < 0.85 * np.mean(errors[:15])


def test_a_step_of_the_finder_reads_no_value_so_a_gpu_can_replay_it():
    characters, meta = characters_of("十二八人", bundled()), torch.device("meta")
    examples = finder_training.Examples(characters, torch.arange(4)[:, None], None, long=True)
    vars(examples).update({name: x.to(meta) for name, x in vars(examples).items() if hasattr(x, "to")})
    assert finder_training.learn_from(
        examples, Finder().to(meta), Mock(config=TrainingConfig(1, 4, 1))
    ).is_meta


@pytest.mark.parametrize("muon", [False, True])
def test_the_optimiser_steps_as_torchs_do(muon):
    ours, inputs = torch.nn.Linear(24, 16, bias=False), torch.randn(50, 24)
    theirs, start = copy.deepcopy(ours), ours.weight.clone()
    shared = {"lr": 0.01, "weight_decay": optimise.WEIGHT_DECAY}
    known = (
        torch.optim.Muon(theirs.parameters(), adjust_lr_fn="match_rms_adamw", **shared)
        if muon
        else torch.optim.AdamW(theirs.parameters(), betas=optimise.BETAS, **shared)
    )
    optimiser = Optimiser(ours, TrainingConfig(8, 1, 0.01, lambda done: 1, muon))
    for _ in optimiser:
        optimiser.learn(ours(inputs).square().mean())
        known.zero_grad()
        theirs(inputs).square().mean().backward()
        known.step()
    assert (ours.weight - theirs.weight).norm() < (0.05 if muon else 1e-4) * (ours.weight - start).norm()


def test_joined_batches_keep_each_stroke_with_its_character():
    first, second = slanted("一二"), slanted("赢永")
    both = joined([first, second])
    assert torch.equal(both.start[both.index()[3, :5]], second.start[-5:])
    assert torch.equal(
        both.characters.points[both.characters.present][:3], first.characters.points[first.characters.present]
    )


def test_a_stopped_run_goes_on_from_its_checkpoint(tmp_path, monkeypatch):
    monkeypatch.setattr(optimise, "CHECKPOINT_SECONDS", 0)

    def run(checkpoint, stop=None):
        torch.manual_seed(0)
        network, taken = torch.nn.Linear(3, 1), []
        optimiser = Optimiser(network, TrainingConfig(20, 1, 0.1, checkpoint=checkpoint))
        for step in optimiser:
            if step == stop:
                break
            optimiser.learn(network(torch.ones(3)).square().sum())
            taken.append(step)
        return network.weight.tolist(), taken

    run(tmp_path / "run", stop=12)
    weights, taken = run(tmp_path / "run")
    assert taken == list(range(12, 20))
    assert weights[0] == pytest.approx(run(None)[0][0])
