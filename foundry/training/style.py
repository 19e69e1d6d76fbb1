"""Pretrains MPNet and BBoxNet on many small jobs: so many characters of a hand, and the rest to predict."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch

from foundry.core.glyph import EXTENT
from foundry.core.polylines import Floats
from foundry.reference import GB2312, Reference
from foundry.skeletons.baseline import fit_trend, likeness_keys, regression_baseline, trend_terms
from foundry.skeletons.hints import hinted_batch, placings
from foundry.skeletons.learn import written_of
from foundry.skeletons.priors import PRIORS, WAVES, priors_of, save_priors
from foundry.skeletons.table import Rows, Table
from foundry.strokes.batches import characters_of
from foundry.strokes.find import Fit
from models.augmentation import distorted
from models.batch import StrokeBatch, joined
from models.cursive import cursive
from models.optimise import TrainingConfig

CONFIGS = {
    "mpnet": TrainingConfig(steps=3000, batch=2048, rate=2e-3, muon=True),
    "bboxnet": TrainingConfig(steps=5000, batch=256, rate=2e-3, muon=True),
}
# The most by which a made-up hand departs from its font: for a kind of stroke, a part's place, and a part.
HABITS = (0.07, 0.07, 0.07)
JOINED_SHARE = 0.5  # of made-up hands are hurried as `models.cursive` does it
JOBS_A_HAND = 28
GIVEN = (60, 200, 400, 775, 775, 775, 775, 1200)  # characters that a job may have been given
PREDICTED = 500  # other characters in each job


def build_priors(hands: Mapping[str, Sequence[Fit]], reference: Reference, folder: Path) -> None:
    """Stores what is left of each prior's strokes once its overall slant and proportions are taken out."""
    everything = Table(reference.traced, reference)
    departures = np.zeros(
        (len(everything.reference), len(PRIORS), *everything.reference.shape[1:]), np.float32
    )
    for column, name in enumerate(PRIORS):
        written = written_of(hands[name], reference)
        terms = trend_terms(written.table, departures[: len(written.strokes), :0])
        left = written.strokes - written.table.reference
        left -= terms.mT @ fit_trend(terms, left, written.weights)
        rows = np.concatenate([np.r_[everything.rows(everything.index[char])] for char in written.table.text])
        sure = written.weights
        departures[rows, column] = left * np.minimum(1, 2 * sure)[:, None, None]
    save_priors(everything, departures, folder)


def habits(table: Table, rng: np.random.Generator) -> Floats:
    """(T, POINTS, 2) moves of a made-up hand, which treats like strokes, like places and one part alike."""

    def random_function(keys: Floats, pace: float, *shape: int) -> Floats:
        waves = np.cos(keys @ rng.normal(0, pace, (keys.shape[1], 64)) + rng.uniform(0, 2 * np.pi, 64))
        return np.tensordot(waves, rng.normal(0, 32**-0.5, (64, *shape)), 1)

    by_stroke, by_place, by_part = rng.uniform(0, HABITS)
    moves = by_stroke * WAVES[:3].T @ (random_function(likeness_keys(table), 1.2, 3, 2) * [[1], [1], [0.5]])
    where: list[Floats] = []
    rows: list[tuple[Rows, Floats]] = []
    for part in table.parts.values():
        points = table.reference[part.strokes]
        terms = np.insert(points - points.mean((1, 2), keepdims=True), 2, 0.2, axis=3)
        moves[part.strokes] += by_part * terms @ rng.normal(size=(3, 2))
        halves = part.depths == 1
        where.append(placings(table.reference, part.strokes[halves]))
        rows += zip(part.strokes[halves], terms[halves], strict=True)
    for (strokes, terms), matrix in zip(rows, random_function(np.concatenate(where), 5, 3, 2), strict=True):
        moves[strokes] += by_place * terms @ matrix
    return moves.astype(np.float32)


def made_up_hand(fits: Sequence[Fit], reference: Reference, rng: np.random.Generator) -> list[Fit]:
    """A font's strokes as a person might write them: with habits, slanted, hurried, never twice the same."""
    written, characters = written_of(fits, reference), characters_of([fit.char for fit in fits], reference)
    table, present = written.table, characters.present
    strokes = torch.from_numpy(written.strokes + habits(table, rng)) + 0.5
    steady = torch.zeros_like(characters.points).index_put((present,), strokes)
    shaken = steady.lerp(distorted(steady, characters), max(0, rng.uniform(-0.1, 0.7)))
    if rng.random() < JOINED_SHARE:
        for rows in characters.by_length(64):
            some = characters[rows].trimmed()
            kept = rows, slice(some.present.shape[1])
            shaken[kept] = cursive(shaken[kept], some)[0]
    pixels = shaken[present].numpy() @ (EXTENT * rng.normal(np.eye(2), 0.06)).astype(np.float32)
    return [replace(fit, skeleton=pixels[table.rows(at)]) for at, fit in enumerate(fits)]


def practice_job(
    name: str, fits: Sequence[Fit], reference: Reference, rng: np.random.Generator, folder: Path
) -> StrokeBatch:
    by_char = {fit.char: fit for fit in fits if fit.verdict[0] > 0.2}
    pool = [char for char in GB2312 if char in by_char]
    order = [char for char in reference.sheet_characters() if char in by_char] if rng.random() < 0.5 else []
    order = list(dict.fromkeys(order + rng.permutation(pool).tolist()))
    count = min(int(rng.choice(GIVEN)), len(order) * 2 // 3)
    given, others = order[:count], rng.permutation(order[count:])[:PREDICTED].tolist()

    hand = made_up_hand([by_char[char] for char in given + others], reference, rng)
    written, truth = written_of(hand[: len(given)], reference), written_of(hand[len(given) :], reference)
    heard = np.array([prior != name and rng.random() < 0.85 for prior in PRIORS])[:, None, None]
    priors = priors_of(written.table, folder) * heard, priors_of(truth.table, folder) * heard
    own, start = regression_baseline(written, truth.table, priors)
    return hinted_batch(written, own, truth.table, start, truth)


def practice_jobs(
    name: str, fits: Sequence[Fit], reference: Reference, seed: int, folder: Path
) -> StrokeBatch:
    """`folder` holds the priors. A font is never shown its own."""
    rng = np.random.default_rng([seed, *name.encode()])
    torch.manual_seed(int(rng.integers(2**32)))
    return joined([practice_job(name, fits, reference, rng, folder) for _ in range(JOBS_A_HAND)])
