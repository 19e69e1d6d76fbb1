"""Text on a sheet, drawn so that the PDF needs no font from the reader's computer.

Hanzi are the reference outlines, Latin is ReportLab's Bitstream Vera (embedded), and the Chinese
signs that neither has are a few lines each. The canvas is in millimetres, with y down.
"""

import unicodedata
from functools import cache

import numpy as np
from reportlab import rl_config
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

from foundry.reference import bundled

LATIN = "HandfontVera"
LATIN_SIZE = 0.82  # of the em, so that letters sit well among hanzi
BASELINE = 0.78
UNITS = 500  # to the em, in a hanzi's outline

# Polylines in an em of 100.
_OPENING = {
    "《": [[(55, 10), (30, 50), (55, 90)], [(75, 10), (50, 50), (75, 90)]],
    "〈": [[(68, 10), (38, 50), (68, 90)]],
    "「": [[(75, 12), (42, 12), (42, 68)]],
    "『": [[(78, 12), (36, 12), (36, 70), (50, 70), (50, 26), (78, 26), (78, 12)]],
    "〔": [[(68, 10), (45, 24), (45, 76), (68, 90)]],
    "【": [
        [(70, 10), (40, 10), (40, 90), (70, 90), (56, 72), (52, 50), (56, 28), (70, 10)],
        [(45, 12), (45, 88)],
        [(58, 13), (49, 30), (49, 70), (58, 87)],
        [(52, 13), (48, 24), (48, 76), (52, 87)],
    ],
}
_LINES = {
    **_OPENING,
    **{
        chr(ord(sign) + 1): [[(100 - x, 100 - y) for x, y in line] for line in lines]
        for sign, lines in _OPENING.items()
    },
    "、": [[(18, 62), (30, 71), (38, 84), (34, 85), (26, 72), (18, 62)]],
    "。": [[(30 + 13 * np.cos(a), 74 + 13 * np.sin(a)) for a in np.linspace(0, 2 * np.pi, 17)]],
}
_ACCENTS = {"\u0304": "¯", "\u030c": "ˇ", "\u0301": "´", "\u0300": "`"}  # pinyin's tones


@cache
def _latin_font() -> TTFont:
    font = TTFont(LATIN, "Vera.ttf")
    pdfmetrics.registerFont(font)
    return font


def _in_latin(text: str) -> bool:
    # Vera's own map sends some code points that it lacks to their neighbours' glyphs.
    listed = all(char <= "\xff" or char in "ŒœŠšŸŽžıΩπ–—‘’‚“”„†‡•…‰‹›€™∑−√∞∫≈≠≤≥ˇ" for char in text)
    return listed and all(_latin_font().face.charToGlyph.get(ord(char)) for char in text)


def _latin_parts(char: str) -> tuple[str, str] | None:
    """The Latin letter that stands for `char`, and the tone mark to put over it."""
    plain = unicodedata.normalize("NFKC", char) if "\uff00" <= char <= "\uffef" else char
    if _in_latin(plain):
        return plain, ""
    *letter, mark = list(unicodedata.normalize("NFD", char))
    base = unicodedata.normalize("NFC", "".join(letter)).replace("i", "ı")
    return (base, _ACCENTS[mark]) if mark in _ACCENTS and len(base) == 1 and _in_latin(base) else None


def can_draw(char: str) -> bool:
    return bundled().has_strokes(char) or char in _LINES or _latin_parts(char) is not None


def new_canvas(file: object, size: tuple[float, float]) -> Canvas:
    """One that mentions no font but the embedded one, and gives the same bytes each time."""
    rl_config.useA85 = 0  # binary streams are smaller, and take half the time to write
    return Canvas(file, size, initialFontName=_latin_font().fontName, invariant=1, pageCompression=1)


def _advance(char: str, size: float) -> float:
    if unicodedata.east_asian_width(char) in "WF":
        return size
    return float(_latin_font().stringWidth((_latin_parts(char) or (char,))[0], size * LATIN_SIZE))


def text_width(text: str, size: float) -> float:
    return sum(_advance(char, size) for char in text)


def draw_text(canvas: Canvas, text: str, left: float, top: float, size: float) -> None:
    """`size` is the em, whose top is at `top`. Every character must be one that `can_draw`."""
    run, start = "", left
    for char in text:
        if char.isascii():
            run += char
        else:
            _draw_latin(canvas, run, start, top, size)
            _draw_other(canvas, char, left, top, size)
            run, start = "", left + _advance(char, size)
        left += _advance(char, size)
    _draw_latin(canvas, run, start, top, size)


def _draw_latin(canvas: Canvas, text: str, left: float, top: float, size: float) -> None:
    if text:
        line = canvas.beginText()
        line.setFont(LATIN, size * LATIN_SIZE)
        line.setTextTransform(1, 0, 0, -1, left, top + BASELINE * size)
        line.textOut(text)
        canvas.drawText(line)


def _draw_other(canvas: Canvas, char: str, left: float, top: float, size: float) -> None:
    if bundled().has_strokes(char):
        paths = " ".join(_path(outline * UNITS) + " f" for outline in bundled().outlines(char))
        canvas.addLiteral(f"q {size / UNITS:.6f} 0 0 {size / UNITS:.6f} {left:.3f} {top:.3f} cm {paths} Q")
    elif char in _LINES:
        paths = " ".join(_path(np.array(line)) + " S" for line in _LINES[char])
        canvas.addLiteral(
            f"q {size / 100:.5f} 0 0 {size / 100:.5f} {left:.3f} {top:.3f} cm 6 w 1 J 1 j {paths} Q"
        )
    elif parts := _latin_parts(char):
        letter, mark = parts
        middle = left + _advance(char, size) / 2
        _draw_latin(canvas, letter, middle - text_width(letter, size) / 2, top, size)
        raised = 0.12 * size if letter == "ü" or letter.isupper() else 0
        _draw_latin(canvas, mark, middle - text_width(mark, size) / 2, top - raised, size)


def _path(points: np.ndarray) -> str:
    return ("%d %d m" + " %d %d l" * (len(points) - 1)) % tuple(np.round(points).astype(int).ravel().tolist())
