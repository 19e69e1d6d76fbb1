"""Pages as PDF: the ink as paths, under invisible text that can be searched and copied.

No two appearances of a character are alike, so the ink cannot be a font's glyphs. The text is set in a font
with one blank glyph, as OCR programs do. ReportLab has no such font, and the file needs only a few kinds of
object, so they are written here.
"""

import io
import zlib
from collections.abc import Iterable, Mapping

import numpy as np
from numpy.typing import NDArray

from foundry.writing.document import Document
from foundry.writing.ink import Ink
from foundry.writing.layout import SetLine
from foundry.writing.paper import Colour, Paper
from foundry.writing.paths import UNITS, paths

POINTS = 72 / 25.4  # to the mm
COMPRESSION = 2  # zlib's level; more takes much longer for a slightly smaller file


class _File:
    """Numbered objects. The first two are the catalogue and the list of pages."""

    def __init__(self, paper: Paper, compression: int) -> None:
        self._paper, self._compression = paper, compression
        self._objects: list[bytes] = [b"<</Type/Catalog/Pages 2 0 R>>", b""]
        self._pages: list[str] = []

    def add(self, entries: str, stream: bytes | None = None) -> str:
        """Returns a reference to the new object."""
        if stream is None:
            self._objects.append(f"<<{entries}>>".encode())
        else:
            if "/Filter" not in entries:
                entries, stream = f"{entries}/Filter/FlateDecode", zlib.compress(stream, self._compression)
            self._objects.append(
                f"<<{entries}/Length {len(stream)}>>stream\n".encode() + stream + b"\nendstream"
            )
        return f"{len(self._objects)} 0 R"

    def add_page(self, drawing: str, text: str = "", resources: str = "") -> None:
        """`drawing` is in UNITS with y down, and `text` in the page's own points."""
        scale, width, height = POINTS / UNITS, self._paper.width * POINTS, self._paper.height * POINTS
        content = self.add(
            "", f"q {scale:.8f} 0 0 {-scale:.8f} 0 {height:.3f} cm\n{drawing}\nQ\n{text}".encode()
        )
        box = f"/MediaBox[0 0 {width:.3f} {height:.3f}]"
        self._pages.append(
            self.add(f"/Type/Page/Parent 2 0 R{box}/Resources<<{resources}>>/Contents {content}")
        )

    def finish(self) -> bytes:
        self._objects[1] = f"<</Type/Pages/Count {len(self._pages)}/Kids[{' '.join(self._pages)}]>>".encode()
        file, index = io.BytesIO(), ["0000000000 65535 f \n"]
        file.write(b"%PDF-1.4\n%\xe2\xe3\xcf\xd3\n")
        for number, body in enumerate(self._objects, 1):
            index.append(f"{file.tell():010d} 00000 n \n")
            file.write(b"%d 0 obj\n%b\nendobj\n" % (number, body))
        trailer = f"trailer\n<</Size {len(index)}/Root 1 0 R>>\nstartxref\n{file.tell()}\n%%EOF\n"
        file.write(f"xref\n0 {len(index)}\n{''.join(index)}{trailer}".encode())
        return file.getvalue()


def to_pdf(document: Document, pages: Iterable[int]) -> bytes:
    paper, file = document.paper, _File(document.paper, COMPRESSION)
    leads = (line.lead for page in document.pages for line in page)
    characters = dict.fromkeys("".join([*document.run.tokens, *leads]))
    codes = {char: number % 0xFFFF + 1 for number, char in enumerate(characters)}
    resources, background = f"/Font<</Text {_blank_font(file, codes)}>>", _rules(paper, paper.rule_colour)
    if paper.photo is not None:
        rows, columns, _ = paper.photo.shape
        kind = f"/Subtype/Image/Width {columns}/Height {rows}/ColorSpace/DeviceRGB/BitsPerComponent 8"
        resources += f"/XObject<</Paper {file.add(f'{kind}/Filter/DCTDecode', paper.jpeg)}>>"
        width, height = round(paper.width * UNITS), round(paper.height * UNITS)
        background = f"q {width} 0 0 {-height} 0 {height} cm /Paper Do Q\n"
    for page in pages:
        ink = document.ink(page)
        text = "\n".join(_text(document, line, codes) for line in document.pages[page])
        file.add_page(background + _fills(ink, ink.colours), f"BT 3 Tr /Text 1 Tf\n{text}\nET", resources)
    return file.finish()


def layer_pdf(paper: Paper, ink: Ink | None) -> bytes:
    """One page to rasterise, in greys: the ink alone or, without `ink`, the rules alone."""
    file = _File(paper, 0)
    file.add_page(
        _rules(paper, (0, 0, 0))
        if ink is None
        else _fills(ink, np.outer(255 * (1 - ink.darkness), [1, 1, 1]))
    )
    return file.finish()


def _colour(colour: Iterable[float]) -> str:
    return " ".join(f"{part / 255:.3f}" for part in colour)


