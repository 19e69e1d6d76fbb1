"""The OpenType features: vertical forms, narrow quotes, spacing, drift, and forms in turn."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from fontTools.feaLib.builder import addOpenTypeFeaturesFromString
from fontTools.ttLib import TTFont

from foundry.core.characters import is_hanzi
from foundry.font.drift import add_drift
from foundry.font.finish import FontGlyph
from foundry.font.kerning import STOP_TO_CLOSER, is_closer, is_stop
from foundry.font.metrics import UNITS
from foundry.font.rotation import add_rotation
from foundry.signs.bitmap import Role
from foundry.signs.spacing import Kerning

SCRIPTS = ("DFLT", "hani", "latn")

Families = Mapping[tuple[str, Role], Sequence[str]]  # the names of a character's forms in a role, in order


def add_features(font: TTFont, glyphs: Sequence[FontGlyph], kerning: Kerning) -> None:
    """`glyphs` are in the font's order, in which a character's forms rise."""
    families, natural = defaultdict(list), any(any(glyph.trim) for glyph in glyphs)
    for glyph in glyphs:
        families[glyph.outline.char, glyph.role].append(glyph.name)
    spaced = [glyph for glyph in glyphs if _is_spaced(glyph)] if natural else []
    closing = ["lookup trims;", "lookup closed;"] if spaced else []
    features = {
        "vert": _vertical(families),
        "calt": _narrow_quotes(families, glyphs),
        "kern": (*closing, *_pairs(families, kerning)),
        # LibreOffice has kerning off in most documents, and this feature on. A lookup of both applies once.
        "dist": closing,
    }
    lines = [
        *(f"languagesystem {script} dflt;" for script in SCRIPTS),
        *_trims(spaced),
        *_closed_stops(spaced),
    ]
    for tag, rules in features.items():
        lines += [f"feature {tag} {{", *rules, f"}} {tag};"]
    addOpenTypeFeaturesFromString(font, "\n".join(lines), tables=("GSUB", "GPOS"))
    # HarfBuzz leaves calt off in columns, and vert on.
    add_rotation(font, [forms for forms in families.values() if len(forms) > 1], ("calt", "vert"))
    add_drift(font, spaced, ("dist",))


def _is_spaced(glyph: FontGlyph) -> bool:
    char = glyph.outline.char
    return glyph.role == "text" and (any(glyph.trim) or is_hanzi(char))


def _vertical(families: Families) -> Iterator[str]:
    for (char, role), forms in families.items():
        if role == "vertical":
            yield f"sub {families[char, 'text'][0]} by {forms[0]};"


def _narrow_quotes(families: Families, glyphs: Sequence[FontGlyph]) -> Iterator[str]:
    latin = (
        each.name
        for each in glyphs
        if each.advance != UNITS
        and each.outline.record
        and not (each.outline.char.isdigit() or any(each.trim))
    )
    yield f"@latin = {_class(latin)};"
    yield f"sub {families['“', 'text'][0]}' @latin by {families['“', 'narrow'][0]};"
    yield f"sub @latin {families['”', 'text'][0]}' by {families['”', 'narrow'][0]};"


def _trims(glyphs: Sequence[FontGlyph]) -> Iterator[str]:
    """Single adjustments, so that the advances stay one em for programs that do not kern."""
    alike = defaultdict(list)
    for glyph in glyphs:
        if any(glyph.trim):
            alike[glyph.trim].append(glyph.name)
    if alike:
        yield "lookup trims useExtension {"
        for (left, right), names in alike.items():
            yield f"pos {_class(names)} <{-left} 0 {-left - right} 0>;"
        yield "} trims;"


def _pairs(families: Families, kerning: Kerning) -> Iterator[str]:
    for number, signs in enumerate(kerning.classes):
        yield f"@k{number} = {_class(name for sign in signs for name in families[sign])};"
    yield "lookup pairs useExtension {"
    for (first, second), ems in kerning.pairs.items():
        yield f"pos @k{first} @k{second} {round(ems * UNITS)};"
    yield "} pairs;"


def _closed_stops(glyphs: Sequence[FontGlyph]) -> Iterator[str]:
    """The pause after a stop comes after the quote that follows it."""
    stops = [each.name for each in glyphs if is_stop(each.outline.char)]
    closers = [each.name for each in glyphs if is_closer(each.outline.char)]
    if stops:
        yield f"lookup closed {{ pos {_class(stops)} {_class(closers)} {STOP_TO_CLOSER}; }} closed;"


def _class(names: Iterable[str]) -> str:
    return f"[{' '.join(names)}]"
