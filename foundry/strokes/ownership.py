"""Decides which stroke owns which ink, so that any set of strokes can be lifted out of a sample."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from foundry.core.kernels import compiled
from foundry.core.polylines import Floats, at_places, directions, lengths, nearby_mean, nearest
from foundry.core.sample import SIDE, Sample
from foundry.strokes.discs import Discs, discs_of, ink_of
from foundry.strokes.find import Fit
from foundry.strokes.match import evenly, matched

CROSSWISE = 5.0  # pixels of distance that running across a stroke's direction counts for
LOOSE = 4.0  # ink this many pixels, plus half a pen radius, from every stroke is a join or a stray
CONTACT = 0.7  # in pen radii: how near another stroke's line a disc's edge may come and still be clean
TOUCH = 0.3  # what touching another stroke counts for, against being claimed by it outright
LOOSE_LENGTH = 45.0  # pixels of loose ink that cost a stroke two thirds of its confidence
DUST = 28  # pixels of centre line; a shorter blob that holds no stroke is never lent
BRIDGE = 11  # pixels across which loose ink runs on: a join may cross a stroke on its way
TIP = 14.0  # pixels by which a stroke's end may be drawn out to the end of its ink
NOBODY = 1 << 62  # the bit that dust touches

Masks = NDArray[np.int64]  # one bit a stroke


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
    owner: NDArray[np.intp]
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


def bits(table: NDArray[np.bool_]) -> Masks:
    return table @ (1 << np.arange(table.shape[1], dtype=np.int64))


def owners(axis: Floats, heading: Floats, skeleton: Floats) -> tuple[NDArray[np.intp], Floats, Floats]:
    """Each axis point's stroke, with `nearest`'s distances and places."""
    gaps, places = nearest(axis, skeleton)
    x, y = at_places(skeleton, np.arange(len(skeleton)), places)[1].transpose(2, 0, 1)
    agreement = heading[:, :1] * (x * x - y * y) + heading[:, 1:] * 2 * x * y
    costs = np.ascontiguousarray(gaps - CROSSWISE / 2 * agreement, np.float32)
    return (costs + nearby_mean(axis, costs, 2.9)).argmin(1), gaps, places


def snapped(skeleton: Floats, axis: Floats, owner: NDArray[np.intp], gaps: Floats, places: Floats) -> Floats:
    """The skeleton, drawn sideways onto the ink that each stroke owns."""
    rows = np.arange(len(axis))
    gap, place = gaps[rows, owner], places[rows, owner]
    pull = axis - at_places(skeleton, owner, place)[0]
    weights = np.exp(
        -0.5 * ((place[:, None] - np.arange(skeleton.shape[1])) / 0.6) ** 2 - 0.5 * (gap[:, None] / 5) ** 2
    )
    members = (owner == np.arange(len(skeleton))[:, None]).astype(np.float32)
    moves = np.stack([members @ (weights * pull[:, side, None]) for side in (0, 1)], -1)
    return (skeleton + moves / (members @ weights + 0.5)[..., None]).astype(np.float32)


@compiled
def reached(skeleton: Floats, axis: Floats, owner: NDArray[np.intp]) -> Floats:
    """The skeleton, with each end drawn out along the ink that runs straight on: 己 is not 已."""
    longer = skeleton.copy()
    for end in range(2 * len(skeleton)):
        stroke, (tip, inner) = end // 2, (-1, -2) if end % 2 else (0, 1)
        x, y = skeleton[stroke, tip, 0], skeleton[stroke, tip, 1]
        dx, dy = x - skeleton[stroke, inner, 0], y - skeleton[stroke, inner, 1]
        run, furthest = np.sqrt(dx * dx + dy * dy) + 1e-6, 0.0
        for k in range(len(axis)):
            u, v = axis[k, 0] - x, axis[k, 1] - y
            ahead, aside = (u * dx + v * dy) / run, abs(u * dy - v * dx) / run
            if owner[k] == stroke and furthest < ahead < TIP and aside < 1.5 + 0.3 * ahead:
                furthest, longer[stroke, tip, 0], longer[stroke, tip, 1] = ahead, axis[k, 0], axis[k, 1]
    return longer


def joined_strokes(axis: Floats, loose: NDArray[np.bool_], owner: NDArray[np.intp]) -> Masks:
    """For each loose point, the strokes that its run of loose ink links, or NOBODY."""
    columns, rows = axis.astype(int).T
    picture = np.zeros((SIDE, SIDE), np.uint8)
    picture[rows[loose], columns[loose]] = 1
    count, runs = cv2.connectedComponents(cv2.dilate(picture, np.ones((3, 3), np.uint8)))
    run, linked = runs[rows, columns].astype(int), np.zeros(count, np.int64)
    np.bitwise_or.at(linked, run[~loose], 1 << owner[~loose])
    dust = (linked == 0) & (np.bincount(run, minlength=count) < DUST)
    bridge = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (BRIDGE, BRIDGE))
    count, chains = cv2.connectedComponents(cv2.dilate(picture, bridge))
    chain, chained = chains[rows, columns].astype(int), np.zeros(count, np.int64)
    np.bitwise_or.at(chained, chain[loose], linked[run[loose]])
    return np.where(loose, np.where(dust[run], NOBODY, chained[chain]), 0)


def plain_discs(
    skeleton: Floats, ink: Discs, clean: NDArray[np.intp], places: Floats, radius: float
) -> tuple[Floats, NDArray[np.intp]]:
    """Discs a pixel apart along each stroke, in line with its clean ink, and their owners.

    `clean` is the owner of each axis point that touches no other stroke, and -1 elsewhere.
    """
    discs = []
    for stroke, length in enumerate(lengths(skeleton)):
        wanted = np.linspace(0, skeleton.shape[1] - 1, int(length) + 2, dtype=np.float32)
        line = np.column_stack(
            [at_places(skeleton, np.array(stroke), wanted)[0], np.full(len(wanted), radius)]
        )
        known = np.flatnonzero(clean == stroke)
        if len(known) >= 4:
            place = places[known, stroke]
            changes = np.column_stack(
                [ink.axis[known] - at_places(skeleton, np.array(stroke), place)[0], ink.radii[known] - radius]
            )
            pixels = (wanted[:, None] - place) * (length / (skeleton.shape[1] - 1))
            weights = 1 / (1 + (pixels / 3) ** 2) ** 2
            line += weights @ changes.clip(-3, [3, 3, radius]) / weights.sum(1, keepdims=True)
        discs.append(line)
    return np.concatenate(discs).astype(np.float32), np.repeat(np.arange(len(discs)), [len(d) for d in discs])


def disputes(gaps: Floats, errors: Floats, touches: Masks, members: Floats) -> Floats:
    """See `Donor.disputed`. The less sure the finder was of a stroke, the further its claim reaches."""
    reach = 1.5 + 0.6 * errors
    claims = np.exp(-0.5 * (np.square(gaps / reach) - np.square(gaps / reach).min(1, keepdims=True))) / reach
    shares = claims / claims.sum(1, keepdims=True)
    touching = touches[:, None] >> np.arange(len(errors)) & 1
    disputed = members @ (shares + TOUCH * touching)
    return ((disputed + disputed.T) / 2).astype(np.float32)


def take_apart(sample: Sample, fit: Fit) -> Donor:
    ink = discs_of(sample.ink)
    axis, heading, count = ink.axis, directions(ink.axis), len(fit.skeleton)
    radius = float(np.mean(np.quantile(ink.radii, [0.3, 0.4, 0.5, 0.6, 0.7])))
    skeleton = matched(fit.skeleton, fit.parts, axis, heading)
    owner, gaps, places = owners(axis, heading, skeleton)
    skeleton = evenly(reached(snapped(skeleton, axis, owner, gaps, places), axis, owner))
    owner, gaps, places = owners(axis, heading, skeleton)

    loose = gaps.min(1) > LOOSE + radius / 2
    near = gaps < ink.radii[:, None] + CONTACT * radius
    touches = bits(near) | 1 << owner | joined_strokes(axis, loose, owner)
    clean = np.where((touches == 1 << owner) & ~loose, owner, -1)
    plain, plain_owner = plain_discs(skeleton, ink, clean, places, radius)
    columns, rows = plain[:, :2].round().astype(int).clip(0, SIDE - 1).T
    inked = cv2.dilate(sample.ink, np.ones((3, 3), np.uint8))[rows, columns] >= 128
    plain_touches = (
        bits(nearest(plain[:, :2].copy(), skeleton)[0] < plain[:, 2:] * 1.3 + CONTACT * radius + 2)
        | 1 << plain_owner
    )
    used = inked & (plain_touches != 1 << plain_owner)

    covered = np.bincount(plain_owner, inked, count) / np.bincount(plain_owner, minlength=count)
    strays = np.bincount(owner, loose, count)
    confidence = fit.confidence * np.clip((covered - 0.3) / 0.6, 0, 1) * np.exp(-strays / LOOSE_LENGTH)
    members = (owner == np.arange(count)[:, None]).astype(np.float32)
    unmixed = members * (clean >= 0)
    steps = ink.discs[:, :2] - axis[ink.anchors]
    steps *= np.hypot(*steps.T)[:, None] > 1.5  # a shorter one is only the axis's rounding to pixels
    real = np.column_stack([ink.discs[:, :2] - steps, steps, ink.discs[:, 2]])
    return Donor(
        sample.char,
        skeleton,
        confidence.astype(np.float32),
        members.sum(1),
        radius,
        ((unmixed @ ink.radii + 3 * radius) / (unmixed.sum(1) + 3)).astype(np.float32),
        np.concatenate([real, np.insert(plain[used], [2, 2], 0, axis=1)]),
        np.concatenate([owner[ink.anchors], plain_owner[used]]),
        np.concatenate([touches[ink.anchors], plain_touches[used]]),
        np.arange(len(real) + used.sum()) >= len(real),
        disputes(gaps, fit.error, touches, members),
    )
