"""A hand's levelled samples, sorted by what the engine can do with them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from foundry.core.characters import is_hanzi
from foundry.core.sample import Sample
from foundry.reference import Reference
from foundry.strokes.level import levelled


@dataclass(frozen=True)
class Hand:
    """`teachers` are those `hanzi` that have reference strokes, by character: they teach, and lend parts.

    `originals` has each sample as it was read.
    """

    hanzi: list[Sample]
    signs: list[Sample]
    teachers: list[Sample]
    originals: Mapping[Sample, Sample] = field(default_factory=dict)


def level_hand(samples: Sequence[Sample], reference: Reference) -> Hand:
    originals = levelled(samples, reference)
    hanzi = [sample for sample in originals if is_hanzi(sample.char)]
    teachers = sorted((s for s in hanzi if reference.has_strokes(s.char)), key=lambda sample: sample.char)
    return Hand(hanzi, [sample for sample in originals if not is_hanzi(sample.char)], teachers, originals)
