"""How large a hand's hanzi are in the em. This is all that one glyph's outline takes from the others."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from foundry.core.glyph import Pen
from foundry.core.options import Options
from foundry.font.metrics import UNITS
from foundry.font.outline import Outline
from foundry.font.shapes import decode
from foundry.font.tidy import Norm, norm_of
from foundry.reference import Reference

# The paper between two hanzi without kerning, as Word sets them, as a share of a hanzi's longer side. Less
# makes larger glyphs, of which more must be squeezed into the line.
GAP = 0.3
SCALES = (1.1, 1.3)  # a typical hanzi then takes from 0.86 em, as in a text face, to a whole em
# A fit is rounded to these, so that a few new samples seldom change it, and with it every other glyph.
SCALE_STEP, SIZE_STEP, PEN_STEP, SLANT_STEP = 0.02, 20, 0.25, 0.02
MEASURED = 1000  # of the commonest hanzi, which are nine tenths of a text


@dataclass(frozen=True)
class Fit:
    """`pen` is the hand's pen as it comes out in the font, which the signs must match.

    `scale` enlarges every hanzi. `width` and `side` are a typical one's width and longer side after that, in
    font units. `norm` is measured before it, and only for `options.tidy`.
    """

    pen: Pen
    scale: float
    width: float
    side: float
    norm: Norm


def fit_to_em(outlines: Sequence[Outline], pen: Pen, options: Options, reference: Reference) -> Fit:
    """The fit at which running text, in which narrow characters are common, is GAP apart."""
    frequency = partial(reference.frequency, script=options.script)
    main = (each for each in outlines if each.record and not each.form)
    common = sorted(main, key=lambda each: (-frequency(each.char), each.char))[:MEASURED]
    if not common:
        return Fit(pen, 1, UNITS, UNITS, Norm())
    boxes = np.array([each.box for each in common])
    sizes, weights = boxes[:, 2:] - boxes[:, :2], [frequency(each.char) + 1e-9 for each in common]
    width, side = (
        float(np.quantile(lengths, 0.5, weights=weights, method="inverted_cdf"))
        for lengths in (sizes[:, 0], sizes.max(axis=1))
    )
    scale = float(np.clip(np.ceil(UNITS / (width + GAP * side) / SCALE_STEP) * SCALE_STEP, *SCALES))
    norm = norm_of(decode([each.record for each in common[::4]])) if options.tidy else Norm()
    scaled = Pen(_stepped(pen.width * scale, PEN_STEP), _stepped(pen.slant, SLANT_STEP))
    return Fit(scaled, scale, _stepped(width * scale, SIZE_STEP), _stepped(side * scale, SIZE_STEP), norm)


def _stepped(value: float, step: float) -> float:
    return round(value / step) * step
