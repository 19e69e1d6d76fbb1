"""What a report says of its font's hanzi, so that a later build can go on from the two files alone."""

import hashlib
import io
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Annotated, Any, Literal

import numpy as np
from fontTools.ttLib import TTFont
from pydantic import BaseModel, Field, ValidationError

from foundry.core.choices import Model, Origin
from foundry.core.errors import InputError
from foundry.core.options import Options
from foundry.core.sample import Sample
from foundry.font.finish import FontGlyph
from foundry.font.fit import Fit
from foundry.font.outline import Outline
from foundry.hanzi.report import Record

DIGITS = 8  # of a sample's digest: it is compared only with those of its own character

Loans = Annotated[str, Field(pattern=r"^(\S[0-9a-f]{1,16}( |$))*$")]


class Lineage(Model):
    """The hanzi are the font's last glyphs. `order` has each one's character, and `trims` its two.

    `altered` are the characters that were picked or touched up. `learned_from` counts the samples of the last
    fresh start.
    """

    version: Literal[1] = 1
    options: Options
    fit: Fit
    digest: str
    order: str
    trims: list[int]
    loans: dict[str, Annotated[list[Loans], Field(min_length=1)]]
    samples: dict[str, list[str]]
    altered: str
    learned_from: int


class _Entry(BaseModel):
    origin: Origin
    confidence: float


class _Advice(BaseModel):
    fresh_start_advised: bool = False


class _Report(BaseModel):
    characters: dict[str, _Entry]
    lineage: Lineage | None = None
    changes: _Advice | None = None


@dataclass(frozen=True)
class Earlier:
    """A font to go on from: each hanzi's finished forms, and its history."""

    lineage: Lineage
    glyphs: dict[str, list[FontGlyph]]
    records: dict[str, Record]
    fresh_start_advised: bool


def digests_of(samples: Iterable[Sample]) -> dict[str, list[str]]:
    digests = defaultdict(list)
    for sample in samples:
        digests[sample.char].append(sample.digest[:DIGITS])
    return dict(digests)


def _digest(records: Iterable[bytes]) -> str:
    """A font pads its records to an even length."""
    return hashlib.sha256(b"".join(record + bytes(len(record) % 2) for record in records)).hexdigest()[:16]


def lineage_of(
    hanzi: Sequence[FontGlyph], records: Mapping[str, Record], fit: Fit, options: Options, **history: Any
) -> dict[str, Any]:
    """`history` has the other fields of a `Lineage`."""
    return Lineage(
        options=options,
        fit=fit,
        digest=_digest(glyph.outline.record for glyph in hanzi),
        order="".join(glyph.outline.char for glyph in hanzi),
        trims=[side for glyph in hanzi for side in glyph.trim],
        loans={char: list(record.loans) for char, record in records.items()},
        **history,
    ).model_dump(mode="json")


def read_earlier(ttf: bytes, report: bytes) -> Earlier | None:
    """None for a font of release 0.3.0, whose report has no lineage. Raises InputError."""
    try:
        parsed = _Report.model_validate_json(report)
    except (ValidationError, InputError):
        raise InputError(
            "bad_report", "The earlier font's report is damaged, or from a later release; start afresh."
        ) from None
    if (lineage := parsed.lineage) is None:
        return None
    records = _last_records(ttf, len(lineage.order))
    if (
        _digest(records) != lineage.digest
        or len(lineage.trims) != 2 * len(records)
        or not set(lineage.order) == lineage.loans.keys() == parsed.characters.keys()
    ):
        raise InputError(
            "wrong_report",
            "The earlier font is not the one that its report describes; use the two files of one build.",
        )
    glyphs: dict[str, list[FontGlyph]] = defaultdict(list)
    trims = zip(lineage.trims[::2], lineage.trims[1::2], strict=True)
    for char, record, trim in zip(lineage.order, records, trims, strict=True):
        glyphs[char].append(FontGlyph(Outline(char, len(glyphs[char]), record), trim=trim))
    history = {
        char: Record(entry.origin, tuple(lineage.loans[char]), entry.confidence)
        for char, entry in parsed.characters.items()
    }
    return Earlier(lineage, dict(glyphs), history, (parsed.changes or _Advice()).fresh_start_advised)


def _last_records(ttf: bytes, count: int) -> list[bytes]:
    try:
        tables = TTFont(io.BytesIO(ttf), lazy=True).reader
        glyf, offsets = tables["glyf"], np.frombuffer(tables["loca"], ">u4")
    except Exception:  # a parser of damaged data may raise anything
        raise InputError("bad_font", "The earlier font is not a TTF that handfont made.") from None
    return [glyf[start:end] for start, end in pairwise(offsets[-count - 1 :].tolist())]
