"""Every sign of a font: as written, else made from a written relative, else written in the hand's pen."""

from collections.abc import Iterator, Sequence
from string import ascii_lowercase, digits

import numpy as np

from foundry.core.glyph import Pen
from foundry.core.options import Options
from foundry.core.sample import Sample
from foundry.signs import repertoire as kinds
from foundry.signs.bitmap import MIDDLE, Bitmap, Sign, joined
from foundry.signs.compose import (
    ACCENTS,
    LOWERED,
    RAISED,
    accented,
    dotless,
    enclosed,
    fraction,
    in_a_row,
    scripted,
    shrunk,
    ticked,
)
from foundry.signs.drawing import Draft, drafted, inked
from foundry.signs.references import references
from foundry.signs.repertoire import decomposition
from foundry.signs.spacing import spaced
from foundry.signs.synthesis import is_synthesised, synthesised
from foundry.signs.written import fitted, ink_of, is_wide, placed, proportions_of

MOST_SAMPLES = 8  # of one sign; a written page has many more commas than a font has forms for


def make_signs(samples: Sequence[Sample], pen: Pen, options: Options) -> list[Sign]:
    """The whole repertoire and whatever else was written, with vertical forms.

    Of several samples of one character, the first is its main form. `options.weight` is applied here.
    """
    writer = _Writer(samples, pen, options)
    bolder = (options.weight - 1) * writer.hand.pen
    # Taiwan and Hong Kong put a stop in the middle of its square, in lines and in columns.
    centred = kinds.STOPS + kinds.TALL_STOPS if options.script == "traditional" else ""
    signs = []
    for char in sorted({*kinds.repertoire(), *writer.written}):
        for form in writer.forms(char):
            bitmap = writer.bitmap(char, form).widened(bolder)
            bitmap = bitmap.centred() if kinds.SAME.get(char, char) in centred else bitmap
            bitmap, advance = (bitmap, 1.0) if _takes_an_em(char) else spaced(char, bitmap, writer.hand)
            signs.append(Sign(char, bitmap, advance, form))
    main = {sign.char: sign.bitmap for sign in signs if not sign.form}
    signs += [
        Sign(char, bitmap, 1.0, role="vertical") for char, bitmap in _vertical(main) if char not in centred
    ]
    return signs + [
        Sign(char, *spaced(char, main[char], writer.hand), role="narrow") for char in kinds.NARROWED
    ]


def _takes_an_em(char: str) -> bool:
    reference = references().get(kinds.SAME.get(char, char))
    return reference.wide if reference else is_wide(char)


def _vertical(bitmaps: dict[str, Bitmap]) -> Iterator[tuple[str, Bitmap]]:
    for char in kinds.STOPS:
        yield char, bitmaps[char].centred(0.74, 0.66)
    for char in kinds.TALL_STOPS:
        yield char, bitmaps[char].centred(0.72, max(MIDDLE, 0.76 - bitmaps[char].height / 2))
    for char in (*kinds.TURNED, *kinds.CORNER_QUOTES):
        yield char, bitmaps[kinds.CORNER_QUOTES.get(char, char)].turned()


