"""A printer, a writer and a camera, simulated: enough to test and time the reader."""

import io
from functools import cache

import cv2
import numpy as np
import pypdfium2
from PIL import Image

from foundry.core.sample import BOX, SIDE
from foundry.intake.sheets.template import build_template
from foundry.reference import bundled

PEN = 8  # sample pixels


def strokes(char, size=0.8):
    """Lines in the box's units. One without strokes is a Z, and so is 𪚥, as on the version 1 sheet."""
    lines = (
        bundled().medians(char)
        if bundled().has_strokes(char) and char != "𪚥"
        else [np.array([[0.3, 0.3], [0.7, 0.3], [0.3, 0.7], [0.7, 0.7]])]
    )
    return [(line - 0.5) * size + 0.5 for line in lines]


def draw(canvas, lines, origin, box, width):
    for line in lines:
        points = np.round((line * box + origin - 0.5) * 16).astype(np.int32)
        cv2.polylines(canvas, [points], False, 255, width, shift=4)


@cache
def ink(char, size=0.8):
    """What a perfect reader would give."""
    canvas = np.zeros((4 * SIDE, 4 * SIDE), np.uint8)
    draw(canvas, strokes(char, size), 2 * (SIDE - BOX), 4 * BOX, 4 * PEN)
    return cv2.resize(canvas, (SIDE, SIDE), interpolation=cv2.INTER_AREA)


def render(pdf, page=0, scale=8.0):
    """Grey pixels, `scale` to a millimetre."""
    bitmap = pypdfium2.PdfDocument(pdf)[page].render(scale=scale * 25.4 / 72, grayscale=True)
    return np.array(bitmap.to_pil().convert("L"))


def filled(characters, paper="a4", page=0, scale=8.0, size=0.8, pen=30, toner=1.0, instead=None):
    """A written page. `instead` maps a character to the ink to write in its box, or to None."""
    template = build_template(characters, paper)
    light = (render(template.pdf, page, scale) / np.float32(255)) ** toner
    for cell in template.layout["pages"][page]["cells"]:
        picture = (instead or {}).get(cell["char"], ink(cell["char"], size))
        if picture is not None:
            side = round(SIDE / BOX * cell["w_mm"] * scale)
            left, top = (round((cell[key] + cell["w_mm"] / 2) * scale - side / 2) for key in ("x_mm", "y_mm"))
            cover = cv2.resize(picture, (side, side), interpolation=cv2.INTER_AREA) / np.float32(255)
            light[top : top + side, left : left + side] *= 1 - cover * (1 - pen / 255)
    return (light * 255).astype(np.uint8)


def photographed(page, long_side=2600, shadow=0.0, curl=0.0, seed=0):
    rng = np.random.default_rng(seed)
    height, width = page.shape
    if curl:
        x, y = np.meshgrid(np.linspace(0, 1, width, dtype="f"), np.linspace(0, 1, height, dtype="f"))
        sag = np.float32(curl * 4) * x * (1 - x)
        page = cv2.remap(page, (x + sag / 2) * width, (y + sag * (y - 0.5)) * height, 1, borderValue=70)
    frame = (long_side * 3 // 4, long_side)
    corners = np.float32([[0, 0], [1, 0], [1, 1], [0, 1]])
    seen = (corners - 0.5) * (width / height, 1) * 0.86 * long_side + np.divide(frame, 2)
    seen += rng.uniform(-0.035, 0.035, (4, 2)) * long_side
    view = cv2.getPerspectiveTransform(np.float32(corners * (width, height)), np.float32(seen))
    shade = cv2.GaussianBlur(np.float32(np.tri(200, 150, -30)), (0, 0), 1)
    light = cv2.resize(np.linspace(0.7, 0.9, 150, dtype="f") * (1 - np.float32(shadow) * shade), frame)
    photo = cv2.GaussianBlur(cv2.warpPerspective(page, view, frame, borderValue=70) * light, (0, 0), 0.8)
    return (photo + 2 * rng.standard_normal(photo.shape, np.float32)).clip(0, 255).astype(np.uint8)


def saved(picture, kind="JPEG", **options):
    image = picture if isinstance(picture, Image.Image) else Image.fromarray(picture)
    file = io.BytesIO()
    image.save(file, kind, **({"compress_level": 1} if kind == "PNG" else {}), **options)
    return file.getvalue()


def same_ink(found, truth, within=3):
    """Whether each lies within a few pixels of the other, all but a hundredth, and they weigh alike."""
    found, truth = found >= 128, truth >= 128
    shift = np.argwhere(truth).mean(axis=0) - np.argwhere(found).mean(axis=0)
    found = np.roll(found, np.round(shift).astype(int).clip(-5, 5), (0, 1))
    near_found, near_truth = (
        cv2.distanceTransform(np.uint8(~a), cv2.DIST_L2, 5) <= within for a in (found, truth)
    )
    alike = near_found[truth].mean() > 0.99 and near_truth[found].mean() > 0.99
    return bool(alike and 0.85 < found.sum() / truth.sum() < 1.15)


def misread(readings, characters, size=0.8, within=3):
    """The characters that did not come back, free of doubt, as they were written."""
    samples = {s.char: s for reading in readings for s in reading.samples if s.doubt is None}
    return "".join(
        c for c in characters if c not in samples or not same_ink(samples[c].ink, ink(c, size), within)
    )
