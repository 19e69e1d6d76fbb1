"""Which networks learn a hand, and for how long: the default's, or FontRL's as published."""

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np
import torch

from foundry.core.context import Context
from foundry.core.options import Method
from foundry.core.parallel import cores
from foundry.hanzi import render
from foundry.reference import bundled
from foundry.skeletons.baseline import Written
from foundry.skeletons.hints import bare_batch
from foundry.skeletons.learn import Networks, default_networks, learn, paper_networks, predict
from foundry.skeletons.table import Table
from foundry.strokes.ownership import Donor
from models import paper
from models.optimise import TrainingConfig
from models.renderer import Renderer
from models.storage import pretrained


@dataclass(frozen=True)
class Training:
    """MPNet and BBoxNet with their schedules; then the renderer's schedule, on so many `examples`."""

    networks: Networks
    renderer: TrainingConfig
    examples: int


class Learners(Protocol):
    def renderer(self) -> Renderer:
        """As it is before it sees the hand."""

    def training(self, donors: Sequence[Donor], wanted: Table, context: Context, inputs: object) -> Training:
        """`inputs` name the run, for its checkpoints."""


class Pretrained:
    def renderer(self) -> Renderer:
        return pretrained(Renderer())

    def training(self, donors: Sequence[Donor], wanted: Table, context: Context, inputs: object) -> Training:
        return Training(default_networks(), render.CONFIG, render.EXAMPLES)


class Published:
    def renderer(self) -> Renderer:
        return Renderer(paper.RENDERED, paper.RENDERER_WIDTHS)

    def training(self, donors: Sequence[Donor], wanted: Table, context: Context, inputs: object) -> Training:
        torch.set_num_threads(cores())  # ResNets do gain from threads
        first, second, third = (
            context.cache.checkpoint("style", name, inputs) for name in ("mpnet", "bboxnet", "renderer")
        )
        networks = paper_networks(len(donors), (first, second))
        if context.device.type == "cpu":  # MPNet also predicts the written strokes, for BBoxNet to learn from
            strokes = len(wanted.reference) + sum(len(donor.skeleton) for donor in donors)
            context.progress.notice(paper_notice(networks, strokes, context.device))
        return Training(networks, replace(paper.RENDERER_CONFIG, checkpoint=third), paper.RENDERER_EXAMPLES)


LEARNERS: dict[Method, Learners] = {"default": Pretrained(), "paper": Published()}


def paper_pace(device: torch.device, steps: int = 4) -> tuple[float, float, float]:
    """The hours that the paper's networks take here: a step of MPNet, one of BBoxNet, a predicted stroke."""
    table = Table("总" * 4, bundled())  # one batch of characters of the usual length
    written = Written(table, table.reference, np.ones(len(table.reference), np.float32))
    batch, networks = bare_batch(table, written).to(device), paper_networks(len(table.text))
    ticks: list[float] = []
    short = replace(
        networks,
        mpnet_config=replace(networks.mpnet_config, steps=steps),
        bboxnet_config=replace(networks.bboxnet_config, steps=steps),
    )
    learn(short, batch, lambda done: ticks.append(time.perf_counter() / 3600))
    predict(short, batch)
    first, second = np.median(np.diff(np.reshape(ticks, (2, steps))), axis=1)
    return first, second, (time.perf_counter() / 3600 - ticks[-1]) / len(table.reference)


def paper_hours(samples: int, device: torch.device, steps: int = 4) -> float:
    """How long the paper's whole schedule for MPNet and BBoxNet takes here."""
    first, second, _ = paper_pace(device, steps)
    return first * paper.MPNET_CONFIG.steps + second * paper.bboxnet_config(samples).steps


def paper_notice(networks: Networks, strokes: int, device: torch.device) -> str:
    """Counts what the checkpoints have left of the training, and predicting so many strokes."""
    left = networks.mpnet_config.steps_left(), networks.bboxnet_config.steps_left(), strokes
    hours = math.ceil(np.dot(paper_pace(device), left))
    notice = f"The paper's method will take about {hours} more hour{'s' * (hours > 1)} here."
    resumes = " If it is stopped, the same command goes on from where it was."
    return notice + resumes if networks.mpnet_config.checkpoint else notice
