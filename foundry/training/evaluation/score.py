"""Holds a font's glyphs against what the hand really wrote."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from foundry.core.sample import SIDE, Sample
from foundry.hanzi.calibrate import measures

COLUMNS, ROWS = 16, 6  # of pairs in the picture


def centred(sample: Sample, scale: float = 1.0) -> NDArray[np.bool_]:
    """The ink, scaled, with its centre of mass in the middle."""
    moments = cv2.moments(sample.ink)
    centre = np.array([moments["m10"], moments["m01"]]) / moments["m00"]
    move = np.column_stack([np.eye(2) * scale, SIDE / 2 - scale * centre])
    return cv2.warpAffine(sample.ink, move, (SIDE, SIDE)) >= 128


def compare(written: Sequence[Sample], made: Sequence[Sample]) -> tuple[dict[str, float], bytes]:
    """Figures for pairs of the same character, and a PNG with each written row above the made one.

    The font gets one scale for all its glyphs. `iou` is overlap over union; `l1` is the share of
    the picture's pixels that differ; `weight` is ink area, made over written.
    """
    sizes = [
        np.mean([np.hypot(*measures(sample.ink >= 128)[:2]) for sample in side]) for side in (written, made)
    ]
    pairs = [(centred(a), centred(b, float(sizes[0] / sizes[1]))) for a, b in zip(written, made, strict=True)]
    both, either, own, theirs = np.array(
        [[(a & b).sum(), (a | b).sum(), a.sum(), b.sum()] for a, b in pairs]
    ).T
    figures = {
        "iou": np.mean(both / either),
        "l1": np.mean(either - both) / SIDE**2,
        "weight": theirs.sum() / own.sum(),
    }
    return {name: round(float(value), 3) for name, value in figures.items()}, picture_of(pairs)


def picture_of(pairs: Sequence[tuple[NDArray[np.bool_], NDArray[np.bool_]]]) -> bytes:
    """A PNG of the first pairs: rows of the first of each, above rows of the second."""
    shown = np.zeros((ROWS * COLUMNS, 2, SIDE, SIDE), np.bool_)
    shown[: len(pairs)] = pairs[: len(shown)]
    page = shown.reshape(ROWS, COLUMNS, 2, SIDE, SIDE).transpose(0, 2, 3, 1, 4).reshape(-1, COLUMNS * SIDE)
    small = cv2.resize(~page * np.uint8(255), None, fx=0.4, fy=0.4, interpolation=cv2.INTER_AREA)
    return cv2.imencode(".png", small)[1].tobytes()
