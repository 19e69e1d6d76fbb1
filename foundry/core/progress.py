"""How the pipeline tells its caller how far it is."""

from typing import Protocol

# Each stage, in order, with its usual share of a build's time.
STAGES = {"strokes": 0.12, "style": 0.38, "glyphs": 0.4, "font": 0.1}


class Progress(Protocol):
    def advance(self, stage: str, done: float) -> None:
        """`done` is the finished share of `stage`, 0 to 1."""

    def preview(self, png: bytes) -> None:
        """One sentence in the hand, ready long before the font."""

    def notice(self, message: str) -> None:
        """Something that the user should read now."""


class Silent:
    """For a caller that wants no news."""

    def advance(self, stage: str, done: float) -> None:
        pass

    def preview(self, png: bytes) -> None:
        pass

    def notice(self, message: str) -> None:
        pass


def overall(stage: str, done: float) -> float:
    """The finished share of the whole build."""
    earlier = list(STAGES)[: list(STAGES).index(stage)]
    return sum(STAGES[name] for name in earlier) + STAGES[stage] * done
