"""Writes the TrueType tables around outlines that are already encoded."""

import io
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from fontTools.fontBuilder import FontBuilder
from fontTools.misc.timeTools import timestampSinceEpoch
from fontTools.ttLib import TTFont, newTable
from fontTools.ttLib.tables.DefaultTable import DefaultTable
from fontTools.ttLib.tables.O_S_2f_2 import Panose, intersectUnicodeRanges

from foundry.font.layout import MEMORY, Features, add_features
from foundry.font.metrics import ASCENT, DESCENT, EM_BOTTOM, EM_TOP, UNITS
from foundry.font.names import Names
from foundry.font.outline import Outline
from foundry.font.version import Version
from foundry.reference import licence

ENGLISH = 0x409
CHINESE = 0x804  # alone: beside Taiwan's code, fontconfig would file the name under zh-tw only
CODE_PAGES = 1 << 0 | 1 << 18  # Latin 1 and Simplified Chinese; without the second, Word sets SimSun
TRADITIONAL = 1 << 20
# Instructions for smart dropout control and native ClearType. They keep thin tails at small sizes, and
# keep FreeType's auto-hinter from bending strokes to the pixel grid.
PREP = bytes.fromhex("b801ff85 b0048d b104038e")
CHINESE_TERMS = (
    "本字体的笔画参考文鼎字体。自用不受限制；把字体文件转给他人时，须保留下面的声明和《文鼎公众授权书》全文，"
    "并允许任何人按同样的条款自由复制、修改和再分发。\n\n"
)


@dataclass(frozen=True)
class Entry:
    """One glyph of the font. `advance` is in font units."""

    outline: Outline
    advance: int


def write_ttf(
    entries: Mapping[str, Entry],
    cmap: Mapping[int, str],
    features: Features,
    names: Names,
    version: Version,
    traditional: bool,
) -> bytes:
    """`entries` are by glyph name, in the font's order."""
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
    _add_os2(builder, entries, cmap, traditional)
    _add_names(font, names, version)
    builder.setupPost(keepGlyphNames=False, underlinePosition=-140, underlineThickness=45)
    add_features(font, features)
    font["gasp"] = newTable("gasp")
    font["gasp"].version, font["gasp"].gaspRange = 1, {0xFFFF: 0x000A}  # smooth at every size, unhinted
    font["meta"] = newTable("meta")
    font["meta"].data = {"dlng": "Hans", "slng": "Hans, Hant, Latn" if traditional else "Hans, Latn"}
    file = io.BytesIO()
    font.save(file)
    return file.getvalue()


def _add_outlines(builder: FontBuilder, entries: Mapping[str, Entry]) -> None:
    """glyf and loca, and every table that sums them up."""
    font, outlines = builder.font, [entry.outline for entry in entries.values()]
    records = [each.record + bytes(len(each.record) % 2) for each in outlines]
    offsets = np.cumsum([0, *map(len, records)]).astype(">u4")
    for tag, data in (("glyf", b"".join(records)), ("loca", offsets.tobytes()), ("prep", PREP)):
        font[tag] = DefaultTable(tag)
        font[tag].data = data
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
    builder: FontBuilder, entries: Mapping[str, Entry], cmap: Mapping[int, str], traditional: bool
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
        ulCodePageRange1=CODE_PAGES | TRADITIONAL * traditional,
        usMaxContext=MEMORY + 1,
        usBreakChar=ord(" "),
        yStrikeoutPosition=340,
        yStrikeoutSize=45,
        ySubscriptYOffset=140,
        ySuperscriptYOffset=400,
        **{f"y{kind}script{axis}Size": 620 for kind in ("Sub", "Super") for axis in "XY"},
    )
    builder.font["OS/2"].setUnicodeRanges(intersectUnicodeRanges(cmap))


def _add_names(font: TTFont, names: Names, version: Version) -> None:
    """The tag is part of the family for programs such as Word, and is the style for all others."""
    table = font["name"] = newTable("name")
    for language in (ENGLISH, CHINESE):
        family = names.english if language == ENGLISH else names.chinese
        full = f"{family} {names.tag}"
        for number, text in {1: full, 2: "Regular", 4: full, 16: family, 17: names.tag}.items():
            table.setName(text, number, 3, 1, language)
    records = {
        0: f"The handwriting is its writer's. {licence.COPYRIGHT}",
        3: f"handfont:{names.postscript}",
        5: f"Version {version}",
        6: names.postscript,
        10: f"{names.typed or names.english}: a font of one person's handwriting, made with handfont.",
        13: f"{licence.NOTICE} Created on {version.moment:%Y-%m-%d}.\n\n{licence.text()}",
    }
    for number, text in records.items():
        table.setName(text, number, 3, 1, ENGLISH)
    table.setName(CHINESE_TERMS + records[13], 13, 3, 1, CHINESE)
