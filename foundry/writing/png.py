"""Pages as PNG. PDFium fills the outlines, and the ink then gets the grain that paths cannot have."""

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

POOLING = 0.3  # how much paler a hairline is than a crossing; more looks like a fountain pen
GRAIN = 0.075  # the scatter of darkness with the paper's fibres; more looks like pencil
GRAIN_MM, FLOW_MM = 0.07, 0.7  # the sizes of the fibres, and of the changes in the ink's flow
LENS = 0.6  # blur of the ink on a photo, in the photo's pixels; with less it looks pasted on
MOST_BLUR_MM = 0.09  # however small the photo; more washes the strokes out
TILE = 173  # rows of pixels after which the grain repeats
FINEST_RULES = 160  # dpi at which the thinnest rule is a pixel wide
# On our own paper a palette holds every mix of rule and ink. It saves ten times as fast as RGB.
RULE_LEVELS, INK_LEVELS = 8, 32


class Rasteriser:
    """Keeps what a document's pages share."""

    def __init__(self, document: Document, dpi: int = DPI) -> None:
        self._document, self._dpi, paper = document, dpi, document.paper
        self._size = width, height = round(paper.width * dpi / 25.4), round(paper.height * dpi / 25.4)
        if paper.photo is not None:
            way = cv2.INTER_AREA if paper.photo.shape[1] >= width else cv2.INTER_CUBIC
            self._paper = cv2.resize(paper.photo, self._size, interpolation=way)
        else:
            # PDFium draws no line thinner than a pixel, which would make a preview's rules heavy.
            finer = math.ceil(FINEST_RULES / dpi)
            rules = _render(layer_pdf(paper, None), finer * width, finer * height)
            levels = np.rint(np.linspace(RULE_LEVELS - 1, 0, 256)).astype(np.uint8) * INK_LEVELS
            self._paper = cv2.LUT(cv2.resize(rules, self._size, interpolation=cv2.INTER_AREA), levels)
        shape = 2, TILE, width
        noise = np.random.default_rng(document.options.seed).standard_normal(shape, np.float32)
        fibres, flow = (
            cv2.GaussianBlur(layer, (0, 0), mm * dpi / 25.4 / 2).ravel()
            for layer, mm in zip(noise, (GRAIN_MM, FLOW_MM), strict=True)
        )
        self._grain = 1 + GRAIN * (fibres / fibres.std() * min(1, dpi / DPI) + 0.7 * flow / flow.std())

    def to_png(self, page: int) -> bytes:
        paper, options = self._document.paper, self._document.options
        inked, darkness = self._ink(page)
        pixels = self._paper.copy()
        if paper.photo is None:
            pixels.ravel()[inked] += np.rint(darkness * (INK_LEVELS - 1)).astype(np.uint8)
            under = np.linspace((255, 255, 255), paper.rule_colour, RULE_LEVELS)[:, None]
            picture = Image.fromarray(pixels)
            picture.putpalette(inked_over(under, np.linspace(0, 1, INK_LEVELS), paper, options).tobytes())
        else:
            flat = pixels.reshape(-1, 3)
            flat[inked] = inked_over(flat[inked].astype(np.float32), darkness, paper, options)
            picture = Image.fromarray(pixels)
        picture.save(file := io.BytesIO(), "PNG", dpi=(self._dpi,) * 2, compress_type=zlib.Z_RLE)
        return file.getvalue()

    def _ink(self, page: int) -> tuple[Counts, NDArray[np.floating]]:
        """The pixels that have ink, which are a twentieth of a page, and how dark each is."""
        document = self._document
        grey = _render(layer_pdf(document.paper, document.ink(page)), *self._size)
        if (photo := document.paper.photo) is not None:
            blur = min(LENS * self._size[0] / photo.shape[1], MOST_BLUR_MM * self._dpi / 25.4)
            grey = np.asarray(cv2.GaussianBlur(grey, (0, 0), blur), np.uint8)
        reach = 2 * round(0.7 * document.pen * document.paper.lines[0].size * self._dpi / 25.4) + 1
        inked = np.flatnonzero(grey < 255)
        cover, pooled = (
            1 - each.ravel()[inked] / np.float32(255) for each in (grey, cv2.blur(grey, (reach, reach)))
        )
        return inked, (cover * self._grain[inked % len(self._grain)] * (1 + POOLING * (pooled - 0.6))).clip(
            0, 1
        )


def _render(pdf: bytes, width: int, height: int) -> Pixels:
    """`PdfPage.render` rounds the size up, and A4 would come out a pixel too wide."""
    raw, grey = pypdfium2.raw, np.full((height, width), 255, np.uint8)
    with PDFIUM_LOCK, closing(pypdfium2.PdfDocument(pdf)) as document:
        bitmap = raw.FPDFBitmap_CreateEx(width, height, raw.FPDFBitmap_Gray, grey.ctypes.data, width)
        raw.FPDF_RenderPageBitmap(bitmap, document[0], 0, 0, width, height, 0, 0)
        raw.FPDFBitmap_Destroy(bitmap)
    return grey
