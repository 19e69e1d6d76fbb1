from collections import Counter

import pytest

from foundry.reference.charsets import GB2312, by_frequency, frequency, full, sheet_characters
from foundry.reference.parts import parts
from foundry.reference.strokes import has_strokes, stroke_count
from lab.recipes.sheet_choice import choose, position, whole_share

SHEET = sheet_characters()


def test_the_character_sets():
    assert (len(set(GB2312)), GB2312[0], GB2312[-1]) == (6763, "啊", "齄")
    assert len(set(full())) == len(full()) == 9574
    assert full().startswith(GB2312)
    assert all(map(has_strokes, full()))


def test_frequencies():
    assert sorted(by_frequency()) == sorted(full())
    assert set("一是人了不") <= set(by_frequency()[:20])
    assert sum(map(frequency, full())) == pytest.approx(1)
    assert frequency("A") == 0


def test_the_sheets_ask_for_little_and_cover_much():
    assert len(set(SHEET)) == len(SHEET) == 775
    assert set(SHEET) <= set(GB2312)
    assert sum(map(stroke_count, SHEET)) <= 7004
    assert whole_share(SHEET) >= 0.80
    assert sum(map(frequency, SHEET)) >= 0.65


def test_the_first_two_pages_beat_the_commonest_characters():
    assert whole_share(SHEET[:180]) > 1.5 * whole_share(by_frequency()[:180])


def test_common_radicals_have_several_donors_where_they_usually_stand():
    written = Counter((part.name, position(char, part)) for char in SHEET for part in parts(char).children)
    for radical in "氵扌亻口木钅讠纟忄":
        assert written[radical, "left"] >= 3, radical
    assert written["艹", "top"] >= 3
    assert written["辶", "enclosing"] >= 3


def test_the_list_is_what_its_recipe_gives():
    assert "".join(char for _, char in zip(range(100), choose(), strict=False)) == SHEET[:100]
