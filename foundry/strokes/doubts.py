"""Spots samples that are unfinished, crossed out, or not the character that was asked for.

Two readers share the decision, since each fails on writing that the other reads: the stroke finder and the
OCR. A sample's doubt depends on that sample alone, so it is the same however the files were batched.
`python -m lab.doubts` measures the result.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.typing import NDArray

from foundry.core.characters import is_hanzi
from foundry.core.parallel import in_batches
from foundry.core.sample import SIDE, Doubt, Sample
from foundry.reference import Reference
from foundry.strokes import ocr
from foundry.strokes.fits import fits_of

OCR_EXTENT = 180  # pixels, to which a character's longer side is brought for the OCR
MAX_ENLARGEMENT = 3.0  # for that; more would make a dot a blot


@dataclass(frozen=True)
class Thresholds:
    """Odds and probabilities are natural logarithms. The OCR's misgiving is minus its log probability."""

    # The finder's odds of a fault below which the OCR is not asked. Higher is faster, and misses more.
    ask_ocr: float = -4.0
    # The finder's odds of another character, plus the OCR's misgiving. Higher doubts fewer samples.
    another: float = 10.5
    # Its odds of a scribble, plus a share of the misgiving: the OCR reads through many scribbles.
    crossed: float = 4.0
    crossed_ocr_share: float = 0.5
    # The misgiving that is assumed for a character that the OCR does not know.
    unknown: float = 4.0
    # Ink with less line than this, against the reference at the same size, is unfinished if it is misread.
    short: float = 0.7
    misread: float = 6.0
    # One blob whose line is shorter than this, in diagonals of its box, is one plain stroke.
    plain_stroke: float = 1.12
    # Ink that spans fewer pen widths than this is a touch of the pen.
    dot: float = 4.0
    # The OCR's misgiving under which its own reading is offered as the right label.
    offered: float = 0.7


THRESHOLDS = Thresholds()


@dataclass(frozen=True)
class _Shape:
    """`line` is the pen's path in diagonals of the ink's box, and `span` that diagonal in pen widths."""

    line: float
    span: float
    blobs: int


def review(samples: Sequence[Sample], reference: Reference, limits: Thresholds = THRESHOLDS) -> list[Sample]:
    """The samples, with `doubt` set where there is one. Signs are not judged."""
    shapes = {
        s: _shape(s.ink) for s in samples if s.doubt is None and is_hanzi(s.char) and s.ink.max() >= 128
    }
    judged = {
        s: replace(s, doubt="unfinished")
        for s in shapes
        if _is_barely_begun(s.char, shapes[s], reference, limits)
    }
    # A dot fills the finder's frame as a blot does, so only longer ink is shown to it.
    rest = [
        s
        for s in shapes
        if s not in judged and shapes[s].span >= limits.dot and reference.has_strokes(s.char)
    ]
    odds = dict(zip(rest, fault_odds(rest, reference), strict=True))
    short = {s for s in rest if shapes[s].line < limits.short * _reference_line(reference.skeleton(s.char))}
    suspects = [s for s in rest if odds[s].max() > limits.ask_ocr or s in short]
    for sample, (misgiving, other) in zip(
        suspects, in_batches(lambda batch: _read(batch, limits), suspects), strict=True
    ):
        another, crossed = odds[sample]
        if doubt := _doubt(another, crossed, misgiving, sample in short, limits):
            judged[sample] = replace(
                sample, doubt=doubt, others=other if doubt == "another_character" else ""
            )
    return [judged.get(sample, sample) for sample in samples]


def fault_odds(samples: Sequence[Sample], reference: Reference) -> NDArray[np.float64]:
    """(N, 2): the finder's log odds of another character, and of a scribble, against the right one."""
    chances = np.log(np.reshape([fit.verdict for fit in fits_of(samples, reference)], (-1, 3)) + 1e-9)
    return chances[:, 1:] - chances[:, :1]


def _doubt(another: float, crossed: float, misgiving: float, short: bool, limits: Thresholds) -> Doubt | None:
    if crossed > max(another, 0) and crossed + limits.crossed_ocr_share * misgiving > limits.crossed:
        return "crossed_out"
    if short and misgiving > limits.misread:
        return "unfinished"
    return "another_character" if another + misgiving > limits.another else None


def _is_barely_begun(char: str, shape: _Shape, reference: Reference, limits: Thresholds) -> bool:
    """A dot is no hanzi but 丶, and one plain stroke is none that has several."""
    if shape.span < limits.dot:
        return char not in "丶⼂"
    several = not reference.has_strokes(char) or reference.stroke_count(char) > 1
    return several and shape.blobs == 1 and shape.line < limits.plain_stroke


def _shape(ink: NDArray[np.uint8]) -> _Shape:
    solid = (ink >= 128).view(np.uint8)
    outlines, nesting = cv2.findContours(solid, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_TC89_L1)
    line = max(sum(cv2.arcLength(outline, True) for outline in outlines) / 2, 2)
    diagonal = math.hypot(*cv2.boundingRect(solid)[2:])
    return _Shape(
        line / diagonal, diagonal * line / cv2.countNonZero(solid), int((nesting[0, :, 3] < 0).sum())
    )


def _reference_line(strokes: NDArray[np.float32]) -> float:
    """As `_Shape.line`."""
    return float(
        np.linalg.norm(np.diff(strokes, axis=1), axis=2).sum() / np.hypot(*np.ptp(strokes, axis=(0, 1)))
    )


def _read(samples: Sequence[Sample], limits: Thresholds) -> list[tuple[float, str]]:
    """The OCR's misgiving about each one's label, and the hanzi that it surely reads there, if any."""
    columns = ocr.alphabet()
    characters = ["", *columns]
    answers = []
    for sample, row in zip(samples, ocr.log_probabilities([_centred(s.ink) for s in samples]), strict=True):
        best = 1 + int(row[1 : len(characters)].argmax())
        sure = -row[best] < limits.offered and is_hanzi(characters[best]) and characters[best] != sample.char
        misgiving = -float(row[columns[sample.char]]) if sample.char in columns else limits.unknown
        answers.append((misgiving, characters[best] if sure else ""))
    return answers


def _centred(ink: NDArray[np.uint8]) -> NDArray[np.uint8]:
    x, y, width, height = cv2.boundingRect((ink >= 128).view(np.uint8))
    scale = min(OCR_EXTENT / max(width, height), MAX_ENLARGEMENT)
    shift = SIDE / 2 - scale * np.array([x + width / 2, y + height / 2])
    return np.asarray(
        cv2.warpAffine(ink, np.column_stack([np.eye(2) * scale, shift]), (SIDE, SIDE)), np.uint8
    )
