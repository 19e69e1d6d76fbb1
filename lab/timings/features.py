"""Writing, picking another glyph and backup, through each interface, at the usual size and at ten times it.

    python -m lab.timings.features photos/ essay.txt [--charset full]

It builds one font through the API. The page makes the same requests. CPU-seconds include every child.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from lab.timings.service import build
from tests.api.kit import User, serve

LETTER, ESSAY = 500, 5000  # characters
TIMES = 10


def cpu_seconds() -> float:
    seconds = sum(os.times()[2:4])
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            seconds += sum(child.cpu_times()[:4])
    return seconds


@contextmanager
def timed(name: str) -> Iterator[None]:
    wall, cpu = time.perf_counter(), cpu_seconds()
    yield
    print(f"{name:56}{time.perf_counter() - wall:7.2f} s {cpu_seconds() - cpu:7.2f} CPU-s", flush=True)


def command(name: str, *words: object) -> None:
    with timed(name):
        subprocess.run([sys.executable, "-m", "app", *map(str, words)], check=True, capture_output=True)


def writing(user: User, job: str, text: str, folder: Path) -> None:
    font, file = folder / "font.ttf", folder / "text.txt"
    font.write_bytes(user.ask("GET", f"{job}/font.ttf").content)
    for length in (LETTER, ESSAY, TIMES * ESSAY):
        file.write_text(words := (text * (length // len(text) + 1))[:length], "utf-8")
        command(f"write, {length} characters, PDF: command", "write", font, file, "-o", folder / "out.pdf")
        for name, fields in (("PDF", {}), ("preview", {"format": "png", "page": 1, "dpi": 100})):
            with timed(f"write, {length} characters, {name}: API"):
                user.ask("POST", f"{job}/writing", json={"text": words, **fields}).raise_for_status()


def picking(user: User, job: str) -> None:
    made = user.get(f"{job}/report.json")["commonest"]
    for turn, char in zip(("first", "second"), made, strict=False):
        with timed(f"open the {turn} glyph"):
            user.get(f"/glyphs/{char}")
        with timed(f"six makings of the {turn}"):
            makings = user.get(f"/glyphs/{char}/makings")["makings"]
        with timed("pick one"):
            user.ask("PATCH", f"/glyphs/{char}", json={"pick": makings[0]}).raise_for_status()
    for chars in (made[2:32], made[32:332]):
        with timed(f"pass {len(chars)} glyphs"):
            user.ask("POST", "/verdicts", json={"passed": chars}).raise_for_status()


def backup(user: User, data: Path, folder: Path) -> None:
    """The larger folder has nine more hands with the same samples, and no more fonts."""
    with timed("export: API"):
        export = user.ask("GET", "/export.zip").content
    for hands in (1, TIMES):
        for _ in range(hands - 1):
            User(user.client).upload(("hand.zip", export))
        file = folder / f"{hands}.zip"
        command(f"backup, {hands} hands", "backup", file, "--data", data)
        command(f"restore, {file.stat().st_size >> 20} MB", "restore", file, "--data", folder / f"{hands}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("photos", type=Path)
    parser.add_argument("text", type=Path)
    parser.add_argument("--charset", default="gb2312")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        server = serve(folder / "data", {})
        try:
            user = User(server.client)
            with timed("upload"):
                user.upload(*((file.name, file.read_bytes()) for file in sorted(args.photos.iterdir())))
            with timed(f"font, {args.charset}"):
                job = build(user, charset=args.charset)[2]
            writing(user, job, args.text.read_text("utf-8"), folder)
            picking(user, job)
            with timed("rebuild with those choices"):
                build(user, charset=args.charset)
            backup(user, folder / "data", folder)
        finally:
            server.stop()


if __name__ == "__main__":
    main()
