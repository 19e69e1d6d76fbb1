"""Figures for made characters, each beside the same character as the hand wrote it."""

from collections.abc import Sequence
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from foundry.core.polylines import Floats
from foundry.core.sample import Sample
from foundry.hanzi.calibrate import measures
from foundry.reference import GB2312
from foundry.strokes import ocr
from foundry.training.evaluation.score import centred
from lab.scoring.likeness import features, told_apart

PINHOLE = 12  # pixels; a smaller hole in the ink is not a loop


def loops(ink: NDArray[np.bool_]) -> int:
    areas = cv2.connectedComponentsWithStats((~ink).view(np.uint8), connectivity=4)[2][1:, cv2.CC_STAT_AREA]
    return int((areas >= PINHOLE).sum()) - 1


def size_of(samples: Sequence[Sample]) -> float:
    return float(np.mean([np.hypot(*measures(sample.ink >= 128)[:2]) for sample in samples[:300]]))


class Glyphs:
    """One side of the pairs, centred, at one `scale`. Each measure is taken once."""

    def __init__(self, samples: Sequence[Sample], scale: float = 1.0) -> None:
        self.text, self.inks = [s.char for s in samples], [centred(sample, scale) for sample in samples]

    @cached_property
    def features(self) -> Floats:
        return features(self.inks)

    @cached_property
    def read(self) -> float:
        """The share that the OCR takes for the right one among the hanzi of GB2312."""
        known = [char for char in GB2312 if char in ocr.alphabet()]
        scores = ocr.log_probabilities([ink * np.uint8(255) for ink in self.inks])
        best = scores[:, [ocr.alphabet()[char] for char in known]].argmax(1)
        return float(np.mean(np.array(known)[best] == self.text))

    @cached_property
    def totals(self) -> Floats:
        """The means of ink area and of loops, and the scatter of width and height."""
        boxes = np.array([cv2.boundingRect(ink.view(np.uint8))[2:] for ink in self.inks])
        return np.array(
            [
                np.mean([ink.sum() for ink in self.inks]),
                np.mean([*map(loops, self.inks)]),
                boxes.std(0).mean(),
            ]
        )


def compare(written: Glyphs, made: Glyphs, read: bool) -> dict[str, float]:
    """`weight`, `loops` and `scatter` are made over written."""
    pairs = zip(written.inks, made.inks, strict=True)
    return {
        "apart": told_apart(written.features, made.features),
        "iou": float(np.mean([(a & b).sum() / (a | b).sum() for a, b in pairs])),
        **dict(zip(("weight", "loops", "scatter"), made.totals / written.totals, strict=True)),
        **({"read": made.read, "read_own": written.read} if read else {}),
    }
