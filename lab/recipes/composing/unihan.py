"""Fields of Unicode's Unihan database."""

import bz2
import re
from functools import cache
from pathlib import Path

from foundry.training.sources import from_debian, member

FILES = {
    "kTotalStrokes": "IRGSources",
    "kCompatibilityVariant": "IRGSources",
    "kTGH": "OtherMappings",
    "kTraditionalVariant": "Variants",
    "kSimplifiedVariant": "Variants",
}


@cache
def _text(name: str, folder: Path) -> str:
    return bz2.decompress(member(from_debian("unicode-data", folder), f"*/Unihan_{name}.txt.bz2")).decode()


def field(name: str, folder: Path) -> dict[str, list[str]]:
    """Each character's values, with a code point as its character. The mainland's value comes first."""
    rows = re.findall(rf"\nU\+(\w+)\t{name}\t(.*)", _text(FILES[name], folder))
    return {
        chr(int(code, 16)): [chr(int(v[2:], 16)) if v.startswith("U+") else v for v in values.split()]
        for code, values in rows
    }
