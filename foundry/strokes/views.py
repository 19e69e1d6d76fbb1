"""Where the finder is unsure, it looks again at the sample under other slants. Its errors there differ."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from foundry.core.parallel import in_batches
from foundry.core.polylines import Floats
from foundry.core.sample import SIDE, Sample
from foundry.reference import Reference
from foundry.strokes.find import Fit, find_strokes
from foundry.strokes.match import axis_of, misfit
from models.finder import Finder

# The other views. A third and a fourth gain nothing. They shrink the ink, so that it stays in the picture.
SLANTS = np.array([[[0.87, 0.12], [0.12, 0.87]], [[0.87, -0.12], [0.05, 0.87]]], np.float32)
UNSURE = 0.035  # of the ink's longer side: a stroke's expected error from which to look again; less is slower
# A view's stroke counts by these inverse powers of its expected error and of the view's misfit.
BY_ERROR, BY_MISFIT = 4, 6


def slanted(sample: Sample, slant: Floats) -> Sample:
    move = np.column_stack([slant, SIDE / 2 * (1 - slant.sum(1))])
    return replace(sample, ink=np.asarray(cv2.warpAffine(sample.ink, move, (SIDE, SIDE)), np.uint8))


def is_unsure(sample: Sample, fit: Fit) -> bool:
    return bool(fit.error.max() > UNSURE * max(cv2.boundingRect((sample.ink >= 128).view(np.uint8))[2:]))


def merged(sample: Sample, first: Fit, others: Sequence[Fit]) -> Fit:
    """`others` are the fits under SLANTS."""
    pairs = list(zip(others, np.linalg.inv(SLANTS), strict=True))
    skeletons = np.stack(
        [first.skeleton, *((fit.skeleton - SIDE / 2) @ back.T + SIDE / 2 for fit, back in pairs)]
    )
    errors = np.stack([first.error, *(fit.error * np.linalg.det(back) ** 0.5 for fit, back in pairs)])
    axis = axis_of(sample.ink)
    misfits = np.array([misfit(skeleton, axis) + 1e-3 for skeleton in skeletons], np.float32)
    weights = errors**-BY_ERROR * (misfits.min() / misfits[:, None]) ** BY_MISFIT
    weights /= weights.sum(0)
    skeleton = (skeletons * weights[..., None, None]).sum(0)
    # The error never falls: a view that puts a stroke which was left out on another's ink is sure of it.
    return replace(first, skeleton=skeleton, error=np.maximum(first.error, (errors * weights).sum(0)))


def looked_again(
    samples: Sequence[Sample], first: Sequence[Fit], finder: Finder, reference: Reference
) -> list[Fit]:
    """The samples' `first` fits, bettered in up to twice the time that they took. Verdicts stay."""
    fits = dict(zip(samples, first, strict=True))
    unsure = [sample for sample, fit in fits.items() if is_unsure(sample, fit)]
    views = {sample: [slanted(sample, slant) for slant in SLANTS] for sample in unsure}
    every = [view for each in views.values() for view in each]
    seen = dict(zip(every, find_strokes(every, finder, reference), strict=True))
    better = in_batches(
        lambda batch: [merged(s, fits[s], [seen[v] for v in views[s]]) for s in batch], unsure
    )
    fits.update(zip(unsure, better, strict=True))
    return [fits[sample] for sample in samples]
