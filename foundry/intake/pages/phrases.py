"""The most useful characters that a hand still lacks, as words and sayings to copy onto any paper."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from foundry.core.options import Script
from foundry.reference import bundled

WORDS = Path(__file__).with_name("words.txt")  # commonest first; a line ends with the traditional form
HALF_AS_USEFUL = 400  # places down the list of missing characters; more packs rarer ones into each word
EFFORT = (
    0.3  # of writing a character, against the use of the most useful; more avoids those that the hand has
)


@dataclass(frozen=True)
class Phrase:
    """`new` holds its characters that neither the hand nor an earlier phrase has."""

    text: str
    new: str


def to_copy(have: Iterable[str], count: int = 12, script: Script = "simplified") -> list[Phrase]:
    """Each is built around the most useful character that is still missing. One in no word stands alone."""
    reference, known = bundled(), set(have)
    useful = dict.fromkeys(reference.sheet_characters(script) + reference.by_frequency(script))
    missing = [char for char in useful if char not in known]
    use = {char: 1 / (1 + place / HALF_AS_USEFUL) for place, char in enumerate(missing)}
    phrases: list[Phrase] = []
    for char in missing:
        if len(phrases) >= count:
            break
        if char in use:
            text = max(
                _words(script).get(char, [char]),
                key=lambda word: (
                    (sum(use.get(c, 0) for c in set(word)) - EFFORT * len(word)) / len(word) ** 0.6
                ),
            )
            phrases.append(Phrase(text, "".join(c for c in text if use.pop(c, 0))))
    return phrases


@cache
def pairs() -> frozenset[str]:
    """Every two characters that follow each other in a word, in either script."""
    words = WORDS.read_text("utf-8").split()
    return frozenset(word[at : at + 2] for word in words for at in range(len(word) - 1))


@cache
def _words(script: Script) -> dict[str, list[str]]:
    """By each character that they hold."""
    words = defaultdict(list)
    for line in WORDS.read_text("utf-8").splitlines():
        word = line.split()[-1 if script == "traditional" else 0]
        for char in set(word):
            words[char].append(word)
    return dict(words)
