"""A user's text as paragraphs, and how each of them starts."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

from foundry.core.errors import InputError
from foundry.intake.texts import decode_text
from foundry.writing.options import MAX_CHARACTERS, MAX_TEXT_BYTES

Align = Literal["start", "centre", "end"]

INDENT = 2.0  # characters
LONGEST_HEADING = 24  # characters in a title or a salutation
# What is no part of a text: terminal colours, control codes, byte-order marks and halves of surrogate pairs.
UNSEEN = re.compile("\x1b\\[[0-9;]*m|[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\ud800-\udfff\ufeff\ufffe\uffff]")
LINE_END = re.compile("\r*\n|[\r\v\x85\u2028\u2029]")
SENTENCE_END = re.compile(r"[。！？]|[.!?][\"'”’]?$")
SALUTATION = re.compile(r".*[：:]|(Dear|Hi|Hello)\b.*")
OTHER_FORMATS = (b"\xd0\xcf\x11\xe0", b"{\\rtf", b"%PDF-", b"\x89PNG", b"\xff\xd8\xff")


@dataclass(frozen=True)
class Paragraph:
    """`text` keeps the spaces typed before it. `indent`, in characters, is None where nothing has set it."""

    text: str
    indent: float | None = None
    align: Align = "start"
    new_page: bool = False


def read_text(data: bytes, name: str) -> list[Paragraph]:
    """A .txt or .docx file. Its kind comes from its bytes; `name` is for messages."""
    if len(data) > MAX_TEXT_BYTES:
        raise InputError("text_too_long", f"{name} is over {MAX_TEXT_BYTES >> 20} MB; split it.")
    if data.startswith(b"PK\x03\x04"):
        from foundry.writing.word import read_docx

        return _gathered(read_docx(data, name))
    if data.startswith(OTHER_FORMATS):
        raise not_text(name)
    return parse_text(decode_text(data, name))


def not_text(name: str) -> InputError:
    return InputError(
        "not_text", f"{name} cannot be read as text; save it as .txt or .docx, with no password."
    )


def too_long() -> InputError:
    return InputError("text_too_long", f"The text has over {MAX_CHARACTERS:,} characters; split it.")


def parse_text(text: str) -> list[Paragraph]:
    """A line is a paragraph, and a form feed starts a page."""
    return _gathered([Paragraph(text)])


def _gathered(blocks: Iterable[Paragraph]) -> list[Paragraph]:
    """Splits blocks at their line ends and form feeds, and drops the blank lines that end the text."""
    paragraphs: list[Paragraph] = []
    length, new_page = 0, False
    for block in blocks:
        length += len(block.text) + bool(paragraphs)
        if length > MAX_CHARACTERS:
            raise too_long()
        new_page |= block.new_page
        for line in LINE_END.split(UNSEEN.sub("", block.text)):
            parts = line.split("\f")
            for place, part in enumerate(parts):
                new_page |= place > 0
                if part.strip() or len(parts) == 1:
                    paragraphs.append(replace(block, text=part.rstrip(), new_page=new_page))
                    new_page = False
    while paragraphs and not paragraphs[-1].text:
        paragraphs.pop()
    if not paragraphs:
        raise InputError("no_text", "The text is empty; give something to write.")
    return paragraphs


def space_width(spaces: str) -> float:
    """In characters: two ASCII spaces make one, and a tab an indent."""
    return sum({"\u3000": 1.0, "\u2003": 1.0, "\t": INDENT}.get(char, 0.5) for char in spaces)


def with_indents(paragraphs: list[Paragraph], automatic: bool) -> list[Paragraph]:
    """Sets every `indent`. A text with no indents of its own gets those of a Chinese essay or letter."""
    indents = [_own_indent(paragraph) for paragraph in paragraphs]
    result = [replace(each, indent=indent) for each, indent in zip(paragraphs, indents, strict=True)]
    # A signature that was pushed to the right with spaces says nothing about the other paragraphs.
    has_own = any(0 < indent <= 2 * INDENT for indent in indents)
    sentences = [place for place, each in enumerate(paragraphs) if SENTENCE_END.search(each.text)]
    if not automatic or has_own or not sentences:
        return result
    first = next(place for place, each in enumerate(paragraphs) if each.text)
    for place, paragraph in enumerate(result):
        if paragraph.indent or paragraph.align != "start":
            continue
        text = paragraph.text.strip()
        opening = place < sentences[0] and len(text) <= LONGEST_HEADING
        if (opening and SALUTATION.fullmatch(text)) or text.rstrip("！!") == "敬礼":
            continue
        if opening and place == first and text[-1] not in "，,、；;":
            result[place] = replace(paragraph, align="centre")
        else:
            result[place] = replace(paragraph, indent=INDENT)
    return result


def _own_indent(paragraph: Paragraph) -> float:
    """Two spaces are how many people type an indent of two characters; one is a slip."""
    if paragraph.align != "start" or not paragraph.text:
        return 0.0
    typed = space_width(paragraph.text[: -len(paragraph.text.lstrip())])
    return (paragraph.indent or 0.0) + (max(typed, INDENT) if typed >= 1 else 0.0)
