"""What a user can choose about a font. The command line and the API both fill in `Options`."""

from dataclasses import dataclass
from typing import Literal

from foundry.core.errors import InputError

Device = Literal["auto", "cpu", "cuda"]
Method = Literal["default", "paper"]
Charset = Literal["gb2312", "full"]

MAX_VARIANTS = 3
MIN_WEIGHT, MAX_WEIGHT = 0.7, 1.5
MAX_SEED = 2**32 - 1
MIN_SAMPLES = 50  # different hanzi with reference strokes; docs/quality.md has the measurement


@dataclass(frozen=True)
class Options:
    name: str = "My Handwriting"
    device: Device = "auto"
    seed: int = 0
    method: Method = "default"
    charset: Charset = "gb2312"
    variants: int = 2
    weight: float = 1.0

    def __post_init__(self) -> None:
        ranges = {"variants": (1, MAX_VARIANTS), "weight": (MIN_WEIGHT, MAX_WEIGHT), "seed": (0, MAX_SEED)}
        for option, (low, high) in ranges.items():
            if not low <= getattr(self, option) <= high:
                raise InputError("bad_option", f"Choose a value from {low} to {high} for {option}.")
