"""A font that goes on from an earlier one, and the user's choices, through the real engine."""

import io
import json
from dataclasses import replace

import numpy as np
import ots
import pytest
from PIL import Image, ImageDraw, ImageFont

from foundry.core.choices import Choice, Touch
from foundry.core.errors import InputError
from foundry.core.options import Options
from foundry.core.progress import Silent
from foundry.font import drawing
from foundry.font.alternatives import alternatives
from foundry.font.lineage import read_earlier
from foundry.font.retouch import making_of, parts_in
from foundry.hanzi.report import loans_in
from foundry.intake import demo
from foundry.intake.sheets.editions import default_characters
from foundry.reference import bundled
from tests.mending import small

OPTIONS = Options(device="cpu")
GIVEN = 60


class Font:
    def __init__(self, result):
        self.ttf, self.report, self.changes = result.ttf, result.report, result.report["changes"]
        self.earlier = read_earlier(result.ttf, json.dumps(result.report).encode())
        self.made = [char for char, record in self.earlier.records.items() if record.origin != "written"]

    def outlines(self, char):
        return [glyph.outline for glyph in self.earlier.glyphs[char]]

    def making(self, char):
        return making_of(self.outlines(char), self.earlier.records[char], self.earlier.lineage.options)

    def differs_from(self, other):
        return {char for char in other.earlier.glyphs if self.outlines(char) != other.outlines(char)}

    def ink(self, char):
        picture = Image.new("L", (300, 300))
        face = ImageFont.truetype(io.BytesIO(self.ttf), 200, layout_engine=ImageFont.Layout.BASIC)
        ImageDraw.Draw(picture).text((50, 30), char, 255, face)
        return np.asarray(picture) / 255


@pytest.fixture(scope="module")
def samples():
    return demo.samples(default_characters()[: GIVEN + 35])


@pytest.fixture(scope="module")
def stages(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture(scope="module")
def build(samples, stages):
    def build(after=None, choices=None, given=None, **options):
        given, options = given or samples[:GIVEN], replace(OPTIONS, **options)
        earlier = after and after.earlier
        return Font(small.make_font(given, options, Silent(), stages, earlier=earlier, choices=choices))

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SOURCE_DATE_EPOCH", "1700000000")
        yield build


@pytest.fixture(scope="module")
def first(build):
    return build()


def test_an_update_with_nothing_new_draws_nothing_and_gives_the_same_file(build, first, monkeypatch):
    monkeypatch.setattr(drawing, "trace", None)
    again = build(first)
    assert first.changes is None
    assert again.ttf == first.ttf
    assert not any(again.changes.values())


def test_a_removed_sample_takes_its_ink_from_every_glyph_but_a_passed_one(build, first, samples):
    gone = first.earlier.records[first.made[0]].donors[0]
    passed, *borrowers = (char for char in first.made if gone in first.earlier.records[char].donors)
    choices = {passed: Choice(glyph=first.making(passed), verdict="passed")}
    font = build(first, choices, [sample for sample in samples[:GIVEN] if sample.char != gone])
    assert [char for char, record in font.earlier.records.items() if gone in record.donors] == [passed]
    assert font.outlines(passed) == first.outlines(passed)
    assert set(font.changes["replaced"]) - {gone} == set(borrowers)


def test_a_pick_a_touch_a_flag_and_a_shunned_part_change_just_their_glyphs(build, first, samples, stages):
    picked, touched, flagged, borrower = first.made[:4]
    records = first.earlier.records
    ways = small.learn_ways(samples[:GIVEN], OPTIONS, stages, {})
    offered = alternatives(
        ways, picked, first.earlier.lineage.fit, OPTIONS, bundled(), records[picked].loans[:1]
    )
    assert len({str(each.forms[0].contours) for each in [*offered, first.making(picked)]}) == 7
    donor, strokes = loans_in(records[borrower].loans[0])[0]
    choices = {
        picked: Choice(glyph=offered[3], verdict="picked"),
        touched: Choice(glyph=first.making(touched), touch=Touch(x=50, scale=0.8)),
        flagged: Choice(flagged=[parts_in(records[flagged].loans[0])]),
        donor: Choice(samples=first.earlier.lineage.samples[donor], shunned=[list(strokes)]),
    }
    font = build(first, choices)

    def borrowers(font):
        loans = {c: loans_in(" ".join(font.earlier.records[c].loans)) for c in font.made}
        return {c for c in loans if any(who == donor and set(lent) & set(strokes) for who, lent in loans[c])}

    assert font.differs_from(first) == {picked, touched, flagged} | borrowers(first)
    assert borrowers(font) <= {picked, touched}
    assert font.making(picked).forms[0] == offered[3].forms[0]
    assert set(font.changes["chosen"]) == {picked, touched}
    (left, _, right, _), (new_left, _, new_right, _) = (f.outlines(touched)[0].box for f in (first, font))
    assert (new_right - new_left) / (right - left) == pytest.approx(0.81, abs=0.03)
    assert font.ink(touched).sum() / first.ink(touched).sum() == pytest.approx(0.8, abs=0.07)  # the same pen

    undone = build(font, {char: Choice(glyph=first.making(char)) for char in (picked, touched)})
    assert not undone.differs_from(first) & {picked, touched}


def test_another_weight_and_slant_keep_each_making(build, first, tmp_path):
    bold = build(first, weight=1.3, slant=8, variants=3)
    back = build(bold)
    assert bold.earlier.records == first.earlier.records
    (tmp_path / "bold.ttf").write_bytes(bold.ttf)
    assert ots.sanitize(str(tmp_path / "bold.ttf")).returncode == 0
    before, bolder, after = (np.array([f.ink(char) for char in first.made[:12]]) for f in (first, bold, back))
    assert bolder.sum() / before.sum() == pytest.approx(1.3, abs=0.07)
    assert after.sum() / before.sum() == pytest.approx(1, abs=0.04)
    assert np.minimum(before, after).sum() / np.maximum(before, after).sum() > 0.85


def test_a_report_must_be_its_fonts_own(first):
    report = json.dumps(first.report).encode()
    other = json.dumps(first.report | {"lineage": first.report["lineage"] | {"digest": "0"}}).encode()
    cases = {
        "wrong_report": (first.ttf, other),
        "bad_report": (first.ttf, report[:-9]),
        "bad_font": (b"", report),
    }
    for code, files in cases.items():
        with pytest.raises(InputError) as refusal:
            read_earlier(*files)
        assert refusal.value.code == code
    assert read_earlier(first.ttf, b'{"characters": {}}') is None


def test_new_samples_change_only_what_they_improve_and_a_choice_outlives_a_fresh_start(build, first, samples):
    given = samples[: GIVEN + 35]
    new = {sample.char for sample in given[GIVEN:]}
    passed, rewritten = next(c for c in first.made if c not in new), next(c for c in first.made if c in new)
    choices = {char: Choice(glyph=first.making(char), verdict="passed") for char in (passed, rewritten)}
    font = build(first, choices, given)
    improved = set(font.changes["improved"])
    assert improved and font.differs_from(first) == improved | (new & first.earlier.glyphs.keys())
    for char in improved:
        now, before = font.earlier.records[char], first.earlier.records[char]
        assert now.confidence > before.confidence + 0.09 and new & set(now.donors)
    assert font.changes["fresh_start_advised"]

    fresh = build(None, choices, given)
    assert set(first.made) - fresh.differs_from(first) == {passed}
    assert fresh.earlier.records[rewritten].origin == "written"
