"""A sample from a picture of one character."""

import cv2
import numpy as np
from numpy.typing import NDArray

from foundry.core.characters import is_hanzi
from foundry.core.sample import Doubt, Sample
from foundry.intake.ink import MIN_DARKNESS, Grey, blobs, close, darkness, framed, lift
from foundry.intake.pages.boxed import clear_rules
from foundry.intake.problems import Refusal

FRAME = 224  # pixels that the picture's longer side becomes: the box and a bit
MIN_SIDE = 24
RIM = 0.05  # of the frame; a blob centred this near the edge is a neighbour's stroke or a ruled line
# For a hanzi and for a sign: the most blobs, unclear share of the ground, and grey share of the whole.
# A sign's are strict, since any photo may be called 1.jpg.
MAX_BLOBS = {True: 45, False: 10}
MAX_BUSY = {True: 0.22, False: 0.09}
MAX_HALF_TONES = {True: 0.3, False: 0.15}


def read_single(char: str, grey: Grey) -> Sample:
    if max(grey.shape) < MIN_SIDE:
        raise Refusal("too_small")
    dark = _darkness(_dark_on_light(_resized(grey)))
    height, width = dark.shape
    clear_rules(dark)
    _clear_rim(dark)
    writing = lift(np.pad(dark, 2), MIN_DARKNESS, is_hanzi(char))
    if writing is None:
        raise Refusal("blank_picture")
    solid = writing.ink[2:-2, 2:-2] >= 128
    if not _is_one_character(dark, solid, is_hanzi(char)):
        raise Refusal("not_a_character")
    doubt: Doubt | None = "blurred" if writing.blurred else None
    if is_hanzi(char) and _is_cut_off(solid):
        doubt = "cut_off"
    return Sample(char, framed(writing.ink, (width / 2 + 2, height / 2 + 2)), "picture", doubt)


def _is_one_character(dark: Grey, solid: NDArray[np.bool_], ideograph: bool) -> bool:
    mask = solid.astype(np.uint8)
    ground = dark[cv2.dilate(mask, np.ones((9, 9), np.uint8)) == 0]
    pen = np.median(dark[solid])
    busy = np.count_nonzero(ground > 0.2 * pen) / max(ground.size, 1)
    half_tones = np.mean((dark > 0.2 * pen) & (dark < 0.8 * pen))
    pieces = blobs(solid)[0] - 1
    return bool(
        busy <= MAX_BUSY[ideograph]
        and half_tones <= MAX_HALF_TONES[ideograph]
        and pieces <= MAX_BLOBS[ideograph]
    )


def _resized(grey: Grey) -> Grey:
    factor = FRAME / max(grey.shape)
    size = [max(1, round(side * factor)) for side in grey.shape[::-1]]
    return np.asarray(cv2.resize(grey, size, interpolation=cv2.INTER_AREA if factor < 1 else cv2.INTER_CUBIC))


def _dark_on_light(grey: Grey) -> Grey:
    """Ink is the tone that lies further from the ground, which is what most of the edge shows."""
    low, ground, high = np.percentile(cv2.blur(grey, (3, 3)), [0.05, 50, 99.95])
    edge = np.median(np.concatenate([grey[0], grey[-1], grey[:, 0], grey[:, -1]]))
    if ground > 200:
        return grey
    if min(grey.shape) > 20:
        # Against the local median, uneven light is not mistaken for ink.
        detail = grey.astype(np.int16) - cv2.medianBlur(grey, 51)
        if np.mean(np.abs(detail) > (high - low) / 3) < 0.15:
            darkest, lightest = np.percentile(detail, [0.05, 99.95])
            if max(-darkest, lightest) > 2 * min(-darkest, lightest):
                return 255 - grey if lightest > -darkest else grey
    ground = edge if min(grey.shape) > FRAME / 3 else max(edge, ground, high)
    return 255 - grey if high - ground > ground - low else grey


def _darkness(grey: Grey) -> Grey:
    near, far = close(grey, FRAME // 5), close(grey, 2 * FRAME)
    paper = np.where(near < 0.45 * far, far, near)
    dark = darkness(grey, paper)
    grain = min(float(np.median(dark)), 30.0)
    return ((dark - grain) * (255 / (255 - grain))).clip(0).astype(np.uint8)


def _clear_rim(dark: Grey) -> None:
    """Takes out what only peeps in at the edge, and a frame drawn around the picture."""
    inner = dark[FRAME // 10 : -FRAME // 10, FRAME // 10 : -FRAME // 10]
    level = max(MIN_DARKNESS, 0.35 * float((inner if inner.size else dark).max()))
    count, labels, stats, centres = blobs(dark > level)
    size = np.array(dark.shape[::-1])
    outer = (np.abs(centres + 0.5 - size / 2) > (0.5 - RIM) * size).any(axis=1)
    margin = np.ceil(2 * RIM * size).astype(int)
    reaches_in = (
        np.bincount(labels[margin[1] : -margin[1], margin[0] : -margin[0]].ravel(), minlength=count) > 0
    )
    thin = stats[:, cv2.CC_STAT_AREA] < 0.08 * dark.size
    frames = (stats[:, 2:4] > 0.85 * size).all(axis=1) & ~reaches_in & thin
    body = ~outer & ~frames
    body[0] = outer[0] = frames[0] = False
    if not body.any():
        dark[:] *= ~outer[labels]
        return
    # In a picture cropped to the character, the body reaches the rim too, and dots there are its own.
    x, y, width, height = cv2.boundingRect(body[labels].astype(np.uint8))
    gaps = np.array([x, y, size[0] - x - width, size[1] - y - height]) / np.tile(size, 2)
    if (gaps < RIM).sum() >= 3:
        outer[:] = False
    dark[cv2.dilate((outer | frames)[labels].astype(np.uint8), np.ones((5, 5), np.uint8)) > body[labels]] = 0


def _is_cut_off(solid: NDArray[np.bool_]) -> bool:
    """Several strokes run out at one edge, while the opposite one is clear. One alone is a long tail."""
    for turn in range(4):
        view = np.rot90(solid, turn)
        crossings = np.count_nonzero(np.diff(view[0].astype(np.int8), prepend=0) > 0)
        if crossings >= 2 and not view[-max(1, len(view) // 8) :].any():
            return True
    return False
