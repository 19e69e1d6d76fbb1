import numpy as np
import pytest
import torch

from app.cli import main
from foundry.core.device import one_thread_a_task
from foundry.signs.lines import evenly
from foundry.signs.references import references
from foundry.training.pen_pairs import guided_examples
from foundry.training.trajectories import read_trajectories
from models.pen import Actor, Pen
from models.pen_guided import DEPARTURE, GUIDE, SPEED, GuidedActor
from models.storage import pretrained


@pytest.fixture(scope="module")
def recording(tmp_path_factory):
    """A writer who starts each stroke slowly, and gets quicker."""
    one_thread_a_task()
    rng, lines = np.random.default_rng(0), []
    for at, char in enumerate("23679" * 4):
        line = evenly(references()[char].strokes[0].line, 29**2 + 1)[np.arange(30) ** 2]
        line = 500 * line * (1 + complex(*rng.normal(0, 0.1, 2)))
        lines += [f".SEGMENT DIGIT {at}", ".PEN_DOWN", *(f"{z.real:.1f} {z.imag:.1f}" for z in line)]
    path = tmp_path_factory.mktemp("pen") / "digits.dat"
    path.write_text("\n".join(lines))
    return path


def train(folder, *words):
    return main(["train", "-o", str(folder), "--device", "cpu", *map(str, words)])


def test_each_stroke_gets_a_guide_that_it_follows(recording):
    paths = guided_examples(read_trajectories([recording]), 0)
    assert len(paths) >= 20
    assert paths[..., DEPARTURE].norm(dim=2).mean() < 0.02
    assert (paths[..., GUIDE].amax(1) - paths[..., GUIDE].amin(1)).amax(1).numpy() == pytest.approx(1)


def test_the_guided_pen_learns_how_the_writer_speeds_up(recording, tmp_path):
    assert train(tmp_path, "--only", "pen", "--pen", recording, "--pen-steps", 25) == 0
    guides = guided_examples(read_trajectories([recording]), 1)
    speeds = pretrained(GuidedActor(), tmp_path).write(guides, 0)[..., SPEED]
    assert speeds[:, -10:].mean() > speeds[:, :3].mean() + 0.5


def test_the_published_networks_are_saved_at_the_papers_size(recording, tmp_path):
    assert train(tmp_path, "--only", "paper-pen", "--pen", recording, "--pen-steps", 1) == 0
    for actor in (pretrained(Pen(Actor()), tmp_path).actor, pretrained(Actor(), tmp_path)):
        assert [actor.layers[at].out_channels for at in (0, 2)] == [128, 64]
        assert actor.write(torch.rand(1, 50, 2), 45).isfinite().all()


def test_faults_are_named_before_any_training(recording, tmp_path, capsys):
    (tmp_path / "short.txt").write_text("START\n0,0,0\n1,1,1\n")
    for folder, words, message in [
        (tmp_path / "out", ["--only", "pen"], "name files with --pen"),
        (tmp_path / "out", ["--pen", tmp_path / "none.dat"], "none.dat cannot be read"),
        (tmp_path / "out", ["--only", "pen", "--pen", tmp_path / "short.txt"], "No stroke"),
        (recording, ["--pen", recording], "cannot be written"),
        (tmp_path / "out", ["--only", "pen", "--pen", recording, "--seed", -1], "for seed"),
    ]:
        assert train(folder, *words) == 2
        assert message in capsys.readouterr().err
    assert not list(tmp_path.rglob("*.safetensors"))
