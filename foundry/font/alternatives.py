"""Other makings of one character, finished as a font has its glyphs, for the user to pick from."""

from collections.abc import Collection
from dataclasses import replace
from itertools import islice

from foundry.core.choices import Making
from foundry.core.options import Options
from foundry.font.finish import finish_hanzi
from foundry.font.fit import Fit
from foundry.font.retouch import making_of
from foundry.font.trace import trace
from foundry.hanzi.report import Record, loans_text
from foundry.hanzi.way import Made, Ways
from foundry.reference import Reference

PAGE = 6  # makings that are offered at once
TRIES = 3  # for each of them, before a making of parts that were seen already is good enough


def alternatives(
    ways: Ways,
    char: str,
    fit: Fit,
    options: Options,
    reference: Reference,
    seen: Collection[str] = (),
    page: int = 0,
) -> list[Making]:
    """The likeliest first. Each differs in its parts from the others and from the `seen` loans, if it can."""
    wanted, loans = PAGE * (page + 1), set(seen)
    new: list[Made] = []
    alike: list[Made] = []
    for made in islice(ways.unwritten.makings(char), TRIES * wanted):
        (alike if loans_text(made.loans) in loans else new).append(made)
        loans.add(loans_text(made.loans))
        if len(new) == wanted:
            break
    chosen = [*new, *alike[::-1]][wanted - PAGE : wanted]
    outlines = trace([made.glyph for made in chosen], pen=ways.pen, weight=options.weight)
    single = replace(options, variants=1)
    return [
        making_of([glyph.outline], Record.of([made]), options)
        for made, outline in zip(chosen, outlines, strict=True)
        for glyph in finish_hanzi([outline], fit, single, reference)
    ]
