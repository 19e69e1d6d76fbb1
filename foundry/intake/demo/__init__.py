"""A bundled hand to try the product with: LXGW WenKai, slanted and made unsteady. It needs no torch."""

from pathlib import Path

import cv2
import numpy as np
import pypdfium2
from numpy.typing import NDArray

from foundry.core.sample import BOX, SIDE, Sample
from foundry.intake.sheets.editions import default_characters
from foundry.intake.sheets.template import build_template
from foundry.intake.typefaces import Typeface

NAME = "Demo Hand"
FONT = Path(__file__).with_name("hand.woff")

SIZE = 0.88  # of the em, in writing boxes
LEAN, RISE = 0.07, 0.11  # how far uprights lean right and level strokes climb, for each unit of length
WOBBLE = 3.0  # pixels; more looks more handwritten and less tidy
PIXELS_PER_MM = 10
MM_PER_POINT = 25.4 / 72


def samples(characters: str = "") -> list[Sample]:
    """One for each box of the standard sheets, or for these of their characters; the same on every call."""
    return [_by_hand(sample) for sample in Typeface(FONT).samples(characters or default_characters())]


def filled_sheets(pages: int | None = None) -> list[bytes]:
    """The standard sheets, or their first `pages`, with the hand written in them: a PNG scan of each."""
    template = build_template()
    typeface = Typeface(FONT)
    scans = []
    with pypdfium2.PdfDocument(template.pdf) as document:
        for number, layout in enumerate(template.layout["pages"][:pages]):
            scan = document[number].render(PIXELS_PER_MM * MM_PER_POINT, grayscale=True).to_numpy().copy()
            cells = {cell["char"]: cell for cell in layout["cells"]}
            for sample in typeface.samples(cells):
                _write_in(scan, cells[sample.char], _by_hand(sample))
            scans.append(cv2.imencode(".png", scan)[1].tobytes())
    return scans


def _by_hand(printed: Sample) -> Sample:
    rng = np.random.default_rng(ord(printed.char))
    y, x = (np.indices((SIDE, SIDE)) - SIDE / 2) / (SIZE * rng.normal(1, 0.03))
    upright = np.stack([x + LEAN * y, y + RISE * x], axis=-1) + SIDE / 2
    wobble = cv2.resize(rng.normal(0, WOBBLE, (5, 5, 2)), (SIDE, SIDE), interpolation=cv2.INTER_CUBIC)
    source_x, source_y = cv2.split((upright + wobble).astype(np.float32))
    return Sample(
        printed.char, np.asarray(cv2.remap(printed.ink, source_x, source_y, cv2.INTER_LINEAR), np.uint8)
    )


def _write_in(scan: NDArray[np.uint8], cell: dict, sample: Sample) -> None:
    side = round(cell["w_mm"] * PIXELS_PER_MM * SIDE / BOX)
    left = round((cell["x_mm"] + cell["w_mm"] / 2) * PIXELS_PER_MM - side / 2)
    top = round((cell["y_mm"] + cell["h_mm"] / 2) * PIXELS_PER_MM - side / 2)
    paper = scan[top : top + side, left : left + side]
    np.minimum(paper, 255 - cv2.resize(sample.ink, (side, side), interpolation=cv2.INTER_AREA), out=paper)
