"""Chooses the words and sayings that people are asked to copy, from jieba's dictionary."""

from collections import defaultdict
from pathlib import Path

from opencc import OpenCC

from foundry.intake.pages.phrases import WORDS
from foundry.reference import bundled
from foundry.training.sources import from_pypi, member

CHARACTERS = 3500  # the commonest, of which the words are made
# For each kind of word: jieba's parts of speech, its length, its least count, and how many a character gets.
KINDS = (({"n", "v", "a", "vn", "ad", "an", "d", "t", "s", "f", "r", "c", "z"}, 2, 60, 4), ({"i"}, 4, 40, 2))
UNPLEASANT = set("奸尸妓娼淫嫖屎尿屁癌杀死亡毒赌贱蠢丧葬裸炸捕")  # nobody is asked to copy these


def build(cache: Path) -> None:
    entries = member(from_pypi("jieba", "0.42.1", cache), "*/jieba/dict.txt").decode().splitlines()
    rows = sorted((entry.split() for entry in entries), key=lambda row: (-int(row[1]), row[0]))
    common, chosen = set(bundled().by_frequency()[:CHARACTERS]) - UNPLEASANT, set()
    for tags, length, least, each in KINDS:
        by_character = defaultdict(list)
        for word, count, tag in rows:
            if tag in tags and len(word) == length and int(count) >= least and common.issuperset(word):
                for char in set(word):
                    by_character[char].append(word)
        chosen |= {word for words in by_character.values() for word in words[:each]}
    traditional = OpenCC("s2tw").convert
    words = dict.fromkeys(word for word, _, _ in rows if word in chosen)
    lines = [" ".join(dict.fromkeys((word, traditional(word)))) + "\n" for word in words]
    WORDS.write_text("".join(lines), "utf-8", newline="\n")
