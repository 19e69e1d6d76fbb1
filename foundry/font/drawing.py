"""Draws and traces those of a font's hanzi that it does not take over from an earlier one."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice

from foundry.core.context import Context
from foundry.core.parallel import in_batches
from foundry.font.forms import MOST_FORMS, forms_wanted
from foundry.font.heritage import Heritage
from foundry.font.outline import Outline
from foundry.font.trace import trace
from foundry.hanzi.report import Record, loans_text
from foundry.hanzi.way import Made, Ways
from foundry.reference import Reference
from foundry.strokes.hand import Hand

BATCH = 64  # characters for one run of potrace
CLEARLY = 0.1  # the confidence that a making must gain to replace a kept glyph; more keeps a font steadier
# The share of a font's characters that one new sample may change. If it improves more, the commonest and
# the most improved go first, and the rest wait for a fresh start.
SHARE_A_SAMPLE = 0.004
PATIENCE = 24  # makings that are looked through for one that the user has not flagged


@dataclass(frozen=True)
class Drawing:
    """Traced outlines, and the history of each of their characters."""

    outlines: list[Outline]
    records: dict[str, Record]


def unflagged(ways: Ways, char: str, heritage: Heritage) -> Iterator[Made]:
    """An unwritten character's makings, from the first that the user has not turned down."""
    makings, flagged = ways.unwritten.makings(char), heritage.flagged(char)
    allowed = (
        made for made in islice(makings, PATIENCE if flagged else 0) if loans_text(made.loans) not in flagged
    )
    return chain(allowed, makings)


def improvements(ways: Ways, heritage: Heritage, reference: Reference, context: Context) -> list[str]:
    """The kept characters that a part of a new sample makes clearly better."""
    new, kept = heritage.new_samples, heritage.kept
    room = round(SHARE_A_SAMPLE * len(new) * len(kept)) - sum(
        why == "replaced" for why in heritage.reasons.values()
    )
    if room <= 0:
        return []
    lenders = set(new)
    hopeful = sorted(
        char
        for char in ways.unwritten.borrowers(lenders)
        if char in kept and kept[char].origin != "written" and kept[char].confidence <= 1 - CLEARLY
    )

    def gain_of(char: str) -> float:
        made = next(unflagged(ways, char, heritage))
        return made.confidence - kept[char].confidence if lenders.intersection(made.donors) else 0

    gains = dict(zip(hopeful, in_batches(lambda batch: list(map(gain_of, batch)), hopeful), strict=True))
    worth = {
        char: gain * (reference.frequency(char, context.options.script) + 1e-7) ** 0.5
        for char, gain in gains.items()
        if gain >= CLEARLY
    }
    return sorted(worth, key=lambda char: -worth[char])[:room]


class Drawer:
    """With no earlier font it draws the chosen characters too, as the fit to the em is measured on all."""

    def __init__(
        self,
        ways: Ways,
        hand: Hand,
        characters: Collection[str],
        heritage: Heritage,
        reference: Reference,
        context: Context,
    ) -> None:
        self._ways, self._heritage, self._reference, self._context = ways, heritage, reference, context
        self._written = {sample.char for sample in hand.hanzi}
        if heritage.earlier:
            characters = [*heritage.reasons, *improvements(ways, heritage, reference, context)]
        script = context.options.script
        self._wanted = sorted(characters, key=lambda char: (-reference.frequency(char, script), char))
        self._drawn: list[tuple[list[Outline], Record]] = []

    def draw(self, count: int | None = None) -> Drawing:
        """The `count` commonest characters, or all. None is drawn twice."""
        before = len(self._drawn)
        chars = self._wanted[before:count]

        def advance(done: float) -> None:
            self._context.progress.advance("glyphs", (before + done * len(chars)) / len(self._wanted))

        self._drawn += in_batches(self._draw_and_trace, chars, advance, BATCH)
        return Drawing(
            [outline for outlines, _ in self._drawn for outline in outlines],
            {char: record for char, (_, record) in zip(self._wanted, self._drawn, strict=False)},
        )

    def _forms_of(self, char: str) -> list[Made]:
        if char in self._written:
            return list(islice(self._ways.written.makings(char), MOST_FORMS))
        wanted = forms_wanted(char, self._context.options, self._reference)
        return list(islice(unflagged(self._ways, char, self._heritage), wanted))

    def _draw_and_trace(self, batch: Sequence[str]) -> list[tuple[list[Outline], Record]]:
        """In one task, so that potrace has the other core while the interpreter draws."""
        made = list(map(self._forms_of, batch))
        glyphs = [replace(each.glyph, form=form) for forms in made for form, each in enumerate(forms)]
        outlines = iter(trace(glyphs, pen=self._ways.pen, weight=self._context.options.weight))
        return [(list(islice(outlines, len(forms))), Record.of(forms)) for forms in made]
