"""Parts characters that touch."""

from collections import defaultdict

import numpy as np
from scipy.spatial import KDTree

from foundry.core.polylines import Floats
from foundry.intake.pages.fitting import Fitter, can_fit
from foundry.intake.pages.segment import Character


def part_shared(characters: list[Character], fitter: Fitter) -> dict[Character, float]:
    """Cuts each blob that several characters share again, giving each pixel to the nearest stroke.

    Returns, for each of those characters, the share of its ink that could as well be the other's.
    """
    pieces, unclear = fitter.pieces, defaultdict[Character, float](float)
    sharers = defaultdict[int, list[Character]](list)
    for character in characters:
        for blob in {pieces.blob[piece] for piece in character.pieces if pieces.is_cut(piece)}:
            sharers[blob].append(character)
    fitted = [c for c in dict.fromkeys(c for some in sharers.values() for c in some) if can_fit(c)]
    matches = dict(zip(fitted, fitter.fit([(c.char, c.pieces) for c in fitted]), strict=True))
    areas = {c: sum(pieces.areas[piece] for piece in c.pieces) for c in characters}
    for blob, some in sharers.items():
        old = [frozenset(piece for piece in c.pieces if pieces.blob[piece] == blob) for c in some]
        pixels = np.concatenate([pieces.pixels(piece) for own in old for piece in own])
        whole = len(pixels) == pieces.areas[blob]
        if len(some) == 1 or not whole or not all(c in matches for c in some):
            unclear.update(dict.fromkeys(some if len(some) > 1 or not whole else (), 1.0))
            continue
        away = (
            np.stack([KDTree(_dense(matches[c].skeleton)).query(pixels)[0] for c in some]) / some[0].line.size
        )
        nearest, (first, second) = away.argmin(0), np.sort(away, axis=0)[:2]
        open_question = second < 1.6 * first + 0.03
        for at, (character, own) in enumerate(zip(some, old, strict=True)):
            mine = pixels[nearest == at]
            character.pieces = character.pieces - own | ({pieces.cut(blob, mine)} if len(mine) else set())
            unclear[character] += np.count_nonzero(open_question & (away[at] <= second)) / areas[character]
    return unclear


def _dense(skeleton: Floats) -> Floats:
    share = np.linspace(0, 1, 4)[:, None, None, None]
    return (skeleton[:, :-1] * (1 - share) + skeleton[:, 1:] * share).reshape(-1, 2)
