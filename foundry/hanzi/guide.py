"""From a predicted skeleton to the lines and the pen that one glyph is laid on."""

from dataclasses import dataclass

import numpy as np

from foundry.core.glyph import EXTENT
from foundry.core.polylines import Floats
from foundry.hanzi.plan import SIMPLE
from foundry.hanzi.seams import Seams, seams_of
from foundry.hanzi.stock import Stock
from foundry.skeletons.learn import Skeletons
from foundry.skeletons.priors import priors_of
from foundry.skeletons.table import Table

PLAIN = 0.7  # share of a simple character's prediction that gives way, in a lively hand: it blurs twins
# A prediction draws the outer strokes in. A lively hand gets this much stretch back for each RIM pixels out.
FLARE, RIM = 0.08, 70.0
PRESSURE = 0.07  # the most that a lively hand's pen varies by glyph; more looks like another pen
VARIATION = 0.035  # of a variant's slant and proportions
LARGEST_GAIN = 0.14  # as a log


@dataclass(frozen=True)
class Guide:
    """What a glyph is laid on: (S, POINTS, 2) skeletons in pixels about the origin, and (S,) pen radii."""

    reference: Floats
    predicted: Floats
    radii: Floats
    seams: Seams


def traits(strokes: int) -> Floats:
    """What the logs of a glyph's gains are a linear function of."""
    return np.array([1, np.log(max(strokes, SIMPLE) / 10)])


def as_proportioned(char: str, predicted: Floats) -> Floats:
    """The reference strokes, with only the overall slant, size and place of the predicted ones.

    They end where most fonts' do: the reference's brush starts a stroke early, which makes 己 look like 已.
    """
    table = Table(char)
    first, last = np.median(priors_of(table)[:, :, [0, -1]], 1).swapaxes(0, 1)
    plain = table.reference + np.linspace(first, last, predicted.shape[1], axis=1, dtype=np.float32)
    terms = np.insert(plain.reshape(-1, 2), 2, 1, axis=1)
    return (terms @ np.linalg.lstsq(terms, predicted.reshape(-1, 2))[0]).reshape(predicted.shape)


def guide_for(
    skeletons: Skeletons, character: int, form: int, stock: Stock, gains: Floats, for_pieces: bool
) -> Guide:
    """Unless it is `for_pieces` of real ink, the prediction changes only by its gains and its form."""
    table, lively = skeletons.table, stock.liveliness * for_pieces
    reference, predicted = (x[table.rows(character)] for x in (table.reference, skeletons.strokes))
    reference, rng = reference * np.float32(EXTENT), np.random.default_rng([table.codes[character], form])
    if len(predicted) <= SIMPLE:
        plain = as_proportioned(table.text[character], predicted)
        predicted = predicted + PLAIN * lively**2 * (plain - predicted)
    predicted = predicted * (1 + FLARE * lively * (np.hypot(*predicted.T).T[..., None] / RIM - 1))
    if form:
        predicted = predicted @ (np.eye(2) + rng.normal(0, VARIATION, (2, 2))).astype(np.float32)
    factors = np.exp((traits(len(predicted)) @ gains).clip(-LARGEST_GAIN, LARGEST_GAIN), dtype=np.float32)
    radii = factors[2] * (1 + PRESSURE * lively * rng.uniform(-1, 1)) * stock.pen.radii(predicted)
    predicted = predicted * factors[:2]
    return Guide(reference, predicted, radii, seams_of(reference, predicted, radii))
