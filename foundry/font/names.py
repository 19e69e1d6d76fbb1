"""A font's names, from whatever its owner typed. They stay the same from one build to the next."""

import re
import unicodedata
import zlib
from dataclasses import dataclass

from anyascii import anyascii

from foundry.core.options import Options, Script

DEFAULT_CHINESE = {"simplified": "我的手写体", "traditional": "我的手寫體"}
LONGEST = 31  # Windows cuts family names at 31 UTF-16 units
TYPED = 400  # characters of the typed name that the description keeps
# The families of common system fonts. A font of one of these names would replace it in every document.
TAKEN = (
    "宋体|新宋体|黑体|楷体|仿宋|隶书|幼圆|等线|微软雅黑|苹方|华文(行楷|楷体|宋体|仿宋)|"
    "新?細明體|標楷體|微軟正黑體|"
    "n?simsun|simhei|kaiti|fangsong|lisu|youyuan|dengxian|p?mingliu|microsoft yahei|pingfang sc|"
    "arial|calibri|helvetica|times new roman|segoe ui|(sans-)?serif"
)


@dataclass(frozen=True)
class Names:
    """`chinese` and `english` are the family's names."""

    chinese: str
    english: str
    typed: str

    @property
    def postscript(self) -> str:
        """With a checksum where its letters do not spell the family, so that 小明 and 晓明 stay apart."""
        letters = re.sub("[^A-Za-z0-9]", "", self.english)
        if self.chinese not in (letters, *DEFAULT_CHINESE.values()):
            letters += f"{zlib.crc32(self.chinese.encode()):08X}"
        return f"{letters}-Regular"


def names_for(name: str, script: Script = "simplified") -> Names:
    typed = " ".join("".join(char if char.isprintable() else " " for char in name).split())[:TYPED]
    plain = _family(unicodedata.normalize("NFKC", typed))
    english = _family(anyascii(plain)) or Options.name
    chinese = DEFAULT_CHINESE[script] if plain in ("", Options.name) else plain
    return Names(_untaken(chinese), _untaken(english), typed)


def _untaken(family: str) -> str:
    return f"{family} Hand" if re.fullmatch(TAKEN, family.lower()) else family


def _family(text: str) -> str:
    """Without what font menus, CSS or fontconfig would misread, such as quotes, commas or a leading @."""
    text = re.sub("['’\ufe00-\ufe0f\u20e3]", "", text)
    kept = "".join(char if unicodedata.category(char)[0] in "LMN" or char in "·-_" else " " for char in text)
    units = " ".join(kept.split()).lstrip(" ·-_").encode("utf-16-le")[: 2 * LONGEST]
    family = units.decode("utf-16-le", "ignore").rstrip()
    return family if any(map(str.isalnum, family)) else ""
