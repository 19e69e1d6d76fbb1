"""What a user can choose about a font. The command line and the API both fill in `Options`."""

from dataclasses import dataclass
from typing import Literal

from foundry.core.errors import InputError

Device = Literal["auto", "cpu", "cuda"]
Method = Literal["default", "paper"]
Charset = Literal["standard", "gb2312", "full"]
Script = Literal["simplified", "traditional"]
Spacing = Literal["natural", "even"]

MAX_VARIANTS = 3
MIN_WEIGHT, MAX_WEIGHT = 0.7, 1.5
MAX_SLANT = 20  # degrees, either way
MAX_ALSO = 2000  # characters
MAX_SEED = 2**32 - 1
MIN_SAMPLES = 50  # different hanzi with reference strokes; docs/quality.md has the measurement


@dataclass(frozen=True)
class Options:
    """`also` adds characters to the `charset`. `slant` is in degrees, to the right, on top of the hand's own.

    `tidy` runs from 0, the hand as it is, to 1, at which its sizes and tilt are evened.
    """

    name: str = "My Handwriting"
    device: Device = "auto"
    seed: int = 0
    method: Method = "default"
    charset: Charset = "standard"
    variants: int = 2
    weight: float = 1.0
    also: str = ""
    script: Script = "simplified"
    spacing: Spacing = "natural"
    slant: float = 0.0
    tidy: float = 0.0

    def __post_init__(self) -> None:
        ranges = {
            "variants": (1, MAX_VARIANTS),
            "weight": (MIN_WEIGHT, MAX_WEIGHT),
            "seed": (0, MAX_SEED),
            "slant": (-MAX_SLANT, MAX_SLANT),
            "tidy": (0, 1),
        }
        for option, (low, high) in ranges.items():
            if not low <= getattr(self, option) <= high:
                raise InputError("bad_option", f"Choose a value from {low} to {high} for {option}.")
        if len(self.also) > MAX_ALSO:
            raise InputError("bad_option", f"Name at most {MAX_ALSO} characters for also.")
