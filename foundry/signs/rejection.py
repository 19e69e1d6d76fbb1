"""Whether a rollout of the learned pen is still the sign that its guide is."""

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import maximum_filter1d

from foundry.signs.bitmap import PIXELS, Bitmap
from foundry.signs.drawing import Draft
from foundry.signs.lines import frame
from foundry.signs.references import Line

# Each trades life against the risk of another sign.
FARTHEST = 0.11  # of the sign's size, from any point to its point of the guide
SWAY = 0.4  # of its width, between the departures to the left and to the right: l is not (
HAIR = 0.012  # ems that even the narrowest sign may sway beyond that
SPAN = 0.12  # of the distance between any two points, gained or lost: u is not a, nor 7 1
SLACK = 0.075  # of the sign's size, beyond that
HEADING = 0.35  # radians between the pen's direction and the guide's nearby: more lets in curls
CORNER = 0.55  # radians by which a turn may be blunter or sharper: 2 is not Z, nor U V
HOOK = 3  # points at either end of a stroke, where the pen may flick as it lands and lifts
COUNTER = 0.55  # of its area, that each counter keeps


def line_is_rejected(rollout: Draft, guide: Draft) -> bool:
    """Their strokes have the same number of points."""
    own, wanted = np.concatenate(rollout.lines), np.concatenate(guide.lines)
    size = frame(wanted)[1].item()
    if not np.abs(own - wanted).max() <= FARTHEST * size:
        return True
    if np.ptp((own - wanted).real) > SWAY * np.ptp(wanted.real) + HAIR:
        return True
    spans, wanted_spans = (np.abs(points[::2, None] - points[::2]) for points in (own, wanted))
    if (np.abs(spans - wanted_spans) > SPAN * wanted_spans + SLACK * size).any():
        return True
    return any(
        _turns_otherwise(*pair) for pair in zip(rollout.lines, guide.lines, strict=True) if len(pair[0]) > 1
    )


def _turns_otherwise(line: Line, guide: Line) -> bool:
    own, wanted = (
        np.diff(line)[HOOK:-HOOK],
        np.lib.stride_tricks.sliding_window_view(np.diff(guide), 2 * HOOK + 1),
    )
    ours, theirs = _turns(line[HOOK:-HOOK]), _turns(guide[HOOK:-HOOK])
    # Rounding a corner rollouts the pen through directions that the guide skips.
    astray = np.abs(np.angle(own[:, None] * wanted.conj())).min(1)[2:-2] - maximum_filter1d(theirs, 3)[1:] / 4
    changed = np.maximum(ours - maximum_filter1d(theirs, 5), theirs - maximum_filter1d(ours, 5))
    return bool(astray.max() > HEADING or changed.max() > CORNER)


def _turns(line: Line) -> NDArray[np.float64]:
    """The angle at each point between the chords to two points before and two after."""
    chords = line[2:] - line[:-2]
    return np.abs(np.angle(chords[2:] * chords[:-2].conj()))


def same_topology(bitmap: Bitmap, guide: Bitmap, pen: float) -> bool:
    """The same pieces of ink and the same counters: an a stays shut, a c open, and an E in one piece."""
    (pieces, counters), (wanted_pieces, wanted) = _topology(bitmap, pen), _topology(guide, pen)
    return (
        pieces == wanted_pieces and len(counters) == len(wanted) and bool((counters > COUNTER * wanted).all())
    )


def _topology(bitmap: Bitmap, pen: float) -> tuple[int, NDArray[np.float64]]:
    """The number of pieces, and the sorted areas of the counters that are more than pinholes."""
    edges, tree = cv2.findContours(bitmap.ink.view(np.uint8), cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    inner = tree[0, :, 3] >= 0
    areas = np.sort([cv2.contourArea(edge) for edge, hole in zip(edges, inner, strict=True) if hole])
    return int((~inner).sum()), areas[areas > 0.15 * (pen * PIXELS) ** 2]
