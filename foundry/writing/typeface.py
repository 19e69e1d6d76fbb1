"""Any font, as outlines in one unit: the longer side of its typical hanzi."""

import io
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import uharfbuzz as hb

from foundry.core.errors import InputError
from foundry.writing.outlines import EMPTY, Outline, from_contours, joined

# What a font is measured on. It does not depend on the text, so that typing on changes nothing above.
TYPICAL = "的是在有我他这来们到说国和地也时道出而要就得你年那会家过天去能对然心学都好看起发没成事把还想样"
TALL_LETTERS = "HEBDNR0258bdhk"
FEWEST_TYPICAL = 8
# Capitals and digits in handwriting, as shares of a hanzi's size. A font's own are brought within these.
CAPITALS = (0.62, 0.8)
BASELINE = 0.4  # how far below the middle of the hanzi the letters stand
TOLERANCE = 0.002  # ems by which an outline may move to save curves; this is 0.015 mm at the usual size
USUAL_SIDE = 0.86  # ems that a hanzi takes in most fonts
BATCH = 64  # glyphs; more no longer fit the processor's cache
PROBES = 24  # contexts in which a character is tried to find its forms; more finds the rarer ones


@dataclass(frozen=True)
class Shaped:
    """Text as the font sets it, with the middle of the hanzi at y = 0. `missing` has what left no ink."""

    outline: Outline
    missing: str


