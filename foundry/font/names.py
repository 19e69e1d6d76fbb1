"""A font's names, from whatever its owner typed."""

import base64
import re
import unicodedata
from dataclasses import dataclass

from anyascii import anyascii

from foundry.core.options import Options

DEFAULT_CHINESE = "我的手写体"
TAG = 4  # characters that tell one font from another of the same name
LONGEST = 31 - TAG - 1  # Windows cuts family names at 31 UTF-16 units
TYPED = 400  # characters of the typed name that the description keeps


@dataclass(frozen=True)
class Names:
    """`chinese` and `english` are the family's names, which two fonts may share. `tag` is this font's own."""

    chinese: str
    english: str
    tag: str
    typed: str

    @property
    def postscript(self) -> str:
        return f"{re.sub('[^A-Za-z0-9]', '', self.english)}-{self.tag}"


def names_for(name: str, digest: bytes) -> Names:
    """`digest` is a hash of the font's glyphs."""
    typed = " ".join("".join(char if char.isprintable() else " " for char in name).split())[:TYPED]
    plain = _family(unicodedata.normalize("NFKC", typed))
    english = _family(anyascii(plain)) or Options.name
    chinese = DEFAULT_CHINESE if plain in ("", Options.name) else plain
    return Names(chinese, english, base64.b32encode(digest)[:TAG].decode(), typed)


def _family(text: str) -> str:
    """Without what font menus, CSS or fontconfig would misread, such as quotes, commas or a leading @."""
    text = re.sub("['’\ufe00-\ufe0f\u20e3]", "", text)
    kept = "".join(char if unicodedata.category(char)[0] in "LMN" or char in "·-_" else " " for char in text)
    units = " ".join(kept.split()).lstrip(" ·-_").encode("utf-16-le")[: 2 * LONGEST]
    family = units.decode("utf-16-le", "ignore").rstrip()
    return family if any(map(str.isalnum, family)) else ""
