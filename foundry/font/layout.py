"""The OpenType features: variants in turn (calt), vertical forms (vert) and kerning (kern)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from fontTools.otlLib import builder
from fontTools.ttLib import TTFont, newTable
from fontTools.ttLib.tables import otTables

MEMORY = 12  # glyphs within which a repeated character changes its form: build time against range
SCRIPTS = ("DFLT", "hani", "latn")


@dataclass(frozen=True)
class Features:
    """In glyph names. Each of `forms` is one character's main glyph, then its variants."""

    forms: Sequence[Sequence[str]]
    vertical: Mapping[str, str]
    narrow_before: Mapping[str, str]  # used before a `latin` glyph
    narrow_after: Mapping[str, str]  # used after one
    latin: Sequence[str]
    kerning: Mapping[tuple[str, str], int]


def add_features(font: TTFont, features: Features) -> None:
    order = font.getReverseGlyphMap()
    later = [
        {forms[0]: forms[turn] for forms in features.forms if len(forms) > turn}
        for turn in range(1, max(map(len, features.forms), default=1))
    ]
    swaps = [features.vertical, {**features.narrow_before, **features.narrow_after}, *later]
    lookups = [builder.buildLookup([builder.buildSingleSubstSubtable(dict(swap))]) for swap in swaps]
    latin = builder.buildCoverage(features.latin, order)
    rules = [
        _beside(builder.buildCoverage(features.narrow_before, order), [], [latin], lookup=1),
        _beside(builder.buildCoverage(features.narrow_after, order), [latin], [], lookup=1),
        *(_in_turn(forms, order, first_lookup=2) for forms in features.forms),
    ]
    lookups.append(builder.buildLookup(rules, table="GSUB", extension=True))
    font["GSUB"] = _table("GSUB", lookups, {"calt": len(lookups) - 1, "vert": 0})

    values = {value: builder.buildValue({"XAdvance": value}) for value in set(features.kerning.values())}
    pairs = {pair: (values[value], None) for pair, value in features.kerning.items()}
    font["GPOS"] = _table(
        "GPOS", [builder.buildLookup(builder.buildPairPosGlyphs(pairs, order))], {"kern": 0}
    )


def _in_turn(forms: Sequence[str], order: Mapping[str, int], first_lookup: int) -> Any:
    """Rules that give a character the form after the one it last had, however far back within MEMORY.

    Class 0 is every other glyph. After the last form no rule matches, so the main one comes again.
    """
    rules = [
        _make(
            otTables.ChainSubClassRule,
            Backtrack=[0] * between + [turn + 1],
            Input=[],
            LookAhead=[],
            SubstLookupRecord=_call(first_lookup + turn),
        )
        for between in range(MEMORY)
        for turn in range(len(forms) - 1)
    ]
    return _make(
        otTables.ChainContextSubst,
        Format=2,
        Coverage=builder.buildCoverage(forms[:1], order),
        BacktrackClassDef=_make(otTables.ClassDef, classDefs={name: i + 1 for i, name in enumerate(forms)}),
        InputClassDef=_make(otTables.ClassDef, classDefs={forms[0]: 1}),
        LookAheadClassDef=_make(otTables.ClassDef, classDefs={}),
        ChainSubClassSet=[None, _make(otTables.ChainSubClassSet, ChainSubClassRule=rules)],
    )


def _beside(glyphs: Any, before: list[Any], after: list[Any], lookup: int) -> Any:
    return _make(
        otTables.ChainContextSubst,
        Format=3,
        BacktrackCoverage=before,
        InputCoverage=[glyphs],
        LookAheadCoverage=after,
        SubstLookupRecord=_call(lookup),
    )


def _call(lookup: int) -> list[Any]:
    return [_make(otTables.SubstLookupRecord, SequenceIndex=0, LookupListIndex=lookup)]


def _table(tag: str, lookups: list[Any], features: Mapping[str, int]) -> Any:
    """A GSUB or GPOS table in which every script has every feature, each with one lookup."""
    language = _make(otTables.DefaultLangSys, ReqFeatureIndex=0xFFFF, FeatureIndex=list(range(len(features))))
    script = _make(otTables.Script, DefaultLangSys=language, LangSysRecord=[])
    scripts = [_make(otTables.ScriptRecord, ScriptTag=name, Script=script) for name in SCRIPTS]
    records = [
        _make(otTables.FeatureRecord, FeatureTag=name, Feature=_make(otTables.Feature, LookupListIndex=[at]))
        for name, at in sorted(features.items())
    ]
    table = newTable(tag)
    table.table = _make(
        getattr(otTables, tag),
        Version=0x00010000,
        ScriptList=_make(otTables.ScriptList, ScriptRecord=scripts),
        FeatureList=_make(otTables.FeatureList, FeatureRecord=records),
        LookupList=_make(otTables.LookupList, Lookup=lookups),
    )
    return table


def _make(kind: Any, **fields: Any) -> Any:
    made = kind()
    vars(made).update(fields)
    return made
