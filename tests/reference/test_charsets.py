import pytest

from foundry.reference import BIG5_COMMON, GB2312, bundled

REFERENCE = bundled()


def test_the_character_sets():
    assert (len(set(GB2312)), GB2312[0], GB2312[-1]) == (6763, "啊", "齄")
    assert (len(set(BIG5_COMMON)), BIG5_COMMON[0], BIG5_COMMON[-1]) == (5401, "一", "籲")
    assert len(set(REFERENCE.traced)) == len(REFERENCE.traced) == 9574
    assert REFERENCE.traced.startswith(GB2312)


def test_frequencies():
    assert sorted(REFERENCE.by_frequency()) == sorted(REFERENCE.traced)
    assert set("的一是人了不我们") <= set(REFERENCE.by_frequency()[:20])
    assert set("的一是人了不我們") <= set(REFERENCE.by_frequency("traditional")[:20])
    assert sum(map(REFERENCE.frequency, REFERENCE.traced)) == pytest.approx(1, abs=0.001)
    assert REFERENCE.frequency("A") == REFERENCE.frequency("们", "traditional") == 0
