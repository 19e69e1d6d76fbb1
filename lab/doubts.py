"""How many good samples the review holds out, and how many spoiled ones it catches.

    python -m lab.doubts FOLDER...

A folder holds one hand: pictures named after their characters, or the files of a font.
"""

import argparse
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from foundry.core.sample import Sample
from foundry.intake.characters import named_character
from foundry.intake.pictures import open_pictures
from foundry.intake.single import read_single
from foundry.intake.typefaces import Typeface
from foundry.reference import bundled
from foundry.strokes.doubts import review

Ink = NDArray[np.uint8]
SPOILED = 100  # samples of a hand that are spoiled in each way


def hand_in(folder: Path, count: int) -> list[Sample]:
    if pictures := sorted(folder.glob("*.png")):
        named = [(name[0], path) for path in pictures if (name := named_character(path.name))]
        hanzi = [(char, path) for char, path in named if bundled().has_strokes(char)][:count]
        return [read_single(char, open_pictures(path.read_bytes())[0].load()) for char, path in hanzi]
    return Typeface(*sorted(folder.iterdir())).samples(bundled().sheet_characters("simplified"))[:count]


def pen_width(ink: Ink) -> int:
    outlines = cv2.findContours((ink >= 128).view(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]
    return max(
        3, round(2 * np.count_nonzero(ink >= 128) / sum(cv2.arcLength(line, True) for line in outlines))
    )


def drawn(ink: Ink, lines: list[NDArray[np.floating]], width: int) -> Ink:
    return np.asarray(
        cv2.polylines(ink.copy(), [line.astype(np.int32) for line in lines], False, 255, width, cv2.LINE_AA)
    )


def scribbled(sample: Sample, rng: np.random.Generator) -> Sample:
    """With a zigzag, loops, a cross, or a few parallel lines over it."""
    kind, steps = rng.integers(4), np.linspace(-1, 1, rng.integers(6, 14))
    if kind == 0:
        lines = [np.column_stack([steps, (-1.0) ** np.arange(len(steps))]) * 0.8]
    elif kind == 1:
        along = np.linspace(-1, 1, 120)
        turn = along * len(steps) * 1.5
        lines = [np.column_stack([0.55 * along + 0.4 * np.cos(turn), 0.8 * np.sin(turn)])]
    elif kind == 2:
        lines = [np.array([[-1.0, -1], [1, 1]]), np.array([[1.0, -1], [-1, 1]])]
    else:
        lines = [np.array([[-1.15, y], [1.15, y]]) for y in np.linspace(-0.3, 0.3, rng.integers(2, 5))]
    x, y, width, height = cv2.boundingRect(sample.ink)
    turn = cv2.getRotationMatrix2D(
        (0, 0), rng.uniform(-15, 15) if kind == 2 else rng.uniform(-50, 50), max(width, height) / 2
    )[:, :2]
    lines = [
        (line + rng.normal(0, 0.04, line.shape)) @ turn + (x + width / 2, y + height / 2) for line in lines
    ]
    return replace(sample, ink=drawn(sample.ink, lines, pen_width(sample.ink)))


def abandoned(sample: Sample, rng: np.random.Generator) -> Sample:
    """A touch of the pen, or the character's first stroke alone."""
    first = bundled().medians(sample.char)[0] * 170 + 43
    line = first if rng.random() < 0.7 else rng.uniform(60, 200, 2) + rng.normal(0, 3, (2, 2))
    return replace(sample, ink=drawn(np.zeros_like(sample.ink), [line], pen_width(sample.ink)))


def cases(hand: list[Sample]) -> dict[str, list[Sample]]:
    rng = np.random.default_rng(0)
    some = [hand[at] for at in rng.permutation(len(hand))[:SPOILED]]
    return {
        "good": hand,
        "swapped": [
            replace(sample, char=other.char) for sample, other in zip(some, some[1:] + some[:1], strict=True)
        ],
        "scribbled": [scribbled(sample, rng) for sample in some],
        "abandoned": [abandoned(sample, rng) for sample in some if bundled().stroke_count(sample.char) > 1],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--count", type=int, default=775, help="the most samples of a hand")
    args = parser.parse_args()
    for folder in args.folders:
        shares = (
            f"{name} {sum(s.doubt is not None for s in review(samples, bundled()))}/{len(samples)}"
            for name, samples in cases(hand_in(folder, args.count)).items()
        )
        print(f"{folder.name}, doubted: {', '.join(shares)}", flush=True)


if __name__ == "__main__":
    main()
