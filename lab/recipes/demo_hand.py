"""Cuts the demo hand out of LXGW WenKai. Run `python -m lab.recipes.demo_hand` when the sheets change."""

import io
import tempfile
from pathlib import Path

from fontTools import subset
from fontTools.ttLib import TTFont

from foundry.intake.demo import FONT
from foundry.intake.sheets.template import default_characters
from foundry.training.sources import from_npm, member


def build(cache: Path) -> None:
    archive = from_npm("@fontsource/lxgw-wenkai", "5.3.0", cache)
    whole = member(archive, "*/lxgw-wenkai-latin-500-normal.woff")  # despite its name, it holds the hanzi
    font = TTFont(io.BytesIO(whole), recalcTimestamp=False)
    subsetter = subset.Subsetter(subset.Options(layout_features=[], hinting=False))
    subsetter.populate(text=default_characters())
    subsetter.subset(font)
    font.save(FONT)
    FONT.with_name("OFL.txt").write_bytes(member(archive, "package/LICENSE"))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        build(Path(scratch))
