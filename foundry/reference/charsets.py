"""Which characters a font holds, how common each is, and which ones the sheets ask for."""

from functools import cache

from foundry.reference import strokes
from foundry.reference.packed import DATA


def _gb2312() -> str:
    """Rows 16 to 87 of the standard; the last five places of row 55 are empty."""
    codes = ((row, cell) for row in range(16, 88) for cell in range(1, 90 if row == 55 else 95))
    return bytes(0xA0 + number for code in codes for number in code).decode("gb2312")


def _big5_common() -> str:
    """Big5's first level, from A440 to C67E."""
    trails = [*range(0x40, 0x7F), *range(0xA1, 0xFF)]
    codes = [(lead, trail) for lead in range(0xA4, 0xC7) for trail in trails if (lead, trail) <= (0xC6, 0x7E)]
    return bytes(number for code in codes for number in code).decode("big5")


GB2312 = _gb2312()
BIG5_COMMON = _big5_common()


@cache
def full() -> str:
    """Every character with reference strokes: GB2312, then the others by code point."""
    return "".join(dict.fromkeys(GB2312 + strokes.characters()))


@cache
def _frequencies() -> dict[str, float]:
    counts = {
        line[0]: int(line.split()[1]) for line in (DATA / "frequency.txt").read_text("utf-8").splitlines()
    }
    total = sum(counts.values())
    return {char: count / total for char, count in counts.items()}


def frequency(char: str) -> float:
    """The share of the hanzi in running text that are `char`; 0 for one that was never counted."""
    return _frequencies().get(char, 0.0)


@cache
def by_frequency() -> str:
    """All of `full()`, commonest first."""
    return "".join(sorted(full(), key=frequency, reverse=True))


@cache
def sheet_characters() -> str:
    """The 775 characters of the standard sheets, most useful first."""
    return "".join((DATA / "sheet-simplified.txt").read_text("utf-8").split())
