"""The report's account of a font against the one before it, and for the one after it."""

from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Any, get_args

from foundry.core.options import Options
from foundry.core.parallel import in_batches
from foundry.font.drawing import Drawing, unflagged
from foundry.font.finish import FontGlyph
from foundry.font.fit import Fit
from foundry.font.heritage import Heritage, Reason
from foundry.font.lineage import Earlier, lineage_of
from foundry.hanzi.report import Record
from foundry.hanzi.way import Ways
from foundry.reference import Reference

# A fresh start is advised once the hand has this many times the samples of the last one: their style reaches
# every glyph, and a glyph's confidence does not show that.
OUTGROWN = 1.5
MUCH_SURER = 0.05  # or once it would add this to the mean confidence of kept glyphs
PROBES, PROBED = 60, 1500  # characters that are made to find that out, among so many of the commonest
PROBED_EVERY = 10  # samples; one alone hardly moves that mean, and the probes are a tenth of a rebuild


def history_of(heritage: Heritage, drawing: Drawing) -> dict[str, Record]:
    """Of every hanzi in the font."""
    return dict(sorted((heritage.kept | drawing.records | heritage.chosen).items()))


def changes_of(
    heritage: Heritage,
    drawing: Drawing,
    hanzi: Sequence[FontGlyph],
    ways: Ways,
    fit: Fit,
    options: Options,
    reference: Reference,
) -> dict[str, Any]:
    """The report's `changes`, which is None after a fresh start, and its `lineage`."""
    earlier, count = heritage.earlier, sum(map(len, heritage.samples.values()))
    lineage = lineage_of(
        hanzi,
        history_of(heritage, drawing),
        fit,
        options,
        samples=heritage.samples,
        altered="".join(sorted(char for char, choice in heritage.choices.items() if choice.is_altered)),
        learned_from=earlier.lineage.learned_from if earlier else count,
    )
    if earlier is None:
        return {"changes": None, "lineage": lineage}
    reasons: dict[str, Reason] = {char: heritage.reasons.get(char, "improved") for char in drawing.records}
    reasons |= dict.fromkeys(_altered(heritage, earlier, hanzi), "chosen")
    order = sorted(reasons, key=lambda char: (-reference.frequency(char, options.script), char))
    kept = {char: record for char, record in heritage.kept.items() if char not in reasons}
    advised = count >= OUTGROWN * earlier.lineage.learned_from or (
        _gain(ways, heritage, kept, options, reference) >= MUCH_SURER
        if (count - len(heritage.new_samples)) // PROBED_EVERY < count // PROBED_EVERY
        else earlier.fresh_start_advised
    )
    changes = {why: "".join(char for char in order if reasons[char] == why) for why in get_args(Reason)}
    return {"changes": changes | {"fresh_start_advised": advised}, "lineage": lineage}


def _altered(heritage: Heritage, earlier: Earlier, hanzi: Sequence[FontGlyph]) -> list[str]:
    """The chosen characters whose main glyphs are not the earlier font's."""

    def differs(glyph: FontGlyph) -> bool:
        old = earlier.glyphs.get(glyph.outline.char)
        return not old or not old[0].outline.record.startswith(glyph.outline.record)  # it may be padded

    main = (glyph for glyph in hanzi if glyph.outline.char in heritage.chosen and not glyph.outline.form)
    return [glyph.outline.char for glyph in main if differs(glyph)]


def _gain(
    ways: Ways, heritage: Heritage, kept: Mapping[str, Record], options: Options, reference: Reference
) -> float:
    common = [c for c in reference.by_frequency(options.script) if c in kept and kept[c].origin != "written"]
    probes = common[: PROBED : PROBED // PROBES]

    def gains(batch: Sequence[str]) -> list[float]:
        return [next(unflagged(ways, c, heritage)).confidence - kept[c].confidence for c in batch]

    return fmean(in_batches(gains, probes, size=10) or [0])
