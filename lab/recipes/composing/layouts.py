"""First drafts of a character from its decomposition, with each part where its relatives have it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, pairwise, product

from lab.recipes.composing.drafts import EMPTY, Box, Draft, join, within
from lab.recipes.composing.library import Library
from lab.recipes.splitting import Rule

WHOLE = (0.0, 0.0, 1.0, 1.0)
FIXED = {
    "tr": [(0.25, 0, 0.75, 0.45), (0, 0.52, 0.45, 1), (0.53, 0.52, 1, 1)],
    "sq": [(0.05, 0, 0.45, 0.45), (0.55, 0, 0.95, 0.45), (0, 0.53, 0.45, 1), (0.53, 0.53, 1, 1)],
}
GAP = 0.03  # between neighbours that have no relative to go by, as a share of the whole
FORMS = 4  # of each component that are tried
KEPT = 24  # proposals for each component at most
HOLE = 3.0  # The price of a component that is left out, to be found in the printed form.
SPLIT = 1.0  # The price of putting a component together where it could be had whole.


@dataclass(frozen=True)
class Proposal:
    """`price` says how unusual it is. `draft` is made on demand, as most proposals are never tried."""

    price: float
    count: int
    draft: Callable[[], Draft]


class Layouts:
    def __init__(self, library: Library, rules: dict[str, Rule], count: Callable[[str], int]) -> None:
        self.library, self.rules, self.count = library, rules, count

    def proposals(self, component: str, box: Box, splits: int) -> list[Proposal]:
        """Cheapest first. A known component is also put together anew, down to `splits` levels."""
        found = [
            Proposal(price, occurrence.count, lambda o=occurrence: o.draft().into(box))
            for price, occurrence in self.library.nearest(component, box)[:FORMS]
        ]
        rule = self.rules.get(component)
        if rule and rule.components and (splits > 0 or component not in self.library.traced):
            extra = SPLIT if component in self.library.traced else 0.0
            for order, slots in enumerate(self._slots(rule)):
                sides = [
                    self.proposals(name, within(box, slot), splits - 1)[: 6 if len(slots) < 3 else 2]
                    for name, slot in zip(rule.components, slots, strict=True)
                ]
                found += [self._joined(rule, chosen, extra + 0.15 * order) for chosen in product(*sides)]
        return sorted(found, key=lambda proposal: proposal.price)[:KEPT] or [Proposal(HOLE, 0, lambda: EMPTY)]

    def _joined(self, rule: Rule, sides: tuple[Proposal, ...], extra: float) -> Proposal:
        def draft() -> Draft:
            whole, late = sides[0].draft(), self.library.written_late(rule.layout, rule.components[0])
            for side in sides[1:]:
                whole = join(whole, side.draft(), max(len(whole) - late, 0))
            return whole

        return Proposal(extra + sum(side.price for side in sides), sum(side.count for side in sides), draft)

    @lru_cache(maxsize=4096)  # noqa: B019
    def _slots(self, rule: Rule) -> list[list[Box]]:
        """Ways to share a box among the rule's components."""
        counts = tuple(map(self.count, rule.components))
        if len(counts) == len(FIXED.get(rule.layout, ())):
            return [FIXED[rule.layout]]
        ways: list = []
        if len(counts) == 2:
            ways = [self.library.pairing((rule.layout, *slot), counts) for slot in enumerate(rule.components)]
            if all(ways) and rule.layout in ("a", "d"):
                ways = [(ways[0][0], ways[1][1]), ways[int(counts[1] < counts[0])]]
            ways = [way for way in ways if way] or [self.library.pairing((rule.layout,), counts)]
        if rule.layout in ("a", "d") and len(ways) < 2:
            edges = [
                edge / (sum(counts) + 3 * len(counts)) for edge in accumulate((0, *(n + 3 for n in counts)))
            ]
            spans = [(a + GAP * (a > 0), b - GAP * (b < 1)) for a, b in pairwise(edges)]
            ways.append([(a, 0, b, 1) if rule.layout == "a" else (0, a, 1, b) for a, b in spans])
        return [list(way) for way in ways if way] or [[WHOLE] * len(counts)]
