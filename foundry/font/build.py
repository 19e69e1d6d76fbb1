"""From traced hanzi and signs to the finished, checked font."""

from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

from foundry.core.options import Options
from foundry.font.check import check_font
from foundry.font.finish import FontGlyph, finish_hanzi, finish_signs, in_order
from foundry.font.fit import Fit
from foundry.font.metrics import UNITS
from foundry.font.names import names_for
from foundry.font.outline import Outline
from foundry.font.specimen import specimen
from foundry.font.tables import write_ttf
from foundry.font.version import Version
from foundry.font.woff2 import to_woff2
from foundry.reference import Reference
from foundry.signs.bitmap import Sign
from foundry.signs.repertoire import SPACES, repertoire, vertical_codes
from foundry.signs.spacing import kerning


@dataclass(frozen=True)
class Font:
    """`specimen` is a PNG. `report` holds the font's own entries in the job's report.

    `hanzi` are its last glyphs, in order.
    """

    ttf: bytes
    woff2: bytes
    specimen: bytes
    report: dict[str, Any]
    hanzi: list[FontGlyph]


def build_font(
    outlines: Sequence[Outline],
    signs: Sequence[Sign],
    fit: Fit,
    options: Options,
    reference: Reference,
    required: Iterable[str] = "",
    version: Version | None = None,
    kept: Sequence[FontGlyph] = (),
) -> Font:
    """The font of the traced hanzi, and of the `signs` from `make_signs`.

    The `kept` hanzi are finished already, and take the place of any traced ones of their characters.

    The `version` is the present time unless it is given. Raises HandfontError if a character that was given,
    or one of `required` (the job's character set), is missing or empty.
    """
    names, version = names_for(options.name, options.script), version or Version.now()
    taken = {glyph.outline.char for glyph in kept}
    hanzi = taken | {outline.char for outline in outlines}
    last = in_order(
        [*kept, *finish_hanzi((each for each in outlines if each.char not in taken), fit, options, reference)]
    )
    signs = [sign for sign in signs if sign.char not in hanzi]
    spaces = [FontGlyph(Outline(char, 0, b""), round(ems * UNITS)) for char, ems in SPACES.items()]
    # Hanzi come last, so that the font states their one advance once.
    glyphs = [*spaces, *finish_signs(signs, options, reference), *last]
    cmap = _character_map(glyphs)
    ttf = write_ttf(glyphs, cmap, kerning(signs), names, version, options.script)

    with ThreadPoolExecutor(1) as pool:
        woff2 = pool.submit(to_woff2, ttf)
        check_font(ttf, {*required, *hanzi, *repertoire(), *SPACES, *(sign.char for sign in signs)})
        picture = specimen(ttf, names.chinese, options.script)
    report = {
        "names": list(dict.fromkeys((names.chinese, names.english))),
        "version": str(version),
        "signs": "".join(sorted(set(map(chr, cmap)) - hanzi)),
    }
    return Font(ttf, woff2.result(), picture, report, last)


def _character_map(glyphs: Sequence[FontGlyph]) -> dict[int, str]:
    main = {(each.outline.char, each.role): each.name for each in glyphs if not each.outline.form}
    vertical = {
        ord(code): main.get((base, "vertical"), main[base, "text"]) for code, base in vertical_codes().items()
    }
    return vertical | {ord(char): name for (char, role), name in main.items() if role == "text"}