class _Writer:
    def __init__(self, samples: Sequence[Sample], pen: Pen, options: Options) -> None:
        self.written: dict[str, list[Bitmap]] = {}
        for sample in samples:
            enough = len(self.written.get(sample.char, ())) == MOST_SAMPLES
            if not enough and sample.char not in kinds.SPACES and (ink := ink_of(sample, pen)):
                self.written.setdefault(sample.char, []).append(ink)
        self.hand, self._scale = proportions_of(self.written, pen)
        # For each sign, the written one that is the same, if only but for its width or its code point.
        self._sources = {kinds.SAME.get(char, _narrow(char)): char for char in self.written}
        self._sources |= {char: char for char in self.written}
        self._seed, self._variants = options.seed, options.variants
        unwritten = [
            (char, form)
            for char in filter(is_synthesised, references())
            if char not in self.written and not self._borrowed(char)
            for form in self.forms(char)
        ]
        bitmaps = synthesised([self._draft(*each) for each in unwritten])
        self._bitmaps = dict(zip(unwritten, bitmaps, strict=True))

    def forms(self, char: str) -> range:
        """One for each sample; the learned pen writes several of an unwritten digit or small letter."""
        if self._variants == 1:
            return range(1)
        inks = self.written.get(char) or self._borrowed(char)
        return range(len(inks) or (self._variants if char in digits + ascii_lowercase else 1))

    def bitmap(self, char: str, form: int = 0) -> Bitmap:
        if (char, form) not in self._bitmaps:
            self._bitmaps[char, form] = self._make(char, form)
        return self._bitmaps[char, form]

    def _make(self, char: str, form: int) -> Bitmap:
        inks = self.written.get(char) or self._borrowed(char)
        model = self._model(char, form)
        if model is None:
            return placed(char, inks[form], self.hand, self._scale)
        return fitted(char, inks[form], model, self.hand.pen, self._scale) if inks else model

    def _random(self, char: str, form: int) -> np.random.Generator:
        return np.random.default_rng([self._seed, ord(char), form])

    def _draft(self, char: str, form: int) -> tuple[Draft, np.random.Generator]:
        random = self._random(char, form)
        return drafted(char, references()[char], self.hand, random), random

    def _borrowed(self, char: str) -> list[Bitmap]:
        """The ink of a written sign that looks like this one, the right way up."""
        if char not in references():
            return []
        for turn, pairs in ((False, (char * 2, *kinds.ALIKE)), (True, kinds.OPPOSITE)):
            for other in (pair[pair[0] == char] for pair in pairs if char in pair):
                if source := self._sources.get(other) or self._sources.get(_narrow(other)):
                    return [ink.upside_down() if turn else ink for ink in self.written[source]]
        return []

    def _model(self, char: str, form: int) -> Bitmap | None:
        """The sign as it would be had the user not written it, or None if nothing says how."""
        if char in references():
            return inked(*self._draft(char, form))
        if char in kinds.SAME:
            return self.bitmap(kinds.SAME[char])
        if char in kinds.BOXED:
            return ticked(self.bitmap(kinds.BOXED[char]), self.bitmap("□"), self.hand)
        kind, parts = decomposition(char)
        if len(parts) == 2 and parts[1] in ACCENTS and not kind and self._knows(parts[0]):
            letter, accent = self.bitmap(parts[0]), self.bitmap(ACCENTS[parts[1]])
            letter = dotless(letter, self.hand) if parts[0] in "ij" else letter
            return accented(letter, accent, self.hand, below=parts[1] == "\u0327")
        if not parts or not all(map(self._knows, parts)):
            return None
        if kind == "wide":
            bitmap = self.bitmap(parts)
            return bitmap.centred(y=bitmap.y + MIDDLE - self.hand.cap / 2)
        return self._compound(char, kind, parts)

    def _knows(self, char: str) -> bool:
        return char in references() or char in kinds.repertoire()

    def _compound(self, char: str, kind: str, parts: str) -> Bitmap:
        hand = self.hand
        if kind == "fraction" and len(parts) == 3:
            return fraction(self.bitmap(parts[0]), self.bitmap("-"), self.bitmap(parts[2]), hand)
        row = in_a_row([self.bitmap(part) for part in parts.strip("()") or parts])
        if kind == "circle":
            ring = self.bitmap("○")
            return enclosed(row, ring.resized(0.86 / ring.width, 0.86 / ring.height, hand.pen * 0.8), hand)
        if parts.startswith("(") and parts.endswith(")"):
            left, right = (shrunk(self.bitmap(side), 0.15, 0.8, hand) for side in "()")
            return enclosed(row, joined(left.centred(0.12), right.centred(0.88)), hand)
        if kind in ("super", "sub"):
            return scripted(row, RAISED if kind == "super" else LOWERED, hand)
        bitmap = shrunk(row, 0.9, 1, hand)
        bitmap = bitmap.moved(y=row.bottom - bitmap.bottom)
        return bitmap.centred(y=bitmap.y + MIDDLE - hand.cap / 2) if is_wide(char) else bitmap


def _narrow(char: str) -> str:
    """The ASCII sign that a full-width one is, or the sign itself."""
    kind, parts = decomposition(char)
    return parts if kind == "wide" else char
