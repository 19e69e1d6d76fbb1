"""From a hand's samples to its font: the stages, in order, one call each."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from foundry.core.context import start_build
from foundry.core.options import Options
from foundry.core.progress import Progress
from foundry.core.sample import Sample
from foundry.font.build import build_font
from foundry.font.drawing import draw_hanzi
from foundry.font.fit import fit_to_em
from foundry.font.preview import show_preview
from foundry.hanzi.methods import prepare_ways
from foundry.hanzi.report import report_of
from foundry.hanzi.style import learn_style
from foundry.hanzi.tuning import TUNED, Tuning
from foundry.intake.readiness import require_enough
from foundry.reference import Reference, bundled
from foundry.signs.make import make_signs
from foundry.strokes.hand import level_hand
from foundry.strokes.recover import recover_strokes


@dataclass(frozen=True)
class Result:
    """`specimen` is a PNG; docs/quality.md describes the `report`."""

    ttf: bytes
    woff2: bytes
    specimen: bytes
    report: dict[str, Any]


def make_font(
    samples: Sequence[Sample],
    options: Options,
    progress: Progress,
    cache: Path | None = None,
    *,
    reference: Reference | None = None,
    tuning: Tuning = TUNED,
) -> Result:
    """Every sample is used. Of a character's samples, the first is its glyph and the others are its variants.

    `cache` is a folder for one hand, in which each finished stage leaves its result for the next build.
    """
    context, reference = start_build(options, progress, cache), reference or bundled()
    hand = level_hand(samples, reference)
    require_enough(sample.char for sample in hand.teachers)
    wanted, left_out = reference.repertoire(options)
    characters = {*wanted, *(sample.char for sample in hand.hanzi)}

    donors = recover_strokes(hand.teachers, reference, context)
    show_preview(hand, donors, reference, context)
    style = learn_style(hand, donors, characters, reference, context)
    ways = prepare_ways(hand, donors, style, tuning, context)
    drawing = draw_hanzi(ways, hand, characters, context)
    fit = fit_to_em(drawing.outlines, ways.pen, options)
    signs = make_signs(hand.signs, fit.pen, options)
    font = build_font(drawing.outlines, signs, fit, options, required=characters)
    report = report_of(drawing.records, left_out, style.skeletons.table, options.script)

    progress.advance("font", 1)
    return Result(font.ttf, font.woff2, font.specimen, report | font.report)
