"""Whether a hand has enough samples for a font. Light enough for the web process."""

from collections.abc import Iterable

from foundry.core.errors import InputError
from foundry.core.options import MIN_SAMPLES
from foundry.reference import Reference


def still_needed(characters: Iterable[str], reference: Reference) -> int:
    """How many more different hanzi a font needs."""
    return max(0, MIN_SAMPLES - sum(map(reference.has_strokes, set(characters))))


def require_enough(characters: Iterable[str], reference: Reference) -> None:
    if needed := still_needed(characters, reference):
        raise InputError(
            "too_few_samples",
            f"A font needs at least {MIN_SAMPLES} different Chinese characters "
            f"and this hand has {MIN_SAMPLES - needed}: write {needed} more.",
        )
