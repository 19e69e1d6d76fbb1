"""Spots samples that are crossed out, or are not the character that was asked for."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from foundry.device import one_thread_a_task
from foundry.reference.strokes import has_strokes
from foundry.sample import Sample
from foundry.strokes.find import find_strokes
from models.finder import Finder
from models.storage import pretrained

# In log odds of being right. The finder is less sure of quick writing, so a page's own samples set the line.
BELOW_USUAL = 6.0  # under the page's lower quartile; less flags more mistakes, and more good writing
LOWEST, HIGHEST = -3.7, 0.5  # the line stays between these, and is the lowest where there are few samples
PAGE = 30  # samples that are enough to show what is usual


@cache
def finder() -> Finder:
    one_thread_a_task()
    return pretrained(Finder())


def review(samples: Sequence[Sample]) -> list[Sample]:
    """The samples, with `doubt` set where the stroke finder has one. Signs are not judged."""
    judged = [s for s in samples if s.doubt is None and has_strokes(s.char) and s.ink.max() >= 128]
    verdicts = np.reshape([fit.verdict for fit in find_strokes(judged, finder())], (-1, 3)) + 1e-9
    odds = np.log(verdicts[:, 0] / verdicts[:, 1:].sum(1))
    line = np.clip(np.quantile(odds, 0.25) - BELOW_USUAL, LOWEST, HIGHEST) if len(odds) >= PAGE else LOWEST
    doubtful = {
        sample: replace(sample, doubt="crossed_out" if crossed > another else "another_character")
        for sample, (_, another, crossed), sureness in zip(judged, verdicts, odds, strict=True)
        if sureness < line
    }
    return [doubtful.get(sample, sample) for sample in samples]
