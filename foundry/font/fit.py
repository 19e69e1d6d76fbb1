"""How a hand's hanzi sit in the em."""

from collections.abc import Sequence
from dataclasses import dataclass

from foundry.core.glyph import Pen
from foundry.core.options import Options
from foundry.font.outline import Outline


@dataclass(frozen=True)
class Fit:
    """`pen` is the hand's pen as it comes out in the font, which the signs must match."""

    pen: Pen


def fit_to_em(outlines: Sequence[Outline], pen: Pen, options: Options) -> Fit:
    return Fit(pen)
