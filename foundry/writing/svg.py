"""A page as SVG, at its true size."""

from base64 import b64encode
from html import escape

from foundry.writing.document import Document
from foundry.writing.paths import UNITS, paths


def to_svg(document: Document, page: int) -> bytes:
    paper, ink = document.paper, document.ink(page)
    width, height = round(paper.width * UNITS), round(paper.height * UNITS)
    text = "\n".join("".join(document.run.tokens[line.first : line.last]) for line in document.pages[page])
    parts = [
        '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" role="img" '
        f'width="{paper.width:g}mm" height="{paper.height:g}mm" viewBox="0 0 {width} {height}">',
        f"<desc>{escape(text)}</desc>",
        f'<g id="paper" stroke-linecap="square"><rect width="{width}" height="{height}" fill="#fff"/>',
    ]
    if paper.photo is not None:
        parts.append(
            f'<image width="{width}" height="{height}" preserveAspectRatio="none" '
            f'xlink:href="data:image/jpeg;base64,{b64encode(paper.jpeg).decode()}"/>'
        )
    for rule in paper.rules:
        start, end = rule.start * UNITS, rule.end * UNITS
        parts.append(
            f'<path d="M{start.real:.0f} {start.imag:.0f}L{end.real:.0f} {end.imag:.0f}" '
            f'stroke="#{bytes(paper.rule_colour).hex()}" stroke-width="{rule.width * UNITS:.0f}"/>'
        )
    parts.append('</g><g id="ink">')
    for (origin, path), colour in zip(
        paths(ink, "M%d %dC", "%d %d %d %d %d %d ", "Z"), ink.colours, strict=True
    ):
        place = f"translate({origin.real:.0f} {origin.imag:.0f})"
        parts.append(f'<path transform="{place}" fill="#{bytes(colour).hex()}" d="{path}"/>')
    return "\n".join([*parts, "</g></svg>\n"]).encode()
