"""Wall time and peak memory of each stage, from photos to the TTF, against FontRL's training alone.

    python -m lab.timings.font photos/ [--charset full] [--device cuda]

With --floor it gives instead the time that no further core could shorten. That is the wall time outside the
loops that are spread over the cores, plus the time for which any other thread than the main one holds the
interpreter's lock. It needs `pip install py-spy`, and a machine that is doing nothing else.
"""

import argparse
import re
import resource
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

RATE = 40  # py-spy's samples a second; it stops the process for each


class Stopwatch:
    """The pipeline's `Progress`. A stage ends when it last reports."""

    def __init__(self) -> None:
        self.started = time.perf_counter()
        self.ends: dict[str, tuple[float, float]] = {}
        self.previewed = self.spread = 0.0

    def now(self) -> float:
        return time.perf_counter() - self.started

    def advance(self, stage: str, done: float = 1) -> None:
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        self.ends[stage] = self.now(), peak / (2**20 if sys.platform == "darwin" else 2**10)

    def preview(self, png: bytes) -> None:
        self.previewed = self.now()

    def notice(self, message: str) -> None:
        print(message)

    def spreading(self, loop: Callable[..., Any]) -> Callable[..., Any]:
        """`loop`, which now adds to `spread` the time for which the main thread waits in it."""

        def timed(*arguments: Any, **options: Any) -> Any:
            before, began = self.spread, self.now()
            result = loop(*arguments, **options)
            if threading.current_thread() is threading.main_thread():
                self.spread = before + self.now() - began
            return result

        return timed


def stages(inputs: list[Path], charset: Any, device: Any) -> float:
    """Builds as `handfont make` does, and prints the times. Returns their sum."""
    watch = Stopwatch()
    from foundry.core import parallel
    from foundry.core.process import dedicate

    dedicate()
    parallel.in_batches = watch.spreading(parallel.in_batches)
    from app.commands.make import load_engine
    from foundry.core.ahead import load_ahead
    from foundry.core.options import Options
    from foundry.intake.inputs import read_paths, usable_samples

    options = Options(charset=charset, device=device)
    load_ahead(lambda: load_engine(options))
    samples = usable_samples(watch.spreading(read_paths)(inputs))
    from foundry.pipeline import make_font

    watch.advance("reading")
    font = make_font(samples, options, watch)
    total, before = watch.now(), 0.0
    for stage, (end, peak) in watch.ends.items():
        print(f"{stage:8} {end - before:6.1f} s {peak:6.0f} MB at most so far")
        before = end
    print(f"{len(samples)} samples, {len(font.ttf) / 1e6:.1f} MB of font: {total:.1f} s")
    print(f"preview after {watch.previewed:.1f} s; {total - watch.spread:.1f} s outside the spread loops")
    return total


def floor(inputs: list[Path], charset: str = "gb2312", device: str = "cpu") -> float:
    """Builds under py-spy, and prints and returns the time that no further core could shorten."""
    spy = shutil.which("py-spy") or Path(sys.executable).with_name("py-spy")
    with tempfile.TemporaryDirectory() as folder:
        stacks = Path(folder, "stacks.txt")
        record = [spy, "record", "--gil", "--rate", str(RATE), "--format", "raw", "--output", stacks, "--"]
        build = ["-m", "lab.timings.font", *inputs, "--charset", charset, "--device", device, "--no-paper"]
        said = subprocess.run([*record, sys.executable, *build], capture_output=True, text=True, check=False)
        if not (found := re.search(r"([\d.]+) s outside", said.stdout)):
            raise SystemExit(said.stdout + said.stderr)
        lines = stacks.read_text().splitlines()
    locked = sum(int(line.split()[-1]) for line in lines if "_bootstrap" in line.partition(";")[0]) / RATE
    serial = float(found[1])
    print(f"{serial:.1f} s outside the spread loops, and {locked:.1f} s of other threads under the lock")
    return serial + locked


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("inputs", nargs="+", type=Path)
    parser.add_argument("--charset", default="gb2312")
    parser.add_argument("--device", default="auto")
    parser.add_argument("--floor", action="store_true")
    parser.add_argument("--no-paper", action="store_true", help="do not time FontRL's training")
    args = parser.parse_args()
    if args.floor:
        print(f"No further core could shorten {floor(args.inputs, args.charset, args.device):.1f} s.")
        return
    total = stages(args.inputs, args.charset, args.device)
    if not args.no_paper:
        import torch

        from foundry.core.device import choose_device
        from foundry.core.parallel import cores
        from foundry.hanzi.learners import paper_hours

        torch.set_num_threads(cores())
        hours = paper_hours(775, choose_device(args.device), steps=12)
        print(f"FontRL's training: {hours:.1f} h, {3600 * hours / total:.0f} times as long")


if __name__ == "__main__":
    main()
