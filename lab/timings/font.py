"""Wall time and peak memory of each stage, from photos to the TTF, against FontRL's training alone.

python lab/timings/font.py photos/ [--charset full] [--samples 200] [--rebuild]
"""

import argparse
import json
import resource
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path


class Stopwatch:
    """The pipeline's `Progress`. A stage ends when it last reports."""

    def __init__(self) -> None:
        self.started = time.perf_counter()
        self.ends: dict[str, tuple[float, float]] = {}
        self.previewed = 0.0

    def now(self) -> float:
        return time.perf_counter() - self.started

    def advance(self, stage: str, done: float = 1) -> None:
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        self.ends[stage] = self.now(), peak / (2**20 if sys.platform == "darwin" else 2**10)

    def preview(self, png: bytes) -> None:
        self.previewed = self.now()

    def notice(self, message: str) -> None:
        print(message)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("inputs", nargs="+", type=Path)
    parser.add_argument("--charset", default="gb2312")
    parser.add_argument("--device", default="auto")
    parser.add_argument("--samples", type=int, help="use only the first so many")
    parser.add_argument("--rebuild", action="store_true", help="also time a rebuild with one sample replaced")
    args = parser.parse_args()

    watch = Stopwatch()
    import torch

    from foundry.core.device import choose_device
    from foundry.core.options import Options
    from foundry.core.parallel import cores
    from foundry.font.lineage import read_earlier
    from foundry.hanzi.learners import paper_hours
    from foundry.intake.inputs import read_paths, usable_samples
    from foundry.pipeline import make_font
    from foundry.reference import bundled

    watch.advance("imports")
    samples = usable_samples(read_paths(args.inputs))[: args.samples]
    watch.advance("reading")
    options = Options(charset=args.charset, device=args.device)
    with tempfile.TemporaryDirectory() as folder:
        cache = Path(folder) if args.rebuild else None
        font = make_font(samples, options, watch, cache)
        watch.advance("report")
        total, before = watch.now(), 0.0
        for stage, (end, peak) in watch.ends.items():
            print(f"{stage:8} {end - before:6.1f} s {peak:6.0f} MB at most so far")
            before = end
        print(f"{len(samples)} samples, {len(font.ttf) / 1e6:.1f} MB of font: {total:.1f} s")
        print(f"preview after {watch.previewed:.1f} s")
        if args.rebuild:
            at = next(at for at, sample in enumerate(samples) if bundled().has_strokes(sample.char))
            samples[at], again = replace(samples[at], ink=samples[at].ink[:, [0, *range(255)]]), Stopwatch()
            earlier = read_earlier(font.ttf, json.dumps(font.report).encode())
            make_font(samples, options, again, cache, earlier=earlier)
            print(
                f"rebuild {again.now():.1f} s, against {total - watch.ends['reading'][0]:.1f} s of building"
            )

    torch.set_num_threads(cores())
    hours = paper_hours(775, choose_device(args.device), steps=12)
    print(f"FontRL's training: {hours:.1f} h, {3600 * hours / total:.0f} times as long")


if __name__ == "__main__":
    main()
