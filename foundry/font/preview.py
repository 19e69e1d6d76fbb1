"""One sentence in the hand, drawn on a first guess at its skeletons, before the networks have learned."""

from collections.abc import Sequence

from foundry.core.sample import Sample
from foundry.font.specimen import PREVIEW_TEXT, preview
from foundry.hanzi.assemble import Assembler
from foundry.hanzi.draw import Drawer
from foundry.hanzi.plan import Planner
from foundry.hanzi.stock import Stock
from foundry.reference.parts import parts
from foundry.skeletons.learn import guess_skeletons
from foundry.strokes.ownership import Donor
from models.renderer import Renderer
from models.storage import pretrained

DONORS = 100  # those with the most to lend; more guess better, and take longer


def sketch(samples: Sequence[Sample], donors: Sequence[Donor]) -> bytes:
    """A PNG of PREVIEW_TEXT. Each sample has its donor."""
    names = {part.name for char in PREVIEW_TEXT for part in parts(char).walk()}

    def worth(sample: Sample) -> int:
        shared = (len(part.strokes) for part in parts(sample.char).walk() if part.name in names)
        return 99 if sample.char in PREVIEW_TEXT else max(shared, default=0)

    chosen = dict(sorted(zip(samples, donors, strict=True), key=lambda pair: -worth(pair[0]))[:DONORS])
    lenders = list(chosen.values())
    skeletons = guess_skeletons(lenders, PREVIEW_TEXT + "".join(donor.char for donor in lenders))
    stock = Stock(lenders, skeletons)
    assembler = Assembler(stock, skeletons, pretrained(Renderer()), Planner(stock, skeletons, 0))
    drawer = Drawer(list(chosen), chosen, assembler, 1)
    return preview([drawer.glyphs_of(char)[0].glyph for char in PREVIEW_TEXT])
