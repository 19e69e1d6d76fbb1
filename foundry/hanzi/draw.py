"""Gives each character its glyphs."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from foundry.core.sample import Sample
from foundry.hanzi.assemble import Assembler, Made
from foundry.hanzi.written import as_written
from foundry.reference.charsets import by_frequency
from foundry.reference.parts import parts
from foundry.strokes.ownership import Donor

COMMONEST = 500  # characters that get variants even where the user wrote none
# And so do these, which often stand twice, as in 谢谢.
DOUBLED = "谢爸妈哥姐弟妹爷奶宝哈星慢叔姑舅婆娃呵嘿嘻哼啦乖拜仅渐刚悄偷轻默静匆纷紧深稍偏恰隐"


class Drawer:
    """Written characters go in as written, and all others are assembled."""

    def __init__(
        self, samples: Sequence[Sample], donors: dict[Sample, Donor], assembler: Assembler, variants: int
    ) -> None:
        self.donors, self.assembler, self.variants = donors, assembler, variants
        self.varied = set(by_frequency()[:COMMONEST] + DOUBLED)
        self.row = {char: row for row, char in enumerate(assembler.skeletons.table.text)}
        self.written: dict[str, list[Sample]] = defaultdict(list)
        for sample in samples:
            self.written[sample.char].append(sample)

    def glyphs_of(self, char: str) -> list[Made]:
        samples, stock = self.written.get(char, [])[: self.variants], self.assembler.stock
        made = [
            as_written(sample, form, self.donors.get(sample), stock) for form, sample in enumerate(samples)
        ]
        forms = range(len(made), self.variants if char in self.varied else 1)
        return made + (self.assembler.make(self.row[char], forms) if forms else [])

    def borrowers(self, lenders: Collection[str]) -> set[str]:
        """The characters that would now take a named part from one of the lenders."""
        planner, table = self.assembler.planner, self.assembler.skeletons.table
        if planner is None:
            return set()
        names = {part.name for char in lenders if char in self.row for part in parts(char).walk()}
        sharing = {row for name in names for row in table.parts[name].characters.tolist()}
        return {
            table.text[row]
            for row in sharing
            if any(
                piece.rows and planner.stock.donor_of(piece.rows[0]).char in lenders
                for piece in planner.plan(row)
            )
        }
