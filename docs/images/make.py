"""Makes the pictures that show the real product. Run it from the root after the engine or the page changes:

    python -m docs.images.make [FONT.ttf]

It builds the demo hand's font with the real engine, and needs chromium on PATH. The README's letter is
written again only in a FONT that is given: its caption names the hand.
"""

import io
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image, ImageDraw, ImageFont

from foundry.intake.sheets.template import build_template
from foundry.writing.document import write
from foundry.writing.files import files
from foundry.writing.options import WritingOptions
from foundry.writing.text import parse_text
from foundry.writing.typeface import Typeface
from tests.api.kit import ROOT, User, serve
from tests.intake.paper import render
from tests.web.kit import Visitor, chromium

IMAGES, PAGE = ROOT / "docs" / "images", ROOT / "app" / "web"
# Wang Wei, "Autumn Evening in the Mountains" (8th century): columns, from the right.
POEM = ("空山新雨后", "天气晚来秋", "明月松间照", "清泉石上流", "竹喧归浣女", "莲动下渔舟")
LETTER = """妈妈：
见字如面。这里已经下过两场雪了，窗外的梧桐落光了叶子，屋里倒是很暖和，您不用惦记。
上个月寄来的茶叶和腊肉都收到了。我照着您教的法子蒸了一盘，整个楼道都是香的，邻居还来敲门问是什么菜。
工作一切顺利。车票已经买好了，腊月二十七的下午到家。天冷路滑，您和爸爸就别去车站接我了。"""
INK, SEAL, GUIDE = "#1f1b16", "#b5352a", "#e6b8ad"
SIDE, MARGIN = 1120, 80


def save(picture: Image.Image, path: Path) -> None:
    picture.save(path, optimize=True)
    print(path.relative_to(ROOT))


def letter_paper(ttf: bytes, written: list[str]) -> Image.Image:
    """The poem between vermilion rules, with a dot beside each character that the engine made."""
    picture = Image.new("RGB", (SIDE, SIDE), "white")
    canvas = ImageDraw.Draw(picture)
    width = (SIDE - 2 * MARGIN) / len(POEM)
    pitch = (SIDE - 3 * MARGIN) / len(POEM[0])
    face = ImageFont.truetype(io.BytesIO(ttf), 0.84 * width)
    for inset, weight in ((MARGIN - 12, 5), (MARGIN, 2)):
        canvas.rectangle((inset, inset, SIDE - inset, SIDE - inset), outline=GUIDE, width=weight)
    for column, line in enumerate(POEM):
        left = SIDE - MARGIN - (column + 1) * width
        canvas.line((left, MARGIN, left, SIDE - MARGIN), GUIDE, 2)
        for row, char in enumerate(line):
            y = 1.5 * MARGIN + (row + 0.5) * pitch
            canvas.text((left + width / 2 - 4, y), char, INK, face, anchor="mm")
            if char not in written:
                canvas.circle((left + width - 14, y), 6, SEAL)
    return picture


def top_of_letter(ttf: bytes) -> Image.Image:
    document = write(Typeface(ttf), parse_text(LETTER), WritingOptions(paper="letter", ink="blue-black"))
    page = Image.open(io.BytesIO(next(files(document, "png")))).convert("RGB")
    return page.crop((140, 260, 2340, 1600)).reduce(2)


def top_of_first_sheet() -> Image.Image:
    page = Image.fromarray(render(build_template().pdf, scale=10))
    return page.resize((1260, round(1260 * page.height / page.width))).crop((0, 0, 1260, 1050))


def screenshot(server, user: User) -> Image.Image:
    with chromium() as browser:
        visitor = Visitor(browser, server).open_hand(user)
        visitor.page.get_by_label("Mark the made characters").check()
        visitor.page.mouse.move(0, 0)
        return Image.open(io.BytesIO(visitor.page.screenshot(animations="disabled")))


def main() -> None:
    for font in sys.argv[1:]:
        save(top_of_letter(Path(font).read_bytes()), IMAGES / "letter.png")
    save(top_of_first_sheet(), PAGE / "sheet.png")
    with TemporaryDirectory() as folder:
        server = serve(Path(folder) / "data", {})
        try:
            user = User(server.client, "Demo Hand", demo=True)
            job = user.start()
            while (state := user.get(job))["finished_at"] is None:
                time.sleep(1)
            if state["error"]:
                sys.exit(state["error"]["message"])
            ttf, specimen = (
                user.ask("GET", f"{job}/{name}").content for name in ("font.ttf", "specimen.png")
            )
            save(letter_paper(ttf, user.get()["written"]), PAGE / "sample.png")
            save(Image.open(io.BytesIO(specimen)), IMAGES / "sample.png")
            save(screenshot(server, user), IMAGES / "screenshot.png")
        finally:
            server.stop()


if __name__ == "__main__":
    main()
