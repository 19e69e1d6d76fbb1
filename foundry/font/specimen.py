"""Pictures of a hand: a line of its first glyphs, and a page set in its finished font."""

import io
from collections.abc import Sequence

import numpy as np
import uharfbuzz as hb
from PIL import Image

from foundry.core.glyph import Glyph
from foundry.core.options import Script
from foundry.core.sample import SIDE
from foundry.font.metrics import UNITS

PREVIEW_TEXT = "见字如面这就是我的笔迹"

# Each line with its size in pixels. The passage opens Zhu Ziqing's essay "Spring" (1933).
LINES = (
    (50, "　　盼望着，盼望着，东风来了，春天的脚步近了。"),
    (50, "　　一切都像刚睡醒的样子，欣欣然张开了眼。山朗润"),
    (50, "起来了，水涨起来了，太阳的脸红起来了。小草偷偷地"),
    (50, "从土里钻出来，嫩嫩的，绿绿的。——朱自清《春》"),
    (50, "The quick brown fox jumps over the lazy dog."),
    (50, "ABCDEFGHIJKLMNOPQRSTUVWXYZ 0123456789"),
    (32, "“你好！”（nǐ hǎo）明天 9:30 见，气温 18℃～25℃；别忘了带 3 本书和 ￥46.70……"),
    (24, "园子里，田野里，瞧去，一大片一大片满是的。坐着，躺着，打两个滚，踢几脚球，赛几趟跑，捉几回迷藏。"),
)
TRADITIONAL = str.maketrans(
    "着东风来脚刚样张开润涨阳脸红从里钻绿见气温别带书园满两个滚几赛“”",
    "著東風來腳剛樣張開潤漲陽臉紅從裡鑽綠見氣溫別帶書園滿兩個滾幾賽「」",
)
BEARING = 12  # pixels on each side of a glyph in the preview
TITLE, MARGIN, WIDTH, LEADING = 84, 60, 1320, 1.55
PAPER, INK = 255, 20


def preview(glyphs: Sequence[Glyph]) -> bytes:
    """A PNG of the glyphs in a line, spaced about as the font will space them."""
    columns = [np.flatnonzero(glyph.ink.any(axis=0)) for glyph in glyphs]
    inks = [glyph.ink[:, at[0] : at[-1] + 1] for glyph, at in zip(glyphs, columns, strict=True) if len(at)]
    line = np.hstack(
        [np.zeros((SIDE, 0), np.bool_), *(np.pad(ink, ((0, 0), (BEARING, BEARING))) for ink in inks)]
    )
    line = np.pad(line, ((0, 0), (BEARING, BEARING)))
    return _png(Image.fromarray(np.where(line, INK, PAPER).astype(np.uint8)).reduce(2))


def specimen(ttf: bytes, title: str, script: Script) -> bytes:
    """A PNG of real text as HarfBuzz sets it, less any characters that the font lacks."""
    passage = [
        (size, line.translate(TRADITIONAL) if script == "traditional" else line) for size, line in LINES
    ]
    lines = [(min(TITLE, (WIDTH - 2 * MARGIN) // len(title)), title), *passage]
    height = round(sum(size for size, _ in lines) * LEADING) + 2 * MARGIN
    font, raster, top, right = hb.Font(hb.Face(ttf)), hb.RasterDraw(), float(MARGIN), 0.0
    raster.extents = hb.RasterExtents(0, 0, WIDTH, height, WIDTH)
    for size, line in lines:
        buffer, left, scale = hb.Buffer(), float(MARGIN), size / UNITS
        buffer.add_codepoints([code for code in map(ord, line) if font.get_nominal_glyph(code)])
        buffer.guess_segment_properties()
        hb.shape(font, buffer)
        for glyph, place in zip(buffer.glyph_infos, buffer.glyph_positions or (), strict=True):
            raster.transform = (scale, 0, 0, -scale, left + scale * place.x_offset, top + 1.1 * size)
            raster.draw_glyph(font, glyph.codepoint)
            left += scale * place.x_advance
        top, right = top + size * LEADING, max(right, left)
    coverage = Image.frombytes("L", (WIDTH, height), raster.render().buffer)
    coverage = coverage.crop((0, 0, min(round(right) + MARGIN, WIDTH), height))
    return _png(coverage.point(lambda level: PAPER + level * (INK - PAPER) // 255))


def _png(picture: Image.Image) -> bytes:
    file = io.BytesIO()
    picture.save(file, "PNG")
    return file.getvalue()
