"""Times the sheets: building the template, reading a 12-megapixel page, and refusing too much.

Run it from the repository's root: python -m lab.timings.reading
"""

import statistics
import time
from collections.abc import Callable
from functools import partial
from unittest import mock

import pillow_heif

from foundry.intake import reading
from foundry.intake.sheets.geometry import CELLS
from foundry.intake.sheets.template import build_template
from foundry.reference import bundled
from tests.intake import paper
from tests.intake.test_limits import excessive_files


def timed(label: str, work: Callable[[], object], rounds: int = 5) -> None:
    work()  # imports and caches
    walls, cpus = [], []
    for _ in range(rounds):
        wall, cpu = time.perf_counter(), time.process_time()
        work()
        walls.append(time.perf_counter() - wall)
        cpus.append(time.process_time() - cpu)
    print(f"{label:<56}{statistics.median(walls):8.3f}{statistics.median(cpus):8.3f}")


def main() -> None:
    pillow_heif.register_heif_opener()
    characters = bundled().sheet_characters()[:CELLS]
    photo = paper.photographed(paper.filled(characters, scale=11.8), long_side=4000)
    jpeg = paper.saved(paper.Image.fromarray(photo).convert("RGB"), quality=88)
    if wrong := paper.misread(reading.read_file("page.jpg", jpeg), characters):
        raise SystemExit(f"misread: {wrong}")
    print(f"{'median seconds':<56}{'wall':>8}{'CPU':>8}")
    timed("template, ten pages", build_template)
    timed("12-megapixel JPEG page", partial(reading.read_file, "page.jpg", jpeg))
    with mock.patch.object(reading, "_reviewed", lambda readings, *_: readings):
        timed("  without the review of strokes", partial(reading.read_file, "page.jpg", jpeg))
        timed("  the same as HEIC", partial(reading.read_file, "page.heic", paper.saved(photo, "HEIF")), 3)
        single = paper.saved(255 - paper.ink("永"), "PNG")
        timed("  a single picture", partial(reading.read_file, "永.png", single), 50)
    for name, data in excessive_files().items():
        timed(f"refusing {name}", partial(reading.read_file, name, data), 1)


if __name__ == "__main__":
    main()
