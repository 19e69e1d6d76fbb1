"""The files inside a ZIP, and the order in which the files of a ZIP or a folder count."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass

from foundry.intake import limits
from foundry.intake.characters import named_character
from foundry.intake.problems import Refusal

CLUTTER_NAMES = {"__macosx", "thumbs.db", "ehthumbs.db", "desktop.ini", "icon\r", "@eadir"}
CLUTTER_SUFFIXES = (".json", ".txt", ".md", ".xml", ".xmp", ".aae", ".ttf", ".woff2")
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, OverflowError, RuntimeError)


@dataclass
class Allowance:
    """What is left for a ZIP and the ZIPs within it together."""

    files: int = limits.MAX_FILES
    size: int = limits.MAX_UNZIPPED_BYTES


def is_zip(data: bytes) -> bool:
    return data.startswith((b"PK\3\4", b"PK\5\6", b"PK\7\x08"))


def is_clutter(path: str) -> bool:
    """What systems and exports leave among pictures, unasked."""
    *folders, name = path.lower().split("/")
    hidden = [part for part in folders if part.startswith(".") and part not in (".", "..")]
    if hidden or CLUTTER_NAMES.intersection([*folders, name]) or name.endswith(CLUTTER_SUFFIXES):
        return True
    return name.startswith(".") and (name.startswith("._") or not named_character(name))


def reading_order(path: str) -> tuple[list[str | int], int]:
    """By name, with numbers by value, so that a page taken again comes later and is chosen.

    Copies of one character go the other way: `永.png` is chosen, and `永 (2).png` is its second form.
    """
    folder, _, name = path.rpartition("/")
    named = named_character(name)
    stem = named[0] if named and not name[0].isdigit() else name.rsplit(".", 1)[0].casefold()
    pieces = re.split(r"([0-9]{1,18})", f"{folder.casefold()}/{stem}")
    return [int(piece) if at % 2 else piece for at, piece in enumerate(pieces)], -named[1] if named else 0


def members(data: bytes, allowance: Allowance) -> Iterator[tuple[str, bytes | Refusal]]:
    """Each file's path and content, in reading order. A ZIP past the allowance is refused whole."""
    if data.count(b"PK\1\2") > 2 * limits.MAX_FILES:  # before a huge directory is parsed
        raise Refusal("too_many_files")
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except _ZIP_ERRORS as error:
        raise Refusal("damaged_file") from error
    entries = archive.infolist()
    allowance.files -= len(entries)
    if allowance.files < 0:
        raise Refusal("too_many_files")
    files = [
        (path, entry)
        for path, entry in zip(_paths(entries), entries, strict=True)
        if not path.endswith("/") and not is_clutter(path)
    ]
    allowance.size -= sum(entry.file_size for _, entry in files)
    if allowance.size < 0:
        raise Refusal("zip_too_large")
    if not files:
        raise Refusal("nothing_inside")
    if all(entry.flag_bits & _ENCRYPTED for _, entry in files):
        raise Refusal("locked_zip")
    for path, entry in sorted(files, key=lambda file: reading_order(file[0])):
        yield path, content_of(archive, entry)


def _paths(entries: list[zipfile.ZipInfo]) -> list[str]:
    """Names without the UTF-8 flag are UTF-8 from macOS and Linux, and GBK from Chinese Windows."""
    raw = {
        entry: entry.orig_filename.encode("cp437") for entry in entries if not entry.flag_bits & _UTF8_NAME
    }
    try:
        text = b"/".join(raw.values()).decode("utf-8")
        # Some GBK names, such as 一 and 时, are valid UTF-8 too, but never for a hanzi.
        from_windows = all(entry.create_system == 0 for entry in raw)
        encoding = "gb18030" if from_windows and max(text, default="") < "\u0800" else "utf-8"
    except UnicodeDecodeError:
        encoding = "gb18030"
    names = (raw[entry].decode(encoding, "replace") if entry in raw else entry.filename for entry in entries)
    return [name.replace("\\", "/") for name in names]


def content_of(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes | Refusal:
    if entry.flag_bits & _ENCRYPTED:
        return Refusal("locked_zip")
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        return Refusal("zip_method")  # Python cannot bound what the other methods expand to
    if entry.file_size > limits.MAX_FILE_BYTES:
        return Refusal("file_too_large")
    try:
        with archive.open(entry) as file:
            content = io.BytesIO()
            while chunk := file.read(2**20):
                content.write(chunk)
            return content.getvalue()
    except _ZIP_ERRORS:
        return Refusal("damaged_file")
