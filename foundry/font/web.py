"""A font for websites: WOFF2 slices by frequency, and the CSS that has a browser fetch only those it needs.

The slices are made from the finished TTF alone. They are lighter than it: outlines are fitted more loosely, and
only the commonest characters keep their other forms.
"""

import io
import zipfile
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

import numpy as np
import uharfbuzz as hb
from fontTools.ttLib import TTFont
from fontTools.ttLib.tables.DefaultTable import DefaultTable

from foundry.core.characters import is_hanzi
from foundry.core.options import Script
from foundry.font.shapes import BATCH, Shapes, bounds_of, decode, encode
from foundry.font.spline import splines
from foundry.font.woff2 import to_woff2
from foundry.reference.charsets import by_frequency

# Up to each rank by frequency, a slice has so many hanzi. A page needs most of the commonest, and only a few of
# the rest, each of which brings its slice along. Smaller slices make a lighter page, and more files.
SLICES = ((400, 400), (3000, 8), (8500, 24), (1 << 20, 64))
SIGN_SLICE = 32
EVERYDAY_SIGNS = "，。、：；！？“”‘’（）《》「」『』—…·～　\u00a0"  # go with ASCII into the first slice
VARIED = 12  # of the commonest hanzi keep their forms, as do the signs of the first slice
FORMS = 3  # at most
PIXEL = 5  # font units that the spline fitter takes for a pixel
TOLERANCE = 1.3  # of those pixels, by which a curve may stray: 0.4 px in text of 60 px
GRID = 5  # font units to which points are rounded, which Brotli then stores in fewer bits
CHORDS = 4  # that stand for a span of the TTF's curve
LAYOUT = ("vert", "calt", "kern")


def web_zip(ttf: bytes) -> bytes:
    """A ZIP of font.css, the slices and the licence, for a TTF that handfont made."""
    font = TTFont(io.BytesIO(ttf), lazy=True, recalcBBoxes=False, recalcTimestamp=False)
    font.setGlyphOrder([str(number) for number in range(font["maxp"].numGlyphs)])  # quicker than making names up
    numbers = {chr(code): int(name) for code, name in font.getBestCmap().items()}
    script: Script = "traditional" if font["meta"].data["dlng"] == "Hant" else "simplified"
    slices = list(_slices(numbers.keys(), script))
    shaper = hb.Font(hb.Face(ttf))
    varied = [char for char in slices[0] if not is_hanzi(char)] + [c for c in slices[0] if is_hanzi(c)][:VARIED]
    extras = [_stand_ins(shaper, [char for char in chars if not is_hanzi(char) or char in varied]) for chars in slices]
    face = hb.subset_preprocess(hb.Face(_lighter(ttf, {*numbers.values()}.union(*extras))))

    family = font["name"].getDebugName(1)
    file, rules = io.BytesIO(), []
    with zipfile.ZipFile(file, "w") as archive:
        for at, (chars, glyphs) in enumerate(zip(slices, extras, strict=True)):
            archive.writestr(zipfile.ZipInfo(f"slices/{at}.woff2"), to_woff2(_subset(face, chars, glyphs)))
            source = f"url(slices/{at}.woff2)"
            rules.append(f'@font-face{{font-family:"{family}";src:{source};unicode-range:{_ranges(chars)}}}\n')
        usage = f'/* body {{ font-family: "{family}"; }}  Publish LICENCE.txt with these files. */\n'
        terms = "\n\n".join(font["name"].getDebugName(number) for number in (0, 13))
        for name, text in (("font.css", usage + "".join(rules)), ("LICENCE.txt", terms)):
            archive.writestr(zipfile.ZipInfo(name), text, zipfile.ZIP_DEFLATED)
    return file.getvalue()
