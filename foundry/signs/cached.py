"""Keeps a hand's signs from one build to the next, since new hanzi do not change them."""

import json
from collections.abc import Sequence

import numpy as np

from foundry.core.cache import Arrays, Cache
from foundry.core.glyph import Pen
from foundry.core.options import Options
from foundry.core.sample import Sample
from foundry.signs.bitmap import Bitmap, Sign
from foundry.signs.make import make_signs


def cached_signs(samples: Sequence[Sample], pen: Pen, options: Options, cache: Cache) -> list[Sign]:
    """What `make_signs` gives."""
    choices = options.seed, options.variants, options.weight, options.script
    settings = [sample.digest for sample in samples], pen, choices
    if saved := cache.load("signs", settings):
        return _unpacked(saved)
    signs = make_signs(samples, pen, options)
    cache.save("signs", settings, (), _packed(signs))
    return signs


def _packed(signs: Sequence[Sign]) -> Arrays:
    rows = [
        (
            each.char,
            each.advance,
            each.form,
            each.role,
            each.bitmap.left,
            each.bitmap.bottom,
            each.bitmap.ink.shape,
        )
        for each in signs
    ]
    inks = np.concatenate([each.bitmap.ink.ravel() for each in signs])
    return {"rows": np.frombuffer(json.dumps(rows).encode(), np.uint8), "inks": np.packbits(inks)}


def _unpacked(saved: Arrays) -> list[Sign]:
    inks, signs, at = np.unpackbits(saved["inks"]).view(np.bool_), [], 0
    for char, advance, form, role, left, bottom, (height, width) in json.loads(saved["rows"].tobytes()):
        ink, at = inks[at : at + height * width].reshape(height, width), at + height * width
        signs.append(Sign(char, Bitmap(ink, left, bottom), advance, form, role))
    return signs
