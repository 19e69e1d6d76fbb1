"""Writes the TrueType tables around outlines that are already encoded."""

import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from fontTools.fontBuilder import FontBuilder
from fontTools.misc.timeTools import timestampSinceEpoch
from fontTools.ttLib import TTFont, newTable
from fontTools.ttLib.tables.DefaultTable import DefaultTable
from fontTools.ttLib.tables.O_S_2f_2 import Panose, intersectUnicodeRanges

from foundry.core.options import Script
from foundry.font.features import add_features
from foundry.font.finish import FontGlyph
from foundry.font.metrics import ASCENT, DESCENT, EM_BOTTOM, EM_TOP, UNITS
from foundry.font.names import Names
from foundry.font.rotation import MEMORY
from foundry.font.version import Version
from foundry.reference import BIG5_COMMON, GB2312, licence
from foundry.signs.spacing import Kerning

ENGLISH = 0x409
LATIN_1 = 1 << 0  # among the code pages
COVERED = 0.95  # of a standard's common hanzi, at which a font claims it
# Instructions for smart dropout control and native ClearType. They keep thin tails at small sizes, and
# keep FreeType's auto-hinter from bending strokes to the pixel grid.
PREP = bytes.fromhex("b801ff85 b0048d b104038e")


@dataclass(frozen=True)
class Standard:
    """What systems look for in a font for one script. Without its `code_page` bit, Word sets another font."""

    tag: str
    common: str
    code_page: int
    languages: tuple[int, ...]  # of the Chinese name
    terms: str


STANDARDS: dict[Script, Standard] = {
    "simplified": Standard(
        "Hans",
        GB2312[:3755],
        1 << 18,
        (0x804,),  # alone: beside Taiwan's code, fontconfig would file the name under zh-tw only
        "本字体的笔画参考文鼎字体。自用不受限制；把字体文件转给他人时，须保留下面的声明和《文鼎公众授权书》全文，"
        "并允许任何人按同样的条款自由复制、修改和再分发。",
    ),
    "traditional": Standard(
        "Hant",
        BIG5_COMMON,
        1 << 20,
        (0x404, 0xC04, 0x1404, 0x804),  # Taiwan, Hong Kong, Macao and the mainland
        "本字型的筆畫參考文鼎字型。自用不受限制；把字型檔案轉給他人時，須保留下面的聲明和《文鼎公眾授權書》全文，"
        "並允許任何人按同樣的條款自由複製、修改和再散布。",
    ),
}


def write_ttf(
    glyphs: Sequence[FontGlyph],
    cmap: Mapping[int, str],
    kerning: Kerning,
    names: Names,
    version: Version,
    script: Script,
) -> bytes:
    """`glyphs` are in the font's order, and `cmap` names them."""
    entries = {glyph.name: glyph for glyph in glyphs}
    entries = {".notdef": entries[cmap[ord("□")]]} | entries
    scripts = _scripts(cmap, script)
    made = version.seconds
    font = TTFont(recalcBBoxes=False, recalcTimestamp=False)
    font.cfg["fontTools.ttLib.tables.otBase:USE_HARFBUZZ_REPACKER"] = False  # the same bytes everywhere
    builder = FontBuilder(font=font, isTTF=True)
    builder.isTTF = True
    builder.setupHead(
        unitsPerEm=UNITS,
        fontRevision=version.number,
        created=timestampSinceEpoch(made),
        modified=timestampSinceEpoch(made),
    )
    builder.setupMaxp()
    builder.setupGlyphOrder(list(entries))
    builder.setupCharacterMap(dict(cmap))
    _add_outlines(builder, entries)
    _add_os2(builder, entries, cmap, scripts)
    _add_names(font, names, version, script)
    builder.setupPost(keepGlyphNames=False, underlinePosition=-140, underlineThickness=45)
    add_features(font, glyphs, kerning)
    font["gasp"] = newTable("gasp")
    font["gasp"].version, font["gasp"].gaspRange = 1, {0xFFFF: 0x000A}  # smooth at every size, unhinted
    font["meta"] = newTable("meta")
    tags = [STANDARDS[each].tag for each in scripts]
    font["meta"].data = {"dlng": tags[0], "slng": ", ".join([*tags, "Latn"])}
    file = io.BytesIO()
    font.save(file)
    return file.getvalue()


def set_records(font: TTFont, records: Sequence[bytes]) -> None:
    """glyf, and loca in its long form."""
    padded = [record + bytes(len(record) % 2) for record in records]
    _set_table(font, "glyf", b"".join(padded))
    _set_table(font, "loca", np.cumsum([0, *map(len, padded)]).astype(">u4").tobytes())


def _set_table(font: TTFont, tag: str, data: bytes) -> None:
    font[tag] = DefaultTable(tag)
    font[tag].data = data


