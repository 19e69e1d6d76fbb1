"""Spots samples that are crossed out, or are not the character that was asked for."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from foundry.device import one_thread_a_task
from foundry.reference.strokes import has_strokes
from foundry.sample import Sample
from foundry.strokes.find import find_strokes
from models.finder import Finder
from models.storage import pretrained

DOUBTED = 0.05  # chance of being right below which a sample is flagged; higher flags more good, quick writing


@cache
def finder() -> Finder:
    one_thread_a_task()
    return pretrained(Finder())


def review(samples: Sequence[Sample]) -> list[Sample]:
    """The samples, with `doubt` set where the stroke finder has one. Signs are not judged."""
    judged = [s for s in samples if s.doubt is None and has_strokes(s.char) and s.ink.max() >= 128]
    doubtful = {}
    for sample, fit in zip(judged, find_strokes(judged, finder()), strict=True):
        right, another, crossed = fit.verdict
        if right < DOUBTED:
            doubtful[sample] = replace(
                sample, doubt="crossed_out" if crossed > another else "another_character"
            )
    return [doubtful.get(sample, sample) for sample in samples]
