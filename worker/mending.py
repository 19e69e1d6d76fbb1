"""What reader processes do for the requests about single glyphs. They alone import the engine."""

import io
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from foundry.core.choices import Choice, Making, Shown
from foundry.core.errors import InputError
from foundry.core.options import Options
from foundry.reference import bundled
from store.incoming import NewSample
from worker.process import load

if TYPE_CHECKING:
    from foundry.font.lineage import Earlier
    from foundry.hanzi.way import Ways

READY_HANDS = 2  # whose ways a process keeps, at about 100 MB each

FontFiles = tuple[bytes, bytes]  # a job's font.ttf and report.json

_ready: dict[str, "Ways"] = {}


@dataclass(frozen=True)
class Materials:
    """What a build of the hand would be given. `stages` are the files of its cache."""

    engine: str
    samples: list[tuple[str, bytes, Any]]
    options: Options
    choices: Mapping[str, Choice]
    stages: Mapping[str, bytes]


@lru_cache(maxsize=1)
def _font(files: FontFiles) -> "Earlier":
    from foundry.font.lineage import read_earlier

    if earlier := read_earlier(*files):
        return earlier
    raise InputError("font_too_old", "An earlier release made this font; build it again, and then mend it.")


def _require(font: "Earlier", chars: str) -> None:
    if missing := [char for char in chars if char not in font.glyphs]:
        raise InputError(
            "not_in_font", f"The font has no hanzi {missing[0]}; add it with `also`, or write it."
        )


def shown(files: FontFiles, chars: str) -> dict[str, Shown]:
    from foundry.font.retouch import making_of

    font = _font(files)
    _require(font, chars)
    lineage = font.lineage
    return {
        char: Shown(
            making_of([glyph.outline for glyph in font.glyphs[char]], font.records[char], lineage.options),
            lineage.samples.get(char, []),
            char in lineage.altered,
        )
        for char in chars
    }


def as_chosen(files: FontFiles, char: str, choice: Choice) -> Making:
    """The glyph that the choice gives with the font's options."""
    from foundry.font.retouch import finished_of, making_of, record_of, refinish

    choice, lineage = choice.about(shown(files, char)[char]), _font(files).lineage
    assert choice.glyph
    glyphs = refinish([finished_of(char, choice)], lineage.fit, lineage.options, bundled())
    return making_of([glyph.outline for glyph in glyphs], record_of(choice.glyph), lineage.options)


def makings(
    files: FontFiles, char: str, choice: Choice, page: int, key: str, materials: Materials | None
) -> list[Making] | None:
    """None if this process needs the `materials`, which `key` names."""
    from foundry.font.alternatives import alternatives
    from foundry.font.retouch import loans_of

    font, choice = _font(files), choice.about(shown(files, char)[char])
    assert choice.glyph
    if choice.glyph.origin == "written" or not bundled().has_strokes(char):
        raise InputError(
            "as_written", f"{char} is as you wrote it; write it again, or choose another sample."
        )
    if key not in _ready:
        if materials is None:
            return None
        for oldest in list(_ready)[: 1 - READY_HANDS]:
            del _ready[oldest]
        _ready[key] = _learned(materials)
    _ready[key] = ways = _ready.pop(key)
    seen = map(loans_of, [choice.glyph.forms[0].parts, *choice.flagged])
    try:
        return alternatives(ways, char, font.lineage.fit, font.lineage.options, bundled(), set(seen), page)
    except KeyError:  # a choice alone put it in the font
        raise InputError("not_in_font", f"{char} is not in the character set; add it with `also`.") from None


def warm_up(engine: str) -> None:
    """Loads the engine, which is most of the wait for a first glyph's makings."""
    load(engine)
    if pipeline := sys.modules.get("foundry.pipeline"):
        pipeline.load_ahead_of_work()


def _learned(materials: Materials) -> "Ways":
    from foundry.intake.storage import from_pngs

    learn = load(f"{materials.engine.partition(':')[0]}:learn_ways")
    samples = from_pngs(materials.samples)
    with TemporaryDirectory() as folder:
        for name, data in materials.stages.items():
            Path(folder, name).write_bytes(data)
        # The paper's method would take hours, and makes a character in one way only.
        options = replace(materials.options, method="default", device="cpu")
        return learn(samples, options, Path(folder), materials.choices)


def erased(char: str, png: bytes, source: Any, spots: Sequence[Sequence[float]]) -> NewSample:
    from PIL import Image

    from foundry.intake.eraser import erase
    from foundry.intake.storage import from_png, recorded, to_png

    sample = erase(from_png(char, png, source), spots)
    if note := recorded(Image.open(io.BytesIO(png)).info):
        sample = replace(sample, doubt=note.doubt, others=note.others, score=note.score)
    return NewSample(char, source, sample.doubt, sample.digest, to_png(sample))
