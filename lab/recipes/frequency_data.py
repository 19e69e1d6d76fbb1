"""Counts characters in wordfreq's Chinese words, which mix subtitles, posts, news, books and Wikipedia."""

import gzip
from collections import Counter
from pathlib import Path

import msgpack
from opencc import OpenCC

from foundry.core.characters import is_hanzi
from foundry.reference.packed import DATA
from foundry.training.sources import from_pypi, member

WORDS = 10**9  # counts are for a text of this many words
# wordfreq folds traditional into simplified. Each word is converted back, as Taiwan and Hong Kong write it.
REGIONS = {"s2tw": 0.75, "s2hk": 0.25}


def build(cache: Path) -> None:
    packed = member(from_pypi("wordfreq", "3.1.1", cache), "*/large_zh.msgpack.gz")
    _, *bands = msgpack.unpackb(gzip.decompress(packed))  # band i holds the words of frequency 10^(-i/100)
    texts = [(" ".join(words), WORDS * 10 ** (-band / 100)) for band, words in enumerate(bands)]
    converters = [(OpenCC(region).convert, share) for region, share in REGIONS.items()]
    simplified = _count(texts)
    traditional = _count([(to(text), share * times) for text, times in texts for to, share in converters])
    chars = sorted(simplified | traditional, key=lambda char: (-simplified[char], -traditional[char], char))
    lines = [f"{char} {simplified[char]:.0f} {traditional[char]:.0f}\n" for char in chars]
    (DATA / "frequency.txt").write_text("".join(lines), "utf-8", newline="\n")


def _count(texts: list[tuple[str, float]]) -> Counter:
    counts: Counter = Counter()
    for text, times in texts:
        counts.update({char: times * count for char, count in Counter(text).items() if is_hanzi(char)})
    return counts
