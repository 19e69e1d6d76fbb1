"""Takes punctuation and digits. The stroke finder does not know them, so their shape must agree."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from foundry.intake.ink import Grey
from foundry.intake.pages.fitting import Fitter
from foundry.intake.pages.recognise import read_alone
from foundry.intake.pages.segment import Character
from foundry.intake.pages.settle import Sharing
from foundry.intake.pages.verdict import STRICTNESS, Taken

SURE = 0.85  # the recogniser's chance from which a sign is taken
CLEAR = 0.07  # characters of clear paper that it needs around it
MARGIN = 3.0  # by which its ink must beat the next best sharing
WIDE = dict(zip(",?!:;()", "，？！：；（）", strict=True))  # as they are among hanzi
IN_COLUMNS = "，。、？！"  # the others turn or change there


@dataclass(frozen=True)
class Shape:
    """The least and most of each, in characters. `drop` is how far its middle is below the line's."""

    pieces: tuple[int, int]
    height: tuple[float, float]
    width: tuple[float, float]
    drop: tuple[float, float] = (-0.3, 0.35)


_LOW = (0.05, 0.7)
SHAPES = {
    "。": Shape((1, 1), (0.1, 0.45), (0.1, 0.45), _LOW),
    "，": Shape((1, 1), (0.12, 0.55), (0.03, 0.4), _LOW),
    "、": Shape((1, 1), (0.08, 0.4), (0.08, 0.4), _LOW),
    "？": Shape((2, 2), (0.5, 1.3), (0.2, 0.75)),
    "！": Shape((2, 2), (0.5, 1.3), (0.03, 0.4)),
    "：": Shape((2, 2), (0.2, 0.7), (0.03, 0.28), (-0.15, 0.45)),
    "；": Shape((2, 2), (0.3, 0.9), (0.05, 0.35), (-0.15, 0.5)),
    **dict.fromkeys("“”", Shape((2, 2), (0.1, 0.5), (0.12, 0.55), (-0.7, -0.1))),
    **dict.fromkeys("（）", Shape((1, 1), (0.55, 1.4), (0.1, 0.5))),
    **dict.fromkeys("《》", Shape((2, 2), (0.45, 1.3), (0.25, 0.85))),
    **dict.fromkeys("0236789", Shape((1, 1), (0.4, 1.2), (0.2, 0.8))),
    **dict.fromkeys("45", Shape((1, 2), (0.4, 1.25), (0.2, 0.85))),
    "1": Shape((1, 1), (0.4, 1.2), (0.03, 0.4)),
}


def judge_signs(characters: Sequence[Character], fitter: Fitter, sharing: Sharing) -> dict[Character, Taken]:
    """Of several forms of a sign, the one of the most usual size scores highest."""
    pieces, masks = fitter.pieces, {}
    for c in characters:
        char = WIDE.get(c.char, c.char)
        if char in SHAPES and c.pieces and _chance(c.guess.chances, char) > SURE:
            mask = fitter.picture(c.pieces)
            apart = not any(map(pieces.is_cut, c.pieces)) and not pieces.gaps(c.pieces, CLEAR * c.line.size)
            if apart and sharing.margins.get(c, MARGIN) >= MARGIN and _has_shape(char, c, mask, fitter):
                masks[c] = mask
    if digits := [c for c in masks if c.char.isdigit()]:
        for c, again in zip(digits, read_alone([masks[c] for c in digits], digits[0].line.size), strict=True):
            if _chance(again, c.char) < 0.5:
                del masks[c]
    chars = {c: WIDE.get(c.char, c.char) for c in masks}
    sizes = {c: np.log(mask.shape) for c, mask in masks.items()}
    usual = {
        char: np.median([sizes[c] for c in masks if chars[c] == char], axis=0) for char in set(chars.values())
    }
    scores = {
        c: _chance(c.guess.chances, chars[c]) / (1.1 + np.abs(sizes[c] - usual[chars[c]]).sum())
        for c in masks
    }
    taken, counts = {}, Counter[str]()
    for c in sorted(masks, key=lambda c: -scores[c]):
        counts[chars[c]] += 1
        if counts[chars[c]] <= STRICTNESS.forms:
            taken[c] = Taken(chars[c], None, "", float(scores[c]))
    return taken


def _chance(chances: dict[str, float], char: str) -> float:
    return sum(chance for other, chance in chances.items() if WIDE.get(other, other) == char)


def _has_shape(char: str, character: Character, mask: Grey, fitter: Fitter) -> bool:
    shape, line = SHAPES[char], character.line
    left, top, right, bottom = fitter.pieces.box(character.pieces)
    drop = ((top + bottom) / 2 - line.at((left + right) / 2)) / line.size
    measured = [
        (len(character.pieces), shape.pieces),
        (len(mask) / line.size, shape.height),
        (mask.shape[1] / line.size, shape.width),
    ]
    if not all(low <= value <= high for value, (low, high) in measured):
        return False
    if not (char in IN_COLUMNS if fitter.sideways else shape.drop[0] <= drop <= shape.drop[1]):
        return False
    holes = len(cv2.findContours(np.pad(mask, 1), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]) - len(
        character.pieces
    )
    moments = cv2.moments(mask, True)
    falls_right = moments["mu11"] > 0.25 * np.sqrt(moments["mu20"] * moments["mu02"])
    if char in "，、":
        return not holes and bool(falls_right) == (char == "、")
    return holes > 0 or char != "。"
