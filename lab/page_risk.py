"""Fits the weights of `risk` and `struck` in `foundry.intake.pages`, on pages written in the training fonts.

    python -m lab.page_risk FONTS

It prints the weights to put there, and how well they rank wrong ink in a hand that was held out.
"""

import argparse
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from scipy.optimize import minimize
from scipy.special import expit
from skimage.morphology import skeletonize
from sklearn.metrics import roc_auc_score

from foundry.core.characters import is_hanzi
from foundry.core.polylines import Floats
from foundry.core.sample import SIDE
from foundry.intake.ink import Grey, blobs
from foundry.intake.pages.fitting import Fitter
from foundry.intake.pages.paper import Page
from foundry.intake.pages.phrases import WORDS
from foundry.intake.pages.recognise import measure_lines, read_line
from foundry.intake.pages.risk import Clues
from foundry.intake.pages.segment import Pieces, segment
from foundry.intake.pages.settle import settle
from foundry.intake.pages.struck import Marks
from foundry.intake.pages.verdict import Strictness, examine
from foundry.intake.typefaces import Typeface
from foundry.training.hands import font_folder

HANDS = ("zhi-mang-xing", "lxgw-wenkai", "yozfont", "zen-kurenaido")
# The gap between neighbours and the pitch of the lines, in characters, how many lines are written so, and the
# share of their characters that is struck out.
SPACINGS = ((-0.06, 1.25, 12, 0), (-0.02, 1.25, 12, 0), (0.05, 1.3, 10, 0), (0.2, 1.5, 10, 0.2))
SIZE, ACROSS = 92, 22  # pixels of a character, and characters in a line
WOBBLE = 6.0  # pixels of a sample by which its parts move
THROW = 0.12  # the share by which a dot usually lies further out than the font has it
NEEDLESS = 0.03  # of the characters have a dot too many
DOT = 25  # pixels of the page from which a blob is missed
PENALTY = 0.5  # on the squares of the weights, in standard deviations of their clues


class Truth(NamedTuple):
    """`pixels` are indexes into the flattened page."""

    char: str
    pixels: Grey
    struck: bool


class Row(NamedTuple):
    clues: Clues
    marks: Marks
    wrong: bool
    struck: bool


def loosened(ink: Grey, rng: np.random.Generator) -> Grey:
    """With its small blobs thrown outwards, as a quick pen leaves dots, and now and then a needless one."""
    count, labels, stats, centres = blobs(ink > 127)
    loose = np.zeros_like(ink)
    for blob in range(1, count):
        thrown = rng.exponential(THROW) * (
            stats[blob, cv2.CC_STAT_AREA] < 0.12 * stats[1:, cv2.CC_STAT_AREA].sum()
        )
        shift = (centres[blob] - SIDE / 2) * min(thrown, 0.35) + rng.normal(0, 2, 2)
        move = np.column_stack([np.eye(2), shift])
        loose |= cv2.warpAffine((labels == blob) * np.uint8(255), move, (SIDE, SIDE), flags=cv2.INTER_NEAREST)
    if rng.random() < NEEDLESS:
        start = np.array([SIDE / 2 + rng.uniform(55, 85), SIDE / 2 + rng.uniform(-65, 65)])
        cv2.line(
            loose, start.astype(int).tolist(), (start + rng.uniform(3, 14, 2)).astype(int).tolist(), 255, 9
        )
    return loose


def written(face: Typeface, char: str, fine: bool, strike: bool, rng: np.random.Generator) -> Grey:
    """The character, unsteady and cropped to its width. `fine` inks it again with a ballpoint."""
    ink = loosened(face.sample(char).ink, rng)
    y, x = (np.indices((SIDE, SIDE), np.float32) - SIDE / 2) / rng.normal(1, 0.08, (2, 1, 1))
    wobble = cv2.resize(rng.normal(0, WOBBLE, (5, 5, 2)), (SIDE, SIDE), interpolation=cv2.INTER_CUBIC)
    source = np.stack([x + 0.05 * y, y + 0.1 * x], -1) + SIDE / 2 + wobble
    ink = cv2.remap(ink, source.astype(np.float32), None, cv2.INTER_LINEAR)
    if fine:
        ink = cv2.dilate(
            skeletonize(ink > 127) * np.uint8(255), cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (8, 8))
        )
    ink = cv2.resize(ink, None, fx=SIZE / 150, fy=SIZE / 150, interpolation=cv2.INTER_AREA)
    ink = struck(ink, rng) if strike else ink
    left, _, width, _ = cv2.boundingRect((ink > 127).view(np.uint8))
    return ink[:, left : left + width]


def struck(ink: Grey, rng: np.random.Generator) -> Grey:
    """With a line through it, or two, a cross, or a zigzag."""
    left, top, width, height = cv2.boundingRect((ink > 127).view(np.uint8))
    middle, side = complex(left + width / 2, top + height / 2), max(width, height)
    way = np.exp(1j * rng.choice([0, -0.8, 0.8]) + 1j * rng.normal(0, 0.15))
    line = np.linspace(-1, 1, 7) * rng.uniform(0.5, 0.7) + 0.04j * rng.normal() * np.linspace(-1, 1, 7) ** 2
    zigzag = np.linspace(-0.3j, 0.3j, rng.integers(4, 10))
    zigzag += 0.45 * (-1) ** np.arange(len(zigzag))
    paths = [[line], [line - 0.1j, line + 0.1j], [line, line * 1j], [zigzag]][rng.integers(4)]
    pen = round(2.2 * ink.sum() / 255 / max(np.count_nonzero(cv2.Canny(ink, 100, 200)), 1))
    points = [middle + side * (way * path + complex(*rng.normal(0, 0.05, 2))) for path in paths]
    lines = [np.column_stack([path.real, path.imag]).astype(np.int32) for path in points]
    return cv2.polylines(ink, lines, False, 255, max(pen - 1, 2), cv2.LINE_AA)


