"""What a reader process does for the API: everything that opens a user's file or takes real CPU time.

The web process imports this module to name its functions, so the engine is imported inside them.
"""

import gc
import io
import sys
import traceback
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Literal, cast

from foundry.core.choices import Choices
from foundry.core.errors import HandfontError
from foundry.intake.pages.result import Quad
from store.incoming import NewSample
from worker.process import Parent

if TYPE_CHECKING:
    from foundry.core.sample import Doubt, Sample, Source
    from foundry.intake.reading import Reading

PAGES_AT_ONCE = 2  # of one PDF or ZIP; each takes a core and about 200 MB
IDLE_SECONDS = 900  # then a reader ends, and gives its memory back
COLLECT_AFTER = 50_000  # new objects; at Python's own 700, collecting is a fifth of loading the engine
MOST_COMPARED = 60  # of a character's samples, the latest, that a new photo of it is compared with

Kind = Literal["sheet", "list", "page", "picture"]


@dataclass(frozen=True)
class Page:
    """A `Reading`, with its samples ready to store."""

    name: str
    number: int | None = None
    samples: tuple[NewSample, ...] = ()
    empty: str = ""
    problem: HandfontError | None = None
    kind: Kind | None = None
    choices: Choices | None = None  # on the first page of an export
    # Of a free page:
    places: tuple[Quad, ...] = ()
    signature: tuple[float, ...] | None = None
    seen: int = 0


def _packed(sample: "Sample", photographed: bool = False) -> NewSample:
    """Only the ink is kept: nothing of the photo, and none of its EXIF data."""
    from foundry.intake.storage import to_png

    return NewSample(
        sample.char,
        sample.source,
        sample.doubt,
        sample.digest,
        to_png(sample),
        sample.others,
        sample.score,
        photographed,
    )


def read_pages(name: str, data: bytes, text: str = "") -> list[Page]:
    """`text` is what any free pages say, if the user has it."""
    from foundry.intake.choices import choices_in_zip
    from foundry.intake.reading import read_files

    pages = list(map(_page, read_files([(name, data)], PAGES_AT_ONCE, text)))
    try:
        choices = choices_in_zip(name, io.BytesIO(data)) if any(page.samples for page in pages) else {}
    except HandfontError as error:
        return [*pages, Page(name, problem=error)]
    return [replace(pages[0], choices=choices), *pages[1:]] if choices else pages


def _page(reading: "Reading") -> Page:
    samples = tuple(_packed(sample, not reading.finished) for sample in reading.samples)
    page = Page(reading.name, reading.page, samples, reading.empty, reading.problem)
    if free := reading.free:
        return replace(page, kind="page", places=free.places, signature=free.signature, seen=free.seen)
    if reading.page is not None:
        return replace(page, kind="list" if reading.own_list else "sheet")
    return replace(page, kind="picture" if samples else None)


def find_twins(pages: Sequence[Sequence[NewSample]], stored: Sequence[NewSample]) -> dict[str, list[str]]:
    """For each new digest, those of the same writing: among the stored samples, and on the earlier pages."""
    from foundry.intake.repeats import earlier_readings

    earlier: dict[str, dict[str, NewSample]] = defaultdict(dict)
    for sample in stored:
        earlier[sample.char][sample.digest] = sample
    twins: dict[str, list[str]] = {}
    for page in pages:
        new = [sample for sample in page if sample.digest not in earlier[sample.char]]
        chars = dict.fromkeys(sample.char for sample in new)
        if known := [sample for char in chars for sample in list(earlier[char].values())[-MOST_COMPARED:]]:
            found = earlier_readings(list(map(_unpacked, new)), list(map(_unpacked, known)))
            twins |= {s.digest: [known[at].digest for at in same] for s, same in zip(new, found, strict=True)}
        for sample in new:
            earlier[sample.char][sample.digest] = sample
    return twins


def _unpacked(sample: NewSample) -> "Sample":
    from foundry.intake.storage import from_png

    return replace(
        from_png(sample.char, sample.png, cast("Source", sample.source)), doubt=cast("Doubt", sample.doubt)
    )


def read_picture(char: str, data: bytes) -> NewSample:
    from foundry.intake.reading import read_character

    return _packed(read_character(char, data), photographed=True)


def read_strokes(char: str, strokes: Sequence[Any]) -> NewSample:
    from foundry.intake import reading

    return _packed(reading.read_strokes(char, strokes))


def warm_up() -> None:
    from foundry.intake import reading

    reading.warm_up()


def demo_samples() -> list[NewSample]:
    from foundry.intake.demo import samples

    return [_packed(sample) for sample in samples()]


def template_pdf(characters: str | None, paper: Any, script: Any) -> bytes:
    from foundry.intake.sheets.template import build_template

    return build_template(characters, paper, script).pdf


def web_font(ttf: bytes) -> bytes:
    from foundry.font.web import web_zip

    return web_zip(ttf)


def main() -> None:
    parent = Parent()
    most_bytes = parent.receive()
    if sys.platform == "linux":
        import resource

        _, hard = resource.getrlimit(resource.RLIMIT_DATA)
        if hard == resource.RLIM_INFINITY or most_bytes < hard:
            resource.setrlimit(resource.RLIMIT_DATA, (most_bytes, hard))
    gc.set_threshold(COLLECT_AFTER)
    while True:
        parent.send(_answer(*parent.receive(IDLE_SECONDS)))
        gc.collect(1)  # a refusal's traceback may hold a whole page


def _answer(function: Any, arguments: tuple[Any, ...]) -> tuple[str, Any]:
    try:
        return "done", function(*arguments)
    except HandfontError as error:
        return "refused", error
    except Exception:
        return "crashed", traceback.format_exc()


if __name__ == "__main__":
    main()
