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
from foundry.reference import Reference
from foundry.skeletons.baseline import Written, regression_baseline
from foundry.skeletons.hints import bare_batch, hinted_batch
from foundry.skeletons.priors import priors_of
from foundry.skeletons.table import Table
from models import paper
from models.batch import StrokeBatch
from models.bboxnet import BBoxNet, train_bboxnet
from models.mpnet import MPNet, train_mpnet
from models.optimise import TrainingConfig
from models.storage import pretrained
from models.tps import in_box

# Fine-tuning is short and gentle: more of it learns the samples by heart, and predicts the rest worse.
MPNET_CONFIG = TrainingConfig(steps=20, batch=256, rate=5e-4)
BBOXNET_CONFIG = TrainingConfig(steps=36, batch=24, rate=9e-4)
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
class Networks:
    """The two networks, the configs that teach them a hand, and whether they take hints."""

    mpnet: MPNet
    bboxnet: BBoxNet
    mpnet_config: TrainingConfig = MPNET_CONFIG
    bboxnet_config: TrainingConfig = BBOXNET_CONFIG
    hinted: bool = True


def default_networks() -> Networks:
    return Networks(pretrained(MPNet()), pretrained(BBoxNet()))


def paper_networks(characters: int, checkpoints: tuple[Path | None, Path | None] = (None, None)) -> Networks:
    first, second = checkpoints
    return Networks(
        MPNet(paper.StatePictures(), paper.STEPS),
        BBoxNet(paper.StrokePictures()),
        replace(paper.MPNET_CONFIG, checkpoint=first),
        replace(paper.bboxnet_config(characters), checkpoint=second),
        hinted=False,
    )


def written_of(fits: Sequence[Recovered], reference: Reference) -> Written:
    table = Table([fit.char for fit in fits], reference)
    strokes = table.centred(np.concatenate([fit.skeleton for fit in fits]) / np.float32(EXTENT))
    return Written(table, strokes, np.concatenate([fit.confidence for fit in fits]) + np.float32(1e-3))


def batches_of(written: Written, wanted: Table, hinted: bool) -> tuple[StrokeBatch, StrokeBatch]:
    """The batch to learn from, and the batch to predict."""
    if not hinted:
        return bare_batch(written.table, written), bare_batch(wanted)
    own, others = regression_baseline(written, wanted, (priors_of(written.table), priors_of(wanted)))
    return hinted_batch(written, own, written.table, own, written), hinted_batch(written, own, wanted, others)


def learn(
    networks: Networks, batch: StrokeBatch, advance: Callable[[float], None] = lambda done: None
) -> None:
    """Trains both networks in place, on the batch's device."""
    mpnet, bboxnet = networks.mpnet.to(batch.start.device), networks.bboxnet.to(batch.start.device)
    train_mpnet(mpnet, batch, replace(networks.mpnet_config, advance=lambda done: advance(done / 2)))
    config = replace(networks.bboxnet_config, advance=lambda done: advance((1 + done) / 2))
    train_bboxnet(bboxnet, batch, mpnet.shapes(batch), config)


def predict(networks: Networks, batch: StrokeBatch) -> Floats:
    def of(characters: Sequence[int]) -> list[Floats]:
        part = batch.part(characters[0], characters[-1] + 1)
        shapes = networks.mpnet.shapes(part)
        return [in_box(shapes, networks.bboxnet.boxes(part, shapes)).cpu().numpy()]

    return np.concatenate(in_batches(of, range(len(batch.characters)), size=PREDICTED))


def baseline_skeletons(fits: Sequence[Recovered], wanted: Table) -> Skeletons:
    """The baseline alone: nearly as good as `predict_skeletons`, and at once."""
    written = written_of(fits, wanted.source)
    guess = regression_baseline(written, wanted, (priors_of(written.table), priors_of(wanted)))[1]
    return Skeletons(wanted, wanted.centred(guess) * np.float32(EXTENT))


def predict_skeletons(
    fits: Sequence[Recovered],
    wanted: Table,
    networks: Networks,
    device: torch.device,
    advance: Callable[[float], None],
) -> Skeletons:
    """Skeletons of every wanted character, in the hand that wrote `fits`."""
    known, unknown = batches_of(written_of(fits, wanted.source), wanted, networks.hinted)
    learn(networks, known.to(device), lambda done: advance(0.3 + 0.45 * done))
    return Skeletons(wanted, wanted.centred(predict(networks, unknown.to(device))) * np.float32(EXTENT))
