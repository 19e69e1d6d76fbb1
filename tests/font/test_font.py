import io
import json
import shutil
import subprocess
import sys

import numpy as np
import ots
import pathops
import pytest
from PIL import Image

from foundry.core.characters import is_hanzi
from foundry.core.errors import HandfontError
from foundry.core.glyph import Glyph
from foundry.core.sample import SIDE
from foundry.font.check import check_font
from foundry.font.outline import Outline
from foundry.font.specimen import PREVIEW_TEXT, preview
from foundry.font.trace import trace
from foundry.reference import GB2312, licence
from tests.font.kit import built, font_of, glyph, is_clean, rendered, reopened, shaped


@pytest.mark.parametrize("kind", ["ttf", "woff2"])
def test_the_sanitizer_passes_it(font, kind, tmp_path):
    path = tmp_path / f"hand.{kind}"
    path.write_bytes(getattr(font, kind))
    done = ots.sanitize(str(path), capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")


def test_fontbakery_finds_no_failure(font_file, tmp_path):
    report = tmp_path / "report.json"
    command = [
        sys.executable,
        "-m",
        "fontbakery",
        "check-opentype",
        "--skip-network",
        "--json",
        report,
        font_file,
    ]
    subprocess.run(command, capture_output=True, check=False)
    counts = json.loads(report.read_text("utf-8"))["result"]
    assert counts["PASS"] > 20
    assert not any(counts.get(level) for level in ("FAIL", "FATAL", "ERROR"))


@pytest.mark.skipif(not shutil.which("fc-scan"), reason="needs fontconfig")
@pytest.mark.parametrize(
    ("script", "hanzi", "language", "code_pages"),
    [
        ("simplified", GB2312, "zh-cn", 1 << 18),
        (
            "traditional",
            "".join(map(chr, range(0x4E00, 0xA000))) + "\ufa0c\ufa0d𠮷𨋢",
            "zh-tw",
            1 << 18 | 1 << 20,
        ),
    ],
    ids=["gb2312", "21000 hanzi"],
)
def test_systems_take_a_whole_font_for_one_of_its_script(script, hanzi, language, code_pages, tmp_path):
    record = trace([glyph("一")])[0].record
    ttf = built(
        [Outline(char, 0, record) for char in hanzi], required=hanzi, name="小明的字", script=script
    ).ttf
    path = tmp_path / "whole.ttf"
    path.write_bytes(ttf)
    listed = subprocess.check_output(["fc-scan", "-f", "%{lang}\n%{family}\n%{familylang}", path])
    languages, families, spoken = listed.decode().splitlines()
    assert language in languages.split("|")
    assert {(language, "小明的字"), ("en", "XiaoMingDeZi")} <= set(
        zip(spoken.split(","), families.split(","), strict=True)
    )
    assert reopened(ttf)["OS/2"].ulCodePageRange1 == 1 | code_pages
    assert 1000 not in shaped(ttf, hanzi[::500] + hanzi[-2:])[1]  # every hanzi is spaced by its ink
    assert ots.sanitize(str(path), capture_output=True).returncode == 0


def test_a_traditional_font_has_its_own_names_forms_and_code_page():
    ttf = font_of([glyph("這"), glyph("这")], script="traditional").ttf
    saved = reopened(ttf)
    assert {str(saved["name"].getName(1, 3, 1, language)) for language in (0x404, 0xC04)} == {"我的手寫體"}
    assert (saved["OS/2"].ulCodePageRange1, saved["meta"].data["dlng"]) == (1 | 1 << 20, "Hant")
    assert len(set(shaped(ttf, "這這這這")[0])) == 4
    assert shaped(ttf, "。", "ttb")[0] == shaped(ttf, "。")[0]


def test_the_report_lists_the_signs_and_names(font):
    mapped = set(map(chr, reopened(font.ttf).getBestCmap()))
    assert {*"a½ 😀"} <= set(font.report["signs"]) == {char for char in mapped if not is_hanzi(char)}
    assert font.report["names"] == ["小明的字", "XiaoMingDeZi"]


def test_a_mixed_page_needs_no_other_font(font, page):
    assert 0 not in shaped(font.ttf, page + "𠮷ж😀")[0]
    assert shaped(font.ttf, "龘")[0] == [0]


def test_hanzi_have_one_advance_and_latin_is_proportional_and_kerned(font):
    assert set(shaped(font.ttf, "谢谢二𠮷Ａ　", kern=False, dist=False)[1]) == {1000}
    (i,), (m,) = shaped(font.ttf, "i")[1], shaped(font.ttf, "m")[1]
    assert 150 < i < m / 2 < 400
    for pair in ("To", "Yo", "P."):
        assert sum(shaped(font.ttf, pair)[1]) < sum(shaped(font.ttf, pair, kern=False)[1]) - 20


def test_quotes_are_wide_around_hanzi_and_narrow_around_latin(font):
    wide, narrow = shaped(font.ttf, "“你”")[0], shaped(font.ttf, "“it”")[0]
    assert not {wide[0], wide[-1]} & set(narrow)
    assert max(shaped(font.ttf, "“it’s”")[1]) < 500


def test_punctuation_has_vertical_forms(font):
    glyf = reopened(font.ttf)["glyf"]
    numbers, advances = shaped(font.ttf, "你。（—“", "ttb")
    hanzi, stop, bracket, dash, quote = (glyf[glyf.getGlyphName(number)] for number in numbers)
    assert advances == [1000] * 5
    assert hanzi.xMax - hanzi.xMin > 700
    assert min(stop.xMin, stop.yMin) > 450
    assert bracket.xMax - bracket.xMin > 700 > 400 > bracket.yMax
    assert dash.yMax - dash.yMin > 900
    assert quote.xMax - quote.xMin > 500
    assert [shaped(font.ttf, char)[0] for char in "︒︵"] == [
        shaped(font.ttf, char, "ttb")[0] for char in "。（"
    ]


def test_the_tables_are_as_word_needs_them(font):
    saved = reopened(font.ttf)
    os2, head, hhea = saved["OS/2"], saved["head"], saved["hhea"]
    assert os2.ulCodePageRange1 == 1 | 1 << 18
    assert {0, 48, 57, 59} <= os2.getUnicodeRanges()
    assert (os2.fsType, os2.fsSelection, os2.xAvgCharWidth, saved["post"].isFixedPitch) == (0, 0x40, 500, 0)
    assert os2.usWinAscent == hhea.ascent >= head.yMax
    assert -os2.usWinDescent == hhea.descent <= head.yMin


def test_the_summaries_are_those_that_fonttools_works_out(font):
    saved, again = reopened(font.ttf), reopened(font.ttf)
    again.ensureDecompiled()
    file = io.BytesIO()
    again.recalcTimestamp = False
    again.save(file)
    for tag in ("hhea", "vhea", "maxp", "hmtx", "vmtx"):
        assert reopened(file.getvalue()).reader[tag] == saved.reader[tag], tag


def test_outlines_stay_clean_as_they_are_enlarged_and_deformed(font):
    """Rounding can close a gap of under a unit, which leaves the ink as it is but counts as an overlap."""
    paths = []
    for each in reopened(font.ttf).getGlyphSet().values():
        paths.append(pathops.Path())
        each.draw(paths[-1].getPen())
    touching = [path for path in paths if len(path) and not is_clean(path)]
    assert len(touching) < 0.003 * len(paths)
    for path in touching:
        assert pathops.simplify(path, clockwise=True).area == pytest.approx(path.area, rel=1e-3)


def test_the_woff2_holds_the_same_tables(font):
    ttf, woff2 = reopened(font.ttf).reader, reopened(font.woff2).reader
    assert {tag: woff2[tag] for tag in woff2.tables} == {tag: ttf[tag] for tag in ttf.tables}
    assert len(font.woff2) < 0.7 * len(font.ttf)


def test_a_build_is_repeatable_and_carries_the_licence_with_its_date(monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1800000000")
    glyphs = [glyph("永"), glyph("我")]
    first = font_of(glyphs)
    assert first == font_of(glyphs[::-1])
    saved = reopened(first.ttf)
    for part in (licence.NOTICE, licence.text(), "2027-01-15"):
        assert part in saved["name"].getDebugName(13)


def test_a_form_without_ink_is_left_out_and_a_character_without_any_is_refused():
    blank = Glyph("永", bytes(SIDE * SIDE // 8))
    assert rendered(font_of([blank, glyph("永", 1)]).ttf, "永").any()
    with pytest.raises(HandfontError, match="lacks 永"):
        font_of([blank, glyph("我")])


def test_a_font_that_lacks_a_character_or_is_damaged_is_refused(font):
    with pytest.raises(HandfontError, match="lacks 永"):
        built(trace([glyph("我")]), required="我永")
    at = reopened(font.ttf).reader.tables["glyf"].offset + 5000
    for damaged in (font.ttf[:-3000], font.ttf[:at] + b"\xff" * 8 + font.ttf[at + 8 :]):
        with pytest.raises(HandfontError, match="does not reopen"):
            check_font(damaged, "谢")


def test_the_specimen_and_the_preview_show_their_text(font):
    page = np.array(Image.open(io.BytesIO(font.specimen))) < 128
    assert 0.005 < page.mean() < 0.2
    assert not page[:, -10:].any()
    glyphs = [glyph(char) for char in PREVIEW_TEXT]
    line = np.array(Image.open(io.BytesIO(preview(glyphs)))) < 140
    assert 4 * line.sum() == pytest.approx(sum(each.ink.sum() for each in glyphs), rel=0.2)
