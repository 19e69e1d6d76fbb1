import numpy as np

from foundry.core.context import start_build
from foundry.core.options import Options
from foundry.core.progress import Silent
from foundry.reference import bundled
from foundry.strokes import fits
from foundry.strokes.doubts import review
from foundry.strokes.hand import level_hand
from foundry.strokes.recover import recover_strokes


def test_the_build_reuses_the_reviews_fit_on_the_levelled_sample(write, recover, monkeypatch):
    samples = write("永清国")
    hand = level_hand(review(samples, bundled()), bundled())
    afresh = recover(hand.teachers)
    monkeypatch.setattr(fits, "find_strokes", None)
    context = start_build(Options(device="cpu"), Silent())
    reused = recover_strokes(hand.teachers, bundled(), context, hand.originals)
    for ours, theirs in zip(reused, afresh, strict=True):
        assert np.linalg.norm(ours.skeleton - theirs.skeleton, axis=2).mean() < 1
