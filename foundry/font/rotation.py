"""The rules that choose among a character's forms.

A character that stood within the last MEMORY glyphs takes the form after the one it had. Otherwise the glyph
before it decides, and since that glyph's form was decided likewise, the whole line so far has a say.
The rules need OpenType's class 0, "any other glyph", which feature syntax cannot say.
"""

import zlib
from collections.abc import Collection, Mapping, Sequence
from itertools import groupby
from typing import Any

from fontTools.otlLib import builder
from fontTools.ttLib import TTFont
from fontTools.ttLib.tables import otTables

from foundry.font.lookups import add_lookup, make

MEMORY = 12  # glyphs; more takes longer to build and to shape
# Characters with the same number of forms share their rules in this many groups, and take turns within
# one. A character repeats its form only if others between use up the rest; more groups make that rarer.
GROUPS = 16
CONTEXTS = 24  # classes of preceding glyphs, which any number of forms up to 4, and 6 and 8, divides evenly

Forms = Sequence[str]  # a character's main glyph, then its others


def add_rotation(font: TTFont, families: Sequence[Forms], features: Collection[str]) -> None:
    """Adds the lookups to the font's GSUB, after all others, and to these of its features."""
    if not families:
        return
    order, calls = font.getReverseGlyphMap(), [list[Any]()]
    for turn in range(1, max(map(len, families))):
        swaps = {forms[0]: forms[turn] for forms in families if len(forms) > turn}
        number = add_lookup(font, "GSUB", [builder.buildSingleSubstSubtable(swaps)])
        calls.append([make(otTables.SubstLookupRecord, SequenceIndex=0, LookupListIndex=number)])

    subtables = []
    for _, same in groupby(sorted(families, key=len), len):
        alike = list(same)
        subtables += [_in_turn(alike[at::GROUPS], calls, order) for at in range(min(GROUPS, len(alike)))]
    add_lookup(font, "GSUB", [*subtables, _by_context(families, calls, order)], features)


def _in_turn(group: Sequence[Forms], calls: Sequence[Any], order: Mapping[str, int]) -> Any:
    count = len(group[0])
    rules = [
        ([0] * between + [form + 1], calls[(form + 1) % count])
        for between in range(MEMORY)
        for form in range(count)
    ]
    before = {name: form + 1 for forms in group for form, name in enumerate(forms)}
    return _subtable(before, {forms[0]: 0 for forms in group}, [rules], order)


def _by_context(families: Sequence[Forms], calls: Sequence[Any], order: Mapping[str, int]) -> Any:
    """After a glyph that has no other forms, which is seldom, the one before that decides."""
    counts = sorted(set(map(len, families)))
    contexts = [[0] * between + [context] for between in (0, 1) for context in range(1, CONTEXTS + 1)]
    rules = [[(before, calls[before[-1] % count]) for before in contexts] for count in counts]
    before = {name: zlib.crc32(name.encode()) % CONTEXTS + 1 for forms in families for name in forms}
    return _subtable(before, {forms[0]: counts.index(len(forms)) for forms in families}, rules, order)


def _subtable(
    before: Mapping[str, int],
    inputs: Mapping[str, int],
    rules: Sequence[Sequence[tuple[list[int], Any]]],
    order: Mapping[str, int],
) -> Any:
    """`rules[n]` serve the `inputs` of class n. Each is the classes `before`, nearest first, and a call."""
    sets = [
        [
            make(
                otTables.ChainSubClassRule, Backtrack=classes, Input=[], LookAhead=[], SubstLookupRecord=call
            )
            for classes, call in own
        ]
        for own in rules
    ]
    return make(
        otTables.ChainContextSubst,
        Format=2,
        Coverage=builder.buildCoverage(inputs, order),
        BacktrackClassDef=make(otTables.ClassDef, classDefs=before),
        InputClassDef=make(otTables.ClassDef, classDefs=inputs),
        LookAheadClassDef=make(otTables.ClassDef, classDefs={}),
        ChainSubClassSet=[make(otTables.ChainSubClassSet, ChainSubClassRule=each) for each in sets],
    )
