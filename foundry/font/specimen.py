"""Pictures of a hand: a line of its first glyphs, and a page set in its finished font."""

import io
from collections.abc import Container, Mapping, Sequence

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from foundry.core.glyph import EM, Glyph
from foundry.core.sample import SIDE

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
TITLE, MARGIN, WIDTH, LEADING = 84, 60, 1320, 1.55
PAPER, INK = 255, 20


def preview(glyphs: Sequence[Glyph]) -> bytes:
    """A PNG of the glyphs in a line, spaced as the font will space them."""
    line = np.zeros((SIDE, SIDE + EM * max(len(glyphs) - 1, 0)), np.bool_)
    for place, glyph in enumerate(glyphs):
        line[:, place * EM : place * EM + SIDE] |= glyph.ink
    return _png(Image.fromarray(np.where(line, INK, PAPER).astype(np.uint8)).reduce(2))


def specimen(ttf: bytes, title: str, known: Container[str], kerning: Mapping[str, float]) -> bytes:
    """A PNG of real text, less any characters that are not `known`. `kerning` is in ems, by pair."""
    lines = ((min(TITLE, (WIDTH - 2 * MARGIN) // len(title)), title), *LINES)
    page = Image.new("L", (WIDTH, round(sum(size for size, _ in lines) * LEADING) + 2 * MARGIN), PAPER)
    canvas = ImageDraw.Draw(page)
    top = float(MARGIN)
    for size, line in lines:
        face = ImageFont.truetype(io.BytesIO(ttf), size, layout_engine=ImageFont.Layout.BASIC)
        text = "".join(char for char in line if char in known)
        left = float(MARGIN)
        for place, char in enumerate(text):
            canvas.text((left, round(top + 1.1 * size)), char, INK, face, anchor="ls")
            left += face.getlength(char) + size * kerning.get(text[place : place + 2], 0)
        top += size * LEADING
    return _png(page)


def _png(picture: Image.Image) -> bytes:
    file = io.BytesIO()
    picture.save(file, "PNG")
    return file.getvalue()