def _add_outlines(builder: FontBuilder, entries: Mapping[str, FontGlyph]) -> None:
    """glyf and loca, and every table that sums them up."""
    font, outlines = builder.font, [entry.outline for entry in entries.values()]
    set_records(font, [each.record for each in outlines])
    _set_table(font, "prep", PREP)
    font["maxp"].maxStackElements = 2
    font["maxp"].maxPoints = max(each.points for each in outlines)
    font["maxp"].maxContours = max(each.contours for each in outlines)

    boxes = {name: entry.outline.box for name, entry in entries.items()}
    builder.setupHorizontalMetrics({name: (entries[name].advance, box[0]) for name, box in boxes.items()})
    builder.setupVerticalMetrics({name: (UNITS, EM_TOP - box[3]) for name, box in boxes.items()})
    inked = [(*boxes[name], entry.advance) for name, entry in entries.items() if entry.outline.record]
    lefts, bottoms, rights, tops, advances = zip(*inked, strict=True)
    builder.updateHead(
        xMin=min(lefts),
        yMin=min(bottoms),
        xMax=max(rights),
        yMax=max(tops),
        indexToLocFormat=1,
        lowestRecPPEM=8,
        flags=0x0803,  # baseline and bearing at 0, and fit for WOFF2
    )
    builder.setupHorizontalHeader(
        ascent=ASCENT,
        descent=DESCENT,
        advanceWidthMax=max(entry.advance for entry in entries.values()),
        minLeftSideBearing=min(lefts),
        minRightSideBearing=min(advance - right for advance, right in zip(advances, rights, strict=True)),
        xMaxExtent=max(rights),
    )
    builder.setupVerticalHeader(
        ascent=UNITS // 2,
        descent=-UNITS // 2,
        advanceHeightMax=UNITS,
        minTopSideBearing=EM_TOP - max(tops),
        minBottomSideBearing=min(bottoms) - EM_BOTTOM,
        yMaxExtent=EM_TOP - min(bottoms),
        caretSlopeRun=1,
    )


def _add_os2(
    builder: FontBuilder, entries: Mapping[str, FontGlyph], cmap: Mapping[int, str], scripts: Sequence[Script]
) -> None:
    builder.setupOS2(
        version=4,
        achVendID="NONE",
        fsType=0,  # may be embedded in any document
        fsSelection=0x40,
        panose=Panose(bFamilyType=3),  # handwritten
        sFamilyClass=10 << 8,  # script
        xAvgCharWidth=UNITS // 2,  # Windows takes twice this for a hanzi's width
        sTypoAscender=EM_TOP,
        sTypoDescender=EM_BOTTOM,
        sTypoLineGap=ASCENT - DESCENT - UNITS,
        usWinAscent=ASCENT,
        usWinDescent=-DESCENT,
        sxHeight=entries[cmap[ord("x")]].outline.box[3],
        sCapHeight=entries[cmap[ord("H")]].outline.box[3],
        ulUnicodeRange1=0,
        ulCodePageRange1=LATIN_1 + sum(STANDARDS[each].code_page for each in scripts),
        usMaxContext=MEMORY + 1,
        usBreakChar=ord(" "),
        yStrikeoutPosition=340,
        yStrikeoutSize=45,
        ySubscriptYOffset=140,
        ySuperscriptYOffset=400,
        **{f"y{kind}script{axis}Size": 620 for kind in ("Sub", "Super") for axis in "XY"},
    )
    builder.font["OS/2"].setUnicodeRanges(intersectUnicodeRanges(cmap))


def _scripts(cmap: Mapping[int, str], script: Script) -> list[Script]:
    """The font's own script, and the other one too if it has nearly all of that one's common hanzi."""
    covered = (
        other
        for other, standard in STANDARDS.items()
        if sum(ord(char) in cmap for char in standard.common) >= COVERED * len(standard.common)
    )
    return list(dict.fromkeys([script, *covered]))


def _add_names(font: TTFont, names: Names, version: Version, script: Script) -> None:
    table, standard = newTable("name"), STANDARDS[script]
    font["name"] = table
    for language, family in {
        ENGLISH: names.english,
        **dict.fromkeys(standard.languages, names.chinese),
    }.items():
        for number, text in {1: family, 2: "Regular", 4: family}.items():
            table.setName(text, number, 3, 1, language)
    records = {
        0: f"The handwriting is its writer's. {licence.COPYRIGHT}",
        3: f"handfont:{names.postscript}:{version}",
        5: f"Version {version}",
        6: names.postscript,
        10: f"{names.typed or names.english}: a font of one person's handwriting, made with handfont.",
        13: f"{licence.NOTICE} Created on {version.moment:%Y-%m-%d}.\n\n{licence.text()}",
    }
    for number, text in records.items():
        table.setName(text, number, 3, 1, ENGLISH)
    table.setName(f"{standard.terms}\n\n{records[13]}", 13, 3, 1, standard.languages[0])
