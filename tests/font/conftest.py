import pytest

from tests.font.kit import font_of, glyph, sample

PAGE = (
    "　　谢谢你的来信！我在 2026 年 10 月收到了《Python 编程》（第 3 版），共 2000 页，￥128.00。"
    "妈妈说：“研究研究……”——你呢？I don’t think it’s “late”; e-mail: li_ming@example.com, 50% & $7. "
    "Pīnyīn: nǚ lǜ. ①Ⅲ 25℃ 3×4≈12【注】马克·吐温、二〇二六"
)


@pytest.fixture(scope="session")
def page():
    return PAGE


@pytest.fixture(scope="session")
def font():
    """The page's hanzi, three forms of three of them, a rare hanzi, and a few written signs."""
    glyphs = [glyph(char) for char in sorted(set(PAGE)) if "一" <= char <= "鿿"]
    glyphs += [glyph(char, form) for char in "谢研究" for form in (1, 2)] + [glyph("𠮷", like="吉")]
    signs = [sample("+"), sample("+", like="七"), sample("ж", like="水"), sample("😀", like="四")]
    return font_of(glyphs, signs, name="小明的字", variants=3)


@pytest.fixture(scope="session")
def font_file(font, tmp_path_factory):
    path = tmp_path_factory.mktemp("font") / "hand.ttf"
    path.write_bytes(font.ttf)
    return path
