from collections import defaultdict

import numpy as np
import pytest

from foundry.reference import GB2312, bundled
from lab.recipes.forms import WORST_STROKE, judge
from lab.recipes.shapes import distance, normalise, strokes_of
from lab.recipes.splitting import Splitter, parse_rules

REFERENCE = bundled()
parts, skeleton, stroke_count = REFERENCE.parts, REFERENCE.skeleton, REFERENCE.stroke_count


@pytest.fixture(scope="module")
def places():
    found = defaultdict(list)
    for char in REFERENCE.traced:
        for part in parts(char).walk():
            found[part.name].append((char, list(part.strokes)))
    return found


def names(char):
    """Largest first: 戌 holds a true 戊."""
    return [part.name.partition(".")[0] for part in parts(char).walk()]


def top_level(whole):
    return [(part.name.partition(".")[0], part.strokes) for part in whole.children]


@pytest.mark.parametrize(
    ("char", "name", "strokes"),
    [
        ("好", "子", (3, 4, 5)),
        ("国", "囗", (0, 1, 7)),
        ("这", "辶", (4, 5, 6)),
        ("裹", "衣", (0, 1, 10, 11, 12, 13)),
        ("街", "行", (0, 1, 2, 9, 10, 11)),
        ("或", "戈", (0, 5, 6, 7)),
        ("载", "车", (3, 4, 6, 5)),  # 车 alone ends with its upright
        ("凑", "冫", (0, 1)),
    ],
)
def test_known_parts(char, name, strokes):
    assert (name, strokes) in top_level(parts(char))


def test_children_divide_their_parent():
    for char in REFERENCE.traced:
        assert (parts(char).name, parts(char).strokes) == (char, tuple(range(stroke_count(char))))
        for part in parts(char).walk():
            taken = [stroke for child in part.children for stroke in child.strokes]
            assert len(taken) == len(set(taken)), char
            assert all(len(c.strokes) > 1 and set(c.strokes) < set(part.strokes) for c in part.children), char


def test_nearly_every_character_is_split():
    assert sum(bool(parts(char).children) for char in GB2312) > 0.98 * len(GB2312)


def test_one_name_is_one_shape_stroke_by_stroke(places):
    for name, found in places.items():
        assert len({len(own) for _, own in found}) == 1, name
        some = found[:: max(1, len(found) // 10)]
        shapes = np.stack([normalise(strokes_of(char)[own]) for char, own in some])
        assert distance(shapes[0], shapes).max() <= 2 * WORST_STROKE, name


@pytest.mark.parametrize(
    "twins",
    ["己记 已已 巳祀", "未味 末抹", "土吐 士吉", "日晴 曰汩", "天吞 夭沃", "戊茂 戌威 戍蔑", "刀切 力功",
     "干汗 千迁 于宇", "壬任 王汪", "礻社 衤补", "束速 朿刺", "今念 令冷", "市柿 巿肺"],
)  # fmt: skip
def test_near_twins_stay_apart(twins):
    pairs = twins.split()
    for twin, holder in pairs:
        assert next(name for name in names(holder) if name in dict(pairs)) == twin


@pytest.mark.parametrize(("short_top", "long_top", "lower"), [("土", "士", 2), ("未", "末", 1)])
def test_twins_that_differ_only_in_length(places, short_top, long_top, lower):
    def top_is_longer(name):
        widths = [np.ptp(skeleton(char)[own, :, 0], axis=1) for char, own in places[name] if char in GB2312]
        return {bool(width[0] > width[lower]) for width in widths}

    assert (top_is_longer(short_top), top_is_longer(long_top)) == ({False}, {True})


def test_the_splitter_finds_a_part_that_is_written_in_two_goes():
    whole = Splitter(parse_rules("困:s(囗,木)")).whole("困")
    assert top_level(whole) == [("囗", (0, 1, 6)), ("木", (2, 3, 4, 5))]


def test_a_wrongly_named_part_loses_its_name():
    splitter = Splitter(parse_rules("切:a(七,刀)\n功:a(工,刀)"))
    verdicts = judge(map(splitter.whole, "刀切功"))
    assert {char: v.name for (char, name, _), v in verdicts.items() if name == "刀"} == {
        "刀": "刀",
        "切": "刀",
        "功": "刀.2",
    }
