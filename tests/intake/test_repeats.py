"""The same writing photographed again, and the same characters written again."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from foundry.core.sample import SIDE, Sample
from foundry.intake.inputs import by_character
from foundry.intake.reading import Reading, read_file
from foundry.intake.repeats import earlier_readings
from tests.intake.paper import ink, photographed, saved


def same_writing(a, b):
    return earlier_readings([a], [b]) == [[0]]


def written_again(char, seed):
    """With the few pixels' difference that a steady hand shows."""
    rng = np.random.default_rng(seed)
    wobble = cv2.resize(rng.normal(0, 5, (6, 6, 2)), (SIDE, SIDE), interpolation=cv2.INTER_CUBIC)
    y, x = np.indices((SIDE, SIDE), np.float32)
    return cv2.remap(
        ink(char), x + np.float32(wobble[..., 0]), y + np.float32(wobble[..., 1]), cv2.INTER_LINEAR
    )


@pytest.fixture(scope="module")
def two_photos(scan, photo):
    poor = cv2.resize(
        photographed(scan, shadow=0.5, curl=0.03, seed=7), (1280, 1707), interpolation=cv2.INTER_AREA
    )
    return [read_file("page.jpg", saved(picture))[0] for picture in (poor, photo)]


def test_a_second_photo_replaces_the_first(two_photos, few):
    poor, good = two_photos
    assert all(same_writing(a, b) for a, b in zip(poor.samples, good.samples, strict=True))
    assert by_character(two_photos) == {sample.char: [sample] for sample in good.samples}
    assert "".join(by_character(two_photos)) == few


def test_a_doubtful_second_reading_leaves_the_first(two_photos):
    poor, good = two_photos
    blurred = Reading("", samples=tuple(replace(sample, doubt="blurred") for sample in poor.samples))
    assert by_character([good, blurred]) == {sample.char: [sample] for sample in good.samples}


def test_a_page_that_is_known_again_pairs_its_spoiled_cells(two_photos):
    poor, good = (reading.samples for reading in two_photos)
    creased = replace(poor[0], ink=cv2.line(poor[0].ink.copy(), (20, 60), (240, 66), 255, 6))
    assert not same_writing(creased, good[0])
    assert earlier_readings(good, [creased, *poor[1:]]) == [[at] for at in range(len(good))]


@pytest.mark.parametrize("seed", range(3))
def test_a_page_written_again_is_new(two_photos, few, seed):
    again = [Sample(char, written_again(char, (seed, ord(char))), "sheet") for char in few]
    assert earlier_readings(again, two_photos[1].samples) == [[]] * len(few)


def test_writing_on_a_screen_is_always_new():
    assert not same_writing(Sample("永", ink("永"), "pen"), Sample("永", ink("永"), "pen"))


def test_a_simple_character_that_matches_by_chance_is_new(few):
    first, second = (
        [
            *(Sample(c, ink(c), "page") for c in "一。。。，，，"),
            *(Sample(c, written_again(c, (seed, ord(c))), "page") for c in few),
        ]
        for seed in range(2)
    )
    assert not any(earlier_readings(second, first))


def test_its_twin_is_found_among_many_without_aligning_them_all(monkeypatch):
    stored = [Sample("的", written_again("的", seed), "page") for seed in range(40)]
    aligned, align = [], cv2.findTransformECC
    monkeypatch.setattr(cv2, "findTransformECC", lambda *given: aligned.append(1) or align(*given))
    again = replace(
        stored[23],
        ink=cv2.warpAffine(stored[23].ink, cv2.getRotationMatrix2D((120, 130), 2, 0.9), (SIDE, SIDE)),
    )
    assert earlier_readings([again], stored) == [[23]]
    assert len(aligned) < 10
