"""One sentence in the hand, drawn on the baseline's skeletons, before the networks have learned."""

import logging
from collections.abc import Sequence

from foundry.core.context import Context
from foundry.core.sample import Sample
from foundry.font.specimen import PREVIEW_TEXT, preview
from foundry.hanzi.assemble import Assembler
from foundry.hanzi.library import PartLibrary
from foundry.hanzi.plan import Planner
from foundry.hanzi.tuning import TUNED
from foundry.hanzi.written import AsWritten
from foundry.reference import Reference
from foundry.skeletons.learn import baseline_skeletons
from foundry.skeletons.table import Table
from foundry.strokes.hand import Hand
from foundry.strokes.ownership import Donor
from models.renderer import Renderer
from models.storage import pretrained

DONORS = 100  # those with the most to lend; more guess better, and take longer

log = logging.getLogger(__name__)


def sketch(samples: Sequence[Sample], donors: Sequence[Donor], reference: Reference) -> bytes:
    """A PNG of PREVIEW_TEXT. Each sample has its donor."""
    names = {part.name for char in PREVIEW_TEXT for part in reference.parts(char).walk()}

    def worth(sample: Sample) -> int:
        shared = (len(part.strokes) for part in reference.parts(sample.char).walk() if part.name in names)
        return 99 if sample.char in PREVIEW_TEXT else max(shared, default=0)

    chosen = dict(sorted(zip(samples, donors, strict=True), key=lambda pair: -worth(pair[0]))[:DONORS])
    lenders = list(chosen.values())
    skeletons = baseline_skeletons(lenders, Table(PREVIEW_TEXT + "".join(d.char for d in lenders), reference))
    library = PartLibrary(lenders, skeletons, TUNED.flaws)
    written = AsWritten(list(chosen), chosen, library.widths)
    assembler = Assembler(Planner(library, skeletons, TUNED.costs, 0), pretrained(Renderer()), TUNED)
    ways = (written if char in written.samples else assembler for char in PREVIEW_TEXT)
    return preview([next(way.makings(char)).glyph for way, char in zip(ways, PREVIEW_TEXT, strict=True)])


def show_preview(hand: Hand, donors: Sequence[Donor], reference: Reference, context: Context) -> None:
    """The font does not depend on it, so a failure here is only logged. The paper's method has none."""
    if context.options.method == "default":
        try:
            context.progress.preview(sketch(hand.teachers, donors, reference))
        except Exception:
            log.exception("The preview failed; the build goes on without it.")
