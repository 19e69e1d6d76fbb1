"""From a hand's samples to its font: the stages, in order, one call each."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from foundry.core.cache import engine
from foundry.core.choices import Choices
from foundry.core.context import start_build
from foundry.core.options import Options
from foundry.core.parallel import meanwhile
from foundry.core.progress import Progress, Silent
from foundry.core.sample import Sample
from foundry.font.build import build_font
from foundry.font.changes import changes_of, history_of
from foundry.font.drawing import Drawer
from foundry.font.fit import MEASURED, fit_to_em
from foundry.font.heritage import carry_over, inherit
from foundry.font.lineage import Earlier
from foundry.font.preview import show_preview
from foundry.hanzi.methods import prepare_ways
from foundry.hanzi.report import report_of
from foundry.hanzi.style import learn_style
from foundry.hanzi.tuning import TUNED, Tuning
from foundry.hanzi.way import Ways
from foundry.intake.readiness import require_enough
from foundry.reference import GB2312, Reference, bundled
from foundry.signs.cached import cached_signs
from foundry.strokes import ocr
from foundry.strokes.fits import finder
from foundry.strokes.hand import level_hand
from foundry.strokes.match import evenly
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
    earlier: Earlier | None = None,
    choices: Choices | None = None,
    reference: Reference | None = None,
    tuning: Tuning = TUNED,
) -> Result:
    """Every sample is used. Of a character's samples, the first is its glyph and the others are its variants.

    `cache` is a folder for one hand, in which each finished stage leaves its result for the next build.
    The font goes on from an `earlier` one, if there is one, and honours the user's `choices` either way.
    """
    context, reference = start_build(options, progress, cache), reference or bundled()
    hand = level_hand(samples, reference)
    require_enough((sample.char for sample in hand.teachers), reference)
    wanted, left_out = reference.repertoire(options)
    characters = {*wanted, *(sample.char for sample in hand.hanzi)}
    heritage = inherit(earlier, choices or {}, samples, characters, options)

    donors = recover_strokes(hand.teachers, reference, context, hand.originals)
    if not heritage.earlier:
        show_preview(hand, donors, reference, context)
    style = learn_style(hand, donors, characters, reference, context)
    ways = prepare_ways(hand, donors, style, tuning, context, heritage.shunned)
    drawer = Drawer(ways, hand, characters, heritage, reference, context)
    fit = heritage.fit or fit_to_em(drawer.draw(MEASURED).outlines, ways.pen, options, reference)
    with meanwhile(partial(cached_signs, hand.signs, fit.pen, options, context.cache)) as signs:
        drawing = drawer.draw()
    progress.advance("font", 0)
    kept = carry_over(heritage, drawing.records, fit, options, reference)
    font = build_font(
        drawing.outlines, signs.result(), fit, options, reference, required=characters, kept=kept
    )
    report = report_of(history_of(heritage, drawing), left_out, style.skeletons.table, options.script)
    changes = changes_of(heritage, drawing, font.hanzi, ways, fit, options, reference)

    progress.advance("font", 1)
    return Result(font.ttf, font.woff2, font.specimen, report | font.report | changes)


def load_ahead_of_work() -> None:
    """Loads what every build needs, while its samples are still being read."""
    reference = bundled()
    reference.by_frequency()
    reference.parts("永")
    evenly(reference.skeleton("永"))  # the first kernel starts Numba
    finder()
    ocr.alphabet()


def load_while_idle() -> None:
    """The same and more, for a worker that has no job yet."""
    load_ahead_of_work()
    engine()
    for char in filter(bundled().has_strokes, GB2312):
        bundled().parts(char)


def learn_ways(samples: Sequence[Sample], options: Options, cache: Path | None, choices: Choices) -> Ways:
    """The first stages alone, for making single characters. A build's `cache` spares most of the work."""
    context, reference = start_build(options, Silent(), cache), bundled()
    hand = level_hand(samples, reference)
    require_enough((sample.char for sample in hand.teachers), reference)
    characters = {*reference.repertoire(options)[0], *(sample.char for sample in hand.hanzi)}
    shunned = inherit(None, choices, samples, characters, options).shunned
    donors = recover_strokes(hand.teachers, reference, context, hand.originals)
    style = learn_style(hand, donors, characters, reference, context)
    return prepare_ways(hand, donors, style, TUNED, context, shunned)
