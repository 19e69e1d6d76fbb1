"""Counts characters in the word list of jieba."""

from collections import Counter
from pathlib import Path

from foundry.reference.packed import DATA
from foundry.reference.strokes import has_strokes
from foundry.training.sources import from_pypi, member


def build(cache: Path) -> None:
    words = member(from_pypi("jieba", "0.42.1", cache), "*/jieba/dict.txt").decode()
    counts: Counter[str] = Counter()
    for word, count, _ in map(str.split, words.splitlines()):
        for char in filter(has_strokes, word):
            counts[char] += int(count)
    lines = [f"{char} {count}\n" for char, count in counts.most_common()]
    (DATA / "frequency.txt").write_text("".join(lines), "utf-8", newline="\n")
