"""A build's progress: bars in a terminal, and a line for each stage in a pipe or a log."""

import signal
import sys
from contextlib import ExitStack, suppress
from itertools import chain, count
from pathlib import Path
from typing import Self

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskID, TaskProgressColumn, TimeElapsedColumn

LABELS = {
    "reading": "Reading your samples",
    "strokes": "Finding your strokes",
    "style": "Learning your hand",
    "glyphs": "Writing the other characters",
    "font": "Building the font",
}
# These end a process without unwinding it. Windows has no SIGHUP.
STOPS = [stop for stop in signal.Signals if stop.name in ("SIGTERM", "SIGHUP")]


class Bars:
    """The pipeline's `Progress`. It starts at the stage "reading", and removes the preview at its end."""

    def __init__(self, preview: Path) -> None:
        self._preview = preview
        self._ending = ExitStack()
        console = Console(stderr=True)
        self._live = console.is_interactive
        columns = ("{task.description}", BarColumn(), TaskProgressColumn(), TimeElapsedColumn())
        self._bars = Progress(
            *columns, console=console, disable=not self._live, redirect_stdout=sys.stdout.isatty()
        )
        self._tasks: dict[str, TaskID] = {}

    def __enter__(self) -> Self:
        for stop in STOPS:
            if signal.getsignal(stop) == signal.SIG_DFL:  # under nohup, a hang-up stays ignored
                signal.signal(stop, lambda number, _: sys.exit(128 + number))
                self._ending.callback(signal.signal, stop, signal.SIG_DFL)
        if self._live:
            self._ending.enter_context(self._bars)
        self._begin("reading", total=None)
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(OSError):  # the terminal may be gone
            self._ending.close()

    def _begin(self, stage: str, total: float | None) -> None:
        for earlier in self._tasks.values():
            self._bars.update(earlier, total=1, completed=1)
        self._tasks[stage] = self._bars.add_task(LABELS[stage], total=total)
        if not self._live:
            print(f"{LABELS[stage]}...", file=sys.stderr)

    def advance(self, stage: str, done: float) -> None:
        if stage not in self._tasks:
            self._begin(stage, total=1)
        self._bars.update(self._tasks[stage], total=1, completed=done)

    def preview(self, png: bytes) -> None:
        """A file that has the name already may be the user's, so the preview then gets a number."""
        numbered = (self._preview.with_stem(f"{self._preview.stem}-{number}") for number in count(2))
        with suppress(OSError):  # a font is worth finishing without its preview
            path = next(path for path in chain([self._preview], numbered) if not path.exists())
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("xb") as file:
                self._ending.callback(path.unlink)
                file.write(png)
            self.notice(f"While you wait, {path} shows a first sentence in your hand.")

    def notice(self, message: str) -> None:
        print(message, flush=True)
