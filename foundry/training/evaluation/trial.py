"""Builds a font from some of a complete hand's characters, and scores the rest."""

import io
from pathlib import Path
from typing import Any

import numpy as np

from foundry.core.errors import InputError
from foundry.core.options import Options
from foundry.core.progress import Progress
from foundry.core.sample import Sample
from foundry.intake.inputs import by_character, read_paths
from foundry.intake.typefaces import Typeface
from foundry.pipeline import make_font
from foundry.reference import GB2312, bundled
from foundry.strokes.level import level
from foundry.training.evaluation.score import compare

FONT_SUFFIXES = (".ttf", ".otf", ".ttc", ".woff", ".woff2")


def whole_hand(path: Path) -> dict[str, Sample]:
    """The hanzi of a font file, or of anything that `handfont make` reads."""
    if path.suffix.lower() in FONT_SUFFIXES:
        return {sample.char: sample for sample in Typeface(path).samples(GB2312)}
    readings = read_paths([path])
    if not (samples := by_character(readings)):
        raise next(reading.problem for reading in readings if reading.problem)
    return {char: own[0] for char, own in samples.items()}


def evaluate(path: Path, given: str, options: Options, progress: Progress) -> tuple[dict[str, Any], bytes]:
    """Figures for every GB2312 character of the hand that is not `given`, and a side-by-side picture."""
    hand = whole_hand(path)
    rest = sorted(hand.keys() & set(GB2312) - set(given))
    if not rest:
        raise InputError(
            "nothing_to_score",
            f"{path} has no characters beyond those that the font is built from; give a more complete hand.",
        )
    samples = [hand[char] for char in given if char in hand and hand[char].doubt is None]
    font = make_font(samples, options, progress)
    written = level([hand[char] for char in np.random.default_rng(0).permutation(rest).tolist()], bundled())
    figures, picture = compare(
        written, Typeface(io.BytesIO(font.ttf)).samples(sample.char for sample in written)
    )
    drawn = np.mean([font.report["characters"][char]["origin"] == "drawn" for char in rest])
    return {
        "given": len(samples),
        "scored": len(written),
        **figures,
        "drawn": round(float(drawn), 3),
    }, picture