class Typeface:
    def __init__(self, data: bytes, name: str = "The font") -> None:
        """TrueType, OpenType or WOFF, or the first font of a collection."""
        face = hb.Face(_unpacked(data))
        self._font = hb.Font(face)
        self._glyphs: dict[int, Outline] = {}
        self._alternates: dict[str, list[int]] = {}
        self._pen = _pen_functions()
        hanzi, letters = self._inked(TYPICAL), self._inked(TALL_LETTERS)
        if len(hanzi) < FEWEST_TYPICAL:
            codes = [code for code in face.unicodes if 0x3400 <= code < 0xA000]
            hanzi = self._inked("".join(map(chr, codes[:: len(codes) // len(TYPICAL) + 1])))
        if not (hanzi or letters or self._inked("".join(map(chr, list(face.unicodes)[:200])))):
            raise InputError("not_a_font", f"{name} is not a font with outlines; give a .ttf or .otf file.")
        capital = float(np.median([-each.box[0].imag for each in letters])) if letters else 0.0
        capital = capital if capital > 0 else 0.7 * face.upem
        if hanzi:
            self._size = float(np.median([max(each.extent.real, each.extent.imag) for each in hanzi]))
            self._middle = float(np.median([each.centre.imag for each in hanzi]))
        else:
            self._size = capital / CAPITALS[1]
            self._middle = -BASELINE * self._size
        self._letter_scale = float(np.clip(capital / self._size, *CAPITALS)) / capital
        pens = [each.pen for each in hanzi or letters]
        self.pen = float(np.median(pens)) / self._size if pens else 0.0

    def wide(self, text: str) -> Shaped:
        """Hanzi or their punctuation."""
        shaped = self._shape(text, {"calt": False})
        return Shaped(self._as_hanzi(shaped.outline), shaped.missing)

    def word(self, text: str) -> Shaped:
        shaped = self._shape(text, {})
        outline = shaped.outline.scaled(self._letter_scale).moved(1j * BASELINE)
        return Shaped(outline, shaped.missing)

    def alternates(self, char: str) -> list[int]:
        """The other glyphs that the font's `calt` gives `char`, by whatever rule."""
        if char not in self._alternates:
            probe = char * 6 + "".join(TYPICAL[at : at + 1 + at % 3] + char for at in range(PROBES))
            infos = self._buffer(probe, {"liga": False, "kern": False}).glyph_infos
            ligated = len(infos) != len(probe)  # a ligature is no form of one of its characters
            glyphs = {info.codepoint for info, each in zip(infos, probe, strict=False) if each == char}
            usual = self._buffer(char, {"calt": False}).glyph_infos[0].codepoint
            self._alternates[char] = [] if ligated else sorted(glyphs - {0, usual})
        return self._alternates[char]

    def load(self, characters: Iterable[str], forms: Iterable[int] = ()) -> None:
        """Reads these in bulk, which is quicker than when each is first asked for."""
        glyphs = {*forms, *(self._font.get_nominal_glyph(ord(char)) or 0 for char in characters)}
        new = sorted(glyphs - self._glyphs.keys())
        for batch in (new[at : at + BATCH] for at in range(0, len(new), BATCH)):
            em = self._font.face.upem
            outlines = from_contours([*map(self._contours, batch)], TOLERANCE * em, USUAL_SIDE * em)
            self._glyphs.update(zip(batch, outlines, strict=True))

    def form(self, glyph: int) -> Outline:
        return self._as_hanzi(self._glyph(glyph))

    def _as_hanzi(self, outline: Outline) -> Outline:
        return outline.moved(-1j * self._middle).scaled(1 / self._size)

    def _inked(self, characters: str) -> list[Outline]:
        self.load(characters)
        glyphs = (self._font.get_nominal_glyph(ord(char)) for char in characters)
        return [self._glyph(glyph) for glyph in glyphs if glyph and self._glyph(glyph)]

    def _buffer(self, text: str, features: dict[str, bool]) -> hb.Buffer:
        buffer = hb.Buffer()
        buffer.add_codepoints(list(map(ord, text)))
        buffer.cluster_level = hb.BufferClusterLevel.CHARACTERS
        buffer.flags = hb.BufferFlags.REMOVE_DEFAULT_IGNORABLES
        buffer.language = "zh-cn"  # not the machine's, which would pick its own country's forms
        buffer.guess_segment_properties()
        hb.shape(self._font, buffer, features)
        return buffer

    def _shape(self, text: str, features: dict[str, bool]) -> Shaped:
        """In font units. What the font lacks leaves its room empty."""
        buffer, parts, missing, x = self._buffer(text, features), [], "", 0
        for info, place in zip(buffer.glyph_infos, buffer.glyph_positions or (), strict=True):
            outline = self._glyph(info.codepoint) if info.codepoint else EMPTY
            parts.append(outline.moved(complex(x + place.x_offset, -place.y_offset)))
            missing += "" if outline else text[info.cluster]
            x += place.x_advance
        return Shaped(joined(parts), missing)

    def _glyph(self, glyph: int) -> Outline:
        if glyph not in self._glyphs:
            self.load("", [glyph])
        return self._glyphs[glyph]

    def _contours(self, glyph: int) -> list[list[complex]]:
        contours: list[list[complex]] = []
        self._font.draw_glyph(glyph, self._pen, contours)
        return [contour[:-1] for contour in contours if len(contour) > 4]  # each ends on its first point


def _unpacked(data: bytes) -> bytes:
    """What cannot be unpacked is a font with no glyphs."""
    if not data.startswith((b"wOFF", b"wOF2")):
        return data
    from fontTools.ttLib import TTFont

    try:
        font, file = TTFont(io.BytesIO(data), recalcBBoxes=False), io.BytesIO()
        font.flavor = None
        font.save(file)
    except Exception:  # the parser raises all kinds on broken bytes
        return b""
    return file.getvalue()


def _pen_functions() -> hb.DrawFuncs:
    """They add to a list of contours. Lines become cubics too, so that they can bend."""

    def move(x: float, y: float, contours: list[list[complex]]) -> None:
        contours.append([complex(x, -y)])

    def line(x: float, y: float, contours: list[list[complex]]) -> None:
        start, end = contours[-1][-1], complex(x, -y)
        contours[-1] += (2 * start + end) / 3, (start + 2 * end) / 3, end

    def quadratic(u: float, v: float, x: float, y: float, contours: list[list[complex]]) -> None:
        start, pull, end = contours[-1][-1], complex(2 * u, -2 * v), complex(x, -y)
        contours[-1] += (start + pull) / 3, (pull + end) / 3, end

    def cubic(
        s: float, t: float, u: float, v: float, x: float, y: float, contours: list[list[complex]]
    ) -> None:
        contours[-1] += complex(s, -t), complex(u, -v), complex(x, -y)

    functions = hb.DrawFuncs()
    functions.set_move_to_func(move)
    functions.set_line_to_func(line)
    functions.set_quadratic_to_func(quadratic)
    functions.set_cubic_to_func(cubic)
    return functions
