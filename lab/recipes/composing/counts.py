"""How many strokes a character may have, going by Unihan."""

from functools import cache
from pathlib import Path

from lab.recipes.composing import unihan
from lab.recipes.splitting import Rule

# For rare characters Unihan often follows the Kangxi dictionary, which gives these parts more strokes.
KANGXI = {"艹": (1, 2), "阝": (1,), "辶": (1,), "廴": (1,), "礻": (1,)}


class Counts:
    def __init__(self, rules: dict[str, Rule], folder: Path) -> None:
        self.unihan = {char: int(values[0]) for char, values in unihan.field("kTotalStrokes", folder).items()}
        self._rules, self._traditional = rules, unihan.field("kTraditionalVariant", folder)
        self._surplus = cache(self._surplus_of)

    def of(self, char: str) -> list[int]:
        """Unihan's count, then ours if it counts a part as Kangxi does, or in its traditional form."""
        return [self.unihan[char] - more for more in sorted(self._surplus(char)) if more < self.unihan[char]]

    def _surplus_of(self, name: str) -> set[int]:
        sums = {0}
        for component in self._rules.get(name, Rule("c", ())).components:
            more = {0, *KANGXI[component]} if component in KANGXI else self._surplus(component)
            if name in self._traditional and component in self._traditional:
                more = more | {max(self.unihan[self._traditional[component][0]] - self.unihan[component], 0)}
            sums = {a + b for a in sums for b in more}
        return sums
