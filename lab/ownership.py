"""How many parts are lifted with wrong ink from characters whose strokes are known."""

import numpy as np

from foundry.core.device import one_thread_a_task
from foundry.reference import GB2312, bundled
from foundry.strokes.fits import finder, fits_of
from foundry.strokes.ownership import take_apart
from foundry.strokes.views import looked_again
from lab.known_strokes import known_sample, spoiled_parts


def main() -> None:
    one_thread_a_task()
    for untidy in (1.0, 2.0):
        rng = np.random.default_rng(0)
        known = [known_sample(char, rng, untidy) for char in GB2312[::20]]
        samples = [answer.sample for answer in known]
        fits = looked_again(samples, fits_of(samples, bundled()), finder(), bundled())
        share = spoiled_parts(known, list(map(take_apart, samples, fits)))
        print(f"untidy {untidy}: {share:.1%} of parts spoiled")


if __name__ == "__main__":
    main()
