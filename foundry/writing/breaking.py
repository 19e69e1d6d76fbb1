"""Splits a paragraph into what is written in one go, and says where a line may break (GB/T 15834)."""

import re
import unicodedata
from functools import lru_cache

STOPS = "，。、．｡､,.；：;:！？!?"
CLOSERS = "）》〉】〗〕」』］｝”’)]}»"
OPENERS = "（《〈【〖〔「『［｛“‘([{«"
DASHES = "—―…⋯"
NO_START = STOPS + CLOSERS + DASHES + "·・～〜々ー%％‰℃°/／"
NO_END = OPENERS + "￥¥$€£"
LONGEST_WORD = 24  # letters; a longer run, such as an address, may break after so many

# Over the classes that `_class` gives: spaces; a double dash; one wide character; a word.
# A word keeps its apostrophes, and ends after a hyphen between letters.
TOKEN = re.compile(rf"s+|dd?m*|[wq]m*|[an-]m*(?:(?<=a)q(?=a)|(?!(?<=a-)a)[an-]m*){{,{LONGEST_WORD - 1}}}|m+")


@lru_cache(maxsize=2**14)
def _class(char: str) -> str:
    category = unicodedata.category(char)
    if char.isspace():
        return "s"
    if category[0] == "M" or category == "Cf":
        return "m"
    if char in DASHES + "’-":
        return {"’": "q", "-": "-"}.get(char, "d")
    if is_wide(char):
        return "w"
    return "a" if char.isalpha() else "n"


def is_wide(char: str) -> bool:
    """Whether `char` is written on its own, as a hanzi is, and not as part of a word."""
    if unicodedata.east_asian_width(char) in "WF" or char in "“”‘’·" + DASHES:
        return True
    return char >= "\u2460" and unicodedata.category(char) in ("So", "No", "Co", "Cn")


def tokens(text: str) -> list[str]:
    """Hanzi, punctuation, words and runs of spaces. Joined, they are `text`."""
    return [text[match.start() : match.end()] for match in TOKEN.finditer("".join(map(_class, text)))]


def letters(word: str) -> list[str]:
    """Each character with the accents that follow it."""
    return [word[match.start() : match.end()] for match in re.finditer(".m*", "".join(map(_class, word)))]


def may_break(before: str, after: str) -> bool:
    """Between two tokens. A space stays at the end of its line. Pasted text is full of no-break ones."""
    if after.isspace() or before[-1] in NO_END:
        return False
    return after[0] not in NO_START or (before.isspace() and after[-1].isalnum())
