"""What a sheet says about itself, in the two strips of squares at its top and bottom."""

import hashlib
import struct
import threading
import zlib
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from reedsolo import ReedSolomonError, RSCodec

from foundry.intake.problems import Refusal
from foundry.intake.sheets.geometry import CELLS, Paper

VERSION = 1
TEXT_BYTES = 2 * CELLS  # of UTF-16, so a character beyond the BMP takes the room of two
PARITY_BYTES = 67  # mends any 33 of the 255 bytes
PAPER_NUMBERS: tuple[Paper, ...] = ("a4", "letter")

_BODY = struct.Struct(f">BBBB{TEXT_BYTES}s")
# Makes every part of the strips about half black, which lets the reader set its threshold locally.
_MASK = np.frombuffer(hashlib.shake_128(b"handfont").digest(256), np.uint8)
_CODEC = RSCodec(PARITY_BYTES, fcr=0, prim=0x11D, generator=2)
_CODEC_LOCK = threading.Lock()  # reedsolo keeps its tables in globals


@dataclass(frozen=True)
class PageCode:
    """`page` counts from 1. `characters` holds one for each box, row by row."""

    paper: Paper
    page: int
    pages: int
    characters: str


def encode(code: PageCode, version: int = VERSION) -> NDArray[np.bool_]:
    """(256, 8), True for a black module."""
    text = code.characters.encode("utf-16-be")
    body = _BODY.pack(version, PAPER_NUMBERS.index(code.paper), code.page, code.pages, text)
    with _CODEC_LOCK:
        word = bytes(_CODEC.encode(body + zlib.crc32(body).to_bytes(4)))
    return np.unpackbits(np.frombuffer(word + b"\0", np.uint8) ^ _MASK).reshape(-1, 8).astype(bool)


def decode(modules: NDArray[np.bool_]) -> PageCode | None:
    """None where the modules are past mending."""
    word = (np.packbits(modules.ravel()) ^ _MASK).tobytes()[:-1]
    if not _is_intact(word):
        with _CODEC_LOCK, suppress(ReedSolomonError):
            word = bytes(_CODEC.decode(word)[0])
    if not _is_intact(word):
        return None
    version, paper, page, pages, text = _BODY.unpack_from(word)
    if version != VERSION:
        raise Refusal("newer_sheet")
    try:
        return PageCode(PAPER_NUMBERS[paper], page, pages, text.decode("utf-16-be").rstrip("\0"))
    except (IndexError, UnicodeDecodeError):
        return None


def _is_intact(word: bytes) -> bool:
    return zlib.crc32(word[: _BODY.size]) == int.from_bytes(word[_BODY.size : _BODY.size + 4])


def paginate(characters: str) -> list[str]:
    """The characters of each page, as many as its code holds."""
    pages, room = [""], TEXT_BYTES
    for char in characters:
        size = len(char.encode("utf-16-be"))
        if size > room:
            pages.append("")
            room = TEXT_BYTES
        pages[-1] += char
        room -= size
    return pages
