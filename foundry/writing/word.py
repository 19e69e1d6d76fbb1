"""The body of a .docx file, with its alignment, indents, page breaks and list numbers."""

import io
import re
import zipfile
from collections.abc import Iterator
from typing import Any

import docx
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml.ns import qn

from foundry.core.errors import InputError
from foundry.writing.options import MAX_CHARACTERS
from foundry.writing.text import INDENT, Align, Paragraph, not_text, too_long

MAX_UNZIPPED_BYTES = 200 * 2**20
MAX_XML_BYTES = 400 * MAX_CHARACTERS  # Word may wrap every few characters in a run of their own
TWIPS = 210  # in a character of Word's default Chinese size
ALIGNS: dict[str, Align] = {"center": "centre", "right": "end", "end": "end"}
SIGNS = {qn("w:tab"): "\t", qn("w:br"): "\n", qn("w:cr"): "\n", qn("w:noBreakHyphen"): "-"}
TEXTS = (qn("w:t"), qn("m:t"))
# Tracked deletions, pinyin above characters, tab stops, and Word's second copy of each text box.
FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
SKIPPED = {qn("w:del"), qn("w:moveFrom"), qn("w:rt"), qn("w:pPr"), FALLBACK}
ROMAN = (("", *"x xx xxx xl l lx lxx lxxx xc".split()), ("", *"i ii iii iv v vi vii viii ix".split()))  # noqa: SIM905
DIGITS = " 一二三四五六七八九"


def read_docx(data: bytes, name: str) -> list[Paragraph]:
    """A table's row becomes one paragraph. Headers, footnotes and pictures are left out."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            sizes = {entry.filename: entry.file_size for entry in archive.infolist()}
        xml = sum(size for path, size in sizes.items() if path.endswith((".xml", ".rels")))
        if sum(sizes.values()) > MAX_UNZIPPED_BYTES or xml > MAX_XML_BYTES:
            raise too_long()
        document = docx.Document(io.BytesIO(data))
        return list(_Body(document).paragraphs(document.element.body))
    except InputError:
        raise
    except Exception as error:  # the ZIP and XML parsers raise all kinds on broken bytes
        raise not_text(name) from error


def _value(element: Any, path: str, attribute: str = "w:val") -> str | None:
    found = None if element is None else element.find("/".join(map(qn, path.split("/"))))
    return None if found is None else found.get(qn(attribute), "" if attribute == "w:val" else None)


def _by_id(parent: Any, tag: str, key: str) -> dict[str | None, Any]:
    return {} if parent is None else {each.get(qn(key)): each for each in parent.findall(qn(tag))}


class _Body:
    def __init__(self, document: Any) -> None:
        parts = {link.reltype: link for link in document.part.rels.values()}
        link = parts.get(RELATIONSHIP_TYPE.NUMBERING)
        numbering = link.target_part.element if link else None
        self._styles = _by_id(document.styles.element, "w:style", "w:styleId")
        self._lists = _by_id(numbering, "w:num", "w:numId")
        self._kinds = _by_id(numbering, "w:abstractNum", "w:abstractNumId")
        self._counts: dict[str | None, dict[int, int]] = {}

    def paragraphs(self, parent: Any) -> Iterator[Paragraph]:
        for child in parent:
            if child.tag == qn("w:p"):
                yield self._paragraph(child)
            elif child.tag == qn("w:tr"):
                cells = filter(None, (each.text.strip() for each in self.paragraphs(child)))
                yield Paragraph("\u3000".join(cells))
            elif child.tag not in SKIPPED:
                yield from self.paragraphs(child)

    def _paragraph(self, element: Any) -> Paragraph:
        characters = self._property(element, "w:ind", "w:firstLineChars")
        twips = self._property(element, "w:ind", "w:firstLine")
        indent = int(characters or 0) / 100 or (round(int(twips) / TWIPS) if twips and twips.isdigit() else 0)
        text = _text(element)
        return Paragraph(
            self._label(element) + text if text else "",
            float(indent if indent > 2 * INDENT else INDENT) if indent > 0 else None,
            ALIGNS.get(self._property(element, "w:jc") or "", "start"),
            self._property(element, "w:pageBreakBefore") in ("", "1", "true", "on"),
        )

    def _property(self, paragraph: Any, path: str, attribute: str = "w:val") -> str | None:
        """The paragraph's own, or else its style's."""
        element, parent = paragraph, _value(paragraph, "w:pPr/w:pStyle")
        for _ in range(10):  # a damaged file's styles may be based on each other
            if element is None or (value := _value(element, f"w:pPr/{path}", attribute)) is not None:
                return None if element is None else value
            element = self._styles.get(parent)
            parent = _value(element, "w:basedOn")
        return None

    def _label(self, paragraph: Any) -> str:
        """The number that Word shows before an item of a list, and does not store with its text."""
        list_id = self._property(paragraph, "w:numPr/w:numId")
        depth = int(self._property(paragraph, "w:numPr/w:ilvl") or 0)
        kind = self._kinds.get(_value(self._lists.get(list_id), "w:abstractNumId"))
        levels = _by_id(kind, "w:lvl", "w:ilvl")
        if (level := levels.get(str(depth))) is None:
            return ""
        if _value(level, "w:numFmt") == "bullet":
            return "· "
        counts = {at: count for at, count in self._counts.get(list_id, {}).items() if at <= depth}
        self._counts[list_id] = counts | {depth: counts.get(depth, -1) + 1}

        def number(match: re.Match[str]) -> str:
            at = int(match[1]) - 1
            start = int(_value(levels.get(str(at)), "w:start") or 1)
            return _numeral(start + self._counts[list_id].get(at, 0), _value(levels.get(str(at)), "w:numFmt"))

        label = re.sub(r"%([1-9])", number, (_value(level, "w:lvlText") or "")[:100])
        return label + " " * (label != "" and label[-1].isascii())


def _text(element: Any) -> str:
    if element.tag in TEXTS:
        return element.text or ""
    if element.tag in SIGNS:
        return "\f" if element.get(qn("w:type")) == "page" else SIGNS[element.tag]
    return "".join(_text(child) for child in element if child.tag not in SKIPPED)


def _numeral(number: int, style: str | None) -> str:
    tens, units = divmod(number, 10)
    if style and 0 < number < 100:
        if style.endswith("Letter"):
            numeral = chr(ord("a") + (number - 1) % 26) * ((number + 25) // 26)
        elif style.endswith("Roman"):
            numeral = ROMAN[0][tens] + ROMAN[1][units]
        elif style.startswith("decimalEnclosedCircle") and number <= 20:
            numeral = chr(ord("①") + number - 1)
        elif style.startswith(("chinese", "japanese", "taiwanese")):
            numeral = (DIGITS[tens] * (tens > 1) + "十" * (tens > 0) + DIGITS[units]).strip()
        else:
            numeral = str(number)
        return numeral.upper() if style.startswith("upper") else numeral
    return str(number)
