"""Draws and traces a font's hanzi, and on a rebuild only those that a changed sample touches."""

import json
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import astuple, dataclass
from itertools import islice

import numpy as np

from foundry.core.cache import Cache
from foundry.core.context import Context
from foundry.core.parallel import in_batches
from foundry.font.forms import MOST_FORMS, forms_wanted
from foundry.font.outline import Outline, pack, unpack
from foundry.font.trace import trace
from foundry.hanzi.report import Record
from foundry.hanzi.way import Made, Ways
from foundry.strokes.hand import Hand

BATCH = 64  # characters for one run of potrace


@dataclass(frozen=True)
class Drawing:
    """Outlines, and the history of each, in the same order."""

    outlines: list[Outline]
    records: list[Record]


def still_good(
    ways: Ways, samples: dict[str, str], cache: Cache, settings: object
) -> list[tuple[Outline, Record]]:
    """The glyphs of the last build that no change among the `samples` bears on."""
    saved = cache.load("glyphs", settings)
    if saved is None:
        return []
    before, rows = json.loads(saved["history"].tobytes())
    records = [Record(*row) for row in rows]
    changed = {char for char in before.keys() | samples.keys() if before.get(char) != samples.get(char)}
    borrowed = {record.char for record in records if changed.intersection(record.donors)}
    stale = changed | borrowed | ways.unwritten.borrowers(changed)
    pairs = zip(unpack(saved["outlines"].tobytes()), records, strict=True)
    return [pair for pair in pairs if pair[1].char not in stale]


def draw_hanzi(ways: Ways, hand: Hand, characters: Collection[str], context: Context) -> Drawing:
    options, cache = context.options, context.cache
    settings = ways.identity, options.variants, options.weight, options.script
    samples: dict[str, str] = defaultdict(str)
    for sample in hand.hanzi:
        samples[sample.char] += sample.digest[:16]
    glyphs = still_good(ways, samples, cache, settings)

    def forms_of(char: str) -> list[Made]:
        if char in samples:
            return list(islice(ways.written.makings(char), MOST_FORMS))
        return list(islice(ways.unwritten.makings(char), forms_wanted(char, options)))

    def draw_and_trace(batch: Sequence[str]) -> list[tuple[Outline, Record]]:
        """In one task, so that potrace has the other core while the interpreter draws."""
        made = [each for char in batch for each in forms_of(char)]
        records = (Record(m.glyph.char, m.glyph.form, m.origin, m.donors, m.confidence) for m in made)
        outlines = trace([m.glyph for m in made], pen=ways.pen, weight=options.weight)
        return list(zip(outlines, records, strict=True))

    wanted = sorted(set(characters) - {record.char for _, record in glyphs})
    glyphs += in_batches(draw_and_trace, wanted, lambda done: context.progress.advance("glyphs", done), BATCH)
    glyphs.sort(key=lambda pair: (pair[1].char, pair[1].form))
    drawing = Drawing([outline for outline, _ in glyphs], [record for _, record in glyphs])
    history = json.dumps([samples, [astuple(record) for record in drawing.records]]).encode()
    files = {"history": history, "outlines": pack(drawing.outlines)}
    cache.save(
        "glyphs", settings, samples, {name: np.frombuffer(data, np.uint8) for name, data in files.items()}
    )
    context.progress.advance("font", 0)
    return drawing
