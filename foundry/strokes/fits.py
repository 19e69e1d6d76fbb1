"""The bundled finder's view of each sample. The review and the build share it, so it looks only once."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from weakref import WeakKeyDictionary

import torch

from foundry.core.device import one_thread_a_task
from foundry.core.sample import Sample
from foundry.reference import Reference
from foundry.strokes.batches import frame_of
from foundry.strokes.find import Fit, find_strokes
from models.finder import Finder
from models.storage import pretrained

CPU = torch.device("cpu")

_found: WeakKeyDictionary[Reference, WeakKeyDictionary[Sample, Fit]] = WeakKeyDictionary()


def finder(device: torch.device = CPU) -> Finder:
    return _loaded(device)


@cache
def _loaded(device: torch.device) -> Finder:
    one_thread_a_task()
    with torch.random.fork_rng([]):  # making the network draws numbers, and only the first build makes it
        return pretrained(Finder()).to(device)


def fits_of(
    samples: Sequence[Sample],
    reference: Reference,
    device: torch.device = CPU,
    advance: Callable[[float], None] | None = None,
) -> list[Fit]:
    """As `find_strokes`."""
    found = _found.setdefault(reference, WeakKeyDictionary())
    if fresh := [sample for sample in samples if sample not in found]:
        found.update(zip(fresh, find_strokes(fresh, finder(device), reference, advance), strict=True))
    return [found[sample] for sample in samples]


def carried(fit: Fit, source: Sample, target: Sample) -> Fit:
    """The fit of `source` on `target`, which is the same writing at another size and place."""
    (corner, size), (new_corner, new_size) = frame_of(source.ink), frame_of(target.ink)
    scale = new_size / size
    skeleton = (fit.skeleton + 0.5 - corner) * scale + new_corner - 0.5
    return replace(fit, skeleton=skeleton, error=fit.error * scale.mean())
