"""Every set of a library's strokes that can be lent, and the search for the cheapest."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from foundry.core.kernels import compiled, inner
from foundry.core.polylines import Floats
from foundry.hanzi.library import PartLibrary, Strokes, flaws_of
from foundry.hanzi.likeness import KEY, fill_keys, same_turns
from foundry.hanzi.topology import depths, same_topology
from foundry.hanzi.tuning import Costs, Flaws
from foundry.skeletons.table import Rows

HEAD = 16  # principal components of a run's keys, which rule out most runs before their keys are read
ANY = -1  # in a ban, any stroke; as a kin, none
NEVER = 1e3  # a cost that nothing makes up for
GUMBEL = np.log(-np.log((np.arange(256) + 0.5) / 256)).clip(-4).astype(np.float32)  # its quantiles


class Candidates(NamedTuple):
    """Group g has the candidates from `groups[g]` up to `groups[g + 1]`.

    The first groups are the runs of 1, 2 ... strokes in their order, and each later one is a named part.
    Candidate c has the library's `rows`, and their `keys`, from `starts[c]` up to `starts[c + 1]`.
    A run that is a whole part has its number in `kins`. For the runs, `bases`, (runs, HEAD, K), take keys
    to `heads`, (HEAD, C). The costs of shape are `unlike`, for runs and for parts, and `unexpected`.
    """

    groups: Rows
    starts: Rows
    rows: Rows
    keys: Floats
    flaws: Floats
    kins: Rows
    bases: Floats
    heads: Floats
    unlike: tuple[float, float]
    unexpected: float


class Wanted(NamedTuple):
    """A character to plan: its code, and its (S, POINTS, 2) strokes in the reference and as predicted.

    Each row of `bans`, (B, 2), is one of its strokes, or ANY, and a row of the library that it must not get.
    Flaws count `care` times. Gumbel noise at the `temperature` changes the choice but not its cost.
    """

    code: int
    reference: Floats
    predicted: Floats
    bans: Rows
    care: float
    temperature: float
    seed: int


def candidates_of(library: PartLibrary, costs: Costs, kins: Mapping[str, int]) -> Candidates:
    """The parts follow in the order of the library's table. `kins` has a number for each of their names."""
    character, parts = library.table.character, library.table.parts
    sets = [
        np.flatnonzero(character[: len(character) - more] == character[more:])[:, None] + np.arange(more + 1)
        for more in range(costs.longest_run)
    ]
    kin_of = {
        (rows[0], len(rows)): kins[name]
        for name, part in parts.items()
        for rows in part.strokes.tolist()
        if len(rows) == rows[-1] - rows[0] + 1
    }
    run_kins = [kin_of.get((first, runs.shape[1]), ANY) for runs in sets for first in runs[:, 0].tolist()]
    sets += [part.strokes for part in parts.values()]
    counts = [len(each) for each in sets]
    starts = np.append(0, np.repeat([each.shape[1] for each in sets], counts).cumsum())
    found = Candidates(
        np.append(0, np.cumsum(counts)),
        starts,
        np.concatenate([each.ravel() for each in sets]),
        np.empty((starts[-1], KEY), np.float32),
        np.empty(sum(counts), np.float32),
        np.array(run_kins),
        np.zeros((costs.longest_run, HEAD, costs.longest_run * KEY), np.float32),
        np.empty((HEAD, len(run_kins)), np.float32),
        (costs.unlike, costs.unlike_named),
        costs.unexpected / library.liveliness**2,
    )
    appraise(found, library.strokes, library.weights)
    for group, basis in enumerate(found.bases):
        first, last = found.groups[group : group + 2]
        keys = found.keys[starts[first] : starts[last]].reshape(last - first, (group + 1) * KEY)
        some = keys[:: len(keys) // 500 + 1]
        some = some - some.sum(0) / max(len(some), 1)
        basis[:, : keys.shape[1]] = np.linalg.eigh(some.T @ some)[1][:, -HEAD:].T
        found.heads[:, first:last] = basis[:, : keys.shape[1]] @ keys.T
    return found


@compiled
def appraise(candidates: Candidates, strokes: Strokes, weights: Flaws) -> None:
    """Fills in the keys and the flaws."""
    for at in range(len(candidates.flaws)):
        first, last = candidates.starts[at], candidates.starts[at + 1]
        rows, unlike = candidates.rows[first:last], candidates.unlike[int(at >= len(candidates.kins))]
        fill_keys(
            candidates.keys[first:last],
            strokes.reference,
            strokes.fitted,
            rows,
            unlike,
            candidates.unexpected,
        )
        candidates.flaws[at] = flaws_of(strokes, rows, weights)


@compiled
def scrambled(seed: int, at: int) -> int:
    """31 bits that look random, and depend on these two alone, not on which others were drawn."""
    mixed = (seed ^ at * 0x9E3779B1) & 0x7FFFFFFF
    for _ in range(2):
        mixed = (mixed ^ mixed >> 15) * 0x2C1B3C6D & 0x7FFFFFFF
    return mixed ^ mixed >> 15


@inner
def picked(skeleton: Floats, rows: Rows) -> Floats:
    strokes = np.empty((len(rows), skeleton.shape[1], 2), np.float32)
    for at in range(len(rows)):
        for k in range(skeleton.shape[1]):
            strokes[at, k, 0], strokes[at, k, 1] = skeleton[rows[at], k, 0], skeleton[rows[at], k, 1]
    return strokes


@compiled
def add_heads(least: Floats, heads: Floats, first: int, basis: Floats, key: Floats) -> None:
    """Adds what the shapes of a group's runs cost at least."""
    for component in range(HEAD):
        ours = np.float32(0)
        for k in range(len(key)):
            ours += basis[component, k] * key[k]
        for at in range(len(least)):
            least[at] += (heads[component, np.uint64(first + at)] - ours) ** 2


@compiled
def square_distance(key: Floats, keys: Floats, start: int) -> float:
    square = np.float32(0)
    for at in range(len(key)):
        for k in range(KEY):
            square += (key[at, k] - keys[np.uint64(start + at), k]) ** 2
    return float(square)


@inner
def cheapest(
    candidates: Candidates, lender: Strokes, wanted: Wanted, strokes: Rows, group: int, kin: int, most: float
) -> tuple[int, float]:
    """The group's best candidate under `most` for some of the wanted strokes, or -1, and its cost.

    A character never lends to itself: its variants are to differ from it. A run must turn and cross as the
    wanted strokes do. If they are a whole part, of this `kin`, it must be no other whole part, since
    one that merely looks like it is its twin, as 己 is to 已.
    """
    count, run, first = len(strokes), group < len(candidates.bases), candidates.groups[group]
    keys = np.empty((count, KEY), np.float32)
    fill_keys(
        keys,
        wanted.reference,
        wanted.predicted,
        strokes,
        candidates.unlike[int(not run)],
        candidates.unexpected,
    )
    seed = scrambled(wanted.seed + wanted.code, strokes[0] * 64 + count)
    least, best, price, drawn = np.empty(candidates.groups[group + 1] - first, np.float32), -1, 0.0, most
    for at in range(len(least)):
        least[at] = wanted.care * candidates.flaws[first + at]
    if run:
        add_heads(least, candidates.heads, first, candidates.bases[group], keys.reshape(-1))
    should = np.empty((0, 0), np.float32)
    for at in range(len(least)):
        if least[at] + wanted.temperature * GUMBEL[-1] >= drawn:
            continue
        noise = wanted.temperature * GUMBEL[scrambled(seed, at) & 255]
        if least[at] + noise >= drawn:
            continue
        start = candidates.starts[first + at]
        cost = wanted.care * candidates.flaws[first + at] + square_distance(keys, candidates.keys, start)
        rows = candidates.rows[start : start + count]
        fits = cost + noise < drawn and lender.codes[rows[0]] != wanted.code
        if fits and run and kin != ANY:
            fits = candidates.kins[first + at] == ANY or candidates.kins[first + at] == kin
        for k in range(count if fits else 0):
            for ban in wanted.bans:
                fits &= ban[1] != rows[k] or (ban[0] != strokes[k] and ban[0] != ANY)
            fits = fits and (not run or same_turns(wanted.reference[strokes[k]], lender.reference[rows[k]]))
        if fits and run and count > 1:
            should = should if len(should) else depths(picked(wanted.reference, strokes))
            fits = same_topology(should, depths(picked(lender.reference, rows)))
        if fits:
            best, price, drawn = first + at, cost, cost + noise
    return best, price
