"""Characters as users list them and as they name files after them."""

import re
import unicodedata
from pathlib import Path, PurePosixPath

from foundry.core.characters import is_hanzi
from foundry.core.errors import InputError
from foundry.intake.limits import MAX_TEMPLATE_CHARACTERS
from foundry.intake.texts import read_text

ASCII_SIGNS = (
    "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz.,:;!?'\"()[]{}<>+-*/=\\|_~^`@#$%&"
)
PUNCTUATION = "，。、；：？！“”‘’（）《》【】「」—…·～￥"

_SEPARATORS = ",，、;；"
_CODE_POINT = re.compile(rf"U\+([0-9A-F]{{4,6}})[{_SEPARATORS}]?", re.IGNORECASE)
_FILE_STEM = re.compile(
    r"(?:(?:u\+|u|uni|u_|u )(?P<code>[0-9a-f]{4,6})|(?P<char>.))"
    r"(?P<copy>\s*-?\s*(?:copy|副本|拷贝|的副本))?"
    r"(?:\s*[(（](?P<bracketed>\d{1,6})[)）]|[ _-](?P<plain>\d{1,3}))?\s*",
    re.IGNORECASE,
)


def is_writable(char: str) -> bool:
    """Whether `char` is one character that leaves ink. Ideographs newer than Python's tables count."""
    if len(char) != 1 or char in "\ufffd\ufffc" or 0xFE00 <= ord(char) <= 0xFE0F:
        return False
    category = unicodedata.category(char)
    return category[0] in "LNPS" or category == "Co" or 0x20000 <= ord(char) < 0x3FFFE


def require_writable(char: str) -> None:
    if not is_writable(char):
        raise InputError("bad_character", "Give exactly one visible character, such as 永.")


def _from_code(digits: str) -> str:
    return chr(int(digits, 16)) if int(digits, 16) <= 0x10FFFF else ""


def parse_characters(text: str) -> str:
    """The different characters of a list, in order. `U+6C38` stands for 永.

    Commas and semicolons part the list, unless one is all there is between two spaces or line ends,
    or it stands in a run of three or more different signs.
    """
    text = _CODE_POINT.sub(lambda match: f" {_from_code(match[1])} ", text.replace("\ufeff", ""))
    text = re.sub(r'"([^"\s]+)"(?=[,;\r\n]|$)', r"\1", text)  # as spreadsheets quote
    words = text.split()
    spaced_list = any(words.count(separator) > 1 for separator in _SEPARATORS)
    found: list[str] = []
    for word in words:
        # NFC would also swap a compatibility ideograph, which someone may want for a name.
        word = re.sub(r".[\u0300-\u036f\u3099\u309a]+", lambda m: unicodedata.normalize("NFC", m[0]), word)
        if len(word) > 1 or spaced_list:
            word = re.sub(r"\W+", _without_separators, word)
        found.extend(word)
    return "".join(filter(is_writable, dict.fromkeys(found)))


def _without_separators(run: re.Match[str]) -> str:
    signs = run[0]
    listed = len(signs) >= 3 and len(set(signs)) == len(signs) and signs[1::2].strip(_SEPARATORS)
    return signs if listed else "".join(char for char in signs if char not in _SEPARATORS)


def template_characters(text: str) -> str:
    characters = parse_characters(text)
    if not characters:
        raise InputError("no_characters", "The list holds no characters; give some, such as 永和九年.")
    if len(characters) > MAX_TEMPLATE_CHARACTERS:
        raise InputError(
            "too_many_characters",
            f"The list holds more than {MAX_TEMPLATE_CHARACTERS} different characters; split it.",
        )
    return characters


def read_list(path: Path) -> str:
    """The different characters of a file."""
    return parse_characters(read_text(path))


def named_character(name: str) -> tuple[str, int] | None:
    """The character that a file is named after, and which copy it is: `永 (2).png` gives ("永", 2)."""
    stem = re.sub(r"(?<=.)(\.[A-Za-z][A-Za-z0-9]{1,3})+$", "", PurePosixPath(name.replace("\\", "/")).name)
    match = _FILE_STEM.fullmatch(stem) or _FILE_STEM.fullmatch(unicodedata.normalize("NFC", stem))
    if not match:
        return None
    char = _from_code(match["code"]) if match["code"] else match["char"]
    if match["plain"] and match["char"] and not is_hanzi(char):
        return None  # `p_1.jpg` and `1-2.jpg` are pages
    copy = int(match["bracketed"] or match["plain"] or (2 if match["copy"] else 1))
    return (char, copy) if is_writable(char) else None


def file_name(char: str, copy: int = 1) -> str:
    """The name of a character's chosen sample, or, from 2 up, of one of its others."""
    return f"U+{ord(char):04X}{f' ({copy})' if copy > 1 else ''}.png"
