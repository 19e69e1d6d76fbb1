"""Spots samples that are crossed out, or are not the character that was asked for."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import cv2
import numpy as np

from foundry.core.device import one_thread_a_task
from foundry.core.polylines import Floats
from foundry.core.sample import SIDE, Sample
from foundry.reference.strokes import has_strokes
from foundry.strokes.find import find_strokes
from models.finder import Finder
from models.storage import pretrained

# In log odds of being right. The finder is less sure of quick writing, so a page's own samples set the line.
BELOW_USUAL = 6.0  # under the page's lower quartile; less flags more mistakes, and more good writing
LOWEST, HIGHEST = -3.7, 0.5  # the line stays between these, and is the lowest where there are few samples
NEAR_LINE = 5.0  # a sample within this of the line is looked at again, turned by each of
TURNS = (-7, -3, 4, 8)  # degrees
PAGE = 30  # samples that are enough to show what is usual


@cache
def finder() -> Finder:
    one_thread_a_task()
    return pretrained(Finder())


def turned(sample: Sample, degrees: float) -> Sample:
    turn = cv2.getRotationMatrix2D((SIDE / 2, SIDE / 2), degrees, 0.95)
    ink = np.asarray(cv2.warpAffine(sample.ink, turn, (SIDE, SIDE)), np.uint8)
    return replace(sample, ink=ink) if ink.max() >= 128 else replace(sample)


def odds_of(samples: Sequence[Sample]) -> Floats:
    """(N, 2): the log odds that each is right, and that it is crossed out rather than another character."""
    right, another, crossed = (
        np.reshape([fit.verdict for fit in find_strokes(samples, finder())], (-1, 3)).T + 1e-9
    )
    return np.log(np.column_stack([right / (another + crossed), crossed / another]))


def review(samples: Sequence[Sample]) -> list[Sample]:
    """The samples, with `doubt` set where the stroke finder has one. Signs are not judged."""
    judged = [s for s in samples if s.doubt is None and has_strokes(s.char) and s.ink.max() >= 128]
    odds = odds_of(judged)
    line = (
        np.clip(np.quantile(odds[:, 0], 0.25) - BELOW_USUAL, LOWEST, HIGHEST) if len(odds) >= PAGE else LOWEST
    )
    close = np.flatnonzero(np.abs(odds[:, 0] - line) < NEAR_LINE)
    again = odds_of([turned(judged[at], degrees) for at in close for degrees in TURNS])
    odds[close] = (odds[close] + again.reshape(-1, len(TURNS), 2).sum(1)) / (len(TURNS) + 1)
    doubtful = {
        sample: replace(sample, doubt="crossed_out" if crossed > 0 else "another_character")
        for sample, (right, crossed) in zip(judged, odds, strict=True)
        if right < line
    }
    return [doubtful.get(sample, sample) for sample in samples]
