"""A font's version, which is the time of its build, so that a later build replaces an installed one."""

import os
import time
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Self

START = int(datetime(2020, 1, 1, tzinfo=UTC).timestamp())
STEP = 4  # seconds to each 0.0001 of the number; a font's number ends at 32767, which comes in 2061
FIRST, LAST = 2.0, 32767.0  # release 0.3.0 gave every font 1.0


@dataclass(frozen=True, order=True)
class Version:
    """`seconds` count from 1970."""

    seconds: int

    @classmethod
    def now(cls) -> Self:
        """Or that of SOURCE_DATE_EPOCH, which makes a build repeatable."""
        return cls(int(os.environ.get("SOURCE_DATE_EPOCH") or time.time()))

    @property
    def moment(self) -> datetime:
        return datetime.fromtimestamp(self.seconds, UTC)

    @property
    def number(self) -> float:
        return min(FIRST + max(self.seconds - START, 0) // STEP / 10_000, LAST)

    def __str__(self) -> str:
        return f"{self.number:.4f}"
