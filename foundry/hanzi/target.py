"""From a predicted skeleton to the lines and the pen that one glyph is placed on."""

from itertools import compress
from typing import NamedTuple

import numpy as np

from foundry.core.kernels import compiled
from foundry.core.polylines import Floats, lengths
from foundry.hanzi.candidates import scrambled
from foundry.hanzi.tuning import SIMPLE, Placing
from foundry.hanzi.width import WidthModel
from foundry.skeletons.learn import Skeletons
from foundry.skeletons.priors import priors_of
from foundry.skeletons.table import Table
from foundry.strokes.level import settled

USUAL_SPREAD = 0.25  # of a character's reference strokes, across or down
VARIATION = 0.035  # of a variant's slant and proportions
LARGEST_GAIN = 0.14  # as a log
# Gains are for the logs of a glyph's width, height and pen. Their first rows weigh its `traits`, and the
# last is the scatter that is drawn for it.
NO_GAINS = np.zeros((5, 3))


class Target(NamedTuple):
    """What a glyph is placed on: (S, POINTS, 2) strokes in pixels about the origin, and (S,) pen radii."""

    predicted: Floats
    radii: Floats


def traits_of(table: Table) -> Floats:
    """(C, 4): what the logs of each character's gains are a linear function of."""
    squares = table.over_characters(np.square(table.reference).mean(1), lengths(table.reference))
    spreads = np.log(squares[table.starts[:-1]] / USUAL_SPREAD**2).clip(-0.8, 0.8) / 2
    return np.column_stack([np.ones(len(spreads)), np.log(np.maximum(table.counts, SIMPLE) / 10), spreads])


def as_proportioned(table: Table, predicted: Floats) -> Floats:
    """The table's reference strokes, with only the overall slant, size and place of each predicted character.

    They end where most fonts' do: the reference's brush starts a stroke early, which makes 己 look like 已.
    """
    first, last = np.median(priors_of(table)[:, :, [0, -1]], 1).swapaxes(0, 1)
    plain = table.reference + np.linspace(first, last, predicted.shape[1], axis=1, dtype=np.float32)
    terms = np.insert(plain, 2, 1, axis=2)
    system, sums = (np.add.reduceat(terms.mT @ x, table.starts[:-1], dtype=float) for x in (terms, predicted))
    return terms @ (np.linalg.pinv(system, 1e-7) @ sums)[table.character]


def for_pieces(skeletons: Skeletons, liveliness: float, placing: Placing) -> Floats:
    """The predictions, with a simple character's identity, which an average blurs, put back."""
    table, strokes = skeletons.table, skeletons.strokes.copy()
    if (simple := table.counts[table.character] <= SIMPLE).any():
        few = Table(list(compress(table.text, table.counts <= SIMPLE)), table.source)
        strokes[simple] += (
            placing.plain * liveliness**2 * (as_proportioned(few, strokes[simple]) - strokes[simple])
        )
    return strokes


@compiled
def sized(predicted: Floats, terms: Floats, gains: Floats, seed: int, varied: bool) -> tuple[Floats, float]:
    """The strokes at their size, and the factor on their pen."""
    drawn, factors, strokes = np.empty(7), np.empty(3), np.empty_like(predicted)
    scatter = 1.0 if len(predicted) > SIMPLE else 0.5  # proportions are all that tell 日 from 曰
    for at in range(7):
        drawn[at] = (scrambled(scrambled(seed, at), at) / 2**30 - 1) * 3**0.5  # with a variance of 1
    for at in range(3):
        gain = 0.0
        for k in range(len(terms)):
            gain += terms[k] * gains[k, at]
        factors[at] = np.exp(
            min(max(gain, -LARGEST_GAIN), LARGEST_GAIN) + scatter * gains[-1, at] * drawn[at]
        )
    before, after = predicted.reshape(-1, 2), strokes.reshape(-1, 2)
    for k in range(len(before)):
        for side in range(2):
            change = VARIATION * (before[k, 0] * drawn[3 + side] + before[k, 1] * drawn[5 + side])
            after[k, side] = (before[k, side] + varied * change) * factors[side]
    return strokes, factors[2]


def target_of(
    char: str, predicted: Floats, traits: Floats, form: int, widths: WidthModel, gains: Floats
) -> Target:
    strokes, pen = sized(predicted, traits, gains, ord(char) << 8 | form, form > 0)
    return Target(strokes, widths.radii(predicted) * pen)


@compiled
def centre(skeleton: Floats, discs: Floats, radius: float) -> None:
    """Moves strokes about the origin, and their (K, 3) discs, to the middle of a glyph's picture."""
    points, low, high = skeleton.reshape(-1, 2), np.full(2, 1e9), np.full(2, -1e9)
    for point in points:
        for side in range(2):
            low[side], high[side] = (
                min(low[side], point[side] - radius),
                max(high[side], point[side] + radius),
            )
    scale, shift = settled(low, high, np.zeros(2), 1.0)
    for moved in (points, discs):
        for k in range(len(moved)):
            moved[k, 0], moved[k, 1] = moved[k, 0] * scale + shift[0], moved[k, 1] * scale + shift[1]
