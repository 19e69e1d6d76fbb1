"""A small font that is hard to set, and ways to look at what was written in it."""

import io
from functools import cache

import cv2
import numpy as np
import pypdfium2
from fontTools.feaLib.builder import addOpenTypeFeaturesFromString
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from PIL import Image

from foundry.reference import bundled
from foundry.writing.document import write
from foundry.writing.files import files
from foundry.writing.options import WritingOptions
from foundry.writing.text import parse_text
from foundry.writing.typeface import Typeface

HANZI = "的是在有我他这来们到说国和地也时道出而要就得你年那会家过天去"
PROSE = "我们的家在那地，他说：“你也来过。”这时天要出来，我就到那国去；有的是（你们得道）时会。"
LETTERS = "abcdefghijklmnopqrstuvwxyzHEBDNR0123456789-'"
MARKS = "，。、；：？！“”（）《》—…,."
EMPTY = "空"  # mapped to a glyph with no outline, as in many handwriting fonts
RARE = "\U00020bb7"


def _glyph(polygons):
    pen = TTGlyphPen(None)
    for polygon in polygons:
        pen.moveTo(tuple(polygon[0]))
        for point in polygon[1:]:
            pen.lineTo(tuple(point))
        pen.closePath()
    return pen.glyph()


def _box(left, bottom, right, top):
    return [(left, bottom), (left, top), (right, top), (right, bottom)]


def _strokes(char):
    """Each stroke is a contour of its own, so they overlap. The ink fills little over half of the em."""
    for outline in bundled().outlines(char):
        polygon = cv2.approxPolyDP(np.float32(outline * (650, -650) + (175, 700)), 4, closed=True)[:, 0]
        yield polygon[:: -1 if cv2.contourArea(polygon, oriented=True) > 0 else 1].round().tolist()


@cache
def font():
    """的 has a second form, which `calt` gives only after 我."""
    shapes = {char: (list(_strokes(char)), 1000) for char in HANZI}
    shapes |= {char: ([_box(60, 0, 400, 600), _box(100, 40, 360, 560)[::-1]], 460) for char in LETTERS}
    shapes |= {char: ([_box(440, 320, 560, 440)], 1000) for char in MARKS}
    shapes |= {char: ([_box(400, 0, 450, 800)], 1000) for char in "（）"}
    shapes |= {EMPTY: ([], 1000), RARE: (list(_strokes("和")), 1000)}
    named = {f"u{ord(char):X}": shape for char, shape in shapes.items()}
    named = {".notdef": ([_box(0, 0, 900, 900)], 1000), "other": (list(_strokes("白")), 1000)} | named
    builder, file = FontBuilder(1000), io.BytesIO()
    builder.setupGlyphOrder(list(named))
    builder.setupCharacterMap({ord(char): f"u{ord(char):X}" for char in shapes})
    builder.setupGlyf({name: _glyph(polygons) for name, (polygons, _) in named.items()})
    glyphs = builder.font["glyf"]
    builder.setupHorizontalMetrics(
        {name: (named[name][1], getattr(glyphs[name], "xMin", 0)) for name in named}
    )
    builder.setupHorizontalHeader(ascent=880, descent=-120)
    builder.setupPost()
    addOpenTypeFeaturesFromString(builder.font, "feature calt { sub u6211 u7684' by other; } calt;")
    builder.save(file)
    return file.getvalue()


@cache
def typeface():
    return Typeface(font())


def written(text, photo=None, **options):
    options = WritingOptions(**options)
    return write(typeface(), parse_text(text), options, photo and photo.paper(options))


def lines(document):
    return ["".join(document.run.tokens[line.first : line.last]) for page in document.pages for line in page]


def inks(document, page=0):
    """Each inked token of a page, with its points in mm."""
    ink, run = document.ink(page), document.run
    places = [at for line in document.pages[page] for at in range(line.first, line.last)]
    cuts = ink.lengths.cumsum()[ink.contours.cumsum() - 1]
    tokens = [run.tokens[at] for at in places if run.shapes[at].outline]
    return list(zip(tokens, np.split(ink.points, cuts[:-1]), strict=True))


def saved(document, kind, **arguments):
    return next(files(document, kind, **arguments))


def picture(document, dpi=100):
    return np.array(Image.open(io.BytesIO(saved(document, "png", dpi=dpi))).convert("RGB"))


def pdf_text(pdf):
    return [page.get_textpage().get_text_bounded() for page in pypdfium2.PdfDocument(pdf)]


def encoded(pixels, kind="JPEG", **options):
    Image.fromarray(pixels).save(file := io.BytesIO(), kind, **options)
    return file.getvalue()
