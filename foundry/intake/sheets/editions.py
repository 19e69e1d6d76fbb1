"""Which characters our own sheets ask for, and which pages are theirs."""

import string
import zlib
from functools import cache
from typing import get_args

from foundry.core.options import Script
from foundry.intake.characters import ASCII_SIGNS, PUNCTUATION
from foundry.intake.sheets.code import paginate
from foundry.intake.sheets.geometry import CELLS, COLUMNS
from foundry.reference import bundled

# The CRC-32 of each page's characters, in UTF-8, on the sheets of earlier releases. People keep those.
EARLIER_PAGES = (
    0x566FE98D, 0xBBC95DF1, 0xFB02A099, 0x4B72C05D, 0x524C42CF,
    0x048EF0C1, 0xEF8AD69F, 0x2F00C800, 0x23100851, 0xB566AEBA,
)  # fmt: skip
# The last row of the first page, so that a writer who stops early has punctuation. Digits end the second.
FIRST_MARKS: dict[Script, str] = {"simplified": "，。、；：？！“”…", "traditional": "，。、；：？！「」…"}


def default_characters(script: Script = "simplified") -> str:
    """What our sheets ask for, in order."""
    hanzi, room = bundled().sheet_characters(script), CELLS - COLUMNS
    first_pages = hanzi[:room] + FIRST_MARKS[script] + hanzi[room : 2 * room] + string.digits
    return "".join(dict.fromkeys(first_pages + hanzi + PUNCTUATION + ASCII_SIGNS))


def is_own_list(page: str) -> bool:
    """Whether a page with these characters comes from a user's list, rather than from our sheets."""
    return page not in _pages() and zlib.crc32(page.encode()) not in EARLIER_PAGES


@cache
def _pages() -> list[str]:
    return [page for script in get_args(Script) for page in paginate(default_characters(script))]
