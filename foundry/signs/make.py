"""Every sign of a font: as written, else made from a written relative, else written in the hand's pen."""

from collections.abc import Iterator, Sequence
from string import ascii_lowercase

import numpy as np

from foundry.core.glyph import Pen
from foundry.core.options import Options
from foundry.core.sample import Sample
from foundry.signs import repertoire as kinds
from foundry.signs.compose import ACCENTS, accented, dotless, enclosed, in_a_row, shrunk
from foundry.signs.drawing import Draft, drafted, inked, varied
from foundry.signs.mark import MIDDLE, Mark, Sign, joined
from foundry.signs.penning import is_penned, penned
from foundry.signs.references import references
from foundry.signs.repertoire import decomposition
from foundry.signs.spacing import spaced
from foundry.signs.written import fitted, ink_of, is_wide, placed, style_of


def make_signs(samples: Sequence[Sample], pen: Pen, options: Options) -> list[Sign]:
    """The whole repertoire and whatever else was written, with variants and vertical forms.

    Of several samples of one character, the first is its main form. `options.weight` is applied here.
    """
    writer = _Writer(samples, pen, options)
    bolder = (options.weight - 1) * writer.style.pen
    signs = []
    for char in sorted({*kinds.repertoire(), *writer.written}):
        for form in writer.forms(char):
            mark = writer.mark(char, form).widened(bolder)
            mark, advance = (mark, 1.0) if _takes_an_em(char) else spaced(char, mark, writer.style)
            signs.append(Sign(char, mark, advance, form))
    main = {sign.char: sign.mark for sign in signs if not sign.form}
    signs += [Sign(char, mark, 1.0, role="vertical") for char, mark in _vertical(main)]
    return signs + [
        Sign(char, *spaced(char, main[char], writer.style), role="narrow") for char in kinds.NARROWED
    ]


def _takes_an_em(char: str) -> bool:
    reference = references().get(kinds.SAME.get(char, char))
    return reference.wide if reference else is_wide(char)


def _vertical(marks: dict[str, Mark]) -> Iterator[tuple[str, Mark]]:
    for char in kinds.STOPS:
        yield char, marks[char].centred(0.74, 0.66)
    for char in kinds.TALL_STOPS:
        yield char, marks[char].centred(0.72, max(MIDDLE, 0.76 - marks[char].height / 2))
    for char in (*kinds.TURNED, *kinds.CORNER_QUOTES):
        yield char, marks[kinds.CORNER_QUOTES.get(char, char)].turned()


class _Writer:
    def __init__(self, samples: Sequence[Sample], pen: Pen, options: Options) -> None:
        self.written: dict[str, list[Mark]] = {}
        for sample in samples:
            if sample.char not in kinds.SPACES and (ink := ink_of(sample, pen)):
                self.written.setdefault(sample.char, []).append(ink)
        self.style, self._scale = style_of(self.written, pen)
        self._seed, self._variants = options.seed, options.variants
        unwritten = [
            (char, form)
            for char in filter(is_penned, references())
            if char not in self.written and not self._borrowed(char)
            for form in self.forms(char)
        ]
        marks = penned([self._draft(*each) for each in unwritten])
        self._marks = dict(zip(unwritten, marks, strict=True))

    def forms(self, char: str) -> range:
        if char in kinds.DIGITS or (char in ascii_lowercase and char not in self.written):
            return range(self._variants)
        return range(min(len(self.written.get(char, char)), self._variants))

    def mark(self, char: str, form: int = 0) -> Mark:
        if (char, form) not in self._marks:
            self._marks[char, form] = self._make(char, form)
        return self._marks[char, form]

    def _make(self, char: str, form: int) -> Mark:
        inks = self.written.get(char) or self._borrowed(char)
        if inks and form >= len(inks):
            return varied(self.mark(char), self._random(char, form))
        model = self._model(char, form)
        if model is None:
            return placed(char, inks[form], self.style, self._scale)
        return fitted(char, inks[form], model, self.style.pen, self._scale) if inks else model

    def _random(self, char: str, form: int) -> np.random.Generator:
        return np.random.default_rng([self._seed, ord(char), form])

    def _draft(self, char: str, form: int) -> tuple[Draft, np.random.Generator]:
        random = self._random(char, form)
        return drafted(char, references()[char], self.style, random), random

    def _borrowed(self, char: str) -> list[Mark]:
        """The ink of a written sign that looks like this one, the right way up."""
        if char not in references():
            return []
        for turn, pairs in ((False, (char * 2, *kinds.ALIKE)), (True, kinds.OPPOSITE)):
            for other in (pair[pair[0] == char] for pair in pairs if char in pair):
                for source in self.written:
                    if other in (source, kinds.SAME.get(source)) or _same_but_for_width(other, source):
                        return [ink.upside_down() if turn else ink for ink in self.written[source]]
        return []

    def _model(self, char: str, form: int) -> Mark | None:
        """The sign as it would be had the user not written it, or None if nothing says how."""
        if char in references():
            return inked(*self._draft(char, form))
        if char in kinds.SAME:
            return self.mark(kinds.SAME[char])
        kind, parts = decomposition(char)
        if len(parts) == 2 and parts[1] in ACCENTS and not kind and self._knows(parts[0]):
            letter, accent = self.mark(parts[0]), self.mark(ACCENTS[parts[1]])
            letter = dotless(letter, self.style) if parts[0] in "ij" else letter
            return accented(letter, accent, self.style, below=parts[1] == "\u0327")
        if not parts or not all(map(self._knows, parts)):
            return None
        if kind == "wide":
            mark = self.mark(parts, form)
            return mark.centred(y=mark.y + MIDDLE - self.style.cap / 2)
        return self._compound(char, kind, parts)

    def _knows(self, char: str) -> bool:
        return char in references() or char in kinds.repertoire()

    def _compound(self, char: str, kind: str, parts: str) -> Mark:
        style = self.style
        row = in_a_row([self.mark(part) for part in parts.strip("()") or parts])
        if kind == "circle":
            ring = self.mark("○")
            return enclosed(row, ring.resized(0.86 / ring.width, 0.86 / ring.height, style.pen * 0.8), style)
        if parts.startswith("("):
            left, right = (shrunk(self.mark(side), 0.15, 0.8, style) for side in "()")
            return enclosed(row, joined(left.centred(0.12), right.centred(0.88)), style)
        if kind == "super":
            small = shrunk(row, 0.6, 0.55 * style.cap, style)
            return small.moved(y=style.cap + 0.08 - small.top)
        mark = shrunk(row, 0.9, 1, style)
        mark = mark.moved(y=row.bottom - mark.bottom)
        return mark.centred(y=mark.y + MIDDLE - style.cap / 2) if is_wide(char) else mark


def _same_but_for_width(one: str, other: str) -> bool:
    return ("wide", one) == decomposition(other) or ("wide", other) == decomposition(one)
