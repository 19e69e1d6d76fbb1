"""Tells print from handwriting. Type sits on one line at one size, with strokes level or like Kai's."""

from collections.abc import Sequence
from itertools import groupby

import cv2
import numpy as np

from foundry.core.polylines import Floats
from foundry.intake.pages.fitting import Fitter, Match
from foundry.intake.pages.paper import Page
from foundry.intake.pages.segment import Character
from foundry.reference import bundled

# How neighbours scatter in print and by hand: their middles across the line, and the logs of their sizes.
BASELINE, SIZES = (0.012, 0.04), (0.03, 0.07)
RUN = 6  # the most neighbours that are judged together
SURE = 5.0  # log odds from which a run is print; less takes more neat handwriting for it
KAI = 0.028  # of its extent: strokes that lie nearer than this to the reference's are a Kai typeface's
LEVEL = 0.36  # the share of its edges that are exactly level or upright, from which it looks like Song or Hei
SIMPLE = 3  # strokes; such characters have no regular box, and go with their neighbours
MOSTLY = 0.5  # of a page in print, beyond which the rest must show that it is handwriting


def find_print(page: Page, characters: Sequence[Character], fitter: Fitter) -> set[Character]:
    """Those of the characters that are printed. They are in reading order."""
    telling = [c for c in characters if c.pieces and _strokes(c.char) > SIMPLE]
    matches = fitter.fit([(c.char, c.pieces) for c in telling])
    looks = {c: _looks(page, fitter, c, match) for c, match in zip(telling, matches, strict=True)}
    most, least = dict.fromkeys(telling, -np.inf), dict.fromkeys(telling, np.inf)
    for _, group in groupby(telling, key=lambda c: id(c.line)):
        row = list(group)
        for start, end, odds in _runs(np.array([looks[c] for c in row])):
            for c in row[start:end]:
                most[c] = max(most[c], odds)
            if end - start <= 3:  # in a longer run, one written character would clear its printed neighbours
                least.update({c: min(least[c], odds) for c in row[start:end]})
    printed = {c for c in telling if most[c] > SURE}
    if len(printed) > MOSTLY * len(telling):
        printed |= {c for c in telling if least[c] > -SURE or most[c] > 1.5}
    for _, group in groupby(characters, key=lambda c: id(c.line)):
        row = list(group)
        judged = [c for c in row if c in most]
        for c in row:
            beside = sorted(judged, key=lambda other: abs(other.guess.x - c.guess.x))[:2]
            if c not in most and (
                printed.intersection(beside) if beside else len(printed) > len(telling) / 4
            ):
                printed.add(c)
    return printed


def _strokes(char: str) -> int:
    return bundled().stroke_count(char) if bundled().has_strokes(char) else 0


def _runs(looks: Floats) -> list[tuple[int, int, float]]:
    """Each run of up to RUN characters of a line, with the log odds that it is print."""
    runs = []
    for length in range(1, min(RUN, len(looks)) + 1):
        middles, sizes, own = np.lib.stride_tricks.sliding_window_view(looks, length, axis=0).transpose(
            1, 0, 2
        )
        odds = own.sum(1) + _steadiness(middles, *BASELINE) + 0.6 * _steadiness(sizes, *SIZES)
        runs += [(start, start + length, value) for start, value in enumerate(odds.tolist())]
    return runs


def _steadiness(values: Floats, in_print: float, by_hand: float) -> Floats:
    count = values.shape[1]
    return (count - 1) * np.log(by_hand / in_print) - count * values.var(1) / 2 * (in_print**-2 - by_hand**-2)


def _looks(page: Page, fitter: Fitter, character: Character, match: Match) -> tuple[float, float, float]:
    """Its middle across the line, the log of its size, and the log odds of print by its own shape."""
    left, top, right, bottom = fitter.pieces.box(character.pieces)
    size = character.line.size
    dark = cv2.GaussianBlur(page.dark[top:bottom, left:right].astype(np.float32), (0, 0), size / 60)
    across, down = (np.abs(cv2.Scharr(dark, -1, *way)) for way in ((1, 0), (0, 1)))
    energy, tilt = across**2 + down**2, np.minimum(across, down) / (np.maximum(across, down) + 1e-6)
    level = energy[tilt < 0.044].sum() / (energy[tilt < 0.36].sum() + 1e-6)
    departure = _departure(character.char, fitter.turned(match.skeleton))
    kai = np.clip((KAI - departure) * 550, 0, 6)
    square = np.clip((level - LEVEL) * 12 + 1, -1 if departure > 0.04 else 0, 2.4)
    loose = np.clip((departure - 0.062) * 90, 0, 4)
    return (
        (top + bottom) / 2 / size,
        float(np.log(max(right - left, bottom - top))),
        float(kai + square - loose),
    )


def _departure(char: str, skeleton: Floats) -> float:
    """How far the strokes lie from the reference's, once that has their width and height."""
    model, own = (points - points.mean((0, 1)) for points in (bundled().skeleton(char), skeleton))
    stretch = (model * own).sum((0, 1)) / np.square(model).sum((0, 1))
    return float(np.linalg.norm(own - model * stretch, axis=2).mean() / np.ptp(own, axis=(0, 1)).max())
