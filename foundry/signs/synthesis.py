"""Has the learned pen write digits and letters along their drafts. A rollout that strays is rejected."""

import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np
import torch
from scipy.ndimage import gaussian_filter1d, zoom

from foundry.signs.bitmap import Bitmap
from foundry.signs.drawing import Draft, inked
from foundry.signs.lines import evenly, frame, pairs
from foundry.signs.references import references
from foundry.signs.rejection import line_is_rejected, same_topology
from models.pen import LENGTH
from models.pen_guided import GuidedActor, guided_paths
from models.storage import pretrained

# The actor's noise in each rollout of each round, against that of the people it learned from.
# Only rejected signs go on to the next round.
ROUNDS = ((0.6,), (0.5,), (0.4,), (0.3, 0.15))
STEADY = 0.8  # points over which the departure is smoothed: less tremor against less detail
WINDING = 1.9  # a stroke longer than this many times its size, such as an m, has less room to depart in
EVEN = 0.8  # how far a rollout is brought back to its guide's height: an even line against life
BETWEEN = 3  # points of the inked curve for each of the actor's


def is_synthesised(char: str) -> bool:
    return unicodedata.category(char) in ("Lu", "Ll", "Nd") and not references()[char].wide


def synthesised(drafts: Sequence[tuple[Draft, np.random.Generator]]) -> list[Bitmap]:
    """For each draft, the first rollout that is still the same sign, or else the draft itself."""
    bitmaps = [inked(*each) for each in drafts]
    guides = [
        replace(draft, lines=tuple(evenly(line, LENGTH) if len(line) > 1 else line for line in draft.lines))
        for draft, _ in drafts
    ]
    left = set(range(len(drafts)))
    for noises in ROUNDS:
        waiting = [(at, noise) for at in sorted(left) for noise in noises]
        made = rollouts([(guides[at], noise, drafts[at][1]) for at, noise in waiting])
        for (at, _), rollout in zip(waiting, made, strict=True):
            if at in left and not line_is_rejected(rollout, guides[at]):
                bitmap = inked(_curved(rollout), drafts[at][1])
                if same_topology(bitmap, bitmaps[at], rollout.pen):
                    bitmaps[at] = bitmap
                    left.remove(at)
    return bitmaps


@cache
def actor() -> GuidedActor:
    with torch.random.fork_rng([]):  # making the network draws numbers, and only the first build makes it
        return pretrained(GuidedActor())


def rollouts(guides: Sequence[tuple[Draft, float, np.random.Generator]]) -> list[Draft]:
    """A writing of each guide, whose strokes have LENGTH points, with so much noise. Dots stay put."""
    strokes = [
        (line, noise, random) for guide, noise, random in guides for line in guide.lines if len(line) > 1
    ]
    if not strokes:
        return [guide for guide, _, _ in guides]
    lines = np.array([line for line, _, _ in strokes])
    centre, size = frame(lines)
    noise_draws = np.array(
        [noise * random.standard_normal((LENGTH, 3), np.float32) for _, noise, random in strokes]
    )
    framed = np.asarray((lines - centre) / size, complex)
    paths = guided_paths(torch.from_numpy(pairs(framed)), torch.from_numpy(noise_draws))
    x, y, speeds = actor().write(paths, 0).numpy()[..., :3].transpose(2, 0, 1)
    freedom = np.minimum(1, WINDING * size / np.abs(np.diff(lines)).sum(1, keepdims=True))
    lines = lines + size * freedom * gaussian_filter1d(x + 1j * y, STEADY, mode="nearest")
    speeds = gaussian_filter1d(speeds - speeds.mean(1, keepdims=True), 1.5, mode="nearest")
    moves, made = zip(lines, speeds, strict=True), []
    for guide, _, _ in guides:
        written = [next(moves) if len(line) > 1 else (line, np.zeros(1)) for line in guide.lines]
        own, paces = tuple(line for line, _ in written), tuple(pace for _, pace in written)
        made.append(_levelled(replace(guide, lines=own, speeds=paces), guide))
    return made


def _levelled(rollout: Draft, guide: Draft) -> Draft:
    own, wanted = (np.concatenate(draft.lines).imag for draft in (rollout, guide))
    ends = np.array([own.min(), own.max()])
    lifts = EVEN * (np.array([wanted.min(), wanted.max()]) - ends)
    return replace(
        rollout, lines=tuple(line + 1j * np.interp(line.imag, ends, lifts) for line in rollout.lines)
    )


@cache
def _spline() -> np.ndarray:
    """(more, LENGTH): from the actor's points to closer ones on a smooth curve through them."""
    return zoom(np.eye(LENGTH), (BETWEEN, 1), mode="nearest")


def _curved(rollout: Draft) -> Draft:
    def finer(each: tuple[np.ndarray, ...]) -> tuple[np.ndarray, ...]:
        return tuple(_spline() @ values if len(values) > 1 else values for values in each)

    return replace(rollout, lines=finer(rollout.lines), speeds=finer(rollout.speeds or ()))
