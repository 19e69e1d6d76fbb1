"""Fits the weights of `foundry.intake.pages.risk`, on crowded pages written in the training fonts.

    python -m lab.page_risk FONTS

It prints the weights to put there, and how well they rank wrong ink in a hand that was held out.
"""

import argparse
from pathlib import Path

import cv2
import numpy as np
from scipy.optimize import minimize
from scipy.special import expit
from skimage.morphology import skeletonize
from sklearn.metrics import roc_auc_score

from foundry.core.polylines import Floats
from foundry.core.sample import SIDE
from foundry.intake.ink import Grey
from foundry.intake.pages.fitting import Fitter
from foundry.intake.pages.paper import Page
from foundry.intake.pages.phrases import WORDS
from foundry.intake.pages.recognise import measure_lines, read_line
from foundry.intake.pages.risk import Clues
from foundry.intake.pages.segment import Pieces, segment
from foundry.intake.pages.settle import settle
from foundry.intake.pages.verdict import Strictness, examine
from foundry.intake.typefaces import Typeface
from foundry.training.hands import font_folder

HANDS = ("zhi-mang-xing", "lxgw-wenkai", "yozfont", "zen-kurenaido")
# The gap between neighbours and the pitch of the lines, in characters, and how many lines are written so.
SPACINGS = ((-0.05, 1.25, 16), (0.02, 1.3, 14), (0.15, 1.5, 6))
SIZE, ACROSS = 92, 22  # pixels of a character, and characters in a line
WOBBLE = 6.0  # pixels of a sample by which its parts move
PENALTY = 0.5  # on the squares of the weights, in standard deviations of their clues


def written(face: Typeface, char: str, fine: bool, rng: np.random.Generator) -> Grey:
    """The character, unsteady and cropped to its width. `fine` inks it again with a ballpoint."""
    ink = face.sample(char).ink
    y, x = (np.indices((SIDE, SIDE), np.float32) - SIDE / 2) / rng.normal(1, 0.08, (2, 1, 1))
    wobble = cv2.resize(rng.normal(0, WOBBLE, (5, 5, 2)), (SIDE, SIDE), interpolation=cv2.INTER_CUBIC)
    source = np.stack([x + 0.05 * y, y + 0.1 * x], -1) + SIDE / 2 + wobble
    ink = cv2.remap(ink, source.astype(np.float32), None, cv2.INTER_LINEAR)
    if fine:
        ink = cv2.dilate(
            skeletonize(ink > 127) * np.uint8(255), cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (8, 8))
        )
    ink = cv2.resize(ink, None, fx=SIZE / 150, fy=SIZE / 150, interpolation=cv2.INTER_AREA)
    left, _, width, _ = cv2.boundingRect((ink > 127).view(np.uint8))
    return ink[:, left : left + width]


def page_of(
    face: Typeface, gap: float, pitch: float, count: int, rng: np.random.Generator
) -> tuple[Page, list[Grey]]:
    """A page, and the indexes of each character's pixels in it."""
    words = [line.split()[0] for line in WORDS.read_text("utf-8").splitlines()[:2500]]
    words = [word for word in words if face.characters.issuperset(word)] + ["，", "。"] * 150
    dark = np.zeros((int(SIZE * (pitch * count + 3)), SIZE * (ACROSS + 4)), np.uint8)
    lines, truths = [], []
    for row in range(count):
        x, y = 1.5 * SIZE, SIZE * (2 + pitch * row)
        for char in "".join(rng.choice(words, ACROSS)):
            if x < SIZE * (ACROSS + 1) and char in face.characters:
                ink = written(face, char, row < 0.7 * count, rng)
                top, left = int(rng.normal(y, 0.06 * SIZE) - len(ink) / 2), int(x)
                spot = dark[top : top + len(ink), left : left + ink.shape[1]]
                np.maximum(spot, ink, out=spot)
                down, across = np.nonzero(ink > 127)
                truths.append((down + top) * dark.shape[1] + across + left)
                x += ink.shape[1] + SIZE * (rng.normal(gap, 0.06) + 0.25 * (char in "，。"))
        along = np.arange(1.7 * SIZE, x - SIZE / 3, 16)
        lines.append(np.column_stack([along, np.full(len(along), y)]))
    dark = cv2.GaussianBlur(dark, (0, 0), 1.0)
    return Page(dark, (dark > 105).view(np.uint8), lines, [], SIZE, 240), truths


def cases_of(page: Page, truths: list[Grey]) -> list[tuple[Clues, bool]]:
    """Each character's clues, and whether its ink is wrong by a twentieth or more."""
    pieces = Pieces(page.solid)
    lines = measure_lines(page, pieces.stats[1:])
    characters = segment(pieces, lines, [read_line(page, line) for line in lines])
    fitter = Fitter(pieces, sideways=False)
    sharing = settle(characters, fitter)
    labels = pieces.labels.ravel()
    shares = np.stack([np.bincount(labels[truth], minlength=len(pieces.boxes)) for truth in truths])
    cases = []
    for case in examine(
        characters, set(characters), fitter, sharing, "", Strictness(safe=np.inf, hopeless=np.inf)
    ):
        own = shares[:, list(case.character.pieces)].sum(1)
        wrong = own.max() < 0.95 * max(own.sum(), shares[own.argmax(), 1:].sum())
        if case.label.odds > 0:
            cases.append((case.clues, wrong))
    return cases


def fit(clues: Floats, wrong: Floats) -> Floats:
    """No clue but the constant may speak for a character: each weight is at least 0."""
    scale = np.append(1, clues[:, 1:].std(0) + 1e-9)
    terms, held = clues / scale, np.append(0, np.full(clues.shape[1] - 1, PENALTY))

    def loss(weights: Floats) -> tuple[float, Floats]:
        odds = terms @ weights
        value = np.sum(np.logaddexp(0, odds) - wrong * odds) + held @ weights**2
        return value, terms.T @ (expit(odds) - wrong) + 2 * held * weights

    bounds = [(None, None)] + [(0, None)] * (len(scale) - 1)
    return minimize(loss, np.zeros(len(scale)), jac=True, bounds=bounds).x / scale


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fonts", type=Path, help="the folder of the training fonts; missing ones are fetched")
    fonts, rng, rows = parser.parse_args().fonts, np.random.default_rng(0), []
    for number, name in enumerate(HANDS):
        face = Typeface(*font_folder(name, fonts).iterdir())
        for spacing in SPACINGS:
            rows += [(number, wrong, *clues) for clues, wrong in cases_of(*page_of(face, *spacing, rng))]
    table = np.array(rows)
    hand, wrong, clues = table[:, 0], table[:, 1], table[:, 2:]
    for number, name in enumerate(HANDS):
        out = hand == number
        ranked = roc_auc_score(wrong[out], clues[out] @ fit(clues[~out], wrong[~out]))
        print(f"{name}: {out.sum()} characters, {wrong[out].mean():.1%} wrong, AUC {ranked:.3f}")
    print(Clues(*fit(clues, wrong).round(2).tolist()))


if __name__ == "__main__":
    main()
