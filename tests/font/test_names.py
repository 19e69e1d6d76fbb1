import os
import re
import shutil
import subprocess

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from foundry.font.names import names_for
from foundry.font.version import Version
from tests.font.kit import font_of, glyph, reopened


@pytest.mark.parametrize(
    ("typed", "chinese", "english"),
    [
        ("小明的字", "小明的字", "XiaoMingDeZi"),
        ("Zoë's hand", "Zoës hand", "Zoes hand"),
        ('@"a/b", c; ✍️', "a b c", "a b c"),
        ("楷体", "楷体 Hand", "KaiTi Hand"),
        ("😀", "我的手写体", "My Handwriting"),
        ("My Handwriting", "我的手写体", "My Handwriting"),
    ],
)
def test_a_typed_name_gives_a_chinese_and_an_english_one(typed, chinese, english):
    names = names_for(typed)
    assert (names.chinese, names.english) == (chinese, english)


@settings(max_examples=200, deadline=None, derandomize=True)
@given(st.text(st.characters(), max_size=200))
@example("𠮷" * 200)
@example("\ud800\x00\u202e")
def test_any_name_is_valid(typed):
    names = names_for(typed)
    assert re.fullmatch(r"[A-Za-z0-9]{1,55}-Regular", names.postscript)
    assert names.english.isascii()
    for family in (names.chinese, names.english):
        assert family == family.strip()
        assert 0 < len(family.encode("utf-16-le")) <= 2 * 31
    assert names.typed.isprintable()


def test_names_that_sound_alike_have_their_own_postscript_names():
    assert names_for("小明").postscript != names_for("晓明").postscript


@pytest.fixture(scope="module")
def builds():
    """Two fonts of one name, made five seconds apart."""
    return [
        font_of([glyph("永", width=width)], name="小明的字", version=Version(1_800_000_000 + width)).ttf
        for width in (4, 9)
    ]


def test_a_later_build_has_the_same_names_and_a_higher_version(builds):
    earlier, later = map(reopened, builds)
    for number, language in ((1, 0x409), (1, 0x804), (2, 0x409), (4, 0x409), (4, 0x804), (6, 0x409)):
        assert len({str(font["name"].getName(number, 3, 1, language)) for font in (earlier, later)}) == 1
    assert str(later["name"].getName(1, 3, 1, 0x804)) == "小明的字"
    assert 1 < earlier["head"].fontRevision < later["head"].fontRevision
    assert later["name"].getDebugName(5) == f"Version {later['head'].fontRevision:.4f}"


@pytest.mark.skipif(not shutil.which("fc-match"), reason="needs fontconfig")
@pytest.mark.parametrize("files", ["ab", "ba"])
def test_fontconfig_takes_the_later_build(builds, files, tmp_path):
    for name, ttf in zip(files, builds, strict=True):
        (tmp_path / f"{name}.ttf").write_bytes(ttf)
    config = tmp_path / "fonts.conf"
    config.write_text(f"<fontconfig><dir>{tmp_path}</dir><cachedir>{tmp_path}</cachedir></fontconfig>")
    command = ["fc-match", "-f", "%{file}", "小明的字"]
    found = subprocess.check_output(command, env={**os.environ, "FONTCONFIG_FILE": str(config)}, text=True)
    assert found == str(tmp_path / f"{files[1]}.ttf")


@pytest.mark.parametrize("seconds", [0, 1_700_000_000, 2**32 - 1])
def test_every_version_fits_a_font_and_beats_the_first_releases(seconds):
    assert 1 < Version(seconds).number < 2**15
