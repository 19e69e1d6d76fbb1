"""The reader together with the review of strokes."""

import cv2
import numpy as np
import pytest

from foundry.core.sample import Sample
from foundry.intake.reading import read_character, read_file, read_files, read_strokes
from foundry.intake.storage import to_png
from foundry.reference import bundled
from tests.intake.paper import filled, ink, photographed, saved, strokes


def test_swapped_and_scribbled_cells_are_flagged(review, few):
    zigzag = np.int32([(55 + 12 * step, 60 + 135 * (step % 2)) for step in range(13)])
    scribbled = cv2.polylines(ink("岁").copy(), [zigzag], False, 255, 8)
    page = filled(few, instead={"永": ink("国"), "岁": scribbled})
    (reading,) = read_file("page.jpg", saved(photographed(page)))
    doubts = {sample.char: sample.doubt for sample in reading.samples if sample.doubt}
    assert doubts.pop("岁") in ("crossed_out", "another_character")  # a scribble is also no 岁
    assert doubts == {"永": "another_character"}


def test_a_stored_sample_is_judged_again_only_when_it_is_renamed(review):
    confirmed, swapped = (
        to_png(Sample("永", ink("国"), "sheet", doubt)) for doubt in (None, "another_character")
    )
    cases = [("永.png", confirmed), ("永.png", swapped), ("国.png", swapped), ("和.png", confirmed)]
    doubts = [read_file(*case)[0].samples[0].doubt for case in cases]
    assert doubts == [None, "another_character", None, "another_character"]


def lines(char):
    return [line.tolist() for line in strokes(char)]


@pytest.mark.parametrize("char", "二人十口永我懂𠮷\U0003134a")
def test_a_stray_dot_or_an_abandoned_stroke_is_unfinished(review, char):
    assert read_strokes(char, [[(0.4, 0.6)]]).doubt == "unfinished"
    first = lines(char)[:1] if bundled().has_strokes(char) else lines("一")
    assert read_strokes(char, first).doubt == "unfinished"


def test_whole_characters_pass_on_the_pad(review):
    assert {read_strokes(char, lines(char)).doubt for char in "一乙二卜人八丁了永懂"} == {None}
    assert {read_strokes(char, [[(0.3, 0.8), (0.32, 0.82)]]).doubt for char in ".。丶"} == {None}
    assert read_strokes("一", [[(0.5, 0.5)]]).doubt == "unfinished"


def test_every_way_in_and_every_batch_gives_the_same_doubts(review):
    labels = bundled().by_frequency()[40:80]
    written = [labels[at - 1] if at % 8 == 0 else char for at, char in enumerate(labels)]
    files = [
        (f"{char}.png", saved(255 - ink(shown), "PNG")) for char, shown in zip(labels, written, strict=True)
    ]
    expected = [char != shown for char, shown in zip(labels, written, strict=True)]
    together = [reading.samples[0].doubt for reading in read_files(files)]
    assert [doubt is not None for doubt in together] == expected
    assert [read_character(name[0], data).doubt for name, data in files] == together
    assert [
        bool(read_strokes(c, lines(shown)).doubt) for c, shown in zip(labels, written, strict=True)
    ] == expected


def test_another_character_is_named(review):
    assert read_strokes("永", lines("国")).others == "国"
