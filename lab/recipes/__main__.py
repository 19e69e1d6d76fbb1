"""Makes every data file again. Needs npm, pip and apt-get on PATH, and about a quarter of an hour."""

import argparse
import tempfile
from pathlib import Path

from lab.recipes import composed_data, frequency_data, part_data, sheet_choice, stroke_data, word_data

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cache", type=Path, help="a folder to keep the downloaded packages in")
    with tempfile.TemporaryDirectory() as scratch:
        cache = parser.parse_args().cache or Path(scratch)
        cache.mkdir(parents=True, exist_ok=True)
        stroke_data.build(cache)  # each step reads the files of those before it
        frequency_data.build(cache)
        part_data.build(cache)
        composed_data.build(cache)
        sheet_choice.build()
        word_data.build(cache)
