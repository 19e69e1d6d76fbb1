"""From outlines and written signs to the finished, checked font."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from foundry.core.glyph import Pen
from foundry.core.options import Options
from foundry.font.check import check_font
from foundry.font.fit import Fit
from foundry.font.layout import Features
from foundry.font.metrics import UNITS
from foundry.font.names import names_for
from foundry.font.outline import Outline, pack
from foundry.font.specimen import specimen
from foundry.font.tables import Entry, write_ttf
from foundry.font.trace import trace_signs
from foundry.font.version import Version
from foundry.font.woff2 import to_woff2
from foundry.signs.make import make_signs
from foundry.signs.mark import Role, Sign
from foundry.signs.repertoire import SPACES, repertoire, vertical_codes
from foundry.signs.spacing import kerning


@dataclass(frozen=True)
class Font:
    """`specimen` is a PNG. `report` holds the font's own entries in the job's report."""

    ttf: bytes
    woff2: bytes
    specimen: bytes
    report: dict[str, Any]


def build_font(
    outlines: Sequence[Outline],
    signs: Sequence[Any],
    fit: Fit | Pen,
    options: Options,
    required: Iterable[str] = "",
    version: Version | None = None,
) -> Font:
    """The font of the traced hanzi, and the `signs` from `make_signs`.

    The `version` is the present time unless it is given. Raises HandfontError
    if a character that was given, or one of `required` (the job's character set), is missing or empty.
    """
    hanzi = sorted(outlines, key=lambda outline: (outline.form, outline.char))
    hanzi = [outline for outline in hanzi if outline.form < options.variants]
    traced = {outline.char for outline in hanzi}
    made = make_signs(signs, fit, options) if isinstance(fit, Pen) else signs
    version = version or Version.now()
    entries = _entries(hanzi, made)
    cmap = _character_map(entries)
    pairs = kerning(made)

    names = names_for(
        options.name, hashlib.sha256(pack([each.outline for each in entries.values()])).digest()
    )
    ttf = write_ttf(
        entries,
        cmap,
        _features(entries, made, pairs),
        names,
        version,
        options.charset == "full",
    )
    check_font(ttf, {*required, *traced, *repertoire(), *SPACES, *(sign.char for sign in made)})

    main = {place for place, sign in enumerate(made) if not sign.form and sign.role == "text"}
    by_text = {made[a].char + made[b].char: ems for (a, b), ems in pairs.items() if {a, b} <= main}
    report = {
        "names": list(dict.fromkeys((names.chinese, names.english))),
        "version": str(version),
        "signs": "".join(sorted(set(map(chr, cmap)) - traced)),
    }
    return Font(ttf, to_woff2(ttf), specimen(ttf, names.chinese, set(map(chr, cmap)), by_text), report)


def _name(char: str, form: int = 0, role: Role = "text") -> str:
    return f"u{ord(char):04X}" + (f".{form}" if form else "") + ("" if role == "text" else f".{role}")


def _entries(hanzi: Sequence[Outline], signs: Sequence[Sign]) -> dict[str, Entry]:
    """Every glyph by name. Hanzi come last, so that the font states their one advance once."""
    entries = {
        _name(char): Entry(Outline(char, 0, b""), round(advance * UNITS)) for char, advance in SPACES.items()
    }
    for sign, outline in zip(signs, trace_signs(signs), strict=True):
        entries[_name(sign.char, sign.form, sign.role)] = Entry(outline, round(sign.advance * UNITS))
    entries |= {_name(outline.char, outline.form): Entry(outline, UNITS) for outline in hanzi}
    return {".notdef": entries[_name("□")]} | entries


def _character_map(entries: Mapping[str, Entry]) -> dict[int, str]:
    vertical = {ord(code): _name(base, role="vertical") for code, base in vertical_codes().items()}
    return vertical | {ord(entry.outline.char): name for name, entry in entries.items() if "." not in name}


def _features(
    entries: Mapping[str, Entry], signs: Sequence[Sign], pairs: Mapping[tuple[int, int], float]
) -> Features:
    forms: dict[str, list[str]] = {}
    for name, entry in entries.items():
        if entry.outline.form and _name(entry.outline.char) in entries:
            forms.setdefault(entry.outline.char, [_name(entry.outline.char)]).append(name)
    names = [_name(sign.char, sign.form, sign.role) for sign in signs]
    return Features(
        forms=list(forms.values()),
        vertical={
            _name(sign.char): _name(sign.char, 0, sign.role) for sign in signs if sign.role == "vertical"
        },
        narrow_before={_name("“"): _name("“", role="narrow")},
        narrow_after={_name("”"): _name("”", role="narrow")},
        latin=[
            name
            for name, sign in zip(names, signs, strict=True)
            if sign.advance != 1 and not sign.char.isdigit()
        ],
        kerning={(names[a], names[b]): round(ems * UNITS) for (a, b), ems in pairs.items()},
    )
