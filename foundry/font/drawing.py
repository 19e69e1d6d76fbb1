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
from foundry.reference import bundled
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


def improvements(ways: Ways, heritage: Heritage, context: Context) -> list[str]:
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
        char: gain * (bundled().frequency(char, context.options.script) + 1e-7) ** 0.5
        for char, gain in gains.items()
        if gain >= CLEARLY
    }
    return sorted(worth, key=lambda char: -worth[char])[:room]


def draw_hanzi(
    ways: Ways, hand: Hand, characters: Collection[str], context: Context, heritage: Heritage | None = None
) -> Drawing:
    """With no earlier font it draws the chosen characters too, as the fit to the em is measured on all."""
    options, heritage = context.options, heritage or Heritage()
    written = {sample.char for sample in hand.hanzi}

    def forms_of(char: str) -> list[Made]:
        if char in written:
            return list(islice(ways.written.makings(char), MOST_FORMS))
        return list(islice(unflagged(ways, char, heritage), forms_wanted(char, options)))

    def draw_and_trace(batch: Sequence[str]) -> list[tuple[list[Outline], Record]]:
        """In one task, so that potrace has the other core while the interpreter draws."""
        made = list(map(forms_of, batch))
        glyphs = [replace(each.glyph, form=form) for forms in made for form, each in enumerate(forms)]
        outlines = iter(trace(glyphs, pen=ways.pen, weight=options.weight))
        return [(list(islice(outlines, len(forms))), Record.of(forms)) for forms in made]

    wanted = sorted(
        [*heritage.reasons, *improvements(ways, heritage, context)] if heritage.earlier else characters
    )
    drawn = in_batches(draw_and_trace, wanted, lambda done: context.progress.advance("glyphs", done), BATCH)
    context.progress.advance("font", 0)
    return Drawing(
        [outline for outlines, _ in drawn for outline in outlines],
        {char: record for char, (_, record) in zip(wanted, drawn, strict=True)},
    )
