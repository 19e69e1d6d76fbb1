from collections import Counter
from itertools import islice

import pytest

from foundry.reference import BIG5_COMMON, GB2312, bundled
from lab.recipes.sheet_choice import choose, coverage, is_fused, position, whole_share

REFERENCE = bundled()
SHEET = REFERENCE.sheet_characters()


@pytest.mark.parametrize(
    ("script", "charset", "strokes"),
    [("simplified", GB2312, 6200), ("traditional", BIG5_COMMON, 7600)],
    ids=["s", "t"],
)
def test_the_sheets_ask_for_little_and_cover_much(script, charset, strokes):
    sheet = REFERENCE.sheet_characters(script)
    assert len(set(sheet)) == len(sheet) == 775
    assert set(sheet) <= set(charset)
    assert {"的", "我", "不", "是"} <= set(sheet[:90])
    figures = coverage(REFERENCE, sheet, script)
    assert figures["strokes"] <= strokes
    assert figures["whole"] >= 0.72
    assert figures["text"] >= 0.77
    assert figures["fused"] <= 0.03


def test_the_first_200_beat_the_commonest_characters():
    assert whole_share(REFERENCE, SHEET[:200]) > 1.5 * whole_share(REFERENCE, REFERENCE.by_frequency()[:200])


def test_simple_characters_whose_parts_touch_are_fused():
    assert all(is_fused(REFERENCE, char) for char in "早走王革更")
    assert not any(is_fused(REFERENCE, char) for char in "好河明警")


def test_common_radicals_have_several_donors_where_they_usually_stand():
    written = Counter(
        (part.name, position(REFERENCE, char, part))
        for char in SHEET
        for part in REFERENCE.parts(char).children
    )
    for radical in [*"氵扌亻口钅讠纟忄", "木.2"]:
        assert written[radical, "left"] >= 3, radical
    assert written["艹", "top"] >= 3
    assert written["辶", "enclosing"] >= 3


def test_the_list_is_what_its_recipe_gives():
    assert "".join(islice(choose(REFERENCE, "simplified"), 60)) == SHEET[:60]
