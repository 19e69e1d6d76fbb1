"""Glyphs of what the user wrote."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from foundry.core.glyph import Glyph
from foundry.core.sample import Sample
from foundry.hanzi.way import Loan, Made, Way
from foundry.hanzi.width import WidthModel
from foundry.strokes.ownership import Donor

SAME_PEN = 1.05  # a line this much wider or finer than usual is pressure, not another pen


class AsWritten(Way):
    """Each sample as it is, unless its pen would stand out on the page: then its line alone changes."""

    def __init__(self, samples: Sequence[Sample], donors: Mapping[Sample, Donor], widths: WidthModel) -> None:
        self.donors, self.widths = donors, widths
        self.samples: dict[str, list[Sample]] = defaultdict(list)
        for sample in samples:
            self.samples[sample.char].append(sample)

    def makings(self, char: str) -> Iterator[Made]:
        for form, sample in enumerate(self.samples.get(char, ())):
            ink, donor = sample.ink >= 128, self.donors.get(sample)
            strokes = tuple(range(len(donor.skeleton) if donor else 0))
            if donor and not 1 / SAME_PEN <= (change := 1 / self.widths.boldness(donor)) <= SAME_PEN:
                ink = donor.ink(strokes, change / min(max(change, 1 / SAME_PEN), SAME_PEN))
            yield Made(Glyph.of(char, ink, form), "written", (Loan(char, strokes),), 1.0)
