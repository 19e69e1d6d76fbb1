import re

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from foundry.font.names import names_for
from tests.font.kit import font_of, glyph, reopened


@pytest.mark.parametrize(
    ("typed", "chinese", "english"),
    [
        ("小明的字", "小明的字", "XiaoMingDeZi"),
        ("Zoë's hand", "Zoës hand", "Zoes hand"),
        ('@"a/b", c; ✍️', "a b c", "a b c"),
        ("😀", "我的手写体", "My Handwriting"),
        ("My Handwriting", "我的手写体", "My Handwriting"),
    ],
)
def test_a_typed_name_gives_a_chinese_and_an_english_one(typed, chinese, english):
    names = names_for(typed, b"digest")
    assert (names.chinese, names.english) == (chinese, english)


@settings(max_examples=200, deadline=None, derandomize=True)
@given(st.text(st.characters(), max_size=200))
@example("𠮷" * 200)
@example("\ud800\x00\u202e")
def test_any_name_is_valid(typed):
    names = names_for(typed, b"digest")
    assert re.fullmatch(r"[A-Za-z0-9]{1,58}-[A-Z2-7]{4}", names.postscript)
    assert names.english.isascii()
    for family in (names.chinese, names.english):
        assert family == family.strip()
        assert 0 < len(f"{family} {names.tag}".encode("utf-16-le")) <= 2 * 31
    assert names.typed.isprintable()


def test_two_hands_of_one_name_share_no_name_that_a_system_installs_by():
    typed = '“小明”的/字😀"' + "长" * 200
    one, other = (reopened(font_of([glyph("永", width=width)], name=typed).ttf)["name"] for width in (6, 9))
    for number, language in ((1, 0x409), (1, 0x804), (3, 0x409), (4, 0x409), (4, 0x804), (6, 0x409)):
        assert str(one.getName(number, 3, 1, language)) != str(other.getName(number, 3, 1, language))
    assert str(one.getName(16, 3, 1, 0x804)).startswith("小明 的 字 长长")
    assert typed in one.getDebugName(10)
