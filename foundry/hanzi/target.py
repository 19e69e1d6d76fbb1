"""From a predicted skeleton to the lines and the pen that one glyph is placed on."""

from dataclasses import dataclass

import numpy as np

from foundry.core.glyph import EXTENT
from foundry.core.polylines import Floats
from foundry.hanzi.tuning import SIMPLE, Placing
from foundry.hanzi.width import WidthModel
from foundry.skeletons.priors import priors_of
from foundry.skeletons.table import Table
from foundry.strokes.level import settled

RIM = 70.0  # pixels from a character's centre at which a flare changes nothing
VARIATION = 0.035  # of a variant's slant and proportions
LARGEST_GAIN = 0.14  # as a log
# Gains are for the logs of a glyph's width, height and pen. Their first rows weigh its `traits`, and the
# last is the scatter that is drawn for it.
NO_GAINS = np.zeros((3, 3))


@dataclass(frozen=True)
class Target:
    """What a glyph is placed on: (S, POINTS, 2) skeletons in pixels about the origin, and (S,) pen radii."""

    reference: Floats
    predicted: Floats
    radii: Floats


def traits(strokes: int) -> Floats:
    """What the logs of a glyph's gains are a linear function of."""
    return np.array([1, np.log(max(strokes, SIMPLE) / 10)])


def as_proportioned(table: Table, predicted: Floats) -> Floats:
    """The reference strokes of one character, with only the overall slant, size and place of the predicted.

    They end where most fonts' do: the reference's brush starts a stroke early, which makes 己 look like 已.
    """
    first, last = np.median(priors_of(table)[:, :, [0, -1]], 1).swapaxes(0, 1)
    plain = table.reference + np.linspace(first, last, predicted.shape[1], axis=1, dtype=np.float32)
    terms = np.insert(plain.reshape(-1, 2), 2, 1, axis=1)
    return (terms @ np.linalg.lstsq(terms, predicted.reshape(-1, 2))[0]).reshape(predicted.shape)


def for_pieces(
    table: Table, character: int, predicted: Floats, liveliness: float, placing: Placing
) -> Floats:
    """The prediction, with back in it what an average blurs: a simple character's identity, and the sweep."""
    if len(predicted) <= SIMPLE:
        plain = as_proportioned(Table(table.text[character], table.source), predicted)
        predicted = predicted + placing.plain * liveliness**2 * (plain - predicted)
    return predicted * (1 + placing.flare * liveliness * (np.hypot(*predicted.T).T[..., None] / RIM - 1))


def target_of(
    table: Table,
    character: int,
    predicted: Floats,
    form: int,
    widths: WidthModel,
    gains: Floats,
    scatter: float = 0,
) -> Target:
    """`scatter` is the share of the gains' scatter that is drawn."""
    reference = table.reference[table.rows(character)] * np.float32(EXTENT)
    rng = np.random.default_rng([table.codes[character], form])
    if form:
        predicted = predicted @ (np.eye(2) + rng.normal(0, VARIATION, (2, 2))).astype(np.float32)
    drawn = scatter * gains[-1] * rng.uniform(-(3**0.5), 3**0.5, 3)
    factors = np.exp(
        (traits(len(predicted)) @ gains[:-1]).clip(-LARGEST_GAIN, LARGEST_GAIN) + drawn, dtype=np.float32
    )
    radii = factors[2] * widths.radii(predicted)
    predicted = predicted * factors[:2]
    return Target(reference, predicted, radii)


def centring(skeleton: Floats, radius: float) -> tuple[float, Floats]:
    """The scale and the shift that put strokes about the origin in the middle of a glyph's picture."""
    points = skeleton.reshape(-1, 2).T.copy()
    scale, shift = settled(points.min(1) - radius, points.max(1) + radius, np.zeros(2), 1.0)
    return scale, shift.astype(np.float32)
