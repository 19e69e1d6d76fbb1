"""What a reader process does for `POST /v1/jobs/{id}/writing`. It alone imports the engine."""

import io
import zipfile
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

from foundry.core.errors import InputError
from foundry.writing.options import Format, WritingOptions

if TYPE_CHECKING:
    from foundry.writing.photo import Photo
    from foundry.writing.typeface import Typeface

MOST_ZIPPED = 40  # pages in one answer; a PNG on a photo may take 12 MB

Upload = tuple[bytes, str]  # a file and its name


@dataclass(frozen=True)
class Order:
    """`page` counts from 1. Without it, a PDF has every page, and PNG and SVG come as a ZIP."""

    text: str | Upload
    photo: Upload | None
    options: WritingOptions
    kind: Format
    page: int | None
    dpi: int


@dataclass(frozen=True)
class Written:
    """`guided` is whether the paper has lines that the writing follows."""

    data: bytes
    suffix: str
    pages: int
    missing: str
    guided: bool


# A live preview asks again and again with the same font and photo.
@lru_cache(maxsize=1)
def _typeface(font: bytes) -> "Typeface":
    from foundry.writing.typeface import Typeface

    return Typeface(font)


@lru_cache(maxsize=1)
def _photo(upload: Upload) -> "Photo":
    from foundry.writing.photo import Photo

    return Photo(*upload)


def write_pages(font: bytes, order: Order) -> Written:
    from foundry.writing.document import write
    from foundry.writing.files import files, numbered
    from foundry.writing.text import parse_text, read_text

    paragraphs = parse_text(order.text) if isinstance(order.text, str) else read_text(*order.text)
    paper = _photo(order.photo).paper(order.options) if order.photo else None
    document = write(_typeface(font), paragraphs, order.options, paper)
    count, suffix = len(document.pages), f".{order.kind}"
    if order.page and order.page > count:
        raise InputError("no_such_page", f"The last page is {count}; ask for that or an earlier one.")
    made = files(document, order.kind, [order.page - 1] if order.page else None, order.dpi)
    if order.page or order.kind == "pdf":
        return Written(next(made), suffix, count, document.missing, document.paper.guided)
    if count > MOST_ZIPPED:
        message = f"A ZIP holds at most {MOST_ZIPPED} pages; ask for a PDF, or for one page at a time."
        raise InputError("too_many_to_zip", message)
    file = io.BytesIO()
    way = zipfile.ZIP_DEFLATED if order.kind == "svg" else zipfile.ZIP_STORED
    with zipfile.ZipFile(file, "w", way, compresslevel=3) as archive:
        for name, data in zip(numbered("page", suffix, count), made, strict=True):
            archive.writestr(name, data)
    return Written(file.getvalue(), ".zip", count, document.missing, document.paper.guided)
