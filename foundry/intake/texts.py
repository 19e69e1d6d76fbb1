"""A user's text file as text."""

import json
from pathlib import Path

from foundry.core.errors import InputError
from foundry.intake.limits import MAX_LIST_BYTES


def read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_LIST_BYTES + 1)
    except OSError as error:
        raise InputError("unreadable_list", f"{path} cannot be opened; check the path.") from error
    if len(data) > MAX_LIST_BYTES:
        raise InputError("list_too_large", f"{path} is over {MAX_LIST_BYTES >> 20} MB; shorten it.")
    return decode_text(data, str(path))


def decode_text(data: bytes, name: str) -> str:
    try:
        return data.decode(json.detect_encoding(data))  # UTF-8, or what a BOM says
    except UnicodeDecodeError as error:
        raise InputError(
            "list_not_utf8",
            f"{name} is not UTF-8 text; save it as UTF-8 (in Notepad: File, Save as, Encoding).",
        ) from error
