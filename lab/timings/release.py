"""A font's times against those of an earlier release, in turn on one machine. It takes about ten minutes.

    python -m lab.timings.release OLD/bin/handfont photos/ [PART...]

Both must be able to read the photos, or else --old-photos gives the earlier release its own.

command  `handfont make` by both, with gb2312, and then by this one with the default characters
full     the same with every character; only if it is named
floor    the time that no further core could shorten; see font.py
service  with no kernel compiled: the installer's rehearsal, a first and a later font through the API, and a
         rebuild after one new sample
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from lab.timings.font import floor
from lab.timings.service import CROSS, build, service
from tests.api.kit import User

PAUSE = 8  # seconds in which a user looks at one font before asking for the next


def timed(name: str, *command: object, **environment: str) -> float:
    before = os.times()
    subprocess.run(list(map(str, command)), check=True, capture_output=True, env=os.environ | environment)
    _, _, user, system, wall = (now - then for now, then in zip(os.times(), before, strict=True))
    print(f"{name:32}{wall:6.1f} s {user + system:6.1f} CPU-s", flush=True)
    return wall


def commands(old: list[object], new: list[object], rounds: int) -> float:
    """Returns the earlier release's time."""
    runs = {"earlier release": old, "gb2312": [*new, "--charset", "gb2312"], "default characters": new}
    times = [[timed(name, *command) for name, command in runs.items()] for _ in range(rounds)]
    theirs, *ours = map(statistics.median, zip(*times, strict=True))
    print(
        "Of the earlier release's time: {:.2f} with gb2312, {:.2f} by default".format(
            *(t / theirs for t in ours)
        )
    )
    return theirs


def through_service(photos: Path, kernels: Path) -> None:
    timed("rehearsal", sys.executable, "-m", "worker.rehearsal", NUMBA_CACHE_DIR=str(kernels))
    compiled, times = set(kernels.rglob("*.nbc")), []
    with service(None, {"NUMBA_CACHE_DIR": kernels}) as (server, _):
        for _ in range(2):
            user = User(server.client)
            user.upload(*((file.name, file.read_bytes()) for file in sorted(photos.iterdir())))
            time.sleep(PAUSE)
            times.append(build(user)[1])
        user.ask("POST", "/characters/十/samples", json={"strokes": CROSS}).raise_for_status()
        time.sleep(PAUSE)
        (first, later), rebuild = times, build(user)[1]
    missed = sorted(path.name for path in set(kernels.rglob("*.nbc")) - compiled)
    print(f"First font {first:.1f} s: {first / later:.2f} of a later one. Kernels compiled late: {missed}")
    print(f"Rebuild {rebuild:.1f} s: {rebuild / later:.2f} of a build")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("old", type=Path, help="the earlier release's command, which has made a font before")
    parser.add_argument("photos", type=Path)
    parser.add_argument("parts", nargs="*", default=["command", "floor", "service"], metavar="PART")
    parser.add_argument("--old-photos", type=Path, metavar="DIR")
    parser.add_argument("--rounds", type=int, default=1, help="of the commands; their medians count")
    args = parser.parse_args()
    subprocess.run([sys.executable, "-m", "worker.rehearsal"], check=True)
    with tempfile.TemporaryDirectory() as folder:
        output, theirs = ["-o", Path(folder, "font.ttf"), "--device", "cpu"], None
        if "command" in args.parts:
            old = [args.old, "make", args.old_photos or args.photos, *output]
            theirs = commands(old, [sys.executable, "-m", "app", "make", args.photos, *output], args.rounds)
        if "full" in args.parts:
            timed("full", sys.executable, "-m", "app", "make", args.photos, *output, "--charset", "full")
        if "floor" in args.parts:
            seconds = floor([args.photos])
            share = f": {seconds / theirs:.2f} of the earlier release's time" if theirs else ""
            print(f"No further core could shorten {seconds:.1f} s{share}")
        if "service" in args.parts:
            through_service(args.photos, Path(folder, "kernels"))


if __name__ == "__main__":
    main()
