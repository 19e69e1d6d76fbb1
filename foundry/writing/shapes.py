"""The ink of each token, set as a hand would set it and measured along the line.

Lengths are in hanzi sizes. Side bearings are ignored, so a wide-set font is written as close as any.
"""

import random
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from foundry.core.characters import is_hanzi
from foundry.writing.breaking import CLOSERS, DASHES, OPENERS, STOPS, is_wide
from foundry.writing.outlines import EMPTY, Floats, Outline
from foundry.writing.text import space_width
from foundry.writing.typeface import Shaped, Typeface

BANDS = np.linspace(-0.65, 0.65, 14)  # across the line
USUAL = 0  # in place of an alternate's glyph number
WORD_SPACE = 0.52
LOW_STOPS = "，。、．｡､,."
VARIED_STOPS = "，。、！？：；"  # other signs may have forms for one context only, such as narrow quotes
QUOTES = "“”‘’"
CORNER_QUOTES = dict(zip(QUOTES, "『』「」", strict=True))
TURNED = CLOSERS + OPENERS + DASHES + "～〜－ー"  # what lies on its side in a column
# The longer side of a sign is brought down to this.
LARGEST = (
    dict.fromkeys(STOPS + OPENERS + CLOSERS + DASHES, 0.88)
    | dict.fromkeys(LOW_STOPS, 0.25)
    | dict.fromkeys(QUOTES, 0.34)
    | dict.fromkeys("：；", 0.58)
)
MOST_THINNED = 0.25  # of its strokes' width, to match a sign or word to the hanzi; more breaks hairlines
# What is written in place of a sign that the font lacks, beyond Unicode's compatibility forms.
ALIKE = dict(zip("“”‘’―⋯・•‧–−‐‑〜«»", "\"\"''—…···----～《》", strict=True))


@dataclass(frozen=True, eq=False)
class Shape:
    """`outline` is centred along the line, whose middle is 0 across.

    `before` and `after` (len(BANDS),) are the white between each end and the ink, band by band.
    """

    outline: Outline
    length: float
    before: Floats
    after: Floats


def blank(length: float) -> Shape:
    return Shape(EMPTY, length, np.zeros(len(BANDS)), np.zeros(len(BANDS)))


class Shapes:
    """`missing` gathers the characters that the font lacks. Their room is left empty."""

    def __init__(self, typeface: Typeface, vertical: bool) -> None:
        self._typeface, self._vertical = typeface, vertical
        self._usual: dict[str, Shape] = {}
        self.missing: set[str] = set()

    def usual(self, token: str) -> Shape:
        if token not in self._usual:
            self._usual[token] = self._make_usual(token)
        return self._usual[token]

    def choose(self, tokens: Sequence[str], seed: int) -> list[Shape]:
        """A token's usual form the first time, and then any of the font's but the one that it last had."""
        chance, last, glyphs = random.Random(seed), dict[str, int](), []
        for token in tokens:
            varies = token in last and len(token) == 1 and (is_hanzi(token) or token in VARIED_STOPS)
            forms = [USUAL, *self._typeface.alternates(token)] if varies else [USUAL]
            last[token] = chance.choice([form for form in forms if form != last.get(token)] or forms)
            glyphs.append(last[token])
        self._typeface.load("".join(last), glyphs)
        pairs = list(zip(tokens, glyphs, strict=True))
        made = {pair: self._form(*pair) for pair in dict.fromkeys(pairs)}
        return [made[pair] for pair in pairs]

    def _form(self, token: str, glyph: int) -> Shape:
        outline = EMPTY if glyph == USUAL else self._typeface.form(glyph)
        return self._set(token, outline) if outline else self.usual(token)

    def _make_usual(self, token: str) -> Shape:
        if token.isspace():
            return blank(WORD_SPACE if token in (" ", "\u00a0") else space_width(token))
        written, shaped = token, self._shaped(token)
        if shaped.missing:
            other = "".join(_alike(char) if char in shaped.missing else char for char in token)
            if not (second := self._shaped(other)).missing:
                written, shaped = other, second
        self.missing.update(shaped.missing)
        if not shaped.outline:
            return blank(sum(1.0 if is_wide(char) else 0.5 for char in shaped.missing))
        return self._set(written, shaped.outline)

    def _set(self, token: str, outline: Outline) -> Shape:
        in_line = self._in_column if self._vertical else _in_row
        return self._measured(in_line(token, _fitted(token, outline, self._typeface.pen)))

    def _shaped(self, token: str) -> Shaped:
        if is_wide(token[0]):
            return self._typeface.wide(token)
        return self._typeface.word(token.replace("’", "'"))  # a Chinese font's ’ is as wide as a hanzi

    def _in_column(self, token: str, outline: Outline) -> Outline:
        first = token[0]
        if first in QUOTES and (corner := self._typeface.wide(CORNER_QUOTES[first]).outline):
            first = CORNER_QUOTES[first]
            outline = _fitted(first, corner, self._typeface.pen)
        if first in LOW_STOPS and len(token) == 1:
            return outline.moved(0.27 - outline.centre)
        short = len(token) <= 2 and token.isalnum()  # such as the 10 of 10月, which stands upright
        if first in TURNED or not (is_wide(first) or short or token in STOPS):
            return _in_row(first + token[1:], outline).scaled(1j)
        return outline.moved(0.15 * (first in STOPS) - outline.centre)

    def _measured(self, outline: Outline) -> Shape:
        along = 1j if self._vertical else 1
        edge = outline.edge / along
        start, end = edge.real.min(), edge.real.max()
        # Ink a little to one side of a band is near it too.
        places, aside = edge.real[::2].copy(), np.abs(edge.imag[::2] - BANDS[:, None])
        before, after = (aside + places).min(axis=1) - start, end + (aside - places).min(axis=1)
        return Shape(outline.moved(-along * (start + end) / 2), float(end - start), before, after)


def _alike(char: str) -> str:
    return ALIKE.get(char) or unicodedata.normalize("NFKC", char)


def _fitted(token: str, outline: Outline, pen: float) -> Outline:
    """Fonts size their signs by the em, which may be far larger than their hanzi, and often bolder."""
    first, extent = token[0], outline.extent
    if is_hanzi(first):
        return outline
    if is_wide(first) and first in LARGEST:
        longer = max(extent.real / len(token), extent.imag, 1e-6)
        outline = outline.scaled(min(1.0, LARGEST[first] / longer))
    return outline.bolder(np.clip(pen - outline.pen, -MOST_THINNED * outline.pen, 0.2 * outline.pen))


def _in_row(token: str, outline: Outline) -> Outline:
    """Puts punctuation where it goes beside the hanzi, wherever the font has it in the em."""
    first, middle = token[0], outline.centre.imag
    if not is_wide(first):
        return outline
    if first in LOW_STOPS:
        return outline.moved(1j * (0.33 - middle))
    if first in QUOTES:
        return outline.moved(1j * (-0.36 - middle))
    if first in DASHES:
        return outline.moved(-1j * middle)
    if first in STOPS + OPENERS + CLOSERS:
        return outline.moved(1j * (np.clip(middle, -0.3, 0.3) - middle))
    return outline
