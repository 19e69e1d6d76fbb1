"""What a page of handwriting gave."""

from dataclasses import dataclass

from foundry.core.sample import Sample

# Four (x, y) corners, clockwise from a character's top left, as shares of the picture's width and height.
Quad = tuple[tuple[float, float], ...]


@dataclass(frozen=True)
class FreePage:
    """`samples` are in reading order, with final doubts, and `places` has one quad for each.

    `signature` describes the hand for `writers.strangers`, and is empty where there is too little writing.
    `seen` counts the handwritten characters, taken or not.
    """

    samples: tuple[Sample, ...]
    places: tuple[Quad, ...]
    signature: tuple[float, ...]
    seen: int
