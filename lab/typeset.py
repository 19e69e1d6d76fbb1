"""How a font sets running text, and what a web page of that text loads.

python -m lab.typeset FONT.ttf TEXT.txt

  gap       the median paper between two hanzi, as a share of a hanzi's longer side
  unkerned  the same without OpenType features, as Word sets it
  overlaps  the share of neighbours whose boxes overlap by a tenth of that side
  repeats   the share of returning hanzi, commas and stops that have the form they last had
  web       kilobytes of slices and compressed CSS, for a page of the first so many characters
"""

import argparse
import io
import re
import zipfile
from collections import defaultdict
from itertools import pairwise
from pathlib import Path

import numpy as np
import uharfbuzz as hb

from foundry.core.characters import is_hanzi
from foundry.font.web import web_zip

PAGES = (600, 1200, 2400)
WORD = dict.fromkeys(("kern", "dist", "calt"), False)


def set_lines(font: hb.Font, lines: list[str], **features: bool) -> np.ndarray:
    """For each glyph: its line, code point and number, its ink's left and right, and its longer side."""
    rows = []
    for number, line in enumerate(lines):
        buffer = hb.Buffer()
        buffer.add_codepoints([ord(char) for char in line])
        buffer.guess_segment_properties()
        hb.shape(font, buffer, features)
        origins = np.cumsum([0, *(place.x_advance for place in buffer.glyph_positions)])
        for info, place, origin in zip(buffer.glyph_infos, buffer.glyph_positions, origins, strict=False):
            bearing, _, width, depth = font.get_glyph_extents(info.codepoint)
            left = origin + place.x_offset + bearing
            rows.append(
                (number, ord(line[info.cluster]), info.codepoint, left, left + width, max(width, -depth))
            )
    return np.array(rows)


def gaps(rows: np.ndarray) -> np.ndarray:
    lines, codes, glyphs, lefts, rights, sides = rows.T
    hanzi = np.array([is_hanzi(chr(code)) for code in codes]) & (glyphs > 0)
    neighbours = hanzi[1:] & hanzi[:-1] & (np.diff(lines) == 0)
    return (lefts[1:] - rights[:-1])[neighbours] / np.median(sides[hanzi])


def repeats(rows: np.ndarray) -> float:
    forms = defaultdict(list)
    for code, glyph in rows[:, 1:3].tolist():
        if is_hanzi(chr(code)) or chr(code) in "，。":
            forms[code].append(glyph)
    return float(np.mean([one == other for own in forms.values() for one, other in pairwise(own)]))


def loaded(archive: zipfile.ZipFile, text: str) -> int:
    total = archive.getinfo("font.css").compress_size
    codes = np.array([ord(char) for char in set(text)])
    for path, ranges in re.findall(r"url\((.+?)\);unicode-range:(.+?)}", archive.read("font.css").decode()):
        spans = [[int(end, 16) for end in span[2:].split("-")] for span in ranges.split(",")]
        if any(((codes >= span[0]) & (codes <= span[-1])).any() for span in spans):
            total += archive.getinfo(path).file_size
    return total


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("font", type=Path)
    parser.add_argument("text", type=Path)
    args = parser.parse_args()
    ttf, text = args.font.read_bytes(), args.text.read_text("utf-8")
    font, archive = hb.Font(hb.Face(ttf)), zipfile.ZipFile(io.BytesIO(web_zip(ttf)))
    rows, plain = set_lines(font, text.split()), set_lines(font, text.split(), **WORD)
    print(f"gap {np.median(gaps(rows)):.2f}  unkerned {np.median(gaps(plain)):.2f}", end="  ")
    print(
        f"overlaps {np.mean(gaps(rows) < -0.1):.3f}  repeats {repeats(rows):.2f}  TTF {len(ttf) / 1e6:.1f} MB"
    )
    print("web", "  ".join(f"{size}: {loaded(archive, text[:size]) / 1e3:.0f}" for size in PAGES))


if __name__ == "__main__":
    main()
