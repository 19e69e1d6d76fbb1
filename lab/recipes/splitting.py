"""Gives strokes to the components that cjk-decomp names.

One component of a pair is always written without a break, so each run of strokes is tried against the rest,
and scored by how both look beside the components as they stand alone, and by how they lie.
"""

import re
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from operator import itemgetter

import numpy as np

from foundry.reference.parts import Part
from lab.recipes.shapes import TRACINGS, Strokes, match, normalise, strokes_of

# Costs are in the units of `shapes.distance`, where a true part is about 0.1 from its model.
UNKNOWN = 0.16  # for a component that there is no model to compare with
HOPED = 0.1  # for the same, before its own components have been tried
SHORTLIST = 4  # splits whose components are tried in turn; the time grows as a power of this
MISCOUNT = 0.2  # for a component with more or fewer strokes than expected
MISPLACED = 0.5  # for a pair that lies the wrong way round
WORST_SPLIT = 0.3  # more leaves fewer characters whole, and lets in more nonsense

SAME = {"卄": "艹"}  # two names for one shape, besides those that cjk-decomp marks as such


@dataclass(frozen=True)
class Rule:
    """`layout` is cjk-decomp's: a(cross), d(own), s(urround), w(ithin), r(epeat), m(odified) and others."""

    layout: str
    components: tuple[str, ...]


def parse_rules(text: str) -> dict[str, Rule]:
    found = re.findall(r"^(\w+|\S):([^(/]+)[^(]*\((.*)\)", text, re.MULTILINE)
    return {name: Rule(layout, tuple(filter(None, inside.split(",")))) for name, layout, inside in found}


class Splitter:
    def __init__(self, rules: dict[str, Rule]) -> None:
        same = {r.components[0]: n for n, r in rules.items() if r.layout == "me" and n in TRACINGS}
        self._same = {name: other for name, other in same.items() if name not in TRACINGS} | SAME
        self.rules = {name: self._spell_out(rule) for name, rule in rules.items()}
        self.count = cache(self._count)
        self.whole = cache(self._whole)
        self._model = cache(lambda name: normalise(strokes_of(name)))

    def _spell_out(self, rule: Rule) -> Rule:
        components = tuple(self._same.get(name, name) for name in rule.components)
        if repeat := re.fullmatch(r"r(\d?)(a|d|tr|sq)", rule.layout):
            return Rule(repeat[2], components * int(repeat[1] or 2))
        return Rule(rule.layout, components)

    def _count(self, name: str) -> int:
        if name in TRACINGS:
            return TRACINGS.medians.count(name)
        rule = self.rules.get(name, Rule("c", ()))
        if rule.layout[1:].isdigit():
            return int(rule.layout[1:])
        mirrored = rule.layout.startswith("rref")
        return max(sum(map(self.count, rule.components)), 1) * (2 if mirrored else 1)

    def _whole(self, char: str) -> Part:
        everything = tuple(range(TRACINGS.medians.count(char)))
        return Part(char, everything, self._split(char, strokes_of(char), everything)[1])

    def _fit(self, name: str, strokes: Strokes, own: tuple[int, ...], deep: bool) -> tuple[float, Part]:
        """How badly the strokes `own` make the component `name`, and the part that they would be.

        A component without a model is judged by its own components if `deep`, and is otherwise hoped to fit.
        """
        if len(own) == self.count(name) == 1:
            return UNKNOWN, Part(name, own)
        if len(own) == self.count(name) and name in TRACINGS:
            order, cost = match(self._model(name), normalise(strokes[list(own)]))
            return cost, _moved(self.whole(name), tuple(own[i] for i in order)) if deep else Part(name, own)
        price = MISCOUNT if name in TRACINGS else MISCOUNT / 3  # a count summed from components is often off
        miscount = price * abs(len(own) - self.count(name)) ** 0.5
        if not deep:
            return HOPED + miscount, Part(name, own)
        cost, children = self._split(name, strokes, own)
        return (cost if children else UNKNOWN) + miscount, Part(name, own, children)

    def _split(self, name: str, strokes: Strokes, own: tuple[int, ...]) -> tuple[float, tuple[Part, ...]]:
        rule = self.rules.get(name)
        if rule is None or not 2 <= len(rule.components) <= len(own):
            return np.inf, ()

        def score(groups: tuple[tuple[int, ...], ...], deep: bool) -> tuple[float, tuple[Part, ...]]:
            cost = MISPLACED * _misplacement(rule.layout, [centres[list(group)] for group in groups])
            children = []
            for component, group in zip(rule.components, groups, strict=True):
                if cost >= WORST_SPLIT:
                    break
                misfit, child = self._fit(component, strokes, group, deep)
                cost += misfit * (len(group) + 2) / (len(own) + 2 * len(groups))
                children.append(child)
            return cost, tuple(children)

        centres = strokes.mean(axis=1)
        hopes = [(score(groups, deep=False)[0], groups) for groups in self._candidates(rule, own)]
        best: tuple[float, tuple[Part, ...]] = (WORST_SPLIT, ())
        for hope, groups in sorted(hopes, key=itemgetter(0))[:SHORTLIST]:
            if hope < best[0]:
                best = min(best, score(groups, deep=True), key=itemgetter(0))
        return best

    def _candidates(self, rule: Rule, own: tuple[int, ...]) -> list[tuple[tuple[int, ...], ...]]:
        counts = [self.count(component) for component in rule.components]
        if len(counts) > 2:
            edges = np.cumsum([0, *counts]).tolist()
            return [tuple(own[a:b] for a, b in pairwise(edges))] if edges[-1] == len(own) else []
        own = tuple(sorted(own))
        sizes = [size for size in sorted({counts[0], len(own) - counts[1]}) if 0 < size < len(own)]
        found = []
        for size in sizes:
            found += _runs(own, size) + [pair[::-1] for pair in _runs(own, len(own) - size)]
        return list(dict.fromkeys(found))


def _runs(own: tuple[int, ...], size: int) -> list[tuple[tuple[int, ...], ...]]:
    return [(own[i : i + size], own[:i] + own[i + size :]) for i in range(len(own) - size + 1)]


def _moved(part: Part, to: tuple[int, ...]) -> Part:
    children = tuple(_moved(child, to) for child in part.children)
    return part._replace(strokes=tuple(to[i] for i in part.strokes), children=children)


def _misplacement(layout: str, centres: list[Strokes]) -> float:
    """The share of pairs of strokes that lie against a layout across or down; 0 for other layouts."""
    if layout not in ("a", "d"):
        return 0.0
    first, second = (group.real if layout == "a" else group.imag for group in centres[:2])
    return float((first[:, None] > second).mean())