def page_of(
    face: Typeface, gap: float, pitch: float, count: int, strikes: float, rng: np.random.Generator
) -> tuple[Page, list[Truth]]:
    """A page, and what was written on it."""
    words = [line.split()[0] for line in WORDS.read_text("utf-8").splitlines()[:2500]]
    words = [word for word in words if face.characters.issuperset(word)] + ["，", "。"] * 150
    dark = np.zeros((int(SIZE * (pitch * count + 3)), SIZE * (ACROSS + 4)), np.uint8)
    lines, truths, fine = [], [], rng.random() < 0.7
    for row in range(count):
        x, y = 1.5 * SIZE, SIZE * (2 + pitch * row)
        for char in "".join(rng.choice(words, ACROSS)):
            if x < SIZE * (ACROSS + 1) and char in face.characters:
                strike = is_hanzi(char) and rng.random() < strikes
                ink = written(face, char, fine, strike, rng)
                top, left = int(rng.normal(y, 0.06 * SIZE) - len(ink) / 2), int(x)
                spot = dark[top : top + len(ink), left : left + ink.shape[1]]
                np.maximum(spot, ink, out=spot)
                down, across = np.nonzero(ink > 127)
                truths.append(Truth(char, (down + top) * dark.shape[1] + across + left, strike))
                x += ink.shape[1] + SIZE * (rng.normal(gap, 0.06) + 0.25 * (char in "，。"))
        along = np.arange(1.7 * SIZE, x - SIZE / 3, 16)
        lines.append(np.column_stack([along, np.full(len(along), y)]))
    soft = cv2.GaussianBlur(dark, (0, 0), 1.0)
    return Page(soft, (soft > 105).view(np.uint8), lines, [], SIZE, 240), truths


def blobs_of(truth: Grey, width: int) -> Grey:
    """For each of a character's pixels, which of its blobs it is in."""
    y, x = (values - values.min() for values in np.divmod(truth, width))
    mask = np.zeros((y.max() + 1, x.max() + 1), np.uint8)
    mask[y, x] = 1
    return blobs(mask)[1][y, x]


def rows_of(page: Page, truths: list[Truth]) -> list[Row]:
    """A character's ink is wrong if it lacks a dot, or a twentieth of it is missing or another's."""
    pieces = Pieces(page.solid)
    lines = measure_lines(page, pieces.stats[1:])
    characters = segment(pieces, lines, [read_line(page, line) for line in lines])
    fitter = Fitter(pieces, sideways=False)
    sharing = settle(characters, fitter)
    labels = pieces.labels.ravel()
    shares = np.stack([np.bincount(labels[truth.pixels], minlength=len(pieces.boxes)) for truth in truths])
    rows, lenient = [], Strictness(safe=np.inf, hopeless=np.inf)
    for case in examine(characters, set(characters), fitter, sharing, "", lenient):
        own = shares[:, list(case.character.pieces)].sum(1)
        truth = truths[own.argmax()]
        kept = np.isin(labels[truth.pixels], list(case.character.pieces))
        blob = blobs_of(truth.pixels, pieces.labels.shape[1])
        lost = (np.bincount(blob, kept) < 0.5 * np.bincount(blob)) & (np.bincount(blob) > DOT)
        wrong = lost.any() or own.max() < 0.95 * max(own.sum(), shares[own.argmax(), 1:].sum())
        if case.label.odds > 2:
            rows.append(Row(case.clues, case.marks, bool(wrong), truth.struck))
    return rows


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


def report(name: str, hands: Grey, terms: Floats, answers: Grey) -> list[float]:
    """Prints how each hand is ranked by the weights of the others, and returns the weights of all."""
    for hand in HANDS:
        out = hands == hand
        ranked = roc_auc_score(answers[out], terms[out] @ fit(terms[~out], answers[~out]))
        print(f"{hand}: {out.sum()} characters, {answers[out].mean():.1%} {name}, AUC {ranked:.3f}")
    return list(fit(terms, answers).round(2).tolist())


def gather(fonts: Path) -> list[tuple[str, Row]]:
    rng = np.random.default_rng(0)
    faces = {name: Typeface(*font_folder(name, fonts).iterdir()) for name in HANDS}
    return [
        (name, row)
        for name, face in faces.items()
        for gap, pitch, count, strikes in SPACINGS
        for row in rows_of(*page_of(face, gap, pitch, count, strikes, rng))
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fonts", type=Path, help="the folder of the training fonts; missing ones are fetched")
    names, rows = zip(*gather(parser.parse_args().fonts), strict=True)
    hands = np.array(names)
    clues, marks, wrong, out = map(np.array, zip(*rows, strict=True))
    print(Clues(*report("wrong", hands[~out], clues[~out], wrong[~out])))
    print(Marks(*report("struck out", hands[out | ~wrong], marks[out | ~wrong], out[out | ~wrong])))


if __name__ == "__main__":
    main()
