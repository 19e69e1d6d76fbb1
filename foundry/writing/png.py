"""Pages as PNG. PDFium fills the outlines, and the ink then gets the grain that paths cannot have."""

import io
import math
import zlib

import cv2
import numpy as np
import pypdfium2
from numpy.typing import NDArray
from PIL import Image

from foundry.intake.pictures import PDFIUM_LOCK
from foundry.writing.document import Document
from foundry.writing.ink import is_dye
from foundry.writing.options import DPI
from foundry.writing.pdf import layer_pdf

Pixels = NDArray[np.uint8]

POOLING = 0.3  # how much paler a hairline is than a crossing; more looks like a fountain pen
GRAIN = 0.075  # the scatter of darkness with the paper's fibres; more looks like pencil
GRAIN_MM, FLOW_MM = 0.07, 0.7  # the sizes of the fibres, and of the changes in the ink's flow
FINEST_RULES = 160  # dpi at which the thinnest rule is a pixel wide
TILE = 509  # pixels after which the grain repeats


class Rasteriser:
    """Keeps what a document's pages share."""

    def __init__(self, document: Document, dpi: int = DPI) -> None:
        self._document, self._dpi, paper = document, dpi, document.paper
        self._size = max(1, round(paper.width * dpi / 25.4)), max(1, round(paper.height * dpi / 25.4))
        if paper.photo is None:
            # PDFium draws no line thinner than a pixel, which would make a preview's rules heavy.
            finer = math.ceil(FINEST_RULES / dpi)
            picture = _render(
                layer_pdf(paper, None), finer * self._size[0], finer * self._size[1], grey=False
            )
        else:
            picture = paper.photo
        way = cv2.INTER_AREA if picture.shape[1] >= self._size[0] else cv2.INTER_CUBIC
        self._paper = cv2.resize(picture, self._size, interpolation=way)
        noise = np.random.default_rng(document.options.seed).standard_normal((2, TILE, TILE), np.float32)
        fibres, flow = (
            cv2.GaussianBlur(layer, (0, 0), mm * dpi / 25.4 / 2)
            for layer, mm in zip(noise, (GRAIN_MM, FLOW_MM), strict=True)
        )
        self._grain = 1 + GRAIN * (fibres / fibres.std() * min(1, dpi / DPI) + 0.7 * flow / flow.std())

    def to_png(self, page: int) -> bytes:
        document = self._document
        cover = 255 - _render(layer_pdf(document.paper, document.ink(page)), *self._size, grey=True)
        pen = document.pen * document.paper.lines[0].size * self._dpi / 25.4
        reach = 2 * round(0.7 * pen) + 1
        pooled = cv2.blur(cover, (reach, reach))
        # Only a twentieth of a page has ink.
        inked = np.flatnonzero(cover)
        rows, columns = np.divmod(inked, self._size[0])
        darkness = cover.ravel()[inked] / np.float32(255) * self._grain[rows % TILE, columns % TILE]
        darkness *= 1 + POOLING * (pooled.ravel()[inked] / np.float32(255) - 0.6)
        pixels = self._paper.copy()
        under, full = pixels.reshape(-1, 3)[inked].astype(np.float32), np.array(document.options.colour())
        if is_dye(document.paper, document.options):
            full = under * full / 255
        pixels.reshape(-1, 3)[inked] = under + darkness.clip(0, 1)[:, None] * (full - under) + 0.5
        file = io.BytesIO()
        Image.fromarray(pixels).save(
            file, "PNG", dpi=(self._dpi,) * 2, compress_level=1, compress_type=zlib.Z_RLE
        )
        return file.getvalue()


def _render(pdf: bytes, width: int, height: int, grey: bool) -> Pixels:
    raw = pypdfium2.raw
    with PDFIUM_LOCK:
        document = pypdfium2.PdfDocument(pdf)
        try:
            kind = raw.FPDFBitmap_Gray if grey else raw.FPDFBitmap_BGR
            bitmap = pypdfium2.PdfBitmap.new_native(width, height, kind)
            bitmap.to_numpy()[:] = 255
            # `PdfPage.render` rounds the size up, and A4 would come out a pixel too wide.
            raw.FPDF_RenderPageBitmap(bitmap, page := document[0], 0, 0, width, height, 0, 0)
            page.close()
            pixels = bitmap.to_numpy()
            return pixels.reshape(height, width).copy() if grey else cv2.cvtColor(pixels, cv2.COLOR_BGR2RGB)
        finally:
            document.close()
