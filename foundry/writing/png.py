"""Pages as PNG. PDFium fills the outlines, and ink and paper then get the grain that paths cannot have."""

import io
import math
import zlib
from contextlib import closing

import cv2
import numpy as np
import pypdfium2
from numpy.typing import NDArray
from PIL import Image

from foundry.intake.pictures import PDFIUM_LOCK
from foundry.writing.document import Document
from foundry.writing.ink import inked_over
from foundry.writing.options import DPI
from foundry.writing.outlines import Counts
from foundry.writing.pdf import layer_pdf

Pixels = NDArray[np.uint8]

POOLING = 0.42  # how much paler a hairline is than a crossing; more looks like a fountain pen
GRAIN = 0.055  # the scatter of darkness with the paper's fibres; more looks like pencil
FEATHER = 0.32  # how far those fibres fray a stroke's edge; more looks like blotting paper
FLOW = 0.06  # the scatter of darkness as the ink comes and goes; more looks like a failing pen
SKIP, SKIP_FROM = 0.16, 1.3  # how much paler it runs for each deviation of the flow beyond so many
GRAIN_MM, FLOW_MM, MOTTLE_MM = 0.12, 1.1, 0.8  # the sizes of the fibres, the flow's changes and the pulp's
SOAK_MM = 0.045  # how far ink spreads into the paper; more blurs it
PRINTED = 0.45  # the share of all that which printed rules have
LENS = 0.6  # blur of the ink on a photo, in the photo's pixels; with less it looks pasted on
MOST_BLUR_MM = 0.09  # however small the photo; more washes the strokes out
TILE = 173  # rows of pixels after which the grain repeats
FINEST_RULES = 160  # dpi at which the thinnest rule is a pixel wide
LIGHTEST, DARKEST = (254, 254, 251), (244, 243, 238)  # of our own paper
MOTTLE, LIGHT = 0.5, 0.9  # the scatter of its shade, in levels: with the pulp, and across the sheet
# On our own paper a palette holds every mix of paper or rule with ink. It saves ten times as fast as RGB.
PAPER_LEVELS, RULE_LEVELS, INK_LEVELS = 6, 5, 23


