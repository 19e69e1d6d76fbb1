"""Times `handfont write` beside Handright 8.2, on one text at 8 mm on A4.

    pip install --no-deps handright==8.2.0
    python -m lab.timings.writing my.ttf essay.txt

Each is a whole process, from its start to its saved files, on one thread. Handright draws at 300 dpi with
the same margins and line pitch, and saves its pages with Pillow. The last rows show how our time grows.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from foundry.core.process import ONE_THREAD
from foundry.writing.options import DPI, MAX_CHARACTERS, PAGE_SIZES
from foundry.writing.paper import STATIONERY

SIZE = 8.0  # mm


def handright(font: Path, text: Path, folder: Path) -> None:
    from handright import Template, handwrite
    from PIL import Image, ImageFont

    def pixels(mm: float) -> int:
        return round(mm * DPI / 25.4)

    plain, (width, height) = STATIONERY["plain"], PAGE_SIZES["a4"]
    side, head, foot = map(pixels, plain.margins)
    template = Template(
        Image.new("RGB", (pixels(width), pixels(height)), "white"),
        ImageFont.truetype(font, pixels(SIZE)),
        line_spacing=pixels(plain.pitch * SIZE),
        fill=(0, 0, 0),
        left_margin=side,
        right_margin=side,
        top_margin=head,
        bottom_margin=foot,
    )
    for number, page in enumerate(handwrite(text.read_text("utf-8"), template, seed=0)):
        page.save(folder / f"{number}.png")


def timed(name: str, *words: object, output: str = "") -> float:
    """Runs Python with `words` and then a place for its output. Returns the CPU seconds."""
    with tempfile.TemporaryDirectory() as folder:
        before = os.times()
        command = [sys.executable, *map(str, words), str(Path(folder, output))]
        subprocess.run(command, check=True, capture_output=True, env=os.environ | ONE_THREAD)
        after, files = os.times(), list(Path(folder).iterdir())
        seconds = after.children_user + after.children_system - before.children_user - before.children_system
        megabytes = sum(file.stat().st_size for file in files) / 1e6
    print(f"{name:28}{seconds:6.1f} CPU s {len(files):4} files {megabytes:6.1f} MB", flush=True)
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("font", type=Path)
    parser.add_argument("text", type=Path)
    parser.add_argument("--handright", type=Path, metavar="FOLDER", help="only run Handright, into FOLDER")
    args = parser.parse_args()
    if args.handright:
        return handright(args.font, args.text, args.handright)
    theirs = timed("Handright, PNG", "-m", "lab.timings.writing", args.font, args.text, "--handright")
    write = ("-m", "app", "write", args.font)
    for kind in ("png", "pdf", "svg"):
        ours = timed(
            f"handfont, {kind.upper()}", *write, args.text, "--size", SIZE, "-o", output=f"out.{kind}"
        )
        print(f"{'':28}{ours / theirs:6.3f} of Handright's time")
    text = args.text.read_text("utf-8")
    with tempfile.TemporaryDirectory() as folder:
        for length in (100, MAX_CHARACTERS):
            (other := Path(folder, "text.txt")).write_text(
                (text * (length // len(text) + 1))[:length], "utf-8"
            )
            timed(f"{length} characters, PDF", *write, other, "-o", output="out.pdf")


if __name__ == "__main__":
    main()