def _rules(paper: Paper, colour: Colour) -> str:
    return f"2 J {_colour(colour)} RG\n" + "".join(
        f"{rule.width * UNITS:.0f} w "
        f"{rule.start.real * UNITS:.0f} {rule.start.imag * UNITS:.0f} m "
        f"{rule.end.real * UNITS:.0f} {rule.end.imag * UNITS:.0f} l S\n"
        for rule in paper.rules
    )


def _fills(ink: Ink, colours: NDArray[np.generic]) -> str:
    spelled = paths(ink, "%d %d m\n", "%d %d %d %d %d %d c\n", "")
    return "".join(
        f"q {_colour(colour)} rg 1 0 0 1 {origin.real:.0f} {origin.imag:.0f} cm\n{path}f Q\n"
        for (origin, path), colour in zip(spelled, colours.tolist(), strict=True)
    )


def _text(document: Document, line: SetLine, codes: Mapping[str, int]) -> str:
    """On one straight baseline and with no gaps, since readers make up spaces and line ends from those."""
    along = 1j if document.options.vertical else 1
    places, tokens = line.places / along, document.run.tokens[line.first : line.last]
    halves = np.array([shape.length for shape in document.run.shapes[line.first : line.last]]) * line.size / 2
    starts, ends = places.real - halves, places.real + halves
    edges = np.concatenate([starts[:1], (ends[:-1] + starts[1:]) / 2, ends[-1:]])
    widths = np.maximum(np.diff(edges) / line.size, 0.05).tolist()
    if line.lead:
        tokens, widths = [line.lead, *tokens], [0.5, *widths]
        edges[0] -= 0.5 * line.size
    origin = along * complex(edges[0], places.imag.mean() + 0.38 * line.size) * POINTS
    x_axis = complex(along).conjugate() * line.size * POINTS
    matrix = (x_axis.real, x_axis.imag, -x_axis.imag, x_axis.real, origin.real)
    shown = (
        f"{100 * width / len(token):.2f} Tz<{''.join(f'{codes[char]:04X}' for char in token)}>Tj"
        for token, width in zip(tokens, widths, strict=True)
    )
    place = " ".join(f"{number:.3f}" for number in (*matrix, document.paper.height * POINTS - origin.imag))
    return f"{place} Tm {' '.join(shown)}"


def _blank_font(file: _File, codes: Mapping[str, int]) -> str:
    """Every code is one em wide, draws nothing, and stands for its character."""
    pairs = [f"<{code:04X}><{char.encode('utf-16-be').hex()}>" for char, code in codes.items()]
    blocks = (pairs[at : at + 100] for at in range(0, len(pairs), 100))  # the most that one may hold
    to_unicode = (
        "/CIDInit /ProcSet findresource begin 12 dict begin begincmap\n"
        "/CIDSystemInfo <</Registry (Adobe) /Ordering (UCS) /Supplement 0>> def\n"
        "/CMapName /Adobe-Identity-UCS def /CMapType 2 def\n"
        "1 begincodespacerange <0000> <FFFF> endcodespacerange\n"
        + "".join(f"{len(block)} beginbfchar\n{' '.join(block)}\nendbfchar\n" for block in blocks)
        + "endcmap CMapName currentdict /CMap defineresource pop end end"
    )
    ttf = _blank_ttf()
    descriptor = file.add(
        "/Type/FontDescriptor/FontName/Blank/Flags 4/FontBBox[0 -120 1000 880]/ItalicAngle 0/Ascent 880"
        f"/Descent -120/CapHeight 880/StemV 80/FontFile2 {file.add(f'/Length1 {len(ttf)}', ttf)}"
    )
    glyphs = file.add("", b"\0\1" * (len(codes) + 1))
    font = file.add(
        f"/Type/Font/Subtype/CIDFontType2/BaseFont/Blank/DW 1000/FontDescriptor {descriptor}"
        f"/CIDSystemInfo<</Registry(Adobe)/Ordering(Identity)/Supplement 0>>/CIDToGIDMap {glyphs}"
    )
    return file.add(
        f"/Type/Font/Subtype/Type0/BaseFont/Blank/Encoding/Identity-H/DescendantFonts[{font}]"
        f"/ToUnicode {file.add('', to_unicode.encode())}"
    )


def _blank_ttf() -> bytes:
    """The glyph is a diagonal with no area: it gives readers a box to highlight."""
    from fontTools.fontBuilder import FontBuilder
    from fontTools.pens.ttGlyphPen import TTGlyphPen

    pen, names, builder, file = TTGlyphPen(None), [".notdef", "blank"], FontBuilder(1000), io.BytesIO()
    pen.moveTo((0, -120))
    pen.lineTo((1000, 880))
    pen.closePath()
    builder.font.recalcTimestamp = False
    builder.updateHead(created=0, modified=0)
    builder.setupGlyphOrder(names)
    builder.setupCharacterMap({})
    builder.setupGlyf(dict.fromkeys(names, pen.glyph()))
    builder.setupHorizontalMetrics(dict.fromkeys(names, (1000, 0)))
    builder.setupHorizontalHeader(ascent=880, descent=-120)
    builder.setupNameTable({"familyName": "Blank", "styleName": "Regular"}, mac=False)
    builder.setupPost()
    builder.save(file)
    return file.getvalue()
