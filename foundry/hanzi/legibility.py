"""Has the OCR read the common made characters, remakes the worst, and finds the donors that spoil them.

Only the tail is remade, and only where it reads worse than the hand's own samples: to remake more would make
the font tidier than its writer.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count, islice

import numpy as np
from numpy.typing import NDArray

from foundry.core.context import Context
from foundry.core.parallel import in_batches
from foundry.core.polylines import Floats
from foundry.core.sample import Sample
from foundry.hanzi.assemble import Assembler
from foundry.hanzi.tuning import Reading
from foundry.hanzi.way import Loan, Made, Way
from foundry.strokes import ocr

OWN = 200  # samples that show how the hand itself reads
BAND = 500  # characters of like frequency; the OCR reads rarer ones worse, so each band has its own line
WITNESSES = 3  # failing borrowers of a suspect part that are remade without it
SPOILED = 2.0  # the mean gain in log odds, without a part, that shows it to be at fault
EVEN_ODDS = 1.0  # the log odds at which a glyph keeps half of its confidence


def legibility(inks: Sequence[NDArray[np.uint8]], text: Sequence[str]) -> Floats:
    """(N,): the log odds that the OCR reads each picture as its character."""
    columns = [ocr.alphabet()[char] for char in text]
    own = ocr.log_probabilities(inks)[np.arange(len(text)), columns]
    return own - np.log1p(1e-5 - np.exp(own))


def read_all(makings: Sequence[Made]) -> list[tuple[Made, float]]:
    odds = legibility([m.glyph.ink * np.uint8(255) for m in makings], [m.glyph.char for m in makings])
    return list(zip(makings, odds.tolist(), strict=True))


def read(made: Made) -> tuple[Made, float]:
    return read_all([made])[0]


@dataclass(frozen=True)
class SecondReader(Way):
    """`lines` are the log odds that each checked character should reach.

    `known` are first makings, with their log odds.
    """

    assembler: Assembler
    lines: Mapping[str, float]
    known: Mapping[str, tuple[Made, float]]
    tries: int

    def makings(self, char: str) -> Iterator[Made]:
        if char not in self.lines:
            yield from self.assembler.makings(char)
            return
        makings: Iterator[tuple[Made, float]] = map(read, self.assembler.makings(char))
        for form in count():
            best = self.known.get(char) if form == 0 else None
            if best and best[1] >= self.lines[char]:
                makings = islice(makings, 1, None)
            else:
                best = next(makings)
            for _ in range(self.tries):
                if best[1] < self.lines[char]:
                    best = max(best, next(makings), key=lambda pair: pair[1])
            made, odds = best
            doubt = 1 / (1 + np.exp((EVEN_ODDS - odds) / 2))
            yield replace(
                made, glyph=replace(made.glyph, form=form), confidence=float(made.confidence * doubt)
            )

    def borrowers(self, lenders: Collection[str]) -> set[str]:
        return self.assembler.borrowers(lenders)


def lines_of(odds: Floats, own: Floats, reading: Reading) -> Floats:
    """(N,) lines for made characters, commonest first, from their `odds` and those of the hand's `own`."""
    bands = np.array_split(odds, -(-len(odds) // BAND))
    tails = [np.full(len(band), np.quantile(band, reading.tail / (at + 1))) for at, band in enumerate(bands)]
    return np.minimum(np.concatenate(tails), np.quantile(own, reading.own_tail))


def spoilers(
    assembler: Assembler, known: Mapping[str, tuple[Made, float]], lines: Mapping[str, float]
) -> list[Loan]:
    """The parts whose borrowers, two at least and half of all, read badly, and far better without them."""
    borrowers = defaultdict(list)
    for char, (made, _) in known.items():
        for loan in made.loans:
            borrowers[loan].append(char)

    def spoils(loan: Loan) -> bool:
        failing = [char for char in borrowers[loan] if known[char][1] < lines[char]]
        if len(failing) < max(2, len(borrowers[loan]) / 2):
            return False
        gains = [
            read(next(assembler.makings(char, loan)))[1] - known[char][1] for char in failing[:WITNESSES]
        ]
        return bool(np.mean(gains) > SPOILED)

    return in_batches(lambda loans: list(filter(spoils, loans)), list(borrowers))


def survey(
    assembler: Assembler, samples: Sequence[Sample], text: str, advance: Callable[[float], None]
) -> tuple[dict[str, tuple[Made, float]], Floats, list[Loan]]:
    """Each character's first making, as read; their lines; and the parts that spoil their borrowers."""
    samples = samples[:: -(-len(samples) // OWN)]
    own = in_batches(lambda batch: list(legibility([s.ink for s in batch], [s.char for s in batch])), samples)
    firsts = in_batches(lambda batch: read_all([next(assembler.makings(c)) for c in batch]), text, advance)
    known = dict(zip(text, firsts, strict=True))
    lines = lines_of(np.array([odds for _, odds in firsts]), np.array(own), assembler.tuning.reading)
    return known, lines, spoilers(assembler, known, dict(zip(text, lines, strict=True)))


def with_second_reader(
    assembler: Assembler, samples: Sequence[Sample], context: Context, learned: str
) -> Way:
    """What the survey finds is kept for as long as the skeletons, which `learned` names."""
    table, reading, script = assembler.table, assembler.tuning.reading, context.options.script
    common = islice(filter(table.index.__contains__, table.source.by_frequency(script)), reading.checked)
    text = "".join(c for c in common if c not in assembler.library.table.index and c in ocr.alphabet())
    samples = [sample for sample in samples if sample.char in ocr.alphabet()]
    if not text or not samples:
        return assembler
    known: dict[str, tuple[Made, float]] = {}
    saved = context.cache.load("legibility", (learned, script))
    if saved is None:
        known, lines, loans = survey(
            assembler, samples, text, lambda done: context.progress.advance("style", (1 + done) / 2)
        )
        named = [loan.char + bytes(loan.strokes).hex() for loan in loans]
        saved = {"text": np.array(list(text)), "lines": lines, "spoilers": np.array(named, str)}
        context.cache.save("legibility", (learned, script), (), saved)
    shunned = {Loan(each[0], tuple(bytes.fromhex(each[1:]))) for each in saved["spoilers"].tolist()}
    assembler.planner.shun(shunned)
    lenders = {loan.char for loan in shunned}
    known = {char: pair for char, pair in known.items() if lenders.isdisjoint(pair[0].donors)}
    lines_by_char = dict(zip(saved["text"].tolist(), saved["lines"].tolist(), strict=True))
    return SecondReader(assembler, lines_by_char, known, reading.tries)
