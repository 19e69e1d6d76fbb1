"""Checks every occurrence of a component against the others, and names apart those that differ.

This is what makes ink safe to move: whatever the decomposition claims, two parts share a name only if their
strokes lie and cross alike, one by one.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from foundry.reference.parts import Part
from lab.recipes.shapes import TRACINGS, cross_alike, crossings, distance, match, normalise, strokes_of

WORST_STROKE = 0.24  # from the form's consensus; less splits a radical into more forms, with fewer donors
SETTLING_ROUNDS = 3

Place = tuple[str, str, tuple[int, ...]]  # the character, the component and its strokes


@dataclass(frozen=True)
class Verdict:
    name: str
    strokes: tuple[int, ...]
    misfit: float  # of the worst stroke


def judge(wholes: Iterable[Part]) -> dict[Place, Verdict]:
    """A name and a stroke order for each part of two strokes or more."""
    places: dict[str, list[Place]] = defaultdict(list)
    for whole in wholes:
        for part in whole.walk():
            if len(part.strokes) > 1:
                places[part.name].append((whole.name, part.name, part.strokes))
    verdicts: dict[Place, Verdict] = {}
    for component, found in places.items():
        forms = list(_forms(component, found))
        forms.sort(key=lambda form: (all(char != component for char, _, _ in form), -len(form)))
        alone = component in TRACINGS and all(char != component for char, _, _ in forms[0])
        for number, form in enumerate(forms, 2 if alone else 1):
            name = component if number == 1 else f"{component}.{number}"
            verdicts |= {place: Verdict(name, *fit) for place, fit in form.items()}
    return verdicts


def _forms(component: str, places: list[Place]) -> Iterator[dict[Place, tuple[tuple[int, ...], float]]]:
    for count in sorted({len(own) for _, _, own in places}):
        group = sorted((p for p in places if len(p[2]) == count), key=lambda place: place[0] != component)
        shapes = np.stack([normalise(strokes_of(char)[list(own)]) for char, _, own in group])
        model = shapes[0] if group[0][0] == component else shapes[_most_central(shapes)]
        orders = [match(model, shape)[0] for shape in shapes]
        shapes = np.stack([shape[order] for shape, order in zip(shapes, orders, strict=True)])
        crossed = np.stack([crossings(shape) for shape in shapes])
        left = np.arange(len(group))
        while len(left):
            standing_alone = group[left[0]][0] == component
            seed = 0 if standing_alone else _most_central(shapes[left])
            misfits = _gather(shapes[left], crossed[left], seed)
            fits = misfits <= WORST_STROKE
            yield {
                group[i]: (tuple(group[i][2][k] for k in orders[i]), float(misfit))
                for i, misfit in zip(left[fits], misfits[fits], strict=True)
            }
            left = left[~fits]


def _consensus(shapes: np.ndarray) -> np.ndarray:
    return np.median(shapes.real, axis=0) + 1j * np.median(shapes.imag, axis=0)


def _most_central(shapes: np.ndarray) -> int:
    return int(distance(shapes, _consensus(shapes)).max(axis=1).argmin())


def _gather(shapes: np.ndarray, crossed: np.ndarray, seed: int) -> np.ndarray:
    """Each shape's misfit to a consensus that starts at the seed, and drifts only while the seed fits it."""

    def misfits_to(members: np.ndarray) -> np.ndarray:
        alike = cross_alike(crossed, np.median(crossed[members], axis=0)) & cross_alike(
            crossed, crossed[seed]
        )
        return np.where(alike, distance(shapes, _consensus(shapes[members])).max(axis=1), np.inf)

    misfits = misfits_to(np.array([seed]))
    for _ in range(SETTLING_ROUNDS):
        settled = misfits_to(misfits <= WORST_STROKE)
        if settled[seed] > WORST_STROKE:
            break
        misfits = settled
    return misfits
