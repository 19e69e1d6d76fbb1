"""Spreads the work among donors, with a penalty on ink that is much in demand.

Left alone, every character asks for the same few sound, average lifts, and a radical repeats like a stamp.
Noise would spread the work too, but blindly; with penalties, each lift goes where it fits best.
"""

import numpy as np
from scipy.sparse import csr_array
from scipy.special import softmax

from foundry.core.polylines import Floats
from foundry.hanzi.candidates import Candidates, costs_of
from foundry.skeletons.learn import Skeletons

LIGHT = 0.5  # times the mean demand: less than this is hardly penalised
WORST = 1.1  # the cost for each stroke above which a part is taken to be split instead
SHORTLIST = 24  # candidates that are weighed for each place
ROUNDS = 40


def reuse_penalties(
    parts: dict[str, Candidates], skeletons: Skeletons, rows: int, temperature: float, weight: float
) -> Floats:
    """(rows,): the penalty on each of the library's strokes, where it and the demand for `parts` agree."""
    table = skeletons.table
    covered = np.zeros(len(table.reference), np.bool_)
    lifts: list[list[int]] = []
    shortlists, prices = [], []
    for name, candidates in sorted(parts.items(), key=lambda item: -item[1].rows.shape[1]):
        places = table.parts[name].strokes
        places = places[~covered[places].any(1)]
        costs = costs_of(table.reference, skeletons.strokes, places, candidates)
        served = costs.min(1) < WORST
        covered[places[served]] = True
        costs = np.pad(costs[served], ((0, 0), (0, SHORTLIST)), constant_values=np.inf)
        best = costs.argsort(1)[:, :SHORTLIST]
        shortlists.append(len(lifts) + best % len(candidates.rows))
        prices.append(np.take_along_axis(costs, best, 1))
        lifts += candidates.rows.tolist()

    shortlist, price = np.concatenate(shortlists), np.concatenate(prices)
    sizes = np.array([len(lift) for lift in lifts])
    holds = csr_array(
        (np.ones(sizes.sum()), np.concatenate(lifts), np.append(0, sizes.cumsum())), (len(lifts), rows)
    )
    penalties, demand = np.zeros(rows), np.zeros(rows)
    for done in range(ROUNDS):
        shares = softmax(-(price + (holds @ penalties / sizes)[shortlist]) / temperature, 1)
        asked = np.bincount(shortlist.ravel(), shares.ravel(), len(lifts)) @ holds
        demand += (asked - demand) * 2 / (done + 2)
        penalties = weight * np.log1p(demand / (LIGHT * demand.mean() + 1e-9))
    return penalties.astype(np.float32)
