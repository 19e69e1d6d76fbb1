"""Which characters our own sheets ask for, and which pages are theirs."""

import zlib
from functools import cache

from foundry.intake.characters import ASCII_SIGNS, PUNCTUATION
from foundry.intake.sheets.code import paginate
from foundry.reference.charsets import sheet_characters

# The CRC-32 of each page's characters, in UTF-8, on the sheets of earlier releases. People keep those.
EARLIER_PAGES = (
    0x566FE98D, 0xBBC95DF1, 0xFB02A099, 0x4B72C05D, 0x524C42CF,
    0x048EF0C1, 0xEF8AD69F, 0x2F00C800, 0x23100851, 0xB566AEBA,
)  # fmt: skip


def default_characters() -> str:
    return sheet_characters() + PUNCTUATION + ASCII_SIGNS


def is_own_list(page: str) -> bool:
    """Whether a page with these characters comes from a user's list, rather than from our sheets."""
    return page not in _pages() and zlib.crc32(page.encode()) not in EARLIER_PAGES


@cache
def _pages() -> list[str]:
    return paginate(default_characters())
