"""The stage that gets a hand's ways of making hanzi ready. Each method has its own for unwritten ones."""

from collections.abc import Callable, Collection, Sequence

import numpy as np

from foundry.core.cache import digest
from foundry.core.context import Context
from foundry.core.glyph import Pen
from foundry.core.options import Method
from foundry.hanzi.assemble import Assembler
from foundry.hanzi.calibrate import calibrated
from foundry.hanzi.legibility import with_second_reader
from foundry.hanzi.library import PartLibrary
from foundry.hanzi.plan import Planner
from foundry.hanzi.rendered import Rendered
from foundry.hanzi.style import Style
from foundry.hanzi.tuning import Tuning
from foundry.hanzi.way import Loan, Way, Ways
from foundry.hanzi.written import AsWritten
from foundry.strokes.hand import Hand
from foundry.strokes.ownership import Donor


def from_parts(
    hand: Hand,
    library: PartLibrary,
    style: Style,
    tuning: Tuning,
    context: Context,
    shunned: Collection[Loan],
) -> Way:
    planner = Planner(library, style.skeletons, tuning.costs, context.options.seed)
    planner.shun(shunned)
    assembler, learned = Assembler(planner, style.renderer, tuning), digest(style.identity, tuning)
    assembler = calibrated(assembler, library, hand.teachers, context.cache, learned)
    return with_second_reader(assembler, hand.teachers, context, learned)


def from_renderer(
    hand: Hand,
    library: PartLibrary,
    style: Style,
    tuning: Tuning,
    context: Context,
    shunned: Collection[Loan],
) -> Way:
    way = Rendered(style.skeletons, style.renderer, library.widths)
    return calibrated(way, library, hand.teachers, context.cache, style.identity)


UNWRITTEN: dict[Method, Callable[[Hand, PartLibrary, Style, Tuning, Context, Collection[Loan]], Way]] = {
    "default": from_parts,
    "paper": from_renderer,
}


def prepare_ways(
    hand: Hand,
    donors: Sequence[Donor],
    style: Style,
    tuning: Tuning,
    context: Context,
    shunned: Collection[Loan] = (),
) -> Ways:
    """No glyph gets the `shunned` strokes, from any sample of their character."""
    library = PartLibrary(donors, style.skeletons, tuning.flaws)
    return Ways(
        AsWritten(hand.hanzi, dict(zip(hand.teachers, donors, strict=True)), library.widths),
        UNWRITTEN[context.options.method](hand, library, style, tuning, context, shunned),
        Pen(2 * float(np.median([donor.radius for donor in donors])), -float(library.axes.rows[1, 0])),
        digest(style.identity, tuning),
    )
