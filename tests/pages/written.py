"""Makes pages in the bundled demo hand, and photographs them."""

from dataclasses import dataclass, field
from functools import cache

import cv2
import numpy as np

from foundry.core.sample import SIDE
from foundry.intake import demo
from foundry.intake.typefaces import Typeface

SIZE = 72  # pixels of a character
BLACK, BLUE, RED, GREEN, GREY = (30, 30, 35), (40, 55, 140), (215, 60, 60), (80, 150, 100), (105, 105, 105)


@cache
def hand():
    return {sample.char: sample.ink for sample in demo.samples()}


@cache
def typeface():
    return Typeface(demo.FONT)


def lines_of(count, length, start=40):
    """Different characters of the demo hand, as lines."""
    chars = [char for char in hand() if "一" < char <= "\u9fff"][start:]
    return ["".join(chars[at * length : (at + 1) * length]) for at in range(count)]


@dataclass
class Paper:
    width: int = 1000
    height: int = 700
    seed: int = 0
    places: list = field(default_factory=list)  # (character, x, y) of what was written by hand

    def __post_init__(self):
        self.light = np.ones((self.height, self.width, 3), np.float32)
        self.rng = np.random.default_rng(self.seed)

    def stamp(self, ink, x, y, colour):
        top, left = round(y - len(ink) / 2), round(x - ink.shape[1] / 2)
        spot = self.light[top : top + len(ink), left : left + ink.shape[1]]
        spot *= 1 - ink[..., None] / 255 * (1 - np.float32(colour) / 255)

    def write(self, text, x, y, colour=BLACK, step=(1.2, 0), size=SIZE, inks=None):
        for char in text:
            side = round(size * SIDE / 150 * self.rng.normal(1, 0.05))
            turn = cv2.getRotationMatrix2D((SIDE / 2, SIDE / 2), self.rng.normal(0, 1.5), 1)
            ink = cv2.warpAffine((inks or hand())[char], turn, (SIDE, SIDE))
            at = self.rng.normal((x, y), 0.04 * size)
            self.stamp(cv2.resize(ink, (side, side), interpolation=cv2.INTER_AREA), *at, colour)
            self.places.append((char, *at))
            x, y = x + step[0] * size, y + step[1] * size
        return self

    def rows(self, lines, **how):
        for at, text in enumerate(lines):
            self.write(text, 120, 130 + 115 * at, **how)
        return self

    def print(self, text, x, y, colour=BLACK, size=SIZE, face=None):
        side = round(size * SIDE / 170)
        for at, char in enumerate(text):
            ink = cv2.resize(
                (face or typeface()).sample(char).ink, (side, side), interpolation=cv2.INTER_AREA
            )
            self.stamp(ink, x + at * size * 1.14, y, colour)
        return self

    def draw(self, points, colour, width=2, dotted=False):
        ink = np.zeros(self.light.shape[:2], np.uint8)
        cv2.polylines(ink, [np.int32(points)], False, 255, width, cv2.LINE_AA)
        if dotted:
            ink[:, np.arange(self.width) % 9 < 5] = 0
        self.stamp(ink, self.width / 2, self.height / 2, colour)
        return self

    def ruled(self, colour, dotted=False):
        """The rules cross the feet of `rows`."""
        for y in range(155, self.height - 40, 115):
            self.draw([(40, y), (self.width - 40, y)], colour, dotted=dotted)
        return self

    def squared(self, colour):
        for x in range(50, self.width - 40, 62):
            self.draw([(x, 40), (x, self.height - 40)], colour, 1)
        for y in range(50, self.height - 40, 62):
            self.draw([(40, y), (self.width - 40, y)], colour, 1)
        return self

    def photo(self, skew=0.04):
        """(H, W, 3), on a desk, from a slant and with a shadow. `view` then maps the paper to it."""
        size = np.float32([self.width, self.height])
        corners = np.float32([[0, 0], [1, 0], [1, 1], [0, 1]]) * size
        seen = corners + 0.07 * size + self.rng.uniform(-skew, skew, (4, 2)) * size.min()
        self.view = cv2.getPerspectiveTransform(corners, np.float32(seen))
        frame = tuple(np.int32(1.14 * size))
        image = cv2.warpPerspective(self.light, self.view, frame, borderValue=(0.35, 0.25, 0.2))
        y, x = np.indices(image.shape[:2], np.float32)
        light = 0.85 - 0.12 * np.tanh((x + y / 2 - 0.7 * self.width) / 25)
        image = cv2.GaussianBlur(image * light[..., None] * np.float32([1, 0.96, 0.86]), (0, 0), 0.8)
        image += 0.01 * self.rng.standard_normal(image.shape, np.float32)
        return (255 * image.clip(0, 1)).astype(np.uint8)


def jpeg(rgb):
    return cv2.imencode(".jpg", rgb[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, 88])[1].tobytes()
