"""Draws and traces a font's hanzi, and on a rebuild only those that a changed sample touches."""

import json
from collections.abc import Sequence
from dataclasses import astuple, dataclass

import numpy as np

from foundry.core.cache import Cache, digest
from foundry.core.glyph import Pen
from foundry.core.options import Options
from foundry.core.parallel import in_batches
from foundry.core.progress import Progress
from foundry.font.outline import Outline, pack, unpack
from foundry.font.trace import trace
from foundry.hanzi.draw import Drawer
from foundry.hanzi.report import Entry

BATCH = 64  # characters for one run of potrace


@dataclass(frozen=True)
class Drawing:
    """Outlines, and the history of each, in the same order."""

    outlines: list[Outline]
    entries: list[Entry]


def still_good(
    drawer: Drawer, samples: dict[str, str], cache: Cache, settings: object
) -> list[tuple[Outline, Entry]]:
    """The glyphs of the last build that no change among the `samples` bears on."""
    saved = cache.load("glyphs", settings)
    if saved is None:
        return []
    before, rows = json.loads(saved["history"].tobytes())
    entries = [Entry(*row) for row in rows]
    changed = {char for char in before.keys() | samples.keys() if before.get(char) != samples.get(char)}
    stale = (
        changed
        | drawer.borrowers(changed)
        | {entry.char for entry in entries if changed.intersection(entry.donors)}
    )
    return [
        pair
        for pair in zip(unpack(saved["outlines"].tobytes()), entries, strict=True)
        if pair[1].char not in stale
    ]


def draw_hanzi(
    drawer: Drawer, text: str, pen: Pen, learned: str, options: Options, cache: Cache, progress: Progress
) -> Drawing:
    """`learned` names the skeletons that the drawer works from."""
    settings = learned, options.variants, options.weight
    samples = {char: digest([sample.digest for sample in own]) for char, own in drawer.written.items()}
    glyphs = still_good(drawer, samples, cache, settings)
    kept = {entry.char for _, entry in glyphs}

    def draw_and_trace(characters: Sequence[str]) -> list[tuple[Outline, Entry]]:
        """In one task, so that potrace has the other core while the interpreter draws."""
        made = [each for char in characters for each in drawer.glyphs_of(char)]
        entries = (Entry(m.glyph.char, m.glyph.form, m.origin, m.donors, m.confidence) for m in made)
        return list(zip(trace([m.glyph for m in made], pen=pen, weight=options.weight), entries, strict=True))

    wanted = [char for char in text if char not in kept]
    glyphs += in_batches(draw_and_trace, wanted, lambda done: progress.advance("glyphs", done), BATCH)
    glyphs.sort(key=lambda pair: (pair[1].char, pair[1].form))
    drawing = Drawing([outline for outline, _ in glyphs], [entry for _, entry in glyphs])
    history = json.dumps([samples, [astuple(entry) for entry in drawing.entries]]).encode()
    files = {"history": history, "outlines": pack(drawing.outlines)}
    cache.save(
        "glyphs", settings, samples, {name: np.frombuffer(data, np.uint8) for name, data in files.items()}
    )
    return drawing
