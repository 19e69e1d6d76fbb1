"""What tracing does to written characters: each sample's ink against its outline, drawn again.

python -m lab.tracing SAMPLES...

  weight   the outline's area over the ink's
  overlap  their intersection over their union
  tips     the share of characters that lose ink more than 2 pixels from the outline, dust aside
  loops    the share of enclosed holes of 20 pixels or more that stay open
"""

import argparse
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from foundry.core.characters import is_hanzi
from foundry.core.glyph import EM, Glyph
from foundry.core.sample import SIDE
from foundry.font.metrics import CENTRE, UNITS
from foundry.font.shapes import decode
from foundry.font.trace import GRAIN, trace
from foundry.intake.inputs import read_paths, usable_samples
from foundry.reference import bundled
from foundry.strokes.level import level

FINE = 8  # times as many pixels, in which an outline is filled

Ink = NDArray[np.bool_]


def drawn(record: bytes) -> tuple[NDArray[np.uint8], float]:
    """How much of each pixel of its picture the outline covers, and its exact area."""
    corners, ranges = decode([record]).polygons(8)
    corners = (corners - CENTRE).conj() * EM / UNITS + (1 + 1j) * SIDE / 2
    polygons = [corners[start:end] for start, end in ranges]
    page = np.zeros((FINE * SIDE, FINE * SIDE), np.uint8)
    cv2.fillPoly(
        page, [(FINE * np.column_stack([each.real, each.imag])).astype(np.int32) for each in polygons], 255
    )
    area = abs(sum((each[:-1].conj() * each[1:]).imag.sum() for each in polygons)) / 2
    return np.asarray(cv2.resize(page, (SIDE, SIDE), interpolation=cv2.INTER_AREA), np.uint8), area


def pieces(ink: Ink, connectivity: int) -> list[Ink]:
    count, labels, stats, _ = cv2.connectedComponentsWithStats(ink.view(np.uint8), connectivity=connectivity)
    return [labels == label for label in range(1, count) if stats[label, cv2.CC_STAT_AREA] >= GRAIN]


def compared(ink: Ink, record: bytes) -> tuple[float, ...]:
    coverage, area = drawn(record)
    again = coverage > 140  # filling adds half of a fine pixel
    away = cv2.distanceTransform((coverage < 64).view(np.uint8), cv2.DIST_L2, 5)
    holes = [hole for hole in pieces(~ink, 4) if not hole[0, 0]]
    lost = any(away[piece].max() > 2 for piece in pieces(ink, 8))
    kept = sum(again[hole].mean() < 0.5 for hole in holes)
    return area / ink.sum(), (ink & again).sum() / (ink | again).sum(), lost, kept, len(holes), len(record)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("inputs", nargs="+", type=Path)
    samples = level(usable_samples(read_paths(parser.parse_args().inputs), ""), bundled())
    glyphs = [Glyph.of(each.char, each.ink >= 128) for each in samples if is_hanzi(each.char)]
    rows = [compared(glyph.ink, outline.record) for glyph, outline in zip(glyphs, trace(glyphs), strict=True)]
    weight, overlap, tips, kept, holes, size = np.mean(rows, axis=0)
    print(f"weight {weight:.3f}  overlap {overlap:.3f}  tips {tips:.3f}", end="  ")
    print(f"loops {kept / holes:.3f}  bytes {size:.0f}")


if __name__ == "__main__":
    main()
