import pytest

from foundry.core.options import Options
from foundry.reference import BIG5_COMMON, GB2312, bundled
from foundry.reference.charsets import GBK, MISTRACED

REFERENCE = bundled()


def test_the_character_sets():
    assert (len(set(GB2312)), GB2312[0], GB2312[-1]) == (6763, "啊", "齄")
    assert (len(set(BIG5_COMMON)), BIG5_COMMON[0], BIG5_COMMON[-1]) == (5401, "一", "籲")
    assert len(set(REFERENCE.traced)) == len(REFERENCE.traced) == 9574 - len(MISTRACED)
    assert REFERENCE.traced.startswith(GB2312)


def test_frequencies():
    assert set("的一是人了不我们") <= set(REFERENCE.by_frequency()[:20])
    assert set("的一是人了不我們") <= set(REFERENCE.by_frequency("traditional")[:20])
    assert sum(map(REFERENCE.frequency, REFERENCE.by_frequency())) == pytest.approx(1, abs=0.001)
    assert REFERENCE.frequency("A") == REFERENCE.frequency("们", "traditional") == 0


def test_the_standard_set_has_the_national_table_and_names():
    characters, left_out = REFERENCE.repertoire(Options(charset="standard"))
    assert not left_out
    assert 8105 + 100 < len(set(characters)) == len(characters) < 8500
    assert set(GB2312 + "喆堃昇玥珺淼䶮囍𬌗") <= set(characters)


def test_a_traditional_writer_gets_big5_and_cantonese():
    characters, left_out = REFERENCE.repertoire(Options(charset="standard", script="traditional"))
    assert not left_out
    assert set(BIG5_COMMON + "嘅咗𨋢堃") <= set(characters)
    assert "们" not in characters


def test_also_adds_hanzi_once_and_names_those_that_cannot_be_made():
    options = Options(charset="gb2312", also="喆 A，永喆\U0003134a𬌗")
    assert REFERENCE.repertoire(options) == (GB2312 + "喆𬌗", "\U0003134a")


def test_the_full_set_lacks_little_of_gbk_and_names_it():
    characters, left_out = REFERENCE.repertoire(Options(charset="full"))
    assert set(GBK + BIG5_COMMON + MISTRACED) <= set(characters + left_out)
    assert 0 < len(left_out) <= 30
    assert not any(map(REFERENCE.has_strokes, left_out))
