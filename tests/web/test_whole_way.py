"""From the first screen to a downloaded font: once by photos with the real engine, once by drawing.

The character set is cut down. `.ci/prove-wheel` makes a whole font.
"""

import io
import zipfile

import pypdfium2
from fontTools.ttLib import TTFont
from playwright.sync_api import expect

from foundry.core.options import MIN_SAMPLES
from foundry.intake.sheets.editions import default_characters
from tests.api.kit import User, zipped
from tests.intake.paper import filled, photographed, saved
from tests.mending import small
from tests.web.kit import HOME_NAME, PHONE, SHEET_HANZI

BUILD_MS = 400_000  # only a failing test waits this long
DRAWN = 6  # of the characters that a font needs; the others come from another device


def test_by_photos(visit, real_server, request):
    request.addfinalizer(real_server.holds.reset)
    visitor = visit(real_server)
    page = visitor.page
    page.goto("/")
    page.get_by_label("Name your font").fill(real_server.holds.hold("Grandpa"))
    visitor.press("Start writing")
    visitor.press("Printed sheets")
    _, pdf = visitor.download("Download the sheets (10 pages)")
    assert len(pypdfium2.PdfDocument(pdf)) == 10

    visitor.press("I have written some: upload")
    first_page = default_characters()[:90]
    photo = photographed(filled(None, instead=dict.fromkeys(first_page[60:])))
    visitor.choose_files("Choose files", {"IMG_1.jpg": saved(photo), "notes.txt": b"not a picture"})
    visitor.sees("Page 1: 60 characters read.")
    visitor.sees("This is not a picture, PDF or ZIP.")
    expect(page.locator(".miniature .standing")).to_have_text(["30 to go"] + ["Missing"] * 9)

    visitor.press("Review my writing")
    visitor.sees("60 going into the font")
    visitor.press("On to the build")
    page.get_by_text("More options").click()
    for quickest in ("Always alike", "Fewest"):
        page.get_by_label(quickest).check()
    visitor.press("Build my font")
    glimpse = page.get_by_alt_text("A first sentence in your hand")
    expect(glimpse.or_(page.get_by_role("alert"))).to_be_visible(timeout=BUILD_MS)
    assert glimpse.evaluate("image => image.decode().then(() => image.naturalWidth)") > 500
    real_server.holds.release("Grandpa")
    expect(page.locator("h1")).not_to_have_text("Making your font", timeout=BUILD_MS)

    visitor.press("Try the font")
    made = next(char for char in small.CHARSET if char not in first_page[:60])
    page.get_by_label("Your text").fill(f"{first_page[0]}{made}a한")
    page.get_by_label("Mark the made characters").check()
    expect(page.locator(".text span")).to_have_class(["written", "made", "made", "lacking"])
    drawn_with = visitor.fonts_drawing(".text .made")
    assert visitor.fonts_drawing(".text .written") == drawn_with
    expect(page.locator(".suggested .chip")).to_have_count(20)

    visitor.press("Download and install")
    name, ttf = visitor.download("Download the font (TTF)")
    font = TTFont(io.BytesIO(ttf))
    family = font["name"].getDebugName(1)
    assert name == "Grandpa.ttf" and set(map(ord, small.CHARSET)) <= set(font.getBestCmap())
    assert drawn_with == {family: True} and family.startswith("Grandpa")
    visitor.sees(f"In Word’s font menu it is {family}")
    page.get_by_text("For a website").click()
    name, sliced = visitor.download("Sliced, with CSS (ZIP)")
    assert name == "Grandpa.web.zip" and "font.css" in zipfile.ZipFile(io.BytesIO(sliced)).namelist()


def test_by_drawing_on_a_phone_over_plain_http(visit, home_server):
    visitor = visit(home_server, device=PHONE, locale="zh-CN", host=HOME_NAME)
    page = visitor.page
    page.goto("/#key=a%20key%20of%20sixteen%2B%20letters")
    page.get_by_label("给字体起个名字").fill("小楷")
    assert not page.evaluate("isSecureContext") and "key" not in page.url
    with page.expect_response("**/v1/hands") as created:
        visitor.press("开始写字")
    hand = created.value.json()
    User.of(home_server.client, hand["id"], hand["token"]).upload(
        ("hand.zip", zipped(SHEET_HANZI[DRAWN:MIN_SAMPLES]))
    )
    visitor.press("写在屏幕上")
    written = []
    for _ in range(DRAWN):
        written.append(visitor.write("pen"))
        page.keyboard.press("Enter")
    assert "".join(written) == SHEET_HANZI[:DRAWN]
    for label in ("检查我的字", "去生成字体", "开始生成", "试用字体"):
        visitor.press(label)

    page.get_by_label("输入文字").fill(f"{written[0]}鑫")
    expect(page.locator(".text span")).to_have_class(["written", "lacking"])
    assert visitor.fonts_drawing(".text .written") == {"小楷": True}
    assert "小楷" not in visitor.fonts_drawing(".text .lacking")
    page.locator(".text .lacking").click()
    visitor.write("pen")
    visitor.press("保存")
    visitor.press("重新生成")
    expect(page.locator(".text span")).to_have_class(["written", "written"])
    assert visitor.fonts_drawing(".text span:last-child") == {"小楷": True}

    visitor.press("下载并安装")
    page.get_by_text("用在网页上").click()
    name, woff2 = visitor.download("WOFF2")
    assert name == "小楷.woff2"
    assert set(TTFont(io.BytesIO(woff2)).getBestCmap()) == set(map(ord, SHEET_HANZI[:MIN_SAMPLES] + "鑫"))
    _, export = visitor.download("导出我的字迹")
    assert sum(name.endswith(".png") for name in zipfile.ZipFile(io.BytesIO(export)).namelist()) == 51

    visitor.press("我的私人链接")
    link = page.get_by_label("链接", exact=True).input_value()
    expect(page.get_by_alt_text("链接的二维码")).to_be_visible()
    visitor.press("复制")
    visitor.sees("已复制")
    visitor.press("关闭")
    other = visit(home_server, host=HOME_NAME, failures=True)
    other.page.goto(link)
    other.sees("Try it out")
    assert "token" not in other.page.url

    visitor.press("删除我的全部数据")
    visitor.press("永久删除")
    visitor.sees("已全部删除")
    assert page.evaluate("JSON.stringify(localStorage)").count(link.rpartition("=")[2]) == 0
    other.sees("This handwriting is not on the server")
