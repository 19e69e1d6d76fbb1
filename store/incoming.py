"""Samples on their way into the store. Reader processes make them, and should not wait for SQLAlchemy."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class NewSample:
    """One with a `score`, 0 to 1, was cut from running text. It ranks by that, below all that have none."""

    char: str
    source: str
    doubt: str | None
    digest: str
    png: bytes
    others: str = ""
    score: float = 0.0
    photographed: bool = False  # so that it may show writing that another photo has shown


@dataclass(frozen=True)
class NewPage:
    """What one picture gave. Only a free page has a `signature`."""

    samples: Sequence[NewSample]
    signature: Sequence[float] | None = None
