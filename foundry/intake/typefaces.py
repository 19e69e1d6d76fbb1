"""An existing font as a hand: its characters, drawn as samples."""

from collections.abc import Iterable
from pathlib import Path
from typing import BinaryIO

import numpy as np
from fontTools.ttLib import TTFont, TTLibError
from PIL import Image, ImageDraw, ImageFont

from foundry.core.errors import InputError
from foundry.core.sample import BOX, SIDE, Sample


class Typeface:
    """Several files are slices of one font, as web fonts come."""

    def __init__(self, *files: Path | BinaryIO) -> None:
        self.faces: dict[str, ImageFont.FreeTypeFont] = {}
        for file in files:
            try:
                face = ImageFont.truetype(file, BOX, layout_engine=ImageFont.Layout.BASIC)
                with TTFont(file, fontNumber=0) as font:
                    self.faces |= dict.fromkeys(map(chr, font.getBestCmap() or ()), face)
            except (OSError, TTLibError) as error:
                raise InputError(
                    "not_a_font", f"{file} cannot be read as a font; check the path and the file."
                ) from error
        self.characters = set(self.faces)

    def samples(self, characters: Iterable[str]) -> list[Sample]:
        """Those of the characters that the font has ink for."""
        drawn = (self.sample(char) for char in characters if char in self.characters)
        return [sample for sample in drawn if sample.ink.max() >= 128]

    def sample(self, char: str) -> Sample:
        page = Image.new("L", (SIDE, SIDE))
        ImageDraw.Draw(page).text((SIDE / 2, SIDE / 2), char, fill=255, font=self.faces[char], anchor="mm")
        return Sample(char, np.array(page))
