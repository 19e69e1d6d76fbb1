"""From a font and a text to pages that are ready to be saved."""

from collections.abc import Sequence
from dataclasses import dataclass

from foundry.core.errors import InputError
from foundry.writing.ink import Ink, write_ink
from foundry.writing.layout import SetLine, lay_out
from foundry.writing.options import WritingOptions
from foundry.writing.paper import Paper, printed_paper
from foundry.writing.shapes import Shapes
from foundry.writing.spacing import Run, measure
from foundry.writing.text import Paragraph, with_indents
from foundry.writing.typeface import Typeface


@dataclass(frozen=True)
class Document:
    """`missing` has the characters that the font lacks, in the order of the text. Each leaves a gap."""

    options: WritingOptions
    paper: Paper
    run: Run
    pages: list[list[SetLine]]
    pen: float
    missing: str

    def ink(self, page: int) -> Ink:
        """Made on demand, so that one page at a time is in memory. The first page is 0."""
        return write_ink(self.run, self.pages[page], self.paper, self.pen, self.options, page)


def write(
    typeface: Typeface, paragraphs: Sequence[Paragraph], options: WritingOptions, paper: Paper | None = None
) -> Document:
    """`paper` is a photo's, from `Photo.paper`; without it, `options` say which to print."""
    paper = paper or printed_paper(options)
    paragraphs = with_indents(list(paragraphs), options.indent)
    shapes = Shapes(typeface, options.vertical)
    longest = 0.65 * min(line.length / line.size for line in paper.lines)
    run = measure(paragraphs, shapes, options, longest, squared=paper.lines[0].cells is not None)
    missing = "".join(char for char in dict.fromkeys("".join(run.tokens)) if char in shapes.missing)
    if not any(shape.outline for shape in run.shapes):
        raise InputError(
            "nothing_to_write", "The font has none of the text's characters; choose another font."
        )
    return Document(options, paper, run, lay_out(run, paragraphs, paper, options), typeface.pen, missing)
