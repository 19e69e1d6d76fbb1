"""For websites: WOFF2 slices by frequency, and the CSS by which a browser fetches only what it needs."""

import io
import zipfile
from collections.abc import Collection, Iterable, Iterator
from itertools import groupby

import uharfbuzz as hb
from fontTools.ttLib import TTFont

from foundry.core.characters import is_hanzi
from foundry.font.lighten import lightened
from foundry.font.tables import STANDARDS
from foundry.font.woff2 import to_woff2
from foundry.reference import bundled

FIRST = 500  # of the commonest hanzi go into the first slice, since every page needs most of them
EVERYDAY = "，。、：；！？“”‘’（）《》「」『』—…·～　\u00a0"  # and so do these, and ASCII
VARIED = 20  # of the commonest hanzi keep their other forms, as all signs do
# Up to each rank by frequency, a slice has so many hanzi. Each hanzi of a page brings its slice along, so
# smaller slices make a lighter page, and more files.
SLICES = ((3000, 5), (8500, 16), (1 << 20, 64))
SIGN_SLICE = 32


def web_zip(ttf: bytes) -> bytes:
    """A ZIP of font.css, the slices and the licence, for a TTF that handfont made."""
    whole = hb.Face(ttf)
    designed_for = TTFont(io.BytesIO(ttf), lazy=True)["meta"].data["dlng"]
    script = next(script for script, standard in STANDARDS.items() if standard.tag == designed_for)
    mapped = set(map(chr, whole.unicodes))
    hanzi = [
        char
        for char in dict.fromkeys([*bundled().by_frequency(script), *sorted(mapped)])
        if char in mapped and is_hanzi(char)
    ]
    signs = sorted(mapped.difference(hanzi))
    everyday = [char for char in signs if char.isascii() or char in EVERYDAY]
    slices = [
        everyday + hanzi[:FIRST],
        *_chunks([char for char in signs if char not in everyday], SIGN_SLICE),
        *_by_rank(hanzi),
    ]
    varied = {*signs, *hanzi[:VARIED]}
    forms = [_reached(whole, varied.intersection(chars)) for chars in slices]
    main = map(hb.Font(whole).get_nominal_glyph, whole.unicodes)
    face = hb.subset_preprocess(hb.Face(lightened(ttf, set(main).union(*forms))))

    family = whole.get_name(hb.OTNameIdPredefined.FONT_FAMILY)
    css = [f'/* body {{ font-family: "{family}"; }} Publish LICENCE.txt with these files. */']
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for at, (chars, glyphs) in enumerate(zip(slices, forms, strict=True)):
            path = f"slices/{at}.woff2"
            archive.writestr(_member(path), to_woff2(_subset(face, chars, glyphs)))
            css.append(f'@font-face{{font-family:"{family}";src:url({path});unicode-range:{_ranges(chars)}}}')
        terms = [
            whole.get_name(hb.OTNameIdPredefined.COPYRIGHT),
            whole.get_name(hb.OTNameIdPredefined.LICENSE),
        ]
        for path, lines in (("font.css", css), ("LICENCE.txt", terms)):
            archive.writestr(_member(path), "\n".join(lines) + "\n", zipfile.ZIP_DEFLATED)
    return file.getvalue()


def _by_rank(hanzi: list[str]) -> Iterator[list[str]]:
    start = FIRST
    for end, size in SLICES:
        yield from _chunks(hanzi[start:end], size)
        start = end


def _chunks(chars: list[str], size: int) -> list[list[str]]:
    return [chars[at : at + size] for at in range(0, len(chars), size)]


def _reached(face: hb.Face, chars: Collection[str]) -> set[int]:
    """The glyphs that the features can make of these characters."""
    if not chars:
        return set()
    wanted = hb.SubsetInput()
    wanted.unicode_set.update(map(ord, chars))
    return set(hb.SubsetPlan(face, wanted).old_to_new_glyph_mapping.keys())


def _subset(face: hb.Face, chars: Iterable[str], forms: Collection[int]) -> bytes:
    wanted = hb.SubsetInput()
    wanted.flags = hb.SubsetFlags.NO_LAYOUT_CLOSURE | hb.SubsetFlags.NO_BIDI_CLOSURE
    wanted.unicode_set.update(map(ord, chars))
    wanted.glyph_set.update(forms)
    if not forms:
        wanted.drop_table_tag_set.add(int.from_bytes(b"GSUB"))
    wanted.name_id_set.set(hb.Set({hb.OTNameIdPredefined.FONT_FAMILY, hb.OTNameIdPredefined.FONT_SUBFAMILY}))
    return bytes(hb.subset(face, wanted).blob.data)


def _ranges(chars: Iterable[str]) -> str:
    runs = groupby(enumerate(sorted(map(ord, chars))), lambda pair: pair[1] - pair[0])
    spans = ([code for _, code in run] for _, run in runs)
    return ",".join(f"U+{span[0]:X}" + (f"-{span[-1]:X}" if len(span) > 1 else "") for span in spans)


def _member(path: str) -> zipfile.ZipInfo:
    """Without a date, so that a font always gives the same ZIP, and readable by a web server."""
    member = zipfile.ZipInfo(path)
    member.external_attr = 0o644 << 16
    return member
