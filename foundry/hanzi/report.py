"""What a font is made of, what to distrust in it, and what to write next."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from foundry.core.options import Script
from foundry.hanzi.way import Origin
from foundry.skeletons.table import Table

DOUBTFUL = 0.35  # confidence below which a glyph is worth a look
SUGGESTIONS = 20
COMMON = 0.5  # power of a character's frequency by which its faults matter; 1 would see only the top hundred
GOOD = 0.85  # the confidence that a fresh, whole part can be expected to bring


@dataclass(frozen=True)
class Record:
    """One glyph's history; `donors` are the written characters whose ink it has."""

    char: str
    form: int
    origin: Origin
    donors: str
    confidence: float


def suggestions(records: dict[str, Record], table: Table, script: Script) -> str:
    """The characters that, written next, would mend the most: themselves, and all that share their parts."""
    made = np.array([char in records and records[char].origin != "written" for char in table.text])
    confidence = np.array([records[char].confidence if char in records else 1 for char in table.text])
    need = (
        np.maximum(GOOD - confidence, 0.01) ** 2
        * (np.array([table.source.frequency(c, script) for c in table.text]) + 1e-7) ** COMMON
        * made
    )
    unwritten = [part for part in table.parts.values() if made[part.characters].all()]
    holders = np.concatenate([part.characters for part in unwritten] + [np.arange(len(made))])
    names = np.repeat(
        np.arange(len(unwritten) + len(made)), [len(part.characters) for part in unwritten] + [1] * len(made)
    )
    shares = np.concatenate(
        [part.strokes.shape[1] / table.counts[part.characters] for part in unwritten] + [np.ones(len(made))]
    )
    chosen = ""
    for _ in range(min(SUGGESTIONS, made.sum())):
        gains = np.bincount(holders, np.bincount(names, need[holders] * shares)[names]) / np.sqrt(
            table.counts + 6
        )
        best = np.where(made, gains, -1).argmax()
        chosen, made[best] = chosen + table.text[best], False
        shares[np.isin(names, names[holders == best])] = 0
    return chosen


def report_of(records: Sequence[Record], left_out: str, table: Table, script: Script) -> dict[str, Any]:
    main = {record.char: record for record in records if record.form == 0}
    origins = Counter(record.origin for record in main.values())
    doubtful = sorted(
        (c for c, record in main.items() if record.confidence < DOUBTFUL),
        key=lambda char: -table.source.frequency(char, script),
    )
    return {
        "counts": {origin: origins[origin] for origin in ("written", "assembled", "drawn")},
        "doubtful": "".join(doubtful),
        "suggested": suggestions(main, table, script),
        "left_out": "".join(char for char in left_out if char not in main),
        "characters": {
            char: {"origin": record.origin, "from": record.donors, "confidence": round(record.confidence, 2)}
            for char, record in main.items()
        },
    }
