"""A character's centre lines in open typefaces, which a composed one is fitted to and checked by."""

import io
from dataclasses import dataclass
from pathlib import Path

import cv2
import freetype
import numpy as np
import uharfbuzz as hb
from fontTools.ttLib import TTFont
from numpy.typing import NDArray
from skimage.morphology import skeletonize

from foundry.reference import Reference
from foundry.training.sources import from_debian, from_npm, member

PIXELS = 128  # in an em; fewer lets the strokes of a dense character run together
MARGIN = 4  # pixels

Ink = NDArray[np.float32]  # (4, M): x, y, and the line's doubled angle as a vector, short where lines meet


@dataclass(frozen=True)
class Source:
    """`rise` is how much less the typeface's level strokes climb than the reference's.

    `foreign` is added to the strain of a fit to it, so that a typeface nearer to the reference's style wins.
    `size` shrinks one whose every character fills its square.
    """

    name: str
    package: str
    file: str
    face: int = 0
    rise: float = 0.0
    foreign: float = 0.0
    size: float = 1.0


# In the order in which they are tried: the nearest to the reference's style first.
SOURCES = (
    Source("ukai", "fonts-arphic-ukai", "*/ukai.ttc"),
    Source(
        "wenkai",
        "@fontsource/lxgw-wenkai",
        "*/lxgw-wenkai-latin-500-normal.woff",
        rise=0.05,
        foreign=0.25,
        size=0.97,
    ),
    Source("tw-kai", "fonts-cns11643-kai", "*/TW-Kai-98_1.ttf", foreign=0.2),
    Source("tw-kai-b", "fonts-cns11643-kai", "*/TW-Kai-Ext-B-98_1.ttf", foreign=0.2),
    Source("noto", "fonts-noto-cjk", "*/NotoSansCJK-Regular.ttc", face=2, rise=0.09, foreign=0.55, size=0.92),
)


def _unpacked(source: Source, cache: Path) -> Path:
    path = cache / f"{source.name}.font"
    if not path.exists():
        if source.package.startswith("@"):
            font = TTFont(io.BytesIO(member(from_npm(source.package, "5.3.0", cache), source.file)))
            font.flavor = None
            font.save(path)
        else:
            path.write_bytes(member(from_debian(source.package, cache), source.file))
    return path


class Typeface:
    """Gives glyphs in the reference's frame: as large as its characters, and climbing as they do."""

    def __init__(self, source: Source, cache: Path, reference: Reference) -> None:
        self.source, path = source, str(_unpacked(source, cache))
        self.characters = set(map(chr, hb.Face(hb.Blob.from_file_path(path), source.face).unicodes))
        self._face = freetype.Face(path, source.face)
        self._face.set_pixel_sizes(0, PIXELS)
        self._scale, self._shift = np.ones((2, 1), np.float32), np.zeros((2, 1), np.float32)
        dense = [char for char in reference.traced[::20] if reference.stroke_count(char) > 9]
        some = [char for char in dense if char in self.characters] or sorted(self.characters)[::200]
        own = np.median([_corners(ink[:2]) for ink in map(self.ink, some) if ink.shape[1]], axis=0)
        wanted = np.median([_corners(reference.skeleton(char).reshape(-1, 2).T) for char in dense], axis=0)
        wanted = 0.5 + (wanted - 0.5) * source.size
        self._scale = np.diff(wanted) / np.diff(own)
        self._shift = wanted[:, :1] - self._scale * own[:, :1]

    def ink(self, char: str) -> Ink:
        self._face.load_char(
            char, freetype.FT_LOAD_RENDER | freetype.FT_LOAD_NO_HINTING | freetype.FT_LOAD_NO_BITMAP
        )
        glyph = self._face.glyph
        rows, pitch = glyph.bitmap.rows, glyph.bitmap.pitch
        if not rows * pitch:
            return np.zeros((4, 0), np.float32)
        # freetype-py's own `buffer` copies the pixels one by one, which takes longer than all the rest.
        grey = np.ctypeslib.as_array(glyph.bitmap._FT_Bitmap.buffer, (rows, pitch))
        line = skeletonize(np.pad(grey > 105, MARGIN))
        y, x = np.nonzero(line)
        soft = cv2.GaussianBlur(line.astype(np.float32), (0, 0), 1.0)
        dx, dy = cv2.Sobel(soft, -1, 1, 0), cv2.Sobel(soft, -1, 0, 1)
        tensor = cv2.GaussianBlur(
            np.dstack([dy * dy - dx * dx, -2 * dx * dy, dx * dx + dy * dy]), (0, 0), 1.3
        )[y, x]
        points = np.stack([x + glyph.bitmap_left, y - glyph.bitmap_top]) / PIXELS * self._scale + self._shift
        points[1] -= self.source.rise * (points[0] - 0.5)
        return np.vstack([points, (tensor[:, :2] / (tensor[:, 2:] + 1e-6)).T]).astype(np.float32)


def _corners(points: NDArray) -> NDArray:
    return np.stack([points.min(axis=1), points.max(axis=1)], axis=1)
