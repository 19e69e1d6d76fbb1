"""Whether pages are in one hand. A page's signature is how its writer departs from the reference.

Pen, size and paper play no part in it. It needs only NumPy, so the web process may compare signatures.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from foundry.reference import bundled

LEAST = 25  # different hanzi that a signature needs
# How much each habit changes between pages of one writer, the camera's share included: the turn of level,
# right-falling, upright and left-falling strokes; the length of short ones; width against height; how much
# larger complex characters are; distance from the reference; bend of straight strokes; blobs to a stroke.
TOLERANCES = np.array([0.03, 0.05, 0.035, 0.045, 0.05, 0.06, 0.04, 0.06, 0.12, 0.11])
ANOTHER = 1.9  # the distance from which two pages are in different hands; less warns more often


def signature(written: Sequence[tuple[str, NDArray[np.floating], int]]) -> tuple[float, ...]:
    """From each sure hanzi with its upright skeleton, all at one scale, and how many blobs it is in.

    The mean of each habit, and then the standard errors of those means.
    """
    different = {char: (skeleton, count) for char, skeleton, count in written if len(skeleton) > 2}
    if len(different) < LEAST:
        return ()
    habits = np.array([_habits(char, *form) for char, form in different.items()])
    complexity = np.log([len(skeleton) for skeleton, _ in different.values()])
    complexity -= complexity.mean()
    habits[:, 6] = (habits[:, 6] - habits[:, 6].mean()) * complexity / max(complexity.var(), 0.01)
    known = np.ma.masked_invalid(habits)
    errors = known.std(0) / np.sqrt(known.count(0))
    return tuple(np.round(np.concatenate([known.mean(0).filled(0), errors.filled(1)]), 4).tolist())


def _habits(char: str, skeleton: NDArray[np.floating], blobs: int) -> list[float]:
    model, own = (points @ np.array([1, 1j]) for points in (bundled().skeleton(char), skeleton))
    model, own = model - model.mean(), own - own.mean()
    size = own.std() / model.std()
    own = own / size
    chord, drawn = model[:, -1] - model[:, 0], own[:, -1] - own[:, 0] + 1e-6
    straight = np.abs(chord) > 0.93 * np.abs(np.diff(model)).sum(1)
    long, way = straight & (np.abs(chord) > 0.2), np.round(np.angle(chord) / (np.pi / 4))
    turn = np.angle(drawn / (chord + 1e-9)).clip(-0.6, 0.6)
    bend = np.abs(((own - own[:, :1]) / drawn[:, None]).imag).max(1).clip(0.01, 0.4)

    def mean(values: NDArray[np.floating]) -> float:
        return float(values.mean()) if len(values) else np.nan

    return [
        *(mean(turn[long & (way == quarter)]) for quarter in range(4)),
        mean(np.log(np.abs(drawn) / (np.abs(chord) + 1e-6))[np.abs(chord) < 0.2].clip(-1, 1)),
        float(np.log(own.real.std() / own.imag.std() * model.imag.std() / model.real.std())),
        float(np.log(size)),
        float(np.log(np.abs(own - model).mean() + 0.01)),
        mean(np.log(bend[long])),
        float(np.log(blobs / len(skeleton))),
    ]


def distance(first: Sequence[float], second: Sequence[float]) -> float:
    """About 1 or less between two pages of one writer."""
    (a, error_a), (b, error_b) = np.reshape(first, (2, -1)), np.reshape(second, (2, -1))
    return float(np.sqrt(np.mean((a - b) ** 2 / (TOLERANCES**2 + error_a**2 + error_b**2))))


def strangers(signatures: Sequence[Sequence[float]]) -> list[bool]:
    """Which pages seem to be in another hand than most are. In a tie, the earlier hand counts."""
    known = [own for own in signatures if len(own) == 2 * len(TOLERANCES)]
    alike = [[other for other in known if distance(own, other) < ANOTHER] for own in known]
    hand = np.median(max(alike, key=len), axis=0).tolist() if alike else []
    return [len(own) == len(hand) > 0 and distance(own, hand) >= ANOTHER for own in signatures]
