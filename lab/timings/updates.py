"""How much of a font a rebuild changes, and what it costs. docs/mending.md has the figures."""

import argparse
import json
import os
import tempfile
from pathlib import Path

import cv2

from foundry.core import parallel
from foundry.core.options import Options
from foundry.core.progress import Silent
from foundry.core.sample import Sample
from foundry.font.alternatives import alternatives
from foundry.font.lineage import Earlier, read_earlier
from foundry.intake.single import read_single
from foundry.pipeline import learn_ways, make_font
from foundry.reference import bundled

OPTIONS = Options(device="cpu", charset="gb2312")


def cpu_seconds() -> float:
    """With those of potrace."""
    return sum(os.times()[:4])


def build(samples: list[Sample], cache: Path, earlier: Earlier | None) -> Earlier:
    started = cpu_seconds()
    result = make_font(samples, OPTIONS, Silent(), cache, earlier=earlier)
    font = read_earlier(result.ttf, json.dumps(result.report).encode())
    assert font
    print(f"{len(samples)} samples: {cpu_seconds() - started:.1f} s")
    if earlier:
        changed = sum(forms != font.glyphs[char] for char, forms in earlier.glyphs.items())
        print(f"  {changed} of {len(earlier.glyphs)} hanzi changed: {result.report['changes']}")
    return font


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pictures", type=Path, help="a folder of U+XXXX.png; the sheets' characters go first")
    folder = parser.parse_args().pictures
    parallel.cores = lambda: 1
    paths = {chr(int(path.stem[2:], 16)): str(path) for path in sorted(folder.glob("U+*.png"))}
    sheets = bundled().sheet_characters()
    order = [
        char for char in dict.fromkeys([*sheets, *paths]) if char in paths and bundled().has_strokes(char)
    ]
    samples = [read_single(char, cv2.imread(paths[char], 0)) for char in order[: len(sheets)]]
    with tempfile.TemporaryDirectory() as cache:
        font = build(samples[:-21], Path(cache), None)
        for given in (samples[:-20], samples, samples):
            font = build(given, Path(cache), font)
        started = cpu_seconds()
        ways = learn_ways(samples, OPTIONS, Path(cache), {})
    print(f"ready for makings: {cpu_seconds() - started:.1f} s")
    for char in [char for char in bundled().by_frequency() if char not in font.lineage.samples][:5]:
        started = cpu_seconds()
        alternatives(ways, char, font.lineage.fit, OPTIONS, bundled())
        print(f"six of {char}: {cpu_seconds() - started:.2f} s")


if __name__ == "__main__":
    main()
