"""Measures how a hand drifts, from single characters in the order in which they were written.

    python -m lab.drift characters.zip

The ZIP holds pictures of one size, named like U+6C38.png, in writing order. What a character's standard form
explains of each measure is taken out first. The rest is split, by fitting its autocovariance, into scatter
from one character to the next, a drift along a line and a drift down a page: the terms of
`foundry/writing/drift.py`, whose values are printed beside them.
"""

import argparse
import io
import zipfile
from pathlib import Path

import cv2
import numpy as np
from PIL import Image
from scipy.optimize import nnls

from foundry.intake.characters import named_character
from foundry.reference import bundled
from foundry.writing.drift import LINE_REACH, PAGE_REACH, Variation
from foundry.writing.ink import Deformation
from foundry.writing.outlines import Floats

MEASURES = ("size", "aspect", "slant", "tilt", "pen")
LAGS = np.arange(1, 300)
SIDE = 112


def measures(dark: np.ndarray) -> list[float]:
    """Of a picture that is 1 where there is ink. Sizes are logarithms, and angles are in radians."""
    moments = cv2.moments(dark)
    width, height = (np.log(moments[name] / moments["m00"]) / 2 for name in ("mu20", "mu02"))
    dy, dx = np.gradient(cv2.GaussianBlur(dark, (0, 0), 1))
    strength, angle = np.hypot(dx, dy), np.arctan2(dy, dx)

    def lean(normal: float) -> float:
        """Of the strokes whose edges face within 30 degrees of `normal`."""
        off = (angle - normal + np.pi / 2) % np.pi - np.pi / 2
        return float(np.average(off, weights=strength * (np.abs(off) < np.pi / 6) + 1e-9))

    pen = np.log(2 * dark.sum() / strength.sum())
    return [(width + height) / 2, width - height, lean(0), -lean(np.pi / 2), pen]


def standard(char: str) -> np.ndarray:
    picture = np.zeros((SIDE, SIDE), np.uint8)
    lines = [(line * SIDE * 16).astype(np.int32) for line in bundled().medians(char)]
    return cv2.polylines(picture, lines, False, 255, 3, cv2.LINE_AA, 4).astype(np.float32) / 255


def spreads(series: Floats) -> Floats:
    """Standard deviations of the three terms."""
    covariances = np.array([np.mean(series[lag:] * series[:-lag]) for lag in LAGS])
    terms = np.column_stack([np.exp(-LAGS / LINE_REACH), np.exp(-LAGS / PAGE_REACH), np.ones(len(LAGS))])
    line, page, lasting = nnls(terms, covariances)[0]  # what lasts for pages is another day, or another pen
    return np.sqrt([max(0, series.var() - line - page - lasting), line, page])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("archive", type=Path)
    written, expected = [], []
    with zipfile.ZipFile(parser.parse_args().archive) as archive:
        for name in archive.namelist():
            if (named := named_character(name)) and bundled().has_strokes(char := named[0]):
                grey = Image.open(io.BytesIO(archive.read(name))).convert("L").resize((SIDE, SIDE))
                written.append(measures((np.asarray(grey) < 170).astype(np.float32)))
                expected.append([*measures(standard(char)), np.log(bundled().stroke_count(char)), 1])
    rest = written - np.array(expected) @ np.linalg.lstsq(expected, written)[0]
    print(f"{len(rest)} characters: each, line, page")
    ours = Variation()._asdict() | {"pen": np.multiply(Variation().pressure, Deformation.width)}
    for name, series in zip(MEASURES, rest.T, strict=True):
        print(f"{name:7}{spreads(series).round(3)}  ours: {np.round(ours[name], 3)}")


if __name__ == "__main__":
    main()
