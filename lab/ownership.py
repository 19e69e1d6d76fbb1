"""How many parts are lifted with wrong ink from characters whose strokes are known."""

from dataclasses import replace

import numpy as np

from foundry.core.device import one_thread_a_task
from foundry.core.polylines import directions
from foundry.reference.charsets import GB2312
from foundry.reference.strokes import skeleton
from foundry.strokes.find import find_strokes
from foundry.strokes.match import FROM_AFAR, axis_of, matched, overlaid
from foundry.strokes.ownership import take_apart
from lab.known_strokes import known_sample, spoiled_parts
from models.finder import Finder
from models.storage import pretrained


def main() -> None:
    one_thread_a_task()
    for untidy in (1.0, 2.0):
        rng = np.random.default_rng(0)
        known = [known_sample(char, rng, untidy) for char in GB2312[::20]]
        samples = [answer.sample for answer in known]
        found, unaided = find_strokes(samples, pretrained(Finder())), []
        for sample, fit in zip(samples, found, strict=True):
            axis = axis_of(sample.ink)
            strokes = matched(fit.char, overlaid(skeleton(fit.char), axis), axis, directions(axis), FROM_AFAR)
            unaided.append(replace(fit, skeleton=strokes))
        for name, fits in (("matching alone", unaided), ("finder, then matching", found)):
            share = spoiled_parts(known, list(map(take_apart, samples, fits)))
            print(f"untidy {untidy}, {name}: {share:.1%} of parts spoiled")


if __name__ == "__main__":
    main()
