"""The guided actor's examples: each real stroke, beside a reference stroke that it could be a writing of."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.ndimage import gaussian_filter1d

from foundry.signs.lines import evenly, frame, pairs, walked
from foundry.signs.references import Line, references
from foundry.training.trajectories import Points, Trajectory
from models.pen import LENGTH
from models.pen_guided import guided_paths

FINE = 4 * LENGTH  # points of a real stroke, before it is matched
FEWEST = 8  # recorded points: a shorter stroke shows no movement
ALIKE = 0.075  # of a stroke's size, the mean miss of a guide that fits: livelier against more faithful
STRETCH = 1.5  # the most that a guide is stretched one way to fit
GUIDES = 3  # for each stroke, so that the actor meets many shapes
GRAIN = 0.5  # in points of the guide: blurs away the tablet's pixels, and with more, the corners


def movement(stroke: Points) -> tuple[Line, NDArray[np.float64]]:
    """FINE points evenly along a stroke of size 1, and the log of the speed at each, about its mean."""
    line = stroke[:, 0] + 1j * stroke[:, 1]
    run = walked(line)
    times = np.interp(np.linspace(0, run[-1], FINE), run, stroke[:, 2])
    slowness = np.log(gaussian_filter1d(np.abs(np.gradient(times)), 4) + 1e-9)
    line = gaussian_filter1d(evenly(line, FINE), GRAIN * FINE / LENGTH, mode="nearest")
    centre, size = frame(line)
    return (line - centre) / size, (slowness.mean() - slowness).clip(-2, 2)


def fitted_guides(lines: Line, random: np.random.Generator) -> tuple[NDArray[np.intp], Line]:
    """For (N, LENGTH) strokes: rows of them, and for each a reference, turned and stretched to fit it."""
    strokes = (
        stroke.line for char, each in references().items() if char.isalnum() for stroke in each.strokes
    )
    shapes = np.array([evenly(line, LENGTH) for line in strokes if len(line) > 1])
    shapes = np.concatenate([shapes, shapes.conj()])
    shapes -= shapes.mean(1, keepdims=True)
    shapes /= shapes.std(1, keepdims=True)
    # Any affine map is z -> az + b conj(z). Least squares finds it, held back where a shape is a line.
    terms = np.stack([shapes, shapes.conj()], 2)
    solvers = np.linalg.solve(terms.conj().mT @ terms + np.diag([0, 0.05 * LENGTH]), terms.conj().mT)
    rows, guides = [], []
    for row, line in enumerate(lines):
        a, b = (solvers @ (line - line.mean())).T
        b *= np.minimum(1, (STRETCH - 1) / (STRETCH + 1) * np.abs(a) / (np.abs(b) + 1e-9))
        fits = a[:, None] * shapes + b[:, None] * shapes.conj() + line.mean()
        misses = np.abs(fits - line).mean(1)
        near = np.flatnonzero(misses < min(ALIKE, 2 * misses.min() + 0.005))
        for shape in random.permutation(near)[:GUIDES]:
            rows.append(row)
            guides.append(evenly(fits[shape], LENGTH))
    return np.array(rows, np.intp), np.array(guides).reshape(-1, LENGTH)


def matched_places(guides: Line, lines: Line) -> NDArray[np.float64]:
    """(N, LENGTH): where on its line, from 0 to 1, each point of a guide falls, by dynamic time warping."""
    headings = [np.exp(1j * np.angle(np.gradient(each, axis=1))) for each in (guides, lines)]
    best, choices = np.where(np.arange(LENGTH) == 0, 0, np.full(guides.shape, np.inf)), []
    for at in range(1, LENGTH):  # the line moves on by 0 to 3 points for each of the guide's
        ways = np.pad(best, ((0, 0), (3, 0)), constant_values=np.inf)
        ways = np.stack([ways[:, 3 - by : 3 - by + LENGTH] + 0.03 * abs(by - 1) for by in range(4)])
        choices.append(ways.argmin(0).astype(np.int8))
        best = (
            ways.min(0)
            + abs(guides[:, at, None] - lines)
            + 0.05 * abs(headings[0][:, at, None] - headings[1])
        )
    places = [np.full(len(guides), LENGTH - 1)]
    for choice in reversed(choices):
        places.append(places[-1] - choice[np.arange(len(guides)), places[-1]])
    lead = np.pad(
        np.array(places[::-1]).T - np.arange(LENGTH), ((0, 0), (8, 8)), "reflect", reflect_type="odd"
    )
    return (np.arange(LENGTH) + gaussian_filter1d(lead.astype(float), 2)[:, 8:-8]) / (LENGTH - 1)


def guided_examples(trajectories: Sequence[Trajectory], seed: int) -> torch.Tensor:
    """(N, LENGTH, CHANNELS). Most are turned or mirrored, so that digits can teach the turns of letters."""
    random = np.random.default_rng(seed)
    strokes = [stroke for strokes in trajectories for stroke in strokes if len(stroke) >= FEWEST]
    moves = [movement(stroke) for stroke in strokes if np.ptp(stroke[:, :2], axis=0).any()]
    coarse = np.array([evenly(line, LENGTH) for line, _ in moves]).reshape(-1, LENGTH)
    rows, guides = fitted_guides(coarse, random)
    grid, fine = np.linspace(0, 1, FINE), np.zeros((2, len(rows), LENGTH), np.complex128)
    for at, (row, places) in enumerate(zip(rows, matched_places(guides, coarse[rows]), strict=True)):
        line, speed = moves[row]
        run = walked(line)
        fine[:, at] = [np.interp(places, run / run[-1], line), np.interp(places, grid, speed)]
    both = np.stack([guides, fine[0]])
    both = np.where(random.random((len(rows), 1)) < 0.3, -both.conj(), both)
    both *= np.exp(1j * random.uniform(-np.pi, np.pi, (len(rows), 1)) * random.random((len(rows), 1)))
    centre, size = frame(both[0])
    guides, lines = (both - centre) / size
    actions = np.dstack([pairs(lines - guides), fine[1].real]).astype(np.float32)
    noise = random.standard_normal(actions.shape, np.float32)
    return guided_paths(*map(torch.from_numpy, (pairs(guides), noise, actions)))
