"""A character's pieces as a sample's ink: upright, alone, and at the size that the whole page shares."""

from collections.abc import Sequence

import cv2
import numpy as np

from foundry.core.polylines import Floats
from foundry.core.sample import BOX
from foundry.intake.ink import MIN_DARKNESS, Writing, lift_enlarged
from foundry.intake.pages.paper import Page
from foundry.intake.pages.segment import Character, Pieces
from foundry.reference import bundled

EXTENT = 0.76 * BOX  # pixels of a usual character in a sample, as in a box of the sheets
SPREAD = 0.385  # of a usual character's ink around its centre, in extents
HALO = 0.09  # characters around its ink within which paler pixels are still its own
DRIFT = 25.0  # characters that it takes to believe half of a change of size across the page
FOLLOWS_REFERENCE = 0.8  # how much of the reference's differences of size a hand usually has


def scales(characters: Sequence[Character], trusted: dict[Character, str], pieces: Pieces) -> Floats:
    """(N, 2): what each character is enlarged by, along the line and across it. `trusted` has sure labels.

    Sizes that change steadily over the page are the camera's doing, and go. The rest is the writer's.
    """
    centres, spreads = zip(*(_moments(pieces, character) for character in trusted), strict=True)
    origin, unit = np.mean(centres, 0), 8 * characters[0].line.size

    def terms(points: Floats) -> Floats:
        x, y = ((np.asarray(points) - origin) / unit).T
        return np.column_stack([np.ones(len(x)), x, y])

    known, sizes = terms(np.array(centres)), np.log(spreads)
    natural = np.array([_natural_size(char) for char in trusted.values()])
    whole = np.log(np.hypot(*np.transpose(spreads))) - natural
    ridge = np.diag([1e-6, DRIFT, DRIFT])

    def trend(values: Floats) -> Floats:
        middle = np.median(values)
        return np.linalg.solve(known.T @ known + ridge, known.T @ np.clip(values - middle, -0.3, 0.3))[1:]

    slope, stretch = trend(whole), trend(sizes[:, 0] - sizes[:, 1])
    level = np.median(whole - known[:, 1:] @ slope)
    places = terms(np.array([(c.guess.x, c.y) for c in characters], float))[:, 1:]
    return (
        SPREAD * EXTENT / np.exp(level + (places @ slope)[:, None] + np.outer(places @ stretch, [0.5, -0.5]))
    )


def _moments(pieces: Pieces, character: Character) -> tuple[Floats, Floats]:
    box = pieces.box(character.pieces)
    m = cv2.moments(pieces.mask(character.pieces, box), True)
    centre = np.array([m["m10"], m["m01"]]) / m["m00"] + box[:2]
    return centre, np.sqrt(np.array([m["mu20"], m["mu02"]]) / m["m00"] + 1)


def _natural_size(char: str) -> float:
    """The log of how much larger than others this character is usually written."""
    strokes = bundled().skeleton(char)
    lengths = np.linalg.norm(np.diff(strokes, axis=1), axis=2).sum(1).repeat(strokes.shape[1])
    spread = np.sqrt(np.trace(np.cov(strokes.reshape(-1, 2).T, aweights=lengths, bias=True)))
    return float(FOLLOWS_REFERENCE * np.log(spread / 0.28) + 0.12 * np.log(len(strokes) / 8))


def cut_out(
    page: Page, pieces: Pieces, character: Character, scale: Floats, ideograph: bool
) -> Writing | None:
    """Not yet turned upright. None where nothing firm is left of it."""
    halo = HALO * character.line.size
    box = pieces.box(character.pieces, int(halo) + 4)
    own = pieces.mask(character.pieces, box)
    foreign = ((pieces.window(box) > 0) & (own == 0)).view(np.uint8)
    to_own, to_foreign = (cv2.distanceTransform(free, cv2.DIST_L2, 3) for free in (~own, 1 - foreign))
    dark, near = page.dark[box[1] : box[3], box[0] : box[2]], to_own <= np.minimum(halo, to_foreign)
    return lift_enlarged(dark, near, (scale[0], scale[1]), MIN_DARKNESS, ideograph)
