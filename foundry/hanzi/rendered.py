"""Glyphs that the rendering network inks whole, on the predicted skeleton, as in FontRL."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count

import numpy as np

from foundry.core.glyph import Glyph
from foundry.core.polylines import Floats
from foundry.hanzi.render import rendered
from foundry.hanzi.target import NO_GAINS, centre, target_of, traits_of
from foundry.hanzi.way import Made, Way
from foundry.hanzi.width import WidthModel
from foundry.skeletons.learn import Skeletons
from models.renderer import Renderer


@dataclass(frozen=True)
class Rendered(Way):
    skeletons: Skeletons
    renderer: Renderer
    widths: WidthModel
    gains: Floats = field(default_factory=NO_GAINS.copy)

    @cached_property
    def traits(self) -> Floats:
        return traits_of(self.skeletons.table)

    def makings(self, char: str) -> Iterator[Made]:
        table = self.skeletons.table
        character = table.index[char]
        for form in count():
            predicted = self.skeletons.strokes[table.rows(character)]
            strokes, radii = target_of(char, predicted, self.traits[character], form, self.widths, self.gains)
            radius = float(radii.mean())
            centre(strokes, np.zeros((0, 3), np.float32), radius)
            ink = rendered(self.renderer, strokes, radius)
            yield Made(Glyph.of(char, ink, form), "drawn", (), 1.0)
