"""From a hand's samples to its font: the stages, in order."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch

from foundry.core.cache import Cache
from foundry.core.characters import is_hanzi
from foundry.core.device import choose_device, one_thread_a_task
from foundry.core.options import Options
from foundry.core.progress import Progress
from foundry.core.sample import Sample
from foundry.font.build import build_font
from foundry.font.drawing import draw_hanzi
from foundry.font.preview import sketch
from foundry.hanzi.assemble import Assembler
from foundry.hanzi.calibrate import calibrated
from foundry.hanzi.draw import Drawer
from foundry.hanzi.method import learn_hand
from foundry.hanzi.plan import Planner
from foundry.hanzi.report import report_of
from foundry.hanzi.stock import Stock
from foundry.hanzi.written import pen_of
from foundry.intake.readiness import require_enough
from foundry.reference.charsets import GB2312, full
from foundry.reference.strokes import has_strokes
from foundry.strokes.level import level
from foundry.strokes.recover import recover_strokes


@dataclass(frozen=True)
class Result:
    """`specimen` is a PNG; docs/quality.md describes the `report`."""

    ttf: bytes
    woff2: bytes
    specimen: bytes
    report: dict[str, Any]


def make_font(
    samples: Sequence[Sample], options: Options, progress: Progress, cache: Path | None = None
) -> Result:
    """Every sample is used. Of a character's samples, the first is its glyph and the others are its variants.

    `cache` is a folder for one hand, in which each finished stage leaves its result for the next build.
    """
    one_thread_a_task()
    samples = level(samples)
    require_enough(sample.char for sample in samples)
    device, stages = choose_device(options.device), Cache(cache)
    torch.manual_seed(options.seed)
    hanzi = [sample for sample in samples if is_hanzi(sample.char)]
    signs = [sample for sample in samples if not is_hanzi(sample.char)]
    teachers = sorted(
        (sample for sample in hanzi if has_strokes(sample.char)), key=lambda sample: sample.char
    )
    text = "".join(
        sorted({*(full() if options.charset == "full" else GB2312), *(sample.char for sample in hanzi)})
    )

    donors = recover_strokes(teachers, device, stages, lambda done: progress.advance("strokes", done))
    if options.method == "default":
        progress.preview(sketch(teachers, donors))
    learned = learn_hand(
        teachers, donors, "".join(filter(has_strokes, text)), options, device, stages, progress
    )

    stock = Stock(donors, learned.skeletons)
    planner = Planner(stock, learned.skeletons, options.seed) if options.method == "default" else None
    assembler, pen = Assembler(stock, learned.skeletons, learned.renderer, planner), pen_of(stock)
    assembler = calibrated(assembler, teachers, stages, learned.identity)
    drawer = Drawer(hanzi, dict(zip(teachers, donors, strict=True)), assembler, options.variants)
    drawing = draw_hanzi(drawer, text, pen, learned.identity, options, stages, progress)

    progress.advance("font", 0)
    font = build_font(drawing.outlines, signs, pen, options, required=text)
    progress.advance("font", 1)
    return Result(font.ttf, font.woff2, font.specimen, report_of(drawing.entries, learned.skeletons.table))
