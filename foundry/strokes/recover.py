"""The stage that takes every sample apart."""

from collections.abc import Mapping, Sequence
from dataclasses import fields
from functools import partial

import numpy as np

from foundry.core.cache import Arrays
from foundry.core.context import Context
from foundry.core.parallel import in_batches
from foundry.core.sample import Sample
from foundry.reference import Reference
from foundry.strokes.fits import carried, finder, fits_of
from foundry.strokes.ownership import Donor, take_apart
from foundry.strokes.views import looked_again

TABLES = [field.name for field in fields(Donor) if field.name not in ("char", "radius")]
# Up to this share of the donors is cached beside the others, which spares a rebuild writing 50 MB again.
ADDED_SHARE = 0.1


def packed(donors: dict[str, Donor]) -> Arrays:
    arrays = {name: np.concatenate([getattr(d, name).ravel() for d in donors.values()]) for name in TABLES}
    shapes = {
        f"{name} shapes": np.array([getattr(d, name).shape for d in donors.values()]) for name in TABLES
    }
    chars, radii = np.array([d.char for d in donors.values()]), np.array([d.radius for d in donors.values()])
    return {"digests": np.array(list(donors)), "chars": chars, "radius": radii, **arrays, **shapes}


def unpacked(arrays: Arrays) -> dict[str, Donor]:
    tables = {}
    for name in TABLES:
        shapes = arrays[f"{name} shapes"]
        tables[name] = list(map(np.reshape, np.split(arrays[name], shapes.prod(1).cumsum()[:-1]), shapes))
    return {
        key: Donor(char=char, radius=radius, **{name: tables[name][at] for name in TABLES})
        for at, (key, char, radius) in enumerate(
            zip(*(arrays[name].tolist() for name in ("digests", "chars", "radius")), strict=True)
        )
    }


def recover_strokes(
    samples: Sequence[Sample],
    reference: Reference,
    context: Context,
    originals: Mapping[Sample, Sample] | None = None,
) -> list[Donor]:
    """A donor for each levelled sample. Only those that the cache lacks cost time.

    The finder looks at their `originals` where they are given, as the review may have done already.
    """
    advance = partial(context.progress.advance, "strokes")
    cache, digests = context.cache, [sample.digest for sample in samples]
    most, added = (
        unpacked(saved) if (saved := cache.load(stage, ())) else {} for stage in ("strokes", "added")
    )
    known = most | added
    if fresh := {key: sample for key, sample in zip(digests, samples, strict=True) if key not in known}:
        seen = [(originals or {}).get(sample, sample) for sample in fresh.values()]
        fits = fits_of(seen, reference, context.device, lambda done: advance(done / 2))
        fits = looked_again(seen, fits, finder(context.device), reference)
        donors = in_batches(
            lambda batch: [take_apart(sample, carried(fit, old, sample)) for sample, old, fit in batch],
            list(zip(fresh.values(), seen, fits, strict=True)),
            lambda done: advance((1 + done) / 2),
        )
        known |= dict(zip(fresh, donors, strict=True))
        others = [key for key in digests if key not in most]
        stage, keys = ("added", others) if len(others) <= ADDED_SHARE * len(digests) else ("strokes", digests)
        cache.save(stage, (), keys, packed({key: known[key] for key in keys}))
    return [known[key] for key in digests]
