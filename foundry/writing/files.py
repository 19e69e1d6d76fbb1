"""A document's files. A PDF holds every page; PNG and SVG have a file for each."""

from collections.abc import Iterator, Sequence

from foundry.writing.document import Document
from foundry.writing.options import DPI, Format


def files(
    document: Document, kind: Format, pages: Sequence[int] | None = None, dpi: int = DPI
) -> Iterator[bytes]:
    """`pages` count from 0. Each file is made when it is asked for."""
    pages = range(len(document.pages)) if pages is None else pages
    if kind == "pdf":
        from foundry.writing.pdf import to_pdf

        yield to_pdf(document, pages)
    elif kind == "svg":
        from foundry.writing.svg import to_svg

        yield from (to_svg(document, page) for page in pages)
    else:
        from foundry.writing.png import Rasteriser  # OpenCV and PDFium are slow to import

        yield from map(Rasteriser(document, dpi).to_png, pages)


def numbered(stem: str, suffix: str, pages: int) -> list[str]:
    """The names of the files, which sort in the order of the pages. A single file has no number."""
    if suffix.lower() == ".pdf" or pages == 1:
        return [stem + suffix]
    return [f"{stem}-{page:0{len(str(pages))}d}{suffix}" for page in range(1, pages + 1)]
