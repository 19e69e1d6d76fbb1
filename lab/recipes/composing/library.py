"""Every part of the traced characters, and how each lies beside its neighbour."""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial

import numpy as np
from numpy.typing import NDArray

from foundry.reference import Part, Reference
from lab.recipes.composing.drafts import Box, Draft, box_of, lift, share_of
from lab.recipes.shapes import distance, normalise
from lab.recipes.splitting import Rule

ODD = 5.0  # What an unusual shape counts against an unlike box. Some characters were traced with mistakes.
RARE = 1.0  # The price of a form that occurs once, which may be such a mistake.
KEPT = 80  # occurrences of one form at most, the shallowest first; more is slower


@dataclass(frozen=True)
class Occurrence:
    box: Box
    count: int
    depth: int
    draft: Callable[[], Draft]
    strokes: NDArray  # in the part's own order


@dataclass(frozen=True)
class Pairing:
    """Two components in a relative: their boxes as shares of the pair's, and their stroke counts."""

    boxes: tuple[Box, Box]
    counts: tuple[int, int]
    depth: int


def kin(name: str) -> str:
    return name.partition(".")[0]


class Library:
    def __init__(self, reference: Reference, chars: str, rules: dict[str, Rule]) -> None:
        self.reference, self.characters, self._rules = reference, chars, rules
        self.forms: dict[str, dict[str, list[Occurrence]]] = defaultdict(lambda: defaultdict(list))
        self._pairings: dict[tuple, list[Pairing]] = defaultdict(list)
        self._late: dict[tuple[str, str], Counter[int]] = defaultdict(Counter)
        for char in chars:
            self._index(char, reference.skeleton(char), reference.parts(char), 0)
        self.forms = {
            component: {name: sorted(found, key=lambda o: o.depth)[:KEPT] for name, found in forms.items()}
            for component, forms in self.forms.items()
        }
        self.traced = frozenset(self.forms)
        self.pairing = cache(self._pairing)
        self._survey = cache(self._survey_of)

    def _index(self, char: str, skeleton: NDArray, part: Part, depth: int) -> Box:
        strokes = skeleton[list(part.strokes)]
        box = box_of(strokes)
        draft = cache(partial(lift, self.reference, char, part.strokes))
        self.forms[kin(part.name)][part.name].append(
            Occurrence(box, len(part.strokes), depth, draft, strokes)
        )
        for child in part.children:
            self._index(char, skeleton, child, depth + 1)
        rule = self._rules.get(kin(part.name))
        if depth < 2 and rule and len(rule.components) == 2 and part.children:
            child = part.children[0]
            sides = [list(child.strokes), sorted(set(part.strokes) - set(child.strokes))]
            first, second = sides if kin(child.name) == rule.components[0] else sides[::-1]
            boxes = share_of(box, box_of(skeleton[first])), share_of(box, box_of(skeleton[second]))
            pairing = Pairing(boxes, (len(first), len(second)), depth)
            for key in ((rule.layout,), *((rule.layout, *slot) for slot in enumerate(rule.components))):
                self._pairings[key].append(pairing)
            self._late[rule.layout, rule.components[0]][sum(s > min(second) for s in first)] += 1
        return box

    def learn(self, component: str, draft: Draft) -> None:
        """Keeps a composed character, or a component of one, for those that hold it in turn."""
        forms = self.forms.setdefault(component, {})
        forms[f"{component}.+{len(forms)}"] = [
            Occurrence(box_of(draft.strokes), len(draft), 0, lambda: draft, draft.strokes)
        ]

    def nearest(self, component: str, box: Box) -> list[tuple[float, Occurrence]]:
        """Of each form, the occurrence most like `box` in size and place, and how unlike; best first."""
        found = []
        size = np.log([box[2] - box[0] + 0.05, box[3] - box[1] + 0.05])
        for name, occurrences in self.forms.get(component, {}).items():
            boxes, oddness = self._survey(name)
            unlike = np.abs(np.log(boxes[:, 2:] - boxes[:, :2] + 0.05) - size).sum(1) + np.abs(
                boxes - box
            ).sum(1)
            unlike += ODD * oddness
            best = int(unlike.argmin())
            found.append((unlike[best] + RARE / len(occurrences) ** 0.5, occurrences[best]))
        return sorted(found, key=lambda pair: pair[0])

    def _survey_of(self, name: str) -> tuple[NDArray, NDArray]:
        """The boxes of a form's occurrences, and how far each one's worst stroke is from the usual shape."""
        occurrences = self.forms[kin(name)][name]
        shapes = np.stack([normalise(o.strokes @ [1, 1j]) for o in occurrences])
        oddness = distance(shapes, np.median(shapes.real, axis=0) + 1j * np.median(shapes.imag, axis=0)).max(
            1
        )
        return np.array([o.box for o in occurrences]), oddness - oddness.min()

    def _pairing(self, key: tuple, counts: tuple[int, int]) -> tuple[Box, Box] | None:
        """The usual boxes among the relatives whose stroke counts are nearest."""

        def unlike(pairing: Pairing) -> float:
            return (
                sum(abs(a - b) / (a + b) for a, b in zip(pairing.counts, counts, strict=True))
                + 0.2 * pairing.depth
            )

        nearest = sorted(self._pairings.get(key, ())[:600], key=unlike)[:5]
        return tuple(map(tuple, np.median([p.boxes for p in nearest], axis=0).tolist())) if nearest else None

    def written_late(self, layout: str, outer: str) -> int:
        """How many strokes of `outer` come after what it surrounds: one of 囗, and all of 辶."""
        seen = self._late.get((layout, outer))
        return seen.most_common(1)[0][0] if seen and layout[0] in "sw" else 0
