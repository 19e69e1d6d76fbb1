"""Writing a page: the live preview, the user's own files, and the downloads."""

import io
import zipfile

from playwright.sync_api import expect

from tests.api.kit import CHARACTERS, User
from tests.writing.kit import encoded, pdf_text
from tests.writing.test_photo import ruled

TEXT = CHARACTERS[:10]


def at_the_desk(visit, user, **options):
    user.wait(user.fill().start(), state="succeeded")
    return visit(failures=True, **options).open_hand(user, "letter")


def test_the_preview_follows_the_text_and_the_draft_outlasts_a_reload(visit, user, server):
    visitor = at_the_desk(visit, user)
    page, text = visitor.page, visitor.page.get_by_label("What to write")
    text.fill(f"{TEXT}龘" + "\n" * 30 + TEXT)
    visitor.sees("Your font lacks 1 character")
    visitor.press("Next page")
    expect(page.get_by_alt_text("Page 2 of 2")).to_be_visible()
    name, pages = visitor.download("SVG")
    assert (name, zipfile.ZipFile(io.BytesIO(pages)).namelist()) == ("Test.zip", ["page-1.svg", "page-2.svg"])

    text.fill(TEXT)
    expect(page.get_by_alt_text("Page 1 of 1")).to_be_visible()
    page.get_by_label("Squared").check()
    page.reload()
    expect(page.get_by_label("Squared")).to_be_checked()
    name, pdf = visitor.download("Download PDF")
    assert (name, pdf_text(pdf)) == ("Test.pdf", [TEXT])

    other = User(server.client)
    other.wait(other.fill().start(), state="succeeded")
    visitor.open_hand(other, "letter")
    expect(text).not_to_have_value(TEXT)


def test_own_files_are_used_and_a_bad_one_is_explained_in_chinese(visit, user):
    visitor = at_the_desk(visit, user, locale="zh-CN")
    visitor.choose_files("改用 .txt 或 Word 文件", {"旧.doc": b"\xd0\xcf\x11\xe0"})
    visitor.sees("读不出这个文件里的文字")
    visitor.press("改为输入文字")
    visitor.choose_files("改用 .txt 或 Word 文件", {"<b>作文.txt": TEXT.encode()})
    visitor.choose_files("改用自己纸张的照片", {"本子.jpg": encoded(ruled())})
    visitor.sees("正在抄写 <b>作文.txt")
    visitor.page.get_by_text("大小、工整程度和排版").click()
    visitor.page.get_by_label("竖排").check()
    visitor.sees("照片里没有找到竖线")
    _, pdf = visitor.download("下载 PDF")
    assert pdf_text(pdf) == [TEXT] and b"/DCTDecode" in pdf
