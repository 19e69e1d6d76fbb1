"""Ink to build small fonts from, and ways to look at a saved font."""

import io
from functools import cache

import cv2
import numpy as np
import pathops
import uharfbuzz
from fontTools.ttLib import TTFont
from fontTools.ttLib.tables._g_l_y_f import Glyph as Record
from PIL import Image, ImageDraw, ImageFont

from foundry.core.glyph import EM, EXTENT, Glyph, Pen
from foundry.core.options import Options
from foundry.core.sample import SIDE, Sample
from foundry.font.build import build_font
from foundry.font.fit import fit_to_em
from foundry.font.metrics import EM_TOP, UNITS
from foundry.font.trace import trace
from foundry.reference import bundled
from foundry.signs.make import make_signs

PEN = Pen(width=9, slant=0.05)


def glyph(char, form=0, like=None, extent=EXTENT, width=8):
    """The reference strokes of `like`, or of `char`, in a round pen. Each form leans further."""
    lines = bundled().medians(like or char)
    every = np.concatenate(lines)
    middle, size = (every.min(axis=0) + every.max(axis=0)) / 2, np.ptp(every, axis=0).max()
    lean = np.array([[1, 0], [-0.08 * form, 1]])
    placed = [
        ((line - middle) @ lean * (extent - width) / size + SIDE / 2).astype(np.int32) for line in lines
    ]
    return Glyph.of(char, cv2.polylines(np.zeros((SIDE, SIDE), np.uint8), placed, False, 1, width) > 0, form)


def sample(char, like="十"):
    return Sample(char, glyph(char, like=like, extent=110).ink.astype(np.uint8) * 255)


def roughened(clean, amount, seed=0):
    """As a poor scan gives it: ragged edges, and pinholes too from an `amount` of about 1."""
    grain = cv2.GaussianBlur(np.random.default_rng(seed).normal(size=(SIDE, SIDE)), (0, 0), 1.1)
    soft = cv2.GaussianBlur(clean.ink.astype(np.float64), (0, 0), 1.5)
    return Glyph.of(clean.char, soft * (1 + amount * grain) > 0.5)


def font_of(glyphs, signs=(), **options):
    return built(trace(glyphs), signs, **options)


def built(outlines, signs=(), required="", version=None, **choices):
    options = Options(**choices)
    fit = fit_to_em(outlines, PEN, options, bundled())
    return build_font(
        outlines,
        signs_of(tuple(signs), options.script, options.variants),
        fit,
        options,
        bundled(),
        required,
        version,
    )


@cache
def signs_of(samples, script, variants):
    """Made once for all the tests, since they take most of a small font's time."""
    return make_signs(samples, PEN, Options(script=script, variants=variants))


def reopened(data):
    return TTFont(io.BytesIO(data))


def path_of(outline):
    record, path = Record(outline.record), pathops.Path()
    record.expand(None)
    record.draw(path.getPen(), None)
    return path


def is_clean(path):
    """Merging overlaps and mending directions would change nothing."""
    mended = pathops.simplify(path, clockwise=True)
    before, after = ([each.clockwise for each in shape.contours] for shape in (path, mended))
    return sorted(before) == sorted(after) and abs(mended.area - path.area) < 1e-3 * path.area


def rendered(ttf, char, scale=1):
    """FreeType's coverage, 0 to 1, in the pixels of a picture that the font enlarged by `scale`."""
    fine, em = 4, EM / scale
    margin = (SIDE - em) / 2
    page = Image.new("L", (fine * SIDE, fine * SIDE))
    face = ImageFont.truetype(io.BytesIO(ttf), fine * em, layout_engine=ImageFont.Layout.BASIC)
    origin = (fine * margin, fine * (margin + em * EM_TOP / UNITS))
    ImageDraw.Draw(page).text(origin, char, 255, face, anchor="ls")
    return np.array(page.reduce(fine)) / 255


def shaped(ttf, text, direction=None, **features):
    """HarfBuzz's glyph numbers, and its advances along the line."""
    buffer = uharfbuzz.Buffer()
    buffer.add_str(text)
    buffer.guess_segment_properties()
    buffer.direction = direction or buffer.direction
    uharfbuzz.shape(uharfbuzz.Font(uharfbuzz.Face(ttf)), buffer, features)
    advances = [place.x_advance - place.y_advance for place in buffer.glyph_positions]
    return [info.codepoint for info in buffer.glyph_infos], advances


def inks(ttf, text, **features):
    """(glyphs, 4): the left, bottom, right and top of each glyph's ink along a line."""
    font, buffer, boxes, x = uharfbuzz.Font(uharfbuzz.Face(ttf)), uharfbuzz.Buffer(), [], 0
    buffer.add_str(text)
    buffer.guess_segment_properties()
    uharfbuzz.shape(font, buffer, features)
    for info, place in zip(buffer.glyph_infos, buffer.glyph_positions, strict=True):
        left, top, width, height = font.get_glyph_extents(info.codepoint)
        left, top = x + place.x_offset + left, place.y_offset + top
        boxes.append((left, top + height, left + width, top))
        x += place.x_advance
    return np.array(boxes)
