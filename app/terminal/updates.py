"""`handfont make --update`: the earlier font, and what became of it."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from foundry.core.errors import InputError

if TYPE_CHECKING:
    from foundry.font.lineage import Earlier

SHOWN = 30  # characters of each kind; the report has them all
CHANGES = {
    "written": "newly written",
    "improved": "improved by new samples",
    "replaced": "made again, as their parts were removed or turned down",
    "chosen": "as you picked or touched them up",
    "added": "added",
}


def read_font(ttf: Path) -> "Earlier | None":
    """None for a font of release 0.3.0."""
    try:
        files = ttf.read_bytes(), ttf.with_suffix(".report.json").read_bytes()
    except OSError as error:
        message = f"{error.filename} cannot be read ({error.strerror}); --update needs a font and its report."
        raise InputError("no_earlier_font", message) from error

    from foundry.font.lineage import read_earlier

    try:
        return read_earlier(*files)
    except InputError as error:
        raise InputError(error.code, f"{ttf}: {error}") from None


def describe_changes(ttf: Path, changes: dict[str, Any] | None) -> list[str]:
    if changes is None:
        return [
            f"This is a fresh start: {ttf} is from release 0.3.0, or has another seed, method or tidiness."
        ]
    lines = [
        f"  {len(chars)} {words}: {chars[:SHOWN]}{'…' * (len(chars) > SHOWN)}"
        for why, words in CHANGES.items()
        if (chars := changes[why])
    ]
    lines.insert(0, f"The hanzi are those of {ttf}, but for:" if lines else f"Every hanzi is that of {ttf}.")
    if changes["fresh_start_advised"]:
        lines.append("A fresh start would now be much better: run this again without --update.")
    return lines
