"""Finds where each reference stroke runs in a sample."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray

from foundry.core.parallel import in_batches
from foundry.core.sample import Sample
from foundry.reference import Reference
from foundry.strokes.batches import characters_of, frame_of, in_frame
from models.finder import PASSES, Finder
from models.strokes import evened

SURE_ERROR = 11.0  # a stroke that may be off by this many pixels is trusted by half
SURELY_RIGHT = 0.5  # the chance of being the right character from which a sample is trusted in full


@dataclass(frozen=True, eq=False)
class Fit:
    """skeleton: (strokes, POINTS, 2), in the sample's pixels, y down. error: (strokes,), how many pixels
    each may be off. verdict: the chances of `models.finder.VERDICTS`. parts: (strokes, DEPTHS), as
    `Characters.groups`.
    """

    char: str
    skeleton: NDArray[np.float32]
    error: NDArray[np.float32]
    verdict: NDArray[np.float32]
    parts: NDArray[np.int64]

    @property
    def confidence(self) -> NDArray[np.float32]:
        """(strokes,), 0 to 1. A sample that may be miswritten or crossed out has little."""
        return min(1, self.verdict[0] / SURELY_RIGHT) / (1 + (self.error / SURE_ERROR) ** 3)


@torch.inference_mode()
def find_batch(samples: Sequence[Sample], finder: Finder, reference: Reference, passes: int) -> list[Fit]:
    device, wanted = (
        next(finder.parameters()).device,
        characters_of([sample.char for sample in samples], reference),
    )
    frames = [frame_of(sample.ink) for sample in samples]
    pictures = np.stack([in_frame(sample.ink, box) for sample, box in zip(samples, frames, strict=True)])
    found = finder(torch.from_numpy(pictures).to(device) / 255, wanted.to(device), passes)
    answers = (
        x.cpu().numpy() for x in (evened(found.rounds[-1]), found.log_error.exp(), found.verdict.softmax(1))
    )
    return [
        Fit(
            sample.char,
            points[:count] * size + corner - 0.5,
            errors[:count] * size.mean(),
            verdict,
            parts[:count],
        )
        for sample, count, (corner, size), points, errors, verdict, parts in zip(
            samples, wanted.present.sum(1).tolist(), frames, *answers, wanted.groups.numpy(), strict=True
        )
    ]


def find_strokes(
    samples: Sequence[Sample],
    finder: Finder,
    reference: Reference,
    advance: Callable[[float], None] | None = None,
    passes: int = PASSES,
) -> list[Fit]:
    """Every sample must have ink, and be of a character with reference strokes.

    One pass takes about 60% of the time of two, and fits a little worse.
    """
    by_length = sorted(samples, key=lambda sample: reference.stroke_count(sample.char))  # for less padding
    fits = dict(
        zip(
            by_length,
            in_batches(lambda batch: find_batch(batch, finder, reference, passes), by_length, advance),
            strict=True,
        )
    )
    return [fits[sample] for sample in samples]
