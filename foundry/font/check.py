"""The last look at a font before anyone gets it."""

import io
from collections.abc import Iterable

import numpy as np
from fontTools.ttLib import TTFont
from PIL import ImageFont

from foundry.core.errors import HandfontError
from foundry.font.metrics import ASCENT, DESCENT
from foundry.signs.repertoire import SPACES

TABLES = (
    "GPOS",
    "GSUB",
    "OS/2",
    "cmap",
    "glyf",
    "head",
    "hhea",
    "hmtx",
    "loca",
    "maxp",
    "name",
    "post",
    "vhea",
    "vmtx",
)


def check_font(ttf: bytes, characters: Iterable[str]) -> None:
    """Raise HandfontError unless fontTools and FreeType reopen the font, with ink for every character."""
    characters = set(characters)
    try:
        font = TTFont(io.BytesIO(ttf), lazy=True, checkChecksums=2)
        sizes = np.diff(np.frombuffer({tag: font.reader[tag] for tag in TABLES}["loca"], ">u4"))
        font.setGlyphOrder([str(number) for number in range(len(sizes))])  # quicker than making names up
        glyphs = {chr(code): int(name) for code, name in font.getBestCmap().items()}
        blank = set(np.flatnonzero(sizes == 0).tolist()) - {glyphs.get(space) for space in SPACES}
        face = ImageFont.truetype(io.BytesIO(ttf), 100, layout_engine=ImageFont.Layout.BASIC)
        for char in characters:
            face.getlength(char)  # FreeType reads the whole outline for this
        clipped = font["head"].yMax > ASCENT or font["head"].yMin < DESCENT
    except Exception as error:  # a parser of damaged data may raise anything
        raise _failure(f"does not reopen ({error})") from error
    if missing := sorted(characters - glyphs.keys()):
        raise _failure(f"lacks {_some(missing)}")
    if empty := sorted(char for char in characters if glyphs[char] in blank):
        raise _failure(f"has no ink for {_some(empty)}")
    if blank or clipped:
        raise _failure("has a variant without ink" if blank else "has ink outside its lines")


def _some(characters: list[str]) -> str:
    return "".join(characters[:10]) + (f" and {len(characters) - 10} more" if len(characters) > 10 else "")


def _failure(fault: str) -> HandfontError:
    message = f"The new font {fault}, so it was not kept; build it again with another seed."
    return HandfontError("font_check_failed", message)
