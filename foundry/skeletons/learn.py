"""Fine-tunes MPNet and BBoxNet on one hand, and predicts its skeletons."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Protocol

import numpy as np
import torch

from foundry.core.glyph import EXTENT
from foundry.core.parallel import in_batches
from foundry.core.polylines import Floats
from foundry.skeletons.guess import Written, first_guesses
from foundry.skeletons.hints import bare_scene, hinted_scene
from foundry.skeletons.priors import priors_of
from foundry.skeletons.table import Table
from models import paper
from models.bboxnet import BBoxNet, train_bboxnet
from models.mpnet import MPNet, train_mpnet
from models.optimise import Lesson
from models.scene import Scene
from models.storage import pretrained
from models.tps import in_box

# Fine-tuning is short and gentle: more of it learns the samples by heart, and predicts the rest worse.
MPNET_LESSON = Lesson(steps=120, batch=256, rate=3e-4)
BBOXNET_LESSON = Lesson(steps=100, batch=32, rate=3e-4)
PREDICTED = 1700  # characters in one task: fewer share out better, and need more padding


class Recovered(Protocol):
    @property
    def char(self) -> str: ...
    @property
    def skeleton(self) -> Floats: ...
    @property
    def confidence(self) -> Floats: ...


@dataclass(frozen=True)
class Skeletons:
    """(T, POINTS, 2) strokes in glyph pixels, y down, with each character balanced on the origin."""

    table: Table
    strokes: Floats


@dataclass(frozen=True)
class Style:
    """The two networks, the lessons that teach them a hand, and whether they take hints."""

    mpnet: MPNet
    bboxnet: BBoxNet
    mpnet_lesson: Lesson = MPNET_LESSON
    bboxnet_lesson: Lesson = BBOXNET_LESSON
    hinted: bool = True


def default_style() -> Style:
    return Style(pretrained(MPNet()), pretrained(BBoxNet()))


def paper_style(characters: int, checkpoints: tuple[Path | None, Path | None] = (None, None)) -> Style:
    first, second = checkpoints
    return Style(
        MPNet(paper.StatePictures(), paper.STEPS),
        BBoxNet(paper.StrokePictures()),
        replace(paper.MPNET_LESSON, checkpoint=first),
        replace(paper.bboxnet_lesson(characters), checkpoint=second),
        hinted=False,
    )


def written_of(fits: Sequence[Recovered]) -> Written:
    table = Table([fit.char for fit in fits])
    strokes = table.centred(np.concatenate([fit.skeleton for fit in fits]) / np.float32(EXTENT))
    return Written(table, strokes, np.concatenate([fit.confidence for fit in fits]) + np.float32(1e-3))


def scenes(written: Written, wanted: Table, hinted: bool) -> tuple[Scene, Scene]:
    """The scene to learn from, and the scene to predict."""
    if not hinted:
        return bare_scene(written.table, written), bare_scene(wanted)
    own, others = first_guesses(written, wanted, (priors_of(written.table), priors_of(wanted)))
    return hinted_scene(written, own, written.table, own, written), hinted_scene(written, own, wanted, others)


def learn(style: Style, scene: Scene, advance: Callable[[float], None] = lambda done: None) -> None:
    """Trains both networks in place, on the scene's device."""
    mpnet, bboxnet = style.mpnet.to(scene.start.device), style.bboxnet.to(scene.start.device)
    train_mpnet(mpnet, scene, replace(style.mpnet_lesson, advance=lambda done: advance(done / 2)))
    lesson = replace(style.bboxnet_lesson, advance=lambda done: advance((1 + done) / 2))
    train_bboxnet(bboxnet, scene, mpnet.shapes(scene), lesson)


def predict(style: Style, scene: Scene) -> Floats:
    def of(characters: Sequence[int]) -> list[Floats]:
        part = scene.part(characters[0], characters[-1] + 1)
        shapes = style.mpnet.shapes(part)
        return [in_box(shapes, style.bboxnet.boxes(part, shapes)).cpu().numpy()]

    return np.concatenate(in_batches(of, range(len(scene.characters)), size=PREDICTED))


def guess_skeletons(fits: Sequence[Recovered], text: str) -> Skeletons:
    """The first guess alone: nearly as good as `predict_skeletons`, and at once."""
    written, wanted = written_of(fits), Table(text)
    guess = first_guesses(written, wanted, (priors_of(written.table), priors_of(wanted)))[1]
    return Skeletons(wanted, wanted.centred(guess) * np.float32(EXTENT))


def predict_skeletons(
    fits: Sequence[Recovered], text: str, style: Style, device: torch.device, advance: Callable[[float], None]
) -> Skeletons:
    """Skeletons of every character of `text`, in the hand that wrote `fits`."""
    wanted = Table(text)
    known, unknown = scenes(written_of(fits), wanted, style.hinted)
    learn(style, known.to(device), lambda done: advance(0.3 + 0.45 * done))
    return Skeletons(wanted, wanted.centred(predict(style, unknown.to(device))) * np.float32(EXTENT))
