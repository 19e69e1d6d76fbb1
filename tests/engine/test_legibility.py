from collections import Counter
from dataclasses import replace
from itertools import islice

import numpy as np
import pytest

from foundry.hanzi.legibility import SecondReader, lines_of, read, spoilers
from foundry.hanzi.tuning import TUNED


@pytest.fixture(scope="module")
def firsts(hand):
    assembler = hand.assembler()
    return {char: next(assembler.makings(char)) for char in hand.unwritten}


@pytest.fixture(scope="module")
def spoiled(hand, firsts):
    """The busiest large part is upside down, though its strokes seem sound."""
    loans = Counter(loan for made in firsts.values() for loan in made.loans if len(loan.strokes) > 4)
    loan = loans.most_common(1)[0][0]

    def spoil(donor):
        swapped = np.isin(donor.owner, loan.strokes)
        discs, points = donor.discs.copy(), donor.skeleton[list(loan.strokes)].reshape(-1, 2)
        discs[swapped, 1] = points[:, 1].min() + points[:, 1].max() - discs[swapped, 1]
        return replace(donor, discs=discs)

    unchecked = TUNED._replace(retries=TUNED.retries._replace(tries=1))
    assembler = hand.assembler([spoil(d) if d.char == loan.char else d for d in hand.donors], unchecked)
    borrowers = [char for char, made in firsts.items() if loan in made.loans]
    return assembler, loan, {char: read(next(assembler.makings(char))) for char in borrowers}


def test_a_part_that_spoils_its_borrowers_is_named_and_no_other(spoiled):
    assembler, loan, known = spoiled
    assert spoilers(assembler, known, dict.fromkeys(known, 3.0)) == [loan]


def test_a_glyph_that_reads_badly_is_made_again_and_a_bad_one_is_trusted_less(spoiled):
    assembler, loan, known = spoiled
    char = min(known, key=lambda char: known[char][1])
    kept, mended = (
        next(SecondReader(assembler, {char: 3.0}, known, tries).makings(char)) for tries in (0, 4)
    )
    assert loan in kept.loans and loan not in mended.loans
    assert read(mended)[1] > known[char][1] + 2
    assert kept.confidence < 0.5 * known[char][0].confidence


def test_a_glyph_that_reads_well_enough_is_left_alone(hand, firsts):
    char = hand.unwritten[7]
    reader = SecondReader(hand.assembler(), {char: -30.0}, {char: read(firsts[char])}, 4)
    first, second = islice(reader.makings(char), 2)
    assert first.glyph.bits == firsts[char].glyph.bits != second.glyph.bits
    assert (first.glyph.form, second.glyph.form) == (0, 1)


def test_only_a_tail_is_remade_and_nothing_that_reads_as_the_hand_does():
    odds = np.random.default_rng(0).normal(5, 3, 2500)
    under = odds < lines_of(odds, odds + 20, TUNED.reading)
    assert under[:500].mean() == pytest.approx(TUNED.reading.tail, abs=0.01)
    assert under.mean() < 0.08
    assert not (odds < lines_of(odds, odds - 20, TUNED.reading)).any()


def test_a_shunned_part_is_lent_no_more(hand, firsts):
    assembler, char = hand.assembler(), hand.unwritten[20]
    assembler.planner.shun(firsts[char].loans)
    assert not set(firsts[char].loans) & {
        loan for m in islice(assembler.makings(char), 3) for loan in m.loans
    }
