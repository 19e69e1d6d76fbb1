"""The way in to reading a free page."""

from foundry.intake.ink import Grey
from foundry.intake.pages.layout import find_layout
from foundry.intake.pages.result import FreePage
from foundry.intake.problems import Refusal

SMALLEST = 17  # pixels of a character in the photo; smaller ones have no shape left to keep


def read_page(rgb: Grey, text: str = "") -> FreePage:
    """The samples in a photo, (H, W, 3) bytes. `text` is what it may say, among other things.

    Raises Refusal: no_handwriting, only_print, too_small or too_blurred.
    """
    layout = find_layout(rgb)
    if layout is None:
        raise Refusal("no_handwriting")
    if layout.size < SMALLEST:
        raise Refusal("too_small")
    from foundry.intake.pages.stages import read_lines  # loads torch, which those refusals must not wait for

    return read_lines(rgb, layout, text)
