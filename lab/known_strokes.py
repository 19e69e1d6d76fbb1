"""A measure of ownership with known answers: the reference outlines, distorted and joined.

It shares no code with the handwriting that the stroke finder is trained on.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from foundry.core.sample import SIDE, Sample
from foundry.reference import bundled
from foundry.strokes.ownership import Donor

SPOILED = 0.08  # share of a lifted part's ink that may be wrong or missing before a reader would see it
SLACK = np.ones((5, 5), np.uint8)  # a lift may be two pixels off


@dataclass(frozen=True)
class Known:
    """A sample, and the ink of each of its strokes, (S, SIDE, SIDE). Joins are nobody's."""

    sample: Sample
    strokes: NDArray[np.bool_]


def known_sample(char: str, rng: np.random.Generator, untidy: float = 1.0) -> Known:
    lines = [
        np.vstack([edge, line[[0, -1]]]) - 0.5
        for edge, line in zip(bundled().outlines(char), bundled().medians(char), strict=True)
    ]
    groups = [(part.strokes, 0.07, 0.015) for part in bundled().parts(char).walk() if len(part.strokes) > 2]
    for strokes, bend, shift in groups + [((stroke,), 0.09, 0.009) for stroke in range(len(lines))]:
        centre = np.vstack([lines[stroke] for stroke in strokes]).mean(0)
        matrix, move = (
            np.eye(2) + rng.normal(0, bend * untidy / len(groups or [0]) ** 0.3, (2, 2)),
            rng.normal(0, shift * untidy, 2),
        )
        for stroke in strokes:
            lines[stroke] = (lines[stroke] - centre) @ matrix + centre + move
    lines = [line @ np.array([[1, -0.15 * untidy], [0, 1]]) for line in lines]
    low, high = np.vstack(lines).min(0), np.vstack(lines).max(0)
    pixels = [
        ((line - (low + high) / 2) * 185 / (high - low).max() + SIDE / 2).round().astype(np.int32)
        for line in lines
    ]

    masks = np.zeros((len(lines) + 1, SIDE, SIDE), np.uint8)
    for at, line in enumerate(pixels):
        cv2.fillPoly(masks[at], [line[:-2]], (1,))
        if at and rng.random() < 0.35 * untidy and np.hypot(*(line[-2] - pixels[at - 1][-1])) < 70:
            cv2.line(masks[-1], pixels[at - 1][-1].tolist(), line[-2].tolist(), (1,), 2)
    return Known(Sample(char, masks.max(0) * np.uint8(255)), masks[:-1] > 0)


def lift_errors(known: Known, donor: Donor, strokes: tuple[int, ...]) -> float:
    """Others' ink that came along, and own ink that stayed behind, as a share of the strokes' true ink."""
    truth, found = known.strokes[list(strokes)].any(0), donor.ink(strokes)
    near_truth, near_found = (cv2.dilate(np.asarray(mask, np.uint8), SLACK) > 0 for mask in (truth, found))
    return float(
        ((found & known.strokes.any(0) & ~near_truth).sum() + (truth & ~near_found).sum()) / truth.sum()
    )


def spoiled_parts(known: Sequence[Known], donors: Sequence[Donor]) -> float:
    """The share of the characters' parts, at every depth, that are lifted wrongly."""
    errors = [
        lift_errors(answer, donor, part.strokes)
        for answer, donor in zip(known, donors, strict=True)
        for part in list(bundled().parts(donor.char).walk())[1:]
    ]
    return float(np.mean(np.array(errors) > SPOILED))