class Rasteriser:
    """Keeps what a document's pages share."""

    def __init__(self, document: Document, dpi: int = DPI) -> None:
        self._document, self._dpi, paper = document, dpi, document.paper
        self._size = width, _ = round(paper.width * dpi / 25.4), round(paper.height * dpi / 25.4)
        random = np.random.default_rng(document.options.seed)
        fibres, flow = (
            cv2.GaussianBlur(layer, (0, 0), mm * dpi / 25.4 / 2).ravel()
            for layer, mm in zip(
                random.standard_normal((2, TILE, width), np.float32), (GRAIN_MM, FLOW_MM), strict=True
            )
        )
        self._fibres, flow = fibres / fibres.std() * min(1, dpi / DPI), flow / flow.std()
        self._grain = GRAIN * self._fibres + FLOW * flow + SKIP * (flow + SKIP_FROM).clip(-1, 0)
        if paper.photo is None:
            self._paper = self._sheet(random)
        else:
            way = cv2.INTER_AREA if paper.photo.shape[1] >= width else cv2.INTER_CUBIC
            self._paper = np.asarray(cv2.resize(paper.photo, self._size, interpolation=way), np.uint8)

    def to_png(self, page: int) -> bytes:
        paper, options = self._document.paper, self._document.options
        inked, darkness = self._ink(page)
        pixels = self._paper.copy()
        if paper.photo is None:
            pixels.ravel()[inked] += np.rint(darkness * (INK_LEVELS - 1)).astype(np.uint8)
            shades = np.linspace(LIGHTEST, DARKEST, PAPER_LEVELS)
            rules = np.linspace(shades.mean(axis=0), paper.rule_colour, RULE_LEVELS + 1)[1:]
            palette = inked_over(
                np.vstack([shades, rules])[:, None], np.linspace(0, 1, INK_LEVELS), paper, options
            )
            picture = Image.fromarray(pixels)
            picture.putpalette(palette.tobytes())
        else:
            flat = pixels.reshape(-1, 3)
            flat[inked] = inked_over(flat[inked].astype(np.float32), darkness, paper, options)
            picture = Image.fromarray(pixels)
        picture.save(file := io.BytesIO(), "PNG", dpi=(self._dpi,) * 2, compress_type=zlib.Z_RLE)
        return file.getvalue()

    def _sheet(self, random: np.random.Generator) -> Pixels:
        """Our own paper, as places in the palette: a little uneven, as its rules are."""
        paper, (width, height) = self._document.paper, self._size
        coarse = round(paper.width / MOTTLE_MM), round(paper.height / MOTTLE_MM)
        light = cv2.resize(random.standard_normal((4, 3), np.float32), coarse, interpolation=cv2.INTER_CUBIC)
        shade = (
            (PAPER_LEVELS - 1) / 2 + LIGHT * light + MOTTLE * random.standard_normal(light.shape, np.float32)
        )
        sheet = cv2.resize(shade, self._size).clip(0, PAPER_LEVELS - 1).round().astype(np.uint8)
        # PDFium draws no line thinner than a pixel, which would make a preview's rules heavy.
        finer = math.ceil(FINEST_RULES / self._dpi)
        rules = _render(layer_pdf(paper, None), finer * width, finer * height)
        ruled, cover = self._grained(cv2.resize(rules, self._size, interpolation=cv2.INTER_AREA), PRINTED)
        levels = np.rint(0.9 * cover * RULE_LEVELS).clip(0, RULE_LEVELS).astype(np.uint8)
        sheet.ravel()[ruled[levels > 0]] = PAPER_LEVELS - 1 + levels[levels > 0]
        return sheet * np.uint8(INK_LEVELS)

    def _grained(self, grey: np.ndarray, strength: float = 1) -> tuple[Counts, NDArray[np.floating]]:
        """The pixels that are not white, which are a twentieth of a page, and their share of ink."""
        inked = np.flatnonzero(grey < 255)
        cover, at = 1 - grey.ravel()[inked] / np.float32(255), inked % len(self._grain)
        return inked, cover * (1 + strength * (self._grain[at] + FEATHER * (1 - cover) * self._fibres[at]))

    def _ink(self, page: int) -> tuple[Counts, NDArray[np.floating]]:
        """The pixels that have ink, and how dark each is."""
        document = self._document
        grey = _render(layer_pdf(document.paper, document.ink(page)), *self._size)
        blur = SOAK_MM * self._dpi / 25.4
        if (photo := document.paper.photo) is not None:
            blur = np.clip(LENS * self._size[0] / photo.shape[1], blur, MOST_BLUR_MM * self._dpi / 25.4)
        grey = np.asarray(cv2.GaussianBlur(grey, (0, 0), blur), np.uint8)
        reach = 2 * round(0.7 * document.pen * document.paper.lines[0].size * self._dpi / 25.4) + 1
        inked, cover = self._grained(grey)
        pooled = 1 - cv2.blur(grey, (reach, reach)).ravel()[inked] / np.float32(255)
        return inked, (cover * (1 + POOLING * (pooled - 0.55))).clip(0, 1)


def _render(pdf: bytes, width: int, height: int) -> Pixels:
    """`PdfPage.render` rounds the size up, and A4 would come out a pixel too wide."""
    raw, grey = pypdfium2.raw, np.full((height, width), 255, np.uint8)
    with PDFIUM_LOCK, closing(pypdfium2.PdfDocument(pdf)) as document:
        bitmap = raw.FPDFBitmap_CreateEx(width, height, raw.FPDFBitmap_Gray, grey.ctypes.data, width)
        raw.FPDF_RenderPageBitmap(bitmap, document[0], 0, 0, width, height, 0, 0)
        raw.FPDFBitmap_Destroy(bitmap)
    return grey
