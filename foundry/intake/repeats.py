"""Tells the same writing, photographed again, from the same character written again. It needs no torch."""

import heapq
from collections import defaultdict
from collections.abc import Sequence
from weakref import WeakKeyDictionary

import cv2
import numpy as np

from foundry.core.characters import is_hanzi
from foundry.core.sample import Sample
from foundry.intake.ink import Grey
from foundry.reference import bundled

FRAME = 96  # pixels at which two samples are compared
SPREAD = 0.24  # of the frame, to which ink's root mean square radius is brought, whatever its size
SOFTNESS = 0.8  # pixels of blur, so that a bolder or finer reading of one stroke still agrees
SAME = 0.975  # correlation once aligned; higher keeps more second readings, and replaces less new writing
PAGE = 5  # matching cells that show that a page was read before, if they are a third of those compared
SHORT_PAGE = 2  # so many are enough if they are intricate
CONTAINED = 0.9  # on such a page, the share of one reading's ink that must lie on the other's
SLACK = 6  # pixels by which it may have moved in its box
MAX_SKEW = 0.15  # of a camera's view; a freer alignment would also fit one stroke to any other
CANDIDATES = 4  # of a character's stored samples that are aligned with a new one
INTRICATE = 4  # strokes from which two writings of a character do not match by chance

_SHAPES: WeakKeyDictionary[Sample, Grey] = WeakKeyDictionary()


def earlier_readings(page: Sequence[Sample], stored: Sequence[Sample]) -> list[list[int]]:
    """For each sample of one page or picture, the indexes of the `stored` samples that are the same writing.

    Once a sheet is known again, a blurred, creased or cut-off cell need only have its ink in the same place.
    On a page that is not, a simple character that matches does so by chance.
    """
    by_char = defaultdict(list)
    for index, sample in enumerate(stored):
        if _can_repeat(sample):
            by_char[sample.char].append(index)
    likely = [_likeliest(s, stored, by_char[s.char]) if _can_repeat(s) else [] for s in page]
    found = [
        [at for at in row if _agreement(sample, stored[at]) >= SAME]
        for sample, row in zip(page, likely, strict=True)
    ]
    telling = [
        at for at, s in enumerate(page) if likely[at] and (s.source == "sheet" or _is_intricate(s.char))
    ]
    matches = [page[at].char for at in telling if found[at]]
    known = len(matches) >= max(PAGE, len(telling) / 3)
    known |= sum(map(_is_intricate, matches)) >= max(SHORT_PAGE, len(telling) / 3)
    for sample, row, same in zip(page, likely, found, strict=True):
        if known:
            same += [at for at in row if at not in same and _in_the_same_place(sample, stored[at])]
        elif (len(page) >= PAGE or sample.source == "page") and not _is_intricate(sample.char):
            same.clear()
    return found


def _can_repeat(sample: Sample) -> bool:
    """What is written on a screen is never read twice."""
    return sample.source != "pen" and bool(sample.ink.max() >= 128)


def _is_intricate(char: str) -> bool:
    return is_hanzi(char) and (not bundled().has_strokes(char) or bundled().stroke_count(char) >= INTRICATE)


def _likeliest(sample: Sample, stored: Sequence[Sample], indexes: list[int]) -> list[int]:
    """A notebook holds hundreds of 的, and aligning each with each would take minutes."""
    if len(indexes) <= CANDIDATES:
        return indexes
    return heapq.nlargest(CANDIDATES, indexes, key=lambda at: np.vdot(_shape(sample), _shape(stored[at])))


def _in_the_same_place(a: Sample, b: Sample) -> bool:
    """Whether, in two cells of a sheet, the lesser ink lies on the greater."""
    if not a.source == b.source == "sheet":
        return False
    less, more = sorted(((s.ink >= 128).view(np.uint8) for s in (a, b)), key=np.count_nonzero)
    near = np.pad(cv2.dilate(more, np.ones((3, 3), np.uint8)), SLACK)
    return bool(cv2.matchTemplate(near, less, cv2.TM_CCORR).max() >= CONTAINED * np.count_nonzero(less))


def _agreement(a: Sample, b: Sample) -> float:
    """Up to 1: the correlation of their ink, after the affine map that fits one to the other best."""
    first, second = _shape(a), _shape(b)
    stop = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 12, 2e-3)
    try:
        score, move = cv2.findTransformECC(
            first, second, np.eye(2, 3, dtype=np.float32), cv2.MOTION_AFFINE, stop
        )
    except cv2.error:  # they have nothing in common
        return 0.0
    return float(score) if np.abs(move[:, :2] - np.eye(2)).max() <= MAX_SKEW else 0.0


def _shape(sample: Sample) -> Grey:
    """(FRAME, FRAME) floats of unit norm: the ink, centred and scaled by its moments."""
    if sample in _SHAPES:
        return _SHAPES[sample]
    moments = cv2.moments(sample.ink)
    centre = np.array([moments["m10"], moments["m01"]]) / moments["m00"]
    scale = 2 * SPREAD * FRAME / max(np.sqrt((moments["mu20"] + moments["mu02"]) / moments["m00"]), 1)
    move = np.column_stack([np.eye(2) * scale, FRAME - scale * centre])
    large = cv2.warpAffine(sample.ink, move, (2 * FRAME, 2 * FRAME))
    small = cv2.resize(large, (FRAME, FRAME), interpolation=cv2.INTER_AREA).astype(np.float32)
    soft = np.asarray(cv2.GaussianBlur(small, (0, 0), SOFTNESS))
    return _SHAPES.setdefault(sample, soft / max(cv2.norm(soft), 1))
