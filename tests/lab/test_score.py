import cv2
import numpy as np
import pytest

from foundry.hanzi.tuning import TUNED
from lab.score import changed
from lab.scoring.likeness import told_apart
from lab.scoring.measures import loops


@pytest.mark.parametrize(("distance", "accuracy"), [(0, 0.5), (0.5, 0.599), (2, 0.841)])
def test_the_estimate_is_the_accuracy_of_the_best_classifier(distance, accuracy):
    rng = np.random.default_rng(0)
    characters = rng.normal(0, 0.8, (2000, 20))
    written, made = characters + rng.normal(0, 0.6, (2, *characters.shape))
    made[:, 3] += distance
    assert told_apart(written, made) == pytest.approx(accuracy, abs=0.012)


def test_loops_are_holes_but_not_pinholes():
    ink = cv2.circle(np.zeros((256, 256), np.uint8), (100, 100), 30, 1, 9)
    ink[70, 100] = 0
    assert loops(ink > 0) == 1


def test_tuned_values_are_changed_by_name():
    tuning = changed(TUNED, "costs.seam=0.25,retries.tries=1")
    assert (tuning.costs.seam, tuning.retries.tries, tuning.flaws) == (0.25, 1, TUNED.flaws)
