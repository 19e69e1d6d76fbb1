"""Builds a font with `--method paper`, on as much of its schedule as fits in some CPU-seconds.

taskset -c 0 python -m lab.papers.paper samples/ out.ttf --seconds 3600 [--only characters.txt]

MPNet and BBoxNet each get the same share of their schedule, with the learning rate's steps scaled alike.
It then builds out.default.ttf by the default method, to compare.
After a stop, the same command goes on; the times are then extrapolated from what that run did itself.
"""

import argparse
import json
import time
from collections import Counter
from collections.abc import Callable, Sized
from dataclasses import replace
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
import torch
from torch import Tensor

from foundry import pipeline
from foundry.core.options import Options
from foundry.core.parallel import cores
from foundry.font.specimen import PREVIEW_TEXT
from foundry.hanzi import method, render
from foundry.intake.inputs import read_paths, usable_samples
from foundry.reference.charsets import GB2312
from foundry.reference.strokes import has_strokes
from foundry.skeletons import learn
from foundry.skeletons.table import Table
from models import paper
from models.bboxnet import BBoxNet
from models.mpnet import MPNet
from models.optimise import Lesson
from models.scene import Scene

# The renderer's whole schedule is 0.4% of the work, so at the others' share it would hardly start.
RENDERER_PART = 0.05  # of the budget
RENDERER_STEP = 0.2  # its step's cost, in MPNet steps


class Meter:
    """CPU-seconds and units of work for each phase. It is also the pipeline's `Progress`."""

    def __init__(self) -> None:
        self.seconds: dict[str, float] = {}
        self.units: Counter[str] = Counter()
        self.shown = 0.0

    def timed(self, name: str, work: Callable[..., Sized]) -> Callable[..., Any]:
        """`work` returns one item for each step or stroke."""

        def run(*args: Any) -> Sized:
            started = time.process_time()
            result = work(*args)
            self.seconds[name] = self.seconds.get(name, 0) + time.process_time() - started
            self.units[name] += len(result)
            if isinstance(result, list) and len(result) >= 10:
                print(name, "by tenths:", *(f"{part.mean():.4f}" for part in np.array_split(result, 10)))
            return result

        return run

    def advance(self, stage: str, done: float) -> None:
        if time.process_time() > self.shown + 120:
            self.shown = time.process_time()
            print(f"{self.shown:.0f} s: {stage} {done:.3f}", flush=True)

    def preview(self, png: bytes) -> None:
        pass

    def notice(self, message: str) -> None:
        pass


def remembering(shapes: Callable[[MPNet, Scene], Tensor]) -> Callable[[MPNet, Scene], Tensor]:
    """The build asks for the written characters' shapes twice, which matters when there are few others."""
    known: dict[bytes, Tensor] = {}

    def run(network: MPNet, scene: Scene) -> Tensor:
        counts = scene.characters.present.sum(1)
        keys = [part.cpu().numpy().tobytes() for part in scene.start.split(counts.tolist())]
        new = torch.tensor([key not in known for key in keys], device=counts.device)
        rows = new.repeat_interleave(counts)
        found = shapes(network, Scene(scene.characters[new], *(table[rows] for table in scene.tables())))
        known.update(
            zip([key for key in keys if key not in known], found.split(counts[new].tolist()), strict=True)
        )
        return torch.cat([known[key] for key in keys])

    return run


def planned_steps(full: dict[str, Lesson], samples: int, seconds: float) -> dict[str, int]:
    with patch("time.perf_counter", time.process_time):  # so that other programs' load does not count
        hours = method.paper_hours(samples, torch.device("cpu"), 8)
    share = (1 - RENDERER_PART) * seconds / (3600 * hours)
    steps = {name: share * full[name].steps for name in ("mpnet", "bboxnet")}
    # MPNet takes about half of the time.
    steps["renderer"] = 2 * steps["mpnet"] * RENDERER_PART / RENDERER_STEP
    return {name: min(full[name].steps, max(1, round(count))) for name, count in steps.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("inputs", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--seconds", type=float, required=True, help="CPU-seconds of training in all")
    parser.add_argument("--only", type=Path, help="make only the characters in this file")
    args = parser.parse_args()

    torch.set_num_threads(cores())
    samples = [sample for sample in usable_samples(read_paths([args.inputs])) if has_strokes(sample.char)]
    folder = args.output.with_suffix(".checkpoints")
    full = {
        "mpnet": paper.MPNET_LESSON,
        "bboxnet": paper.bboxnet_lesson(len(samples)),
        "renderer": paper.RENDERER_LESSON,
    }
    folder.mkdir(exist_ok=True)
    if not (plan := folder / f"steps-in-{args.seconds:g}.json").exists():
        plan.write_text(json.dumps(planned_steps(full, len(samples), args.seconds)))
    short = {name: replace(full[name], steps=steps) for name, steps in json.loads(plan.read_text()).items()}
    print("steps:", plan.read_text(), flush=True)
    wanted = {*args.only.read_text("utf-8"), *PREVIEW_TEXT} if args.only else GB2312

    meter, started = Meter(), time.process_time()
    with (
        patch.multiple(
            paper,
            MPNET_LESSON=short["mpnet"],
            bboxnet_lesson=lambda characters: short["bboxnet"],
            RENDERER_LESSON=short["renderer"],
        ),
        patch.multiple(
            learn,
            train_mpnet=meter.timed("mpnet", learn.train_mpnet),
            train_bboxnet=meter.timed("bboxnet", learn.train_bboxnet),
        ),
        patch.object(render, "train_renderer", meter.timed("renderer", render.train_renderer)),
        patch.object(MPNet, "shapes", remembering(meter.timed("shapes", MPNet.shapes))),
        patch.object(BBoxNet, "boxes", meter.timed("boxes", BBoxNet.boxes)),
        patch.object(method, "paper_notice"),
        patch.object(pipeline, "GB2312", [char for char in GB2312 if char in wanted]),
    ):
        font = pipeline.make_font(samples, Options(method="paper", device="cpu", variants=1), meter, folder)
    args.output.write_bytes(font.ttf)

    strokes, made = len(Table(GB2312).reference), len(font.report["characters"])
    meter.seconds["the rest"] = time.process_time() - started - sum(meter.seconds.values())
    meter.units["the rest"] = made
    whole = {name: lesson.steps for name, lesson in full.items()} | {
        "shapes": strokes + len(Table([sample.char for sample in samples]).reference),
        "boxes": strokes,
        "the rest": len(GB2312),
    }
    hours = {name: meter.seconds[name] / done * whole[name] / 3600 for name, done in (+meter.units).items()}
    for name in hours:
        done, total, spent = meter.units[name], whole[name], meter.seconds[name]
        print(f"{name:9} {done:6} of {total:6} ({done / total:6.1%}) {spent:6.0f} s {hours[name]:6.2f} h")
    print(f"{sum(meter.seconds.values()):.0f} CPU-seconds here; {sum(hours.values()):.1f} CPU-hours in full")

    started = time.process_time()
    font = pipeline.make_font(samples, Options(device="cpu", variants=1), meter)
    args.output.with_suffix(".default.ttf").write_bytes(font.ttf)
    print(f"The default, in full: {time.process_time() - started:.0f} CPU-seconds, besides potrace's")


if __name__ == "__main__":
    main()
