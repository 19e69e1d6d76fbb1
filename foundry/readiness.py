"""Whether a hand has enough samples for a font. Light enough for the web process."""

from collections.abc import Iterable

from foundry.errors import InputError
from foundry.options import MIN_SAMPLES
from foundry.reference.strokes import has_strokes


def require_enough(characters: Iterable[str]) -> None:
    count = sum(map(has_strokes, set(characters)))
    if count < MIN_SAMPLES:
        raise InputError(
            "too_few_samples",
            f"A font needs at least {MIN_SAMPLES} different Chinese characters and this hand has {count}: "
            f"write {MIN_SAMPLES - count} more.",
        )
