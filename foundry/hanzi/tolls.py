"""Spreads the work among donors, with a toll on ink that is much in demand.

Left alone, every character asks for the same few sound, average lifts, and a radical repeats like a stamp.
Chance would spread the work too, but blindly; with tolls, each lift goes where it fits best.
"""

import numpy as np
from scipy.sparse import csr_array
from scipy.special import softmax

from foundry.core.polylines import Floats
from foundry.hanzi.likeness import Offers, costs_of
from foundry.skeletons.learn import Skeletons

TOLL = 0.25  # a stroke, for each e-fold of demand, in a lively hand; more spreads wider, and fits worse
LIGHT = 0.5  # times the mean demand: less than this is hardly tolled
WORST = 1.1  # the cost for each stroke above which a part is taken to be split instead
SHORTLIST = 24  # offers that are weighed for each place
ROUNDS = 40


def tolls_of(parts: dict[str, Offers], skeletons: Skeletons, rows: int, chance: float) -> Floats:
    """(rows,): the toll on each stroke of the stock, where tolls and the demand for `parts` agree."""
    table = skeletons.table
    covered = np.zeros(len(table.reference), np.bool_)
    lifts: list[list[int]] = []
    shortlists, prices = [], []
    for name, offers in sorted(parts.items(), key=lambda item: -item[1].rows.shape[1]):
        places = table.parts[name].strokes
        places = places[~covered[places].any(1)]
        costs = costs_of(table.reference, skeletons.strokes, places, offers)
        served = costs.min(1) < WORST
        covered[places[served]] = True
        costs = np.pad(costs[served], ((0, 0), (0, SHORTLIST)), constant_values=np.inf)
        best = costs.argsort(1)[:, :SHORTLIST]
        shortlists.append(len(lifts) + best % len(offers.rows))
        prices.append(np.take_along_axis(costs, best, 1))
        lifts += offers.rows.tolist()

    shortlist, price = np.concatenate(shortlists), np.concatenate(prices)
    sizes = np.array([len(lift) for lift in lifts])
    holds = csr_array(
        (np.ones(sizes.sum()), np.concatenate(lifts), np.append(0, sizes.cumsum())), (len(lifts), rows)
    )
    liveliness = next(iter(parts.values())).liveliness
    tolls, demand = np.zeros(rows), np.zeros(rows)
    for done in range(ROUNDS):
        shares = softmax(-(price + (holds @ tolls / sizes)[shortlist]) / chance, 1)
        asked = np.bincount(shortlist.ravel(), shares.ravel(), len(lifts)) @ holds
        demand += (asked - demand) * 2 / (done + 2)
        tolls = TOLL * liveliness**2.5 * np.log1p(demand / (LIGHT * demand.mean() + 1e-9))
    return tolls.astype(np.float32)
