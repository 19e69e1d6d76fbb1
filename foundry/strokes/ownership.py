"""Takes a sample's ink apart by strokes, so that any set of them can be lifted out."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from foundry.core.kernels import compiled
from foundry.core.polylines import Floats, directions, lengths, nearest, point_at
from foundry.core.sample import SIDE, Sample
from foundry.strokes.claims import (
    NOBODY,
    Indices,
    Masks,
    disputes,
    joined_strokes,
    owners,
    reached,
    snapped,
    touched,
)
from foundry.strokes.discs import discs_of, ink_of
from foundry.strokes.find import Fit
from foundry.strokes.match import evenly, matched

LOOSE = 4.0  # ink this many pixels, plus half a pen radius, from every stroke is a join or a stray
CONTACT = 0.7  # in pen radii: how near another stroke's line a disc's edge may come and still be clean
LOOSE_LENGTH = 45.0  # pixels of loose ink that cost a stroke two thirds of its confidence


@dataclass(frozen=True, eq=False)
class Donor:
    """A sample taken apart; lengths are in its pixels, y down.

    skeleton: (S, POINTS, 2), with a `confidence` and a `length` of ink, (S,) each. `radius` is its usual pen,
    and `radii`, (S,), each stroke's.
    discs: (K, 5): a point of the centre line, the step from there to the disc's centre, and the radius.
    Each has an `owner` and `touches` a set of strokes, that one included. Where ink touches a stroke that is
    left behind, it is shaped by that stroke too, so `plain` discs, which follow the owner alone, stand in.
    disputed: (S, S), the length of one stroke's ink that touches another or may be that one's.
    """

    char: str
    skeleton: Floats
    confidence: Floats
    length: Floats
    radius: float
    radii: Floats
    discs: Floats
    owner: Indices
    touches: Masks
    plain: NDArray[np.bool_]
    disputed: Floats

    def lifted(self, strokes: tuple[int, ...], dust: bool = False) -> Floats:
        """The discs of these strokes alone."""
        wanted = sum(1 << stroke for stroke in strokes) | NOBODY * dust
        return self.discs[(wanted >> self.owner & 1 == 1) & ((self.touches & ~wanted != 0) == self.plain)]

    def ink(self, strokes: tuple[int, ...], pen: float = 1.0) -> NDArray[np.bool_]:
        """Those strokes where they were written, with the pen's width multiplied by `pen`."""
        return ink_of(in_place(self.lifted(strokes, len(strokes) == len(self.skeleton)), pen)).view(np.bool_)


def in_place(discs: Floats, pen: float = 1.0) -> Floats:
    """A donor's (K, 5) discs as (K, 3) x, y and radius."""
    return np.column_stack([discs[:, :2] + pen * discs[:, 2:4], pen * discs[:, 4]])


@compiled
def plain_discs(
    skeleton: Floats,
    spans: Floats,
    axis: Floats,
    radii: Floats,
    clean: Indices,
    places: Floats,
    radius: float,
) -> tuple[Floats, Indices]:
    """(K, 3) discs a pixel apart along strokes `spans` long, in line with their clean ink; and owners.

    `clean` is the owner of each axis point that touches no other stroke, and -1 elsewhere.
    """
    total, last = 0, skeleton.shape[1] - 1
    for span in spans:
        total += int(span) + 2
    discs, owner, filled = np.empty((total, 3), np.float32), np.empty(total, np.intp), 0
    changes = np.empty((4, len(axis)), np.float32)  # of x, y and radius, and where along the stroke
    for stroke in range(len(skeleton)):
        known = 0
        for k in range(len(axis)):
            if clean[k] == stroke:
                x, y = point_at(skeleton, stroke, places[k, stroke])
                changes[0, known] = min(max(axis[k, 0] - x, -3), 3)
                changes[1, known] = min(max(axis[k, 1] - y, -3), 3)
                changes[2, known] = min(max(radii[k] - radius, -3), radius)
                changes[3, known] = places[k, stroke] * spans[stroke] / last
                known += 1
        for step in range(int(spans[stroke]) + 2):
            share = step / (int(spans[stroke]) + 1)
            dx = dy = wider = weights = 1e-12
            for k in range(known if known >= 4 else 0):
                weight = 1 / (1 + ((share * spans[stroke] - changes[3, k]) / 3) ** 2) ** 2
                dx, dy = dx + weight * changes[0, k], dy + weight * changes[1, k]
                wider, weights = wider + weight * changes[2, k], weights + weight
            x, y = point_at(skeleton, stroke, share * last)
            weights += known < 4
            discs[filled, 0], discs[filled, 1] = x + dx / weights, y + dy / weights
            discs[filled, 2], owner[filled] = radius + wider / weights, stroke
            filled += 1
    return discs, owner


def take_apart(sample: Sample, fit: Fit) -> Donor:
    ink = discs_of(sample.ink)
    axis, heading, count = ink.axis, directions(ink.axis), len(fit.skeleton)
    radius = float(np.sort(ink.radii)[np.arange(3, 8) * len(axis) // 10].mean())
    skeleton = matched(fit.skeleton, fit.parts, axis, heading)
    owner, gaps, places = owners(axis, heading, skeleton)
    skeleton = evenly(reached(snapped(skeleton, axis, owner, gaps, places), axis, owner))
    owner, gaps, places = owners(axis, heading, skeleton)

    loose = gaps.min(1) > LOOSE + radius / 2
    touches = touched(gaps, ink.radii + CONTACT * radius, owner)
    touches[loose] |= joined_strokes(axis[loose], axis[~loose], owner[~loose])
    clean = np.where((touches == 1 << owner) & ~loose, owner, -1)
    plain, plain_owner = plain_discs(skeleton, lengths(skeleton), axis, ink.radii, clean, places, radius)
    columns, rows = plain[:, :2].round().astype(int).clip(0, SIDE - 1).T
    inked = cv2.dilate(sample.ink, np.ones((3, 3), np.uint8))[rows, columns] >= 128
    plain_gaps = nearest(plain[:, :2].copy(), skeleton)[0]
    plain_touches = touched(plain_gaps, plain[:, 2] * 1.3 + CONTACT * radius + 2, plain_owner)
    used = inked & (plain_touches != 1 << plain_owner)

    covered = np.bincount(plain_owner, inked, count) / np.bincount(plain_owner, minlength=count)
    strays = np.bincount(owner, loose, count)
    confidence = fit.confidence * np.clip((covered - 0.3) / 0.6, 0, 1) * np.exp(-strays / LOOSE_LENGTH)
    widths, unmixed = (np.bincount(clean + 1, x, count + 1)[1:] for x in (ink.radii, None))
    steps = ink.discs[:, :2] - axis[ink.anchors]
    steps *= np.hypot(*steps.T)[:, None] > 1.5  # a shorter one is only the axis's rounding to pixels
    discs, real = np.zeros((len(steps) + used.sum(), 5), np.float32), len(steps)
    discs[:real, :2], discs[:real, 2:4], discs[:real, 4] = ink.discs[:, :2] - steps, steps, ink.discs[:, 2]
    discs[real:, [0, 1, 4]] = plain[used]
    return Donor(
        sample.char,
        skeleton,
        confidence.astype(np.float32),
        np.bincount(owner, minlength=count).astype(np.float32),
        radius,
        ((widths + 3 * radius) / (unmixed + 3)).astype(np.float32),
        discs,
        np.concatenate([owner[ink.anchors], plain_owner[used]]),
        np.concatenate([touches[ink.anchors], plain_touches[used]]),
        np.arange(len(discs)) >= real,
        disputes(gaps, fit.error, touches, owner),
    )
