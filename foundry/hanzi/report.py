"""What a font is made of, what to distrust in it, and what to write next."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from foundry.core.options import Script
from foundry.hanzi.way import Loan, Made, Origin

if TYPE_CHECKING:  # it loads torch, which reading a report does without
    from foundry.skeletons.table import Table

DOUBTFUL = 0.35  # confidence below which a glyph is worth a look
SUGGESTIONS = 20
COMMONEST = 1000  # made characters that the report lists for proofreading
COMMON = 0.5  # power of a character's frequency by which its faults matter; 1 would see only the top hundred
FAMILIAR = 1e-5  # a character with less than this share of text is copied rather than written
GOOD = 0.85  # the confidence that a fresh, whole part can be expected to bring


def loans_text(loans: Iterable[tuple[str, Iterable[int]]]) -> str:
    """Each donor, and a bit for each of its strokes, in hexadecimal: "清7 请3fc"."""
    return " ".join(f"{char}{sum(1 << stroke for stroke in set(strokes)):x}" for char, strokes in loans)


def loans_in(text: str) -> list[Loan]:
    masks = ((word[0], int(word[1:], 16)) for word in text.split())
    return [
        Loan(char, tuple(at for at in range(mask.bit_length()) if mask >> at & 1)) for char, mask in masks
    ]


@dataclass(frozen=True)
class Record:
    """A character's history. `loans` has a `loans_text` for each form; the rest is of its main glyph."""

    origin: Origin
    loans: tuple[str, ...]
    confidence: float

    @classmethod
    def of(cls, forms: Sequence[Made]) -> Self:
        loans = tuple(loans_text(form.loans) for form in forms)
        return cls(forms[0].origin, loans, round(forms[0].confidence, 2))

    @property
    def donors(self) -> str:
        """The written characters whose ink any of its forms has."""
        return donors_in(" ".join(self.loans))


def donors_in(loans: str) -> str:
    return "".join(dict.fromkeys(word[0] for word in loans.split()))


def suggestions(records: dict[str, Record], table: "Table", script: Script) -> str:
    """The characters that, written next, would mend the most: themselves, and all that share their parts."""
    made = np.array([char in records and records[char].origin != "written" for char in table.text])
    confidence = np.array([records[char].confidence if char in records else 1 for char in table.text])
    frequency = np.array([table.source.frequency(char, script) for char in table.text])
    need = np.maximum(GOOD - confidence, 0.01) ** 2 * (frequency + 1e-7) ** COMMON * made
    unwritten = [part for part in table.parts.values() if made[part.characters].all()]
    holders = np.concatenate([part.characters for part in unwritten] + [np.arange(len(made))])
    names = np.repeat(
        np.arange(len(unwritten) + len(made)), [len(part.characters) for part in unwritten] + [1] * len(made)
    )
    shares = np.concatenate(
        [part.strokes.shape[1] / table.counts[part.characters] for part in unwritten] + [np.ones(len(made))]
    )
    chosen, familiar = "", frequency / (frequency + FAMILIAR)
    for _ in range(min(SUGGESTIONS, made.sum())):
        gains = np.bincount(holders, np.bincount(names, need[holders] * shares)[names]) / np.sqrt(
            table.counts + 6
        )
        best = np.where(made, gains * familiar, -1).argmax()
        chosen, made[best] = chosen + table.text[best], False
        shares[np.isin(names, names[holders == best])] = 0
    return chosen


def report_of(main: dict[str, Record], left_out: str, table: "Table", script: Script) -> dict[str, Any]:
    origins = Counter(record.origin for record in main.values())
    made = sorted(
        (char for char, record in main.items() if record.origin != "written"),
        key=lambda char: -table.source.frequency(char, script),
    )
    return {
        "counts": {origin: origins[origin] for origin in ("written", "assembled", "drawn")},
        "doubtful": "".join(char for char in made if main[char].confidence < DOUBTFUL),
        "commonest": "".join(made[:COMMONEST]),
        "suggested": suggestions(main, table, script),
        "left_out": "".join(char for char in left_out if char not in main),
        "characters": {
            char: {
                "origin": record.origin,
                "from": donors_in(record.loans[0]),
                "confidence": record.confidence,
            }
            for char, record in main.items()
        },
    }
