"""The reader together with the review of strokes."""

import cv2
import numpy as np

from foundry.core.sample import Sample
from foundry.intake.reading import read_file
from foundry.intake.storage import to_png
from tests.intake.paper import filled, ink, photographed, saved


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
