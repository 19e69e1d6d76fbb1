"""What a font is made of, what to distrust in it, and what to write next."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from foundry.hanzi.assemble import Origin
from foundry.reference.charsets import frequency
from foundry.skeletons.table import Table

DOUBTFUL = 0.35  # confidence below which a glyph is worth a look
SUGGESTIONS = 20
COMMON = 0.5  # power of a character's frequency by which its faults matter; 1 would see only the top hundred
GOOD = 0.85  # the confidence that a fresh, whole part can be expected to bring


@dataclass(frozen=True)
class Entry:
    """One glyph's history; `donors` are the written characters whose ink it has."""

    char: str
    form: int
    origin: Origin
    donors: str
    confidence: float


def suggestions(entries: dict[str, Entry], table: Table) -> str:
    """The characters that, written next, would mend the most: themselves, and all that share their parts."""
    made = np.array([char in entries and entries[char].origin != "written" for char in table.text])
    confidence = np.array([entries[char].confidence if char in entries else 1 for char in table.text])
    need = (
        np.maximum(GOOD - confidence, 0.01) ** 2
        * (np.array([frequency(c) for c in table.text]) + 1e-7) ** COMMON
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


def report_of(entries: Sequence[Entry], table: Table) -> dict[str, Any]:
    main = {entry.char: entry for entry in entries if entry.form == 0}
    origins = Counter(entry.origin for entry in main.values())
    doubtful = sorted(
        (c for c, entry in main.items() if entry.confidence < DOUBTFUL), key=frequency, reverse=True
    )
    return {
        "counts": {origin: origins[origin] for origin in ("written", "assembled", "drawn")},
        "doubtful": "".join(doubtful),
        "suggested": suggestions(main, table),
        "characters": {
            char: {"origin": entry.origin, "from": entry.donors, "confidence": round(entry.confidence, 2)}
            for char, entry in main.items()
        },
    }
