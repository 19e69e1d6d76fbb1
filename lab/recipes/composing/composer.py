"""Makes one character: the likeliest drafts first, then less likely ones, then repairs."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from math import inf
from typing import Literal

from lab.recipes.composing.counts import Counts
from lab.recipes.composing.drafts import box_of
from lab.recipes.composing.fits import Fit, Limits, rough, settle, thinned
from lab.recipes.composing.layouts import Layouts
from lab.recipes.composing.printed import Ink, Source, Typeface
from lab.recipes.composing.repair import Repairer

# A draft that has both its decomposition's parts and Unihan's stroke count is held to the usual limits.
# One that lacks either rests on the printed form more, and must fit it better.
USUAL = Limits()
REPAIRED = Limits(astray=0.026, moved=0.04, uninked=0.25, unexplained=0.17)
MISCOUNTED = Limits(astray=0.02, moved=0.036, uninked=0.22, unexplained=0.11)
RECOUNTED = 0.8  # The share of the usual limits for a count that differs only as conventions do.
MISCOUNT = 0.5  # The price of a proposal for each stroke too many or too few.
UNUSUAL = 0.1  # How much a proposal's price counts against its fit. Less lets odd forms win by a hair.
GOOD = 0.75  # A fit to the first typeface within this share of the limits needs no second opinion.
FAIR = 0.85  # One within this share needs no wider search, and no third typeface. Less is slower.
SEARCHES = ((1, 5), (3, 16))  # levels of known components that are split too, and drafts that are tried

Way = Literal["parts", "miscounted", "repaired"]


@dataclass(frozen=True)
class Composition:
    fit: Fit
    way: Way
    source: Source


class Composer:
    def __init__(
        self, layouts: Layouts, repairer: Repairer, counts: Counts, typefaces: Sequence[Typeface]
    ) -> None:
        self.layouts, self.repairer, self.counts, self.typefaces = layouts, repairer, counts, typefaces

    def compose(self, char: str, typefaces: Sequence[Typeface], thorough: bool) -> Composition | None:
        """None unless the result is the character as one of the `typefaces` prints it."""
        inks = cache(lambda typeface: thinned(typeface.ink(char), 2))
        counts, tried = self.counts.of(char), []

        def strain(made: Composition) -> float:
            if len(made.fit.draft) not in counts:
                return MISCOUNTED.strain(made.fit) if abs(len(made.fit.draft) - counts[0]) == 1 else inf
            return USUAL.strain(made.fit) / (1 if len(made.fit.draft) == counts[0] else RECOUNTED)

        def best(way: Way) -> Composition | None:
            passed = [made for made in tried if made.way == way and strain(made) <= 1]
            return min(passed, key=lambda made: strain(made) + made.source.foreign, default=None)

        for turn, typeface in enumerate(typefaces):
            for search in SEARCHES if thorough else SEARCHES[:1]:
                fresh = [
                    Composition(fit, "parts" if len(fit.draft) in counts else "miscounted", typeface.source)
                    for fit in self._fits(char, counts, inks(typeface), *search)
                ]
                tried += fresh
                if any(made.way == "parts" and strain(made) <= FAIR for made in fresh):
                    break
            if (made := best("parts")) and strain(made) <= (FAIR if turn else GOOD):
                return made
        if made := best("parts") or best("miscounted"):
            return made
        for typeface in typefaces if thorough else ():
            own = [made.fit for made in tried if made.source == typeface.source]
            start, ink = min(own, key=lambda fit: fit.cost, default=None), inks(typeface)
            count = len(start.draft) if start and len(start.draft) in counts else counts[0]
            mended = self.repairer.repair(start, ink, count) if ink.size else None
            if mended and (start is None or mended.cost < start.cost):
                return Composition(mended, "repaired", typeface.source)
        return None

    def _fits(self, char: str, counts: list[int], ink: Ink, splits: int, tries: int) -> list[Fit]:
        """The draft that fits best, and the best that has the right count."""
        if not ink.size:
            return []
        proposals = [p for p in self.layouts.proposals(char, box_of(ink[:2].T), splits) if p.count]
        proposals.sort(
            key=lambda p: p.price + MISCOUNT * min(abs(p.count - n) + (n != counts[0]) / 2 for n in counts)
        )
        sparse = thinned(ink, 5)
        tried = [(proposal.price, *rough(proposal.draft(), sparse)) for proposal in proposals[:tries]]
        drafts = [draft for *_, draft in sorted(tried, key=lambda one: one[1] * (1 + UNUSUAL * one[0]))]
        counted = [draft for draft in drafts if len(draft) in counts]
        return [settle(draft, ink) for draft in {id(d): d for d in drafts[:1] + counted[:1]}.values()]
