"""Lookups that are built directly, where feature syntax would name thousands of glyphs in each rule."""

from collections.abc import Collection
from typing import Any, Literal

from fontTools.otlLib import builder
from fontTools.ttLib import TTFont


def add_lookup(
    font: TTFont, tag: Literal["GSUB", "GPOS"], subtables: list[Any], features: Collection[str] = ()
) -> int:
    """Adds it after all others, and to these features. Returns its number."""
    table = font[tag].table
    table.LookupList.Lookup.append(builder.buildLookup(subtables, table=tag, extension=True))
    number = len(table.LookupList.Lookup) - 1
    for record in table.FeatureList.FeatureRecord:
        if record.FeatureTag in features:
            record.Feature.LookupListIndex.append(number)
    return number


def make(kind: Any, **fields: Any) -> Any:
    made = kind()
    vars(made).update(fields)
    return made
