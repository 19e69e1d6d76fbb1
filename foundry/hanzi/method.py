"""The two ways to learn a hand: the default, and FontRL as published."""

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import safetensors.torch
import torch

from foundry.core.cache import Cache, digest
from foundry.core.device import one_thread_a_task
from foundry.core.options import Options
from foundry.core.parallel import cores
from foundry.core.progress import Progress
from foundry.core.sample import Sample
from foundry.hanzi import render
from foundry.reference.strokes import stroke_count
from foundry.skeletons.guess import Written
from foundry.skeletons.hints import bare_scene
from foundry.skeletons.learn import (
    Skeletons,
    Style,
    default_style,
    learn,
    paper_style,
    predict,
    predict_skeletons,
)
from foundry.skeletons.table import Table
from foundry.strokes.ownership import Donor
from models import paper
from models.renderer import Renderer
from models.storage import pretrained

RELEARN_SHARE = 0.03  # of the samples: a rebuild after fewer changes keeps what was learned


@dataclass(frozen=True)
class Learned:
    """What a job knows of a hand. `identity` stays the same for as long as this is reused."""

    skeletons: Skeletons
    renderer: Renderer
    identity: str


def paper_pace(device: torch.device, steps: int = 4) -> tuple[float, float, float]:
    """The hours that the paper's networks take here: a step of MPNet, one of BBoxNet, a predicted stroke."""
    table = Table("总" * 4)  # one batch of characters of the usual length
    written = Written(table, table.reference, np.ones(len(table.reference), np.float32))
    scene, style = bare_scene(table, written).to(device), paper_style(len(table.text))
    ticks: list[float] = []
    short = replace(
        style,
        mpnet_lesson=replace(style.mpnet_lesson, steps=steps),
        bboxnet_lesson=replace(style.bboxnet_lesson, steps=steps),
    )
    learn(short, scene, lambda done: ticks.append(time.perf_counter() / 3600))
    predict(short, scene)
    first, second = np.median(np.diff(np.reshape(ticks, (2, steps))), axis=1)
    return first, second, (time.perf_counter() / 3600 - ticks[-1]) / len(table.reference)


def paper_hours(samples: int, device: torch.device, steps: int = 4) -> float:
    """How long the paper's whole schedule for MPNet and BBoxNet takes here."""
    first, second, _ = paper_pace(device, steps)
    return first * paper.MPNET_LESSON.steps + second * paper.bboxnet_lesson(samples).steps


def paper_notice(style: Style, text: str, device: torch.device) -> str:
    """Counts what the checkpoints have left of the training, and predicting the strokes of `text`."""
    left = style.mpnet_lesson.steps_left(), style.bboxnet_lesson.steps_left(), sum(map(stroke_count, text))
    hours = math.ceil(np.dot(paper_pace(device), left))
    notice = f"The paper's method will take about {hours} more hour{'s' * (hours > 1)} here."
    resumes = " If it is stopped, the same command goes on from where it was."
    return notice + resumes if style.mpnet_lesson.checkpoint else notice


def learn_hand(
    samples: Sequence[Sample],
    donors: Sequence[Donor],
    text: str,
    options: Options,
    device: torch.device,
    cache: Cache,
    progress: Progress,
) -> Learned:
    """Skeletons for every character of `text`, and a renderer, in the hand of the samples."""
    settings, digests = (options.method, options.seed, text), [sample.digest for sample in samples]
    published = options.method == "paper"
    renderer = (Renderer(paper.RENDERED, paper.RENDERER_WIDTHS) if published else pretrained(Renderer())).to(
        device
    )
    saved = cache.load("style", settings)
    if saved and len(set(digests) ^ set(saved["digests"].tolist())) <= 2 * RELEARN_SHARE * len(digests):
        renderer.load_state_dict(safetensors.torch.load(saved["renderer"].tobytes()))
        return Learned(
            Skeletons(Table(text), saved["strokes"]),
            renderer.eval(),
            digest(settings, saved["digests"].tolist()),
        )

    if published:
        torch.set_num_threads(cores())  # ResNets do gain from threads
        first, second, third = (
            cache.checkpoint("style", name, (settings, digests)) for name in ("mpnet", "bboxnet", "renderer")
        )
        style, lesson, examples = (
            paper_style(len(donors), (first, second)),
            replace(paper.RENDERER_LESSON, checkpoint=third),
            paper.RENDERER_EXAMPLES,
        )
        if device.type == "cpu":  # MPNet also predicts the written strokes, for BBoxNet to learn from
            progress.notice(paper_notice(style, text + "".join(donor.char for donor in donors), device))
    else:
        style, lesson, examples = default_style(), render.LESSON, render.EXAMPLES
    skeletons = predict_skeletons(
        donors, text, style, device, lambda done: progress.advance("style", 0.9 * done)
    )
    render.fine_tune(
        renderer,
        samples,
        donors,
        replace(lesson, advance=lambda done: progress.advance("style", 0.9 + 0.1 * done)),
        examples,
    )
    one_thread_a_task()
    weights = safetensors.torch.save({name: x.contiguous() for name, x in renderer.state_dict().items()})
    cache.save(
        "style",
        settings,
        digests,
        {
            "digests": np.array(digests),
            "strokes": skeletons.strokes,
            "renderer": np.frombuffer(weights, np.uint8),
        },
    )
    return Learned(skeletons, renderer, digest(settings, digests))
