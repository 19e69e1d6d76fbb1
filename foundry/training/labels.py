"""Finds the strokes of the training fonts. The networks learn fonts by these model-made labels alone."""

from collections.abc import Mapping
from concurrent.futures import Executor, ProcessPoolExecutor
from dataclasses import dataclass, replace
from itertools import repeat
from multiprocessing import get_context
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from foundry.core.device import one_thread_a_task
from foundry.core.parallel import cores
from foundry.core.polylines import Floats, directions
from foundry.core.sample import Sample
from foundry.intake.typefaces import Typeface
from foundry.reference import GB2312, Reference
from foundry.strokes.batches import frame_of, in_frame
from foundry.strokes.discs import ink_of
from foundry.strokes.find import Fit, find_strokes
from foundry.strokes.level import level
from foundry.strokes.match import axis_of, matched, misfit
from foundry.strokes.views import looked_again
from models.finder import Finder
from models.storage import pretrained

TASK = 900  # glyphs that one process labels at a time


@dataclass(frozen=True)
class Labelled:
    """A glyph's strokes, and by how many pixels they miss its ink.

    pictures: (2, PICTURE, PICTURE), the finder's view of it as drawn, and as if with a thin pen.
    framed: (S, POINTS, 2), its strokes in that view.
    """

    fit: Fit
    misfit: float
    pictures: NDArray[np.uint8]
    framed: Floats


def workers() -> Executor:
    return ProcessPoolExecutor(cores(), get_context("spawn"), initializer=one_thread_a_task)


def samples_of(font: Path, reference: Reference, start: int, stop: int) -> list[Sample]:
    """Levelled glyphs of a `font_folder`: a stretch of its characters, which are in a fixed random order."""
    face = Typeface(*sorted(font.iterdir()))
    text = np.random.default_rng(list(font.name.encode())).permutation(sorted(face.characters & set(GB2312)))
    return level(face.samples(text[start:stop].tolist()), reference)


def label(font: Path, start: int, stop: int, reference: Reference, weights: Path) -> list[Labelled]:
    samples, rng, labelled = samples_of(font, reference, start, stop), np.random.default_rng(start), []
    finder = pretrained(Finder(), weights)
    fits = looked_again(samples, find_strokes(samples, finder, reference), finder, reference)
    for sample, fit in zip(samples, fits, strict=True):
        box, axis = frame_of(sample.ink), axis_of(sample.ink)
        strokes = matched(fit.skeleton, fit.parts, axis, directions(axis))
        thin = ink_of(np.insert(axis, 2, rng.uniform(2, 4.5), axis=1)) * np.uint8(255)
        pictures = np.stack([in_frame(sample.ink, box), in_frame(thin, box)])
        framed = (strokes + 0.5 - box[0]) / box[1]
        labelled.append(Labelled(replace(fit, skeleton=strokes), misfit(strokes, axis), pictures, framed))
    return labelled


def label_fonts(counts: Mapping[Path, int], reference: Reference, weights: Path) -> list[list[Labelled]]:
    """Up to so many glyphs of each font, by the finder in the folder `weights`."""
    tasks = [
        (font, at, min(at + TASK, count)) for font, count in counts.items() for at in range(0, count, TASK)
    ]
    fonts: dict[Path, list[Labelled]] = {font: [] for font in counts}
    with workers() as pool:
        done = pool.map(label, *zip(*tasks, strict=True), repeat(reference), repeat(weights))
        for (font, _, _), glyphs in zip(tasks, done, strict=True):
            fonts[font] += glyphs
    return list(fonts.values())
