import io
import zipfile

import docx
import pytest
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Pt
from hypothesis import given, settings
from hypothesis import strategies as st

from foundry.core.errors import InputError
from foundry.writing import breaking, word
from foundry.writing.options import MAX_CHARACTERS
from foundry.writing.text import Paragraph, parse_text, read_text, with_indents

TEXT = "他来了。\n\n我去。"


def refusal(data):
    with pytest.raises(InputError) as caught:
        read_text(data, "essay")
    return caught.value.code


def saved(document):
    document.save(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", "\r\r\n", " \n", "\u2029"])
def test_a_text_reads_the_same_however_it_was_saved(encoding, end):
    data = ((TEXT + "\n\n").replace("\n", end) + "\x1b[0m\x1a").encode(encoding)
    assert read_text(data, "essay") == [Paragraph("他来了。"), Paragraph(""), Paragraph("我去。")]


@pytest.mark.parametrize(
    ("data", "code"),
    [
        (b"", "no_text"),
        (b" \r\n\t\n", "no_text"),
        (b"\xd0\xcf\x11\xe0 an old or locked Word file", "not_text"),
        (b"PK\x03\x04 cut short", "not_text"),
        (b"%PDF-1.7", "not_text"),
        (b"a" * (MAX_CHARACTERS + 1), "text_too_long"),
        (b"\n" * (MAX_CHARACTERS + 1), "text_too_long"),
    ],
    ids=lambda value: str(value[:12]),
)
def test_what_cannot_be_written_is_refused(data, code):
    assert refusal(data) == code


def test_another_encoding_is_named_and_not_guessed():
    with pytest.raises(InputError, match="essay is not UTF-8"):
        read_text(TEXT.encode("gbk"), "essay")


def test_a_form_feed_starts_a_page_and_adds_no_line():
    assert parse_text("一\n\f\n二\f三") == [
        Paragraph("一"),
        Paragraph("二", new_page=True),
        Paragraph("三", new_page=True),
    ]


@pytest.mark.parametrize(
    ("text", "starts"),
    [
        ("亲爱的你：\n你好！\n母亲说：\n此致\n敬礼！", [0, 2, 2, 2, 0]),
        ("我的家\n我家在那里。", ["centre", 2]),
        ("床前明月光，\n疑是地上霜。", [2, 2]),
        ("牛奶\n鸡蛋", [0, 0]),
        ("你好。\n　　再见。\n  再见。\n    再见。\n\t再见。", [0, 2, 2, 2, 2]),
        (" 你好。\n" + " " * 30 + "小明", [2, 15]),
    ],
)
def test_paragraphs_start_as_in_a_letter_unless_the_text_has_indents(text, starts):
    paragraphs = with_indents(parse_text(text), automatic=True)
    assert [each.indent if each.align == "start" else each.align for each in paragraphs] == starts


def test_without_automatic_indents_only_typed_ones_count():
    assert [each.indent for each in with_indents(parse_text("题\n你好。"), automatic=False)] == [0, 0]


def test_a_word_file_gives_all_that_word_shows_in_its_body():
    document = docx.Document()
    document.add_paragraph("题目").alignment = WD_ALIGN_PARAGRAPH.CENTER
    edited = document.add_paragraph("甲")
    edited.paragraph_format.first_line_indent = Pt(24)
    for change in (
        "<w:ins {}><w:r><w:t>乙</w:t></w:r></w:ins>",
        "<w:del {}><w:r><w:delText>删</w:delText></w:r></w:del>",
        "<w:hyperlink {}><w:r><w:t>丙</w:t></w:r></w:hyperlink>",
    ):
        edited._p.append(parse_xml(change.format(nsdecls("w"))))
    for item in "一二":
        document.add_paragraph(item, style="List Number")
    left, right = document.add_table(1, 2).rows[0].cells
    left.text, right.text = "左", "右"
    document.add_page_break()
    document.add_paragraph("小明").alignment = WD_ALIGN_PARAGRAPH.RIGHT
    assert read_text(saved(document), "essay") == [
        Paragraph("题目", align="centre"),
        Paragraph("甲乙丙", indent=2),
        Paragraph("1. 一"),
        Paragraph("2. 二"),
        Paragraph("左　右"),
        Paragraph("小明", align="end", new_page=True),
    ]


def test_list_numbers_are_spelled_as_word_does():
    styles = [(21, "chineseCounting"), (10, "chineseCounting"), (14, "upperRoman"), (28, "lowerLetter")]
    assert [word._numeral(*each) for each in styles] == ["二十一", "十", "XIV", "bb"]


def test_a_word_file_that_unzips_to_too_much_is_not_unzipped(monkeypatch):
    monkeypatch.setattr(docx, "Document", None)
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("word/document.xml", bytes(word.MAX_XML_BYTES + 1))
    assert refusal(file.getvalue()) == "text_too_long"


def test_words_numbers_and_double_dashes_are_written_in_one_go():
    tokens = breaking.tokens("他说——don’t re-do 3.5%，e\u0301……“好”")
    assert "|".join(tokens) == "他|说|——|don’t| |re-|do| |3.5%|，|e\u0301|……|“|好|”"


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.text(st.characters() | st.sampled_from("a-’—\u0301\u200d 的，")))
def test_tokens_and_letters_lose_nothing(text):
    assert "".join(breaking.tokens(text)) == "".join(breaking.letters(text)) == text
