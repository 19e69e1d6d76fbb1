"""A file's bytes as pictures. Its type comes from the bytes, and no metadata leaves here."""

import io
import math
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache, partial
from typing import Literal

import numpy as np
import pillow_heif
import pypdfium2
from numpy.typing import NDArray
from PIL import ExifTags, Image, UnidentifiedImageError

from foundry.core.sample import SIDE
from foundry.intake import storage
from foundry.intake.ink import Grey
from foundry.intake.limits import MAX_PAGES, MAX_PIXELS
from foundry.intake.problems import Refusal

Mode = Literal["L", "RGB"]

FORMATS = ("JPEG", "PNG", "WEBP", "BMP", "TIFF", "GIF", "AVIF", "HEIF")
SIGNATURES = (b"\xff\xd8", b"\x89PNG", b"RIFF", b"II*\0", b"MM\0*", b"GIF8")
ENOUGH_PIXELS = 8_500_000  # a picture is shrunk by a whole factor while it keeps this many
LONGEST_SIDE = 16_000
PDF_SIDE = 3508  # A4 at 300 dpi
_UPRIGHT = dict(zip(range(2, 9), map(Image.Transpose, (0, 3, 1, 5, 4, 6, 2)), strict=True))  # by EXIF tag
PDFIUM_LOCK = threading.RLock()  # PDFium is not thread-safe


@dataclass(frozen=True)
class Picture:
    """A picture that is not yet decoded. `number` is its place in a file of several, from 1.

    `stored` is what `storage.to_png` recorded in it, if it is a finished sample.
    """

    decode: Callable[[Mode], NDArray[np.uint8]]
    pixels: int
    number: int | None = None
    stored: storage.Note | None = None

    def load(self) -> Grey:
        return self.decode("L")

    def load_colour(self) -> NDArray[np.uint8]:
        """(H, W, 3) RGB, of the same size and turn as `load` gives."""
        return self.decode("RGB")


def open_pictures(data: bytes) -> list[Picture]:
    """Reads headers alone, so that a refusal is quick."""
    if not data:
        raise Refusal("empty_file")
    is_pdf = b"%PDF-" in data[:1024] and not data.startswith(SIGNATURES)
    return _pdf_pages(data) if is_pdf else _frames(data)


@cache
def _formats() -> list[str]:
    Image.init()
    pillow_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)
    # Pillow warns of large pictures below our own limit, and of odd metadata that we do not use.
    warnings.filterwarnings("ignore", module=r"PIL\.")
    return [name for name in FORMATS if name in Image.OPEN]


@contextmanager
def _opened(data: bytes) -> Iterator[Image.Image]:
    try:
        with Image.open(io.BytesIO(data), formats=_formats()) as image:
            yield image
    except Refusal:
        raise
    except (Image.DecompressionBombError, MemoryError) as error:
        raise Refusal("too_many_pixels") from error
    except UnidentifiedImageError as error:
        known = data.startswith(SIGNATURES) or data[4:10] in (b"ftyphe", b"ftypmi", b"ftypav")
        raise Refusal("damaged_file" if known else "unknown_format") from error
    except Exception as error:  # decoders raise all kinds on broken bytes
        raise Refusal("damaged_file") from error


def _frames(data: bytes) -> list[Picture]:
    with _opened(data) as image:
        sizes = [image.width * image.height]
        # The further frames of other formats are previews, depth maps and animation.
        while image.format == "TIFF" and sizes[-1] <= MAX_PIXELS:
            try:
                image.seek(len(sizes))
            except EOFError:
                break
            sizes.append(image.width * image.height)
            if len(sizes) > MAX_PAGES:
                raise Refusal("too_many_pages")
        if max(sizes) > MAX_PIXELS:
            raise Refusal("too_many_pixels")
        stored = storage.recorded(image.info) if image.size == (SIDE, SIDE) else None
    return [
        Picture(partial(_decode, data, frame), size, frame + 1 if len(sizes) > 1 else None, stored)
        for frame, size in enumerate(sizes)
    ]


def _decode(data: bytes, frame: int, mode: Mode) -> NDArray[np.uint8]:
    with _opened(data) as image:
        if frame:
            image.seek(frame)
        factor = _reduction(image)
        image.draft(mode, (max(1, image.width // factor), max(1, image.height // factor)))
        image.load()
        coloured = mode == "RGB" and image.mode in ("RGB", "RGBA", "P", "CMYK", "YCbCr") and _is_opaque(image)
        picture = (image if coloured else _grey(image)).convert(mode).reduce(_reduction(image))
        with suppress(Exception):  # broken metadata is no reason to lose the picture
            picture = picture.transpose(_UPRIGHT[image.getexif()[ExifTags.Base.Orientation]])
        return np.asarray(picture)


def _is_opaque(image: Image.Image) -> bool:
    return not image.has_transparency_data or image.convert("RGBA").getchannel("A").getextrema()[0] == 255


def _reduction(image: Image.Image) -> int:
    return max(math.isqrt(image.width * image.height // ENOUGH_PIXELS), max(image.size) // LONGEST_SIDE + 1)


def _grey(image: Image.Image) -> Image.Image:
    if image.mode.startswith(("I", "F")):  # 16 bits and more, which `convert` would clip
        deep = np.asarray(image)
        return Image.fromarray(
            (deep * np.float32(255 / max(float(deep.max()), 1e-9))).clip(0).astype(np.uint8)
        )
    if image.mode == "LAB":
        return image.getchannel("L")
    if not image.has_transparency_data:
        return image.convert("L")
    image = image if image.mode in ("LA", "RGBA") else image.convert("RGBA")
    grey, alpha = image.convert("L"), image.getchannel("A")
    # Light ink on nothing was meant for a dark ground.
    shown = np.array(grey.histogram(alpha))
    light_ink = shown[:160].sum() < 0.01 * shown.sum() and shown.sum() < 0.5 * grey.width * grey.height
    return Image.composite(grey, Image.new("L", grey.size, 0 if light_ink else 255), alpha)


@contextmanager
def _pdf(data: bytes) -> Iterator[pypdfium2.PdfDocument]:
    with PDFIUM_LOCK:
        try:
            document = pypdfium2.PdfDocument(data)
            try:
                yield document
            finally:
                document.close()
        except pypdfium2.PdfiumError as error:
            locked = error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY)
            raise Refusal("locked_pdf" if locked else "damaged_file") from error


def _pdf_pages(data: bytes) -> list[Picture]:
    if b"%%EOF" not in data[-(2**16) :].rstrip(b"\0\r\n ")[-1024:]:
        raise Refusal("damaged_file")  # PDFium would show what is left, without the ink that came last
    with _pdf(data) as document:
        count = len(document)
    if count > MAX_PAGES:
        raise Refusal("too_many_pages")
    return [
        Picture(partial(_render, data, index), PDF_SIDE**2, index + 1 if count > 1 else None)
        for index in range(count)
    ]


def _render(data: bytes, index: int, mode: Mode) -> NDArray[np.uint8]:
    """With its annotations, which is where tablet apps keep their ink."""
    with _pdf(data) as document:
        page = document[index]
        images = page.get_objects(filter=[pypdfium2.raw.FPDF_PAGEOBJ_IMAGE])
        if sum(int(np.prod(image.get_px_size(), dtype=np.float64)) for image in images) > MAX_PIXELS:
            raise Refusal("too_many_pixels")
        bitmap = page.render(
            scale=PDF_SIDE / max(*page.get_size(), 1), grayscale=mode == "L", draw_annots=True
        )
        pixels = np.array(bitmap.to_pil().convert(mode))
        bitmap.close()
        return pixels
