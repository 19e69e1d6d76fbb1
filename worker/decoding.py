"""What a reader process does for the API: everything that opens a user's file or takes real CPU time.

The web process imports this module to name its functions, so the engine is imported inside them.
"""

import sys
import traceback
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from foundry.core.errors import HandfontError
from store.samples import NewSample
from worker.process import Parent

if TYPE_CHECKING:
    from foundry.core.sample import Sample

PAGES_AT_ONCE = 2  # of one PDF or ZIP; each takes a core and about 200 MB
IDLE_SECONDS = 900  # then a reader ends, and gives its memory back


@dataclass(frozen=True)
class Page:
    """A `Reading`, with its samples ready to store."""

    name: str
    number: int | None = None
    samples: tuple[NewSample, ...] = ()
    empty: str = ""
    problem: HandfontError | None = None


def _packed(sample: "Sample") -> NewSample:
    """Only the ink is kept: nothing of the photo, and none of its EXIF data."""
    from foundry.intake.storage import to_png

    return NewSample(sample.char, sample.source, sample.doubt, sample.digest, to_png(sample))


def read_pages(name: str, data: bytes) -> list[Page]:
    from foundry.intake.reading import read_files

    return [
        Page(reading.name, reading.page, tuple(map(_packed, reading.samples)), reading.empty, reading.problem)
        for reading in read_files([(name, data)], PAGES_AT_ONCE)
    ]


def read_picture(char: str, data: bytes) -> NewSample:
    from foundry.intake.reading import read_character

    return _packed(read_character(char, data))


def read_strokes(char: str, strokes: Sequence[Any]) -> NewSample:
    from foundry.intake.pen import draw_strokes

    return _packed(draw_strokes(char, strokes))


def demo_samples() -> list[NewSample]:
    from foundry.intake.demo import samples

    return [_packed(sample) for sample in samples()]


def template_pdf(characters: str | None, paper: Any) -> bytes:
    from foundry.intake.sheets.template import build_template

    return build_template(characters, paper).pdf


def main() -> None:
    parent = Parent()
    most_bytes = parent.receive()
    if sys.platform == "linux":
        import resource

        _, hard = resource.getrlimit(resource.RLIMIT_DATA)
        if hard == resource.RLIM_INFINITY or most_bytes < hard:
            resource.setrlimit(resource.RLIMIT_DATA, (most_bytes, hard))
    while True:
        parent.send(_answer(*parent.receive(IDLE_SECONDS)))


def _answer(function: Any, arguments: tuple[Any, ...]) -> tuple[str, Any]:
    try:
        return "done", function(*arguments)
    except HandfontError as error:
        return "refused", error
    except Exception:
        return "crashed", traceback.format_exc()


if __name__ == "__main__":
    main()
