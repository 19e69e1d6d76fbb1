"""What a user can choose about a written page, and the limits on what is written."""

from dataclasses import dataclass
from typing import Literal

from foundry.core.errors import InputError
from foundry.core.options import MAX_SEED

Ruling = Literal["plain", "ruled", "letter", "squared"]
PageSize = Literal["a4", "letter"]
Format = Literal["pdf", "png", "svg"]

MAX_CHARACTERS = 100_000  # a long essay has 5000
MAX_PAGES = 300
MAX_TEXT_BYTES = 50 * 2**20  # of a file; a .docx may be mostly pictures
MIN_SIZE, MAX_SIZE = 3.0, 30.0  # mm
DPI = 300

PAGE_SIZES = {"a4": (210.0, 297.0), "letter": (215.9, 279.4)}  # mm
# The colours of real pens. Any other CSS name means what it does in CSS.
INKS = {"black": "#17171c", "blue": "#1b3494", "blue-black": "#182450", "red": "#bf2026", "pencil": "#4d4d52"}


@dataclass(frozen=True)
class WritingOptions:
    """`size` is a typical hanzi's longer side in mm; None suits it to the paper.

    `neatness` runs from 0, hurried, to 1, careful. Without `indent`, paragraphs start as they were typed.
    """

    paper: Ruling = "plain"
    page_size: PageSize = "a4"
    ink: str = "black"
    size: float | None = None
    neatness: float = 0.5
    vertical: bool = False
    indent: bool = True
    seed: int = 0

    def __post_init__(self) -> None:
        ranges = {"size": (MIN_SIZE, MAX_SIZE), "neatness": (0, 1), "seed": (0, MAX_SEED)}
        for option, (low, high) in ranges.items():
            if (value := getattr(self, option)) is not None and not low <= value <= high:
                raise InputError("bad_option", f"Choose a value from {low:.0f} to {high:.0f} for {option}.")
        self.colour()

    def colour(self) -> tuple[int, ...]:
        """The ink as red, green and blue, 0 to 255."""
        from PIL import ImageColor

        name = self.ink.strip().lower()
        # A shell takes an unquoted # for a comment, so people leave it out.
        bare_hex = len(name) == 6 and not name.strip("0123456789abcdef")
        try:
            colour = ImageColor.getrgb(INKS.get(name, "#" * bare_hex + name))
            return tuple(min(part, 255) for part in colour[:3])
        except ValueError:
            message = f"Choose {', '.join(INKS)}, or a colour such as #1b3494, for ink."
            raise InputError("bad_option", message) from None
