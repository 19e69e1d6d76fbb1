"""The rules among readings of one piece of writing, whatever says that they are one."""

import random
from itertools import permutations

import pytest

from store import additions, hands, samples
from store.additions import KEPT_READINGS, Comparison, Outdated
from store.incoming import NewPage, NewSample


@pytest.fixture
def hand(store):
    return hands.create(store, "Test")[0].id


def send(store, hand, photo, doubt=None, turn=None, chars="永", signature=None):
    """`photo` numbers the photos of one page. Returns the first character's entry."""
    page = [NewSample(char, "sheet", doubt, f"{char}{photo}", b"ink") for char in chars]
    twins = {f"{char}{photo}": [f"{char}{other}" for other in range(10)] for char in chars}
    return additions.add(store, hand, [NewPage(page, signature)], turn, Comparison(twins))[0][0]


def in_use(store, hand):
    return [row.digest for row in samples.of_hand(store, hand) if not row.set_aside]


def test_the_last_good_reading_wins_in_whatever_order_they_arrive(store):
    for order in permutations([(0, None), (1, None), (2, "blurred")]):
        hand = hands.create(store, "Test")[0].id
        turns = [hands.take_turn(store, hand) for _ in order]
        for photo, doubt in order:
            send(store, hand, photo, doubt, turns[photo])
        assert in_use(store, hand) == ["永1"]


def test_a_better_photo_keeps_a_confirmation_and_a_label(store, hand):
    first = send(store, hand, 0, "another_character").row
    samples.change(store, hand, first.id, None, False, "水")
    second = send(store, hand, 1, "another_character")
    assert (second.replaced, second.row.char, second.row.usable) == (True, "水", True)


@pytest.mark.parametrize(("doubt", "left_out"), [("crossed_out", "removed"), ("blurred", None)])
def test_a_removed_cell_comes_back_only_if_the_photo_was_at_fault(store, hand, doubt, left_out):
    samples.remove(store, hand, send(store, hand, 0, doubt, chars="永和").row.id)
    assert send(store, hand, 1, chars="永和").left_out == left_out


def test_removing_a_page_brings_back_what_it_replaced(store, hand):
    send(store, hand, 0, chars="永和", signature=[])
    other = send(store, hand, 1, chars="永九年十岁", signature=[])
    samples.remove_page(store, hand, other.row.page_id)
    assert in_use(store, hand) == ["和0", "永0"]


def test_a_comparison_that_missed_a_sample_stores_nothing(store, hand):
    send(store, hand, 0)
    with pytest.raises(Outdated):
        additions.add(
            store, hand, [NewPage([NewSample("永", "sheet", None, "new", b"")])], None, Comparison({}, "永")
        )
    assert in_use(store, hand) == ["永0"]


def test_one_reading_at_most_is_in_use_whatever_the_user_does(store, hand):
    chance = random.Random(0)
    for _ in range(150):
        rows, step = samples.of_hand(store, hand), chance.random()
        if not rows or step < 0.7:
            photo = chance.randrange(10)
            send(store, hand, photo, "blurred" if photo % 3 == 0 else None)
        elif step < 0.9:
            row = samples.change(store, hand, chance.choice(rows).id, None, True)
            assert in_use(store, hand) == [row.digest]
        else:
            samples.remove(store, hand, chance.choice(rows).id)
        rows = samples.of_hand(store, hand)
        assert len(in_use(store, hand)) <= 1
        assert sum(row.set_aside in ("replaced", "worse") for row in rows) <= KEPT_READINGS
