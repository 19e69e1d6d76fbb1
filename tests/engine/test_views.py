from dataclasses import replace

import numpy as np

from foundry.core.sample import SIDE
from foundry.reference import GB2312, bundled
from foundry.strokes import views
from foundry.strokes.find import find_strokes
from foundry.strokes.fits import finder
from foundry.strokes.match import axis_of, misfit
from lab.known_strokes import known_sample


def untidy(text):
    rng = np.random.default_rng(0)
    return [known_sample(char, rng, 2.5).sample for char in text]


def test_looking_again_brings_unsure_strokes_nearer_their_ink():
    samples = untidy(GB2312[::250])
    first = find_strokes(samples, finder(), bundled())
    once, closely = (
        np.mean([misfit(fit.skeleton, axis_of(s.ink)) for s, fit in zip(samples, fits, strict=True)])
        for fits in (first, views.looked_again(samples, first, finder(), bundled()))
    )
    assert closely < 0.98 * once


def test_views_that_agree_outweigh_a_first_look_that_missed():
    (sample,) = untidy("永")
    (right,) = find_strokes([sample], finder(), bundled())
    others = [
        replace(right, skeleton=(right.skeleton - SIDE / 2) @ slant.T + SIDE / 2) for slant in views.SLANTS
    ]
    merged = views.merged(sample, replace(right, skeleton=right.skeleton + 30), others)
    assert np.abs(merged.skeleton - right.skeleton).max() < 1
    assert merged.skeleton.dtype == merged.error.dtype == np.float32
