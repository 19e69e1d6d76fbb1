"""A build's progress: bars in a terminal, and a line for each stage in a pipe or a log."""

import sys
from contextlib import suppress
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


class Bars:
    """The pipeline's `Progress`. It starts at the stage "reading", and removes the preview at its end."""

    def __init__(self, preview: Path) -> None:
        self._preview = preview
        self._previewed = False
        console = Console(stderr=True)
        self._live = console.is_interactive
        columns = ("{task.description}", BarColumn(), TaskProgressColumn(), TimeElapsedColumn())
        self._bars = Progress(
            *columns, console=console, disable=not self._live, redirect_stdout=sys.stdout.isatty()
        )
        self._tasks: dict[str, TaskID] = {}

    def __enter__(self) -> Self:
        self._bars.start()
        self._begin("reading", total=None)
        return self

    def __exit__(self, *_: object) -> None:
        if self._live:
            self._bars.stop()
        if self._previewed:
            with suppress(OSError):
                self._preview.unlink()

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
        with suppress(OSError):  # a font is worth finishing without its preview
            self._preview.parent.mkdir(parents=True, exist_ok=True)
            with self._preview.open("wb" if self._previewed else "xb") as file:
                self._previewed = True
                file.write(png)
            self.notice(f"While you wait, {self._preview} shows a first sentence in your hand.")

    def notice(self, message: str) -> None:
        print(message, flush=True)
