"""What the command line tells the user about the pages that it read."""

from collections.abc import Sequence
from itertools import compress

from foundry.core.options import Script
from foundry.core.sample import Doubt, Sample
from foundry.intake.inputs import by_character
from foundry.intake.pages.phrases import to_copy
from foundry.intake.pages.writers import strangers
from foundry.intake.problems import printable
from foundry.intake.reading import Reading

PHRASES = 20  # to copy, that are shown after free pages
DOUBT_WORDS: dict[Doubt, str] = {
    "crossed_out": "crossed out",
    "another_character": "another character",
    "unfinished": "unfinished",
    "cut_off": "cut off",
    "blurred": "blurred",
    "unsure": "unsure",
}


def report(readings: Sequence[Reading], accept: str = "", script: Script = "simplified") -> list[str]:
    """Lines of plain text: each page, each problem, and what is left to redo."""
    lines = []
    for reading in readings:
        if reading.problem:
            lines.append(reading.problem.message)
        elif reading.free:
            sure = {sample.char for sample in reading.samples if sample.doubt is None}
            taken = f"{len(sure)} different characters taken, of {reading.free.seen} written"
            lines.append(f"{printable(reading.name)}: {'; '.join([taken, *_doubts(reading.samples)])}")
        elif reading.page or _doubts(reading.samples):
            page = f"page {reading.page}{' of your list' * reading.own_list}"
            facts = [page, f"{len(reading.samples)} cells read"] if reading.page else []
            notes = [f"empty: {' '.join(reading.empty)}"] if reading.empty else []
            said = [", ".join(facts), *notes, *_doubts(reading.samples)]
            lines.append(f"{printable(reading.name)}: {'; '.join(filter(None, said))}")
    lines += _missing_pages(readings) + _other_hands(readings)
    ranked = by_character(readings, accept)
    doubtful = "".join(char for char, samples in ranked.items() if samples[0].doubt)
    lines.append(
        f"Read {len(ranked)} characters" + (f", of which {len(doubtful)} doubtful." if doubtful else ".")
    )
    if doubtful:
        lines.append(
            "These stay out of the font until you write them again or confirm them "
            f"with `make --accept`: {doubtful}"
        )
    if any(reading.free for reading in readings):
        phrases = to_copy(ranked.keys() - set(doubtful), PHRASES, script)
        lines.append(f"Copying these onto any paper would add most: {' '.join(p.text for p in phrases)}")
    return lines


def _other_hands(readings: Sequence[Reading]) -> list[str]:
    others = strangers([reading.free.signature if reading.free else () for reading in readings])
    return [
        f"{printable(reading.name)} seems to be in someone else's hand; if it is, run again without it."
        for reading in compress(readings, others)
    ]


def _doubts(samples: Sequence[Sample]) -> list[str]:
    found = {
        words: [s.char + (f"({s.others[0]}?)" if s.others else "") for s in samples if s.doubt == doubt]
        for doubt, words in DOUBT_WORDS.items()
    }
    return [f"{words}: {' '.join(chars)}" for words, chars in found.items() if chars]


def _missing_pages(readings: Sequence[Reading]) -> list[str]:
    lines = []
    for own, pages in sorted({(reading.own_list, reading.pages) for reading in readings if reading.pages}):
        seen = {r.page for r in readings if (r.own_list, r.pages) == (own, pages) and r.samples}
        if missing := [str(page) for page in range(1, pages + 1) if page not in seen]:
            lines.append(f"Not read, of {pages} pages{' of your list' * own}: {', '.join(missing)}.")
    return lines
