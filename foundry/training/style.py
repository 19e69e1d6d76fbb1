"""Pretrains MPNet and BBoxNet on many small jobs: so many characters of a hand, and the rest to predict."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import torch

from foundry.core.polylines import Floats
from foundry.reference import GB2312, Reference
from foundry.skeletons.baseline import Written, fit_trend, regression_baseline, trend_terms
from foundry.skeletons.hints import hinted_batch
from foundry.skeletons.learn import written_of
from foundry.skeletons.priors import PRIORS, priors_of, save_priors
from foundry.skeletons.table import Table
from foundry.strokes.batches import characters_of
from foundry.strokes.find import Fit
from models.augmentation import distorted
from models.batch import StrokeBatch, joined
from models.optimise import TrainingConfig

CONFIGS = {
    "mpnet": TrainingConfig(steps=4000, batch=512, rate=2e-3, muon=True),
    "bboxnet": TrainingConfig(steps=4000, batch=64, rate=2e-3, muon=True),
}
JOBS_A_HAND = 7
GIVEN = (60, 200, 400, 775, 775, 775, 775, 1200)  # characters that a job may have been given
PREDICTED = 900  # other characters in each job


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
        left -= terms @ fit_trend(terms, left, written.weights)
        rows = np.concatenate([np.r_[everything.rows(everything.index[char])] for char in written.table.text])
        sure = written.weights
        departures[rows, column] = left * np.minimum(1, 2 * sure)[:, None, None]
    save_priors(everything, departures, folder)


def unsteady(fits: Sequence[Fit], reference: Reference, slant: Floats, tremor: float) -> Written:
    """A font's strokes as a person might write them: slanted, and never twice the same."""
    written, characters = written_of(fits, reference), characters_of([fit.char for fit in fits], reference)
    strokes = torch.from_numpy(written.strokes) + 0.5
    padded = torch.zeros_like(characters.points).index_put((characters.present,), strokes)
    moves = (distorted(padded, characters) - padded)[characters.present].numpy()
    return Written(
        written.table, written.table.centred((written.strokes + tremor * moves) @ slant), written.weights
    )


def practice_job(
    name: str, fits: Sequence[Fit], reference: Reference, rng: np.random.Generator, folder: Path
) -> StrokeBatch:
    by_char = {fit.char: fit for fit in fits if fit.verdict[0] > 0.2}
    pool = [char for char in GB2312 if char in by_char]
    order = [char for char in reference.sheet_characters() if char in by_char] if rng.random() < 0.5 else []
    order = list(dict.fromkeys(order + rng.permutation(pool).tolist()))
    count = int(rng.choice(GIVEN))
    given, others = order[:count], rng.permutation(order[count:])[:PREDICTED].tolist()

    slant, tremor = (
        (np.eye(2) + rng.normal(0, 0.06, (2, 2))).astype(np.float32),
        max(0, rng.uniform(-0.4, 0.6)),
    )
    written, truth = (
        unsteady([by_char[char] for char in text], reference, slant, tremor) for text in (given, others)
    )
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
