"""Trains the learned pen on recorded trajectories."""

import logging
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from foundry.core.errors import InputError
from foundry.signs.lines import evenly, frame, pairs
from foundry.training.pen_pairs import guided_examples
from foundry.training.trajectories import Trajectory
from models.optimise import TrainingConfig
from models.pen import LENGTH, PAPER, WIDTH, Actor, Pen
from models.pen_guided import GuidedActor
from models.pen_training import Imitation, train_imitation, train_prediction
from models.storage import save

GUIDED_STEPS, PAPER_STEPS = 1500, 20_000  # of imitation
PREDICTION = 3  # steps of prediction, which cost about as much as one step of the published imitation
STRIDE = 8
STRIDE_DISCOUNT = 0.5  # over a whole stride: about the usual 0.9 for each point

log = logging.getLogger(__name__)


def paths_of(trajectories: Sequence[Trajectory]) -> Tensor:
    """(N, LENGTH, 2): each character as one line of even steps, in the middle of the unit square."""
    joined = (np.asarray(np.concatenate(strokes)[:, :2] @ [1, 1j], complex) for strokes in trajectories)
    lines = np.array([evenly(line, LENGTH) for line in joined])
    centre, size = frame(lines)
    return torch.from_numpy(pairs((lines - centre) / size.clip(1e-9)) + np.float32(0.5))


def predicting(actor: Actor, real: Tensor, steps: int) -> Actor:
    train_prediction(actor.to(real.device), real, TrainingConfig(steps, 64, 3e-3 * min(1, 32 / actor.width)))
    return actor


def published(real: Tensor, steps: int, width: int = WIDTH) -> Pen:
    """GAIL as the paper describes it. The paper gives no rates, discount or schedule."""
    pen = Pen(Actor(PAPER, width)).to(real.device)
    config = TrainingConfig(steps, 32, 2e-3 * min(1, 32 / width))
    train_imitation(pen, real, Imitation(config, pace=0.3, exploration=0.002))
    return pen


def steadied(actor: Actor, real: Tensor, steps: int, anchor: float, penalty: float, first: int = 1) -> Pen:
    """GAIL for an actor that can already predict, with every remedy that `Imitation` has."""
    pen, config = Pen(actor, STRIDE_DISCOUNT).to(real.device), TrainingConfig(steps, 32, 2e-3)
    imitation = Imitation(config, first=first, stride=STRIDE, anchor=anchor, penalty=penalty, averaged=0.25)
    train_imitation(pen, real, imitation)
    return pen


def train_paper_pen(
    trajectories: Sequence[Trajectory], folder: Path, device: torch.device, seed: int, steps: int | None
) -> None:
    """Saves the published model's three networks as `pen`, and the prediction model as `actor`."""
    torch.manual_seed(seed)
    real, steps = paths_of(trajectories).to(device), steps or PAPER_STEPS
    log.info("paper-pen: %d steps of imitation on %d characters", steps, len(real))
    save(published(real, steps), folder)
    log.info("paper-pen: %d steps of prediction", PREDICTION * steps)
    save(predicting(Actor(), real, PREDICTION * steps), folder)


def train_guided_pen(
    trajectories: Sequence[Trajectory], folder: Path, device: torch.device, seed: int, steps: int | None
) -> None:
    """Saves the actor that writes a font's digits and letters."""
    torch.manual_seed(seed)
    real, steps = guided_examples(trajectories, seed).to(device), steps or GUIDED_STEPS
    if not len(real):
        raise InputError(
            "no_guided_strokes",
            "No stroke in the pen files is like a stroke of a digit or a letter; give files that have some.",
        )
    actor = GuidedActor().to(device)
    log.info("pen: %d steps of prediction on %d guided strokes", PREDICTION * steps, len(real))
    train_prediction(actor, real, TrainingConfig(PREDICTION * steps, 128, 4e-3, muon=True), first=0)
    log.info("pen: %d steps of imitation", steps)
    save(steadied(actor, real, steps, anchor=1, penalty=2e-4, first=0).actor, folder)
