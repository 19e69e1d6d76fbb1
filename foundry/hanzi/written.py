"""Glyphs of what the user wrote, and the hand's usual pen."""

import numpy as np

from foundry.core.glyph import Glyph, Pen
from foundry.core.sample import Sample
from foundry.hanzi.assemble import Made
from foundry.hanzi.stock import Stock
from foundry.strokes.ownership import Donor

SAME_PEN = 1.05  # a line this much wider or finer than usual is pressure, not another pen


def as_written(sample: Sample, form: int, donor: Donor | None, stock: Stock) -> Made:
    """The sample as it is, unless its pen would stand out on the page: then its line alone changes."""
    ink = sample.ink >= 128
    if donor:
        change = 1 / stock.pen.boldness(donor)
        if not 1 / SAME_PEN <= change <= SAME_PEN:
            ink = donor.ink(
                tuple(range(len(donor.skeleton))), change / min(max(change, 1 / SAME_PEN), SAME_PEN)
            )
    return Made(Glyph.of(sample.char, ink, form), "written", sample.char, 1.0)


def pen_of(stock: Stock) -> Pen:
    return Pen(2 * float(np.median([donor.radius for donor in stock.donors])), -float(stock.axes.rows[1, 0]))
