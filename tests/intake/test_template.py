import argparse
import json
import re
import string

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from opencc import OpenCC

from app.commands import template as command
from foundry.core.characters import is_hanzi
from foundry.core.errors import InputError
from foundry.intake.characters import is_writable, named_character, parse_characters, read_list
from foundry.intake.problems import Refusal
from foundry.intake.sheets import geometry, wording
from foundry.intake.sheets.code import PageCode, decode, encode, paginate
from foundry.intake.sheets.editions import default_characters, is_own_list
from foundry.intake.sheets.lettering import can_draw
from foundry.intake.sheets.template import build_template
from foundry.reference import bundled
from tests.intake.paper import render

seeded = settings(max_examples=20, derandomize=True, deadline=None, database=None)


@pytest.mark.parametrize(("paper", "script"), [("a4", "simplified"), ("letter", "traditional")])
def test_our_sheets_ask_for_everything_on_ten_pages(paper, script):
    template = build_template(None, paper, script)
    pages = template.layout["pages"]
    asked = "".join(cell["char"] for page in pages for cell in page["cells"])
    assert len(pages) == 10
    assert "".join(filter(is_hanzi, asked)) == bundled().sheet_characters(script)
    assert set("，。？！") <= {cell["char"] for cell in pages[0]["cells"]}
    assert not any(map(is_own_list, paginate(asked)))
    assert set(asked) >= set(string.printable.strip() + "，。、；：？！“”《》")
    assert len(set(asked)) == len(asked)
    assert not template.unshown
    fonts = re.findall(rb"/BaseFont /(\S+)", template.pdf)
    assert fonts and all(b"+" in font for font in fonts)  # embedded subsets alone
    assert (render(template.pdf, scale=2)[:16] == 255).all()  # clear of what a printer cannot reach


def test_all_the_wording_can_be_drawn():
    lines = [
        wording.TITLE,
        *wording.INSTRUCTIONS,
        *wording.LICENCE,
        *wording.ADVICE,
        *wording.ADVICE_FOR_OWN_LIST,
    ]
    lines += map(wording.sign_name, default_characters())
    text = "\n".join([*lines, wording.page_count(1, 2)])
    traditional = wording.in_script(text, "traditional")
    assert traditional == OpenCC("s2tw").convert(text)
    assert {char for char in text + traditional if not can_draw(char)} == {"\n"}


def test_prompts_lie_in_their_labels_and_boxes_are_clear():
    characters = "永\U0003134aǚ【W→"
    template = build_template(characters, "letter")
    assert template.unshown == "\U0003134a→"
    page = render(template.pdf, scale=10)
    left, top = geometry.frame_origin("letter")

    def part(rect):
        return page[round((rect.top + top) * 10) : round((rect.bottom + top) * 10),
                    round((rect.left + left) * 10) : round((rect.right + left) * 10)]  # fmt: skip

    for index, (char, cell) in enumerate(zip(characters, template.layout["pages"][0]["cells"], strict=True)):
        box = geometry.box(index)
        assert (cell["x_mm"], cell["y_mm"], cell["w_mm"]) == pytest.approx(
            (box.left + left, box.top + top, 13)
        )
        assert part(geometry.label(index, char)).min() < 128
        assert part(box.grown(-0.4)).min() == 255


@seeded
@given(st.text(st.characters().filter(is_writable), min_size=1, max_size=200), st.integers(0, 2**32))
def test_the_code_holds_any_characters_and_mends_33_bytes(text, seed):
    pages = paginate(text)
    assert "".join(pages) == text
    code = PageCode("letter", 7, 200, pages[0])
    modules = encode(code)
    damaged = np.random.default_rng(seed).choice(255, 60, replace=False)
    modules[damaged[:33]] ^= True
    assert decode(modules) == code
    modules[damaged[33:]] ^= True
    assert decode(modules) is None


def test_a_later_format_is_named_as_such():
    with pytest.raises(Refusal, match="newer_sheet"):
        decode(encode(PageCode("a4", 1, 1, "永"), version=2))


@pytest.mark.parametrize(
    "data",
    [
        "永和九𠮷".encode(),
        "\ufeff永\r\n和\r\n九\r\n𠮷\r\n".encode(),
        "永, 和,九，𠮷、永;和\t永\u3000\u200b".encode(),
        "永 , 和 , 九 , 𠮷".encode(),
        '"永","和"\r\n"九","𠮷"'.encode(),
        "永和\r\n九𠮷".encode("utf-16"),
        b"U+6C38 u+548c,U+4E5D\nU+20BB7",
    ],
)
def test_a_list_is_read_as_people_save_it(tmp_path, data):
    (tmp_path / "list.txt").write_bytes(data)
    assert read_list(tmp_path / "list.txt") == "永和九𠮷"


def test_a_list_can_ask_for_commas():
    assert parse_characters("永\n，\n和") == "永，和"
    assert parse_characters(string.punctuation) == string.punctuation
    assert parse_characters(default_characters()) == default_characters()


@seeded
@given(st.text())
def test_any_text_gives_different_writable_characters(text):
    characters = parse_characters(text)
    assert len(set(characters)) == len(characters)
    assert all(map(is_writable, characters))


@pytest.mark.parametrize(
    ("characters", "paper", "code"),
    [
        (" \n", "a4", "no_characters"),
        ("".join(map(chr, range(0x4E00, 0x4E00 + 10_001))), "a4", "too_many_characters"),
        ("永", "a3", "bad_paper"),
    ],
    ids=["empty", "long", "paper"],
)
def test_bad_requests_are_refused(characters, paper, code):
    with pytest.raises(InputError) as error:
        build_template(characters, paper)
    assert error.value.code == code


def test_a_list_in_another_encoding_is_refused(tmp_path):
    (tmp_path / "list.txt").write_bytes("永和九年".encode("gbk"))
    with pytest.raises(InputError, match="save it as UTF-8"):
        read_list(tmp_path / "list.txt")


@pytest.mark.parametrize(
    ("name", "named"),
    [
        *(
            (name, ("永", 1))
            for name in ("永.PNG", "u6c38.jpg", "uni6C38.png", "a\\b/U+6C38.png", "永.png.jpg")
        ),
        *(
            (name, ("永", 2))
            for name in ("永 (2).png", "永（2）.png", "永_2.png", "永 - 副本.png", "永 copy.png")
        ),
        ("U+20BB7 (12).png", ("𠮷", 12)),
        ("..png", (".", 1)),
        ("a\u0304.png", ("ā", 1)),
        *(
            (name, None)
            for name in ("IMG_2041.jpg", "永和.png", "p_1.jpg", "U+D800.png", "u110000.png", " .png")
        ),
    ],
)
def test_file_names(name, named):
    assert named_character(name) == named


def test_the_command_writes_the_pdf_and_the_layout(tmp_path, capsys):
    (tmp_path / "list.txt").write_text("永\U0003134a", "utf-8")
    parser = argparse.ArgumentParser()
    command.add_arguments(parser)
    options = ["--characters", str(tmp_path / "list.txt"), "--layout", str(tmp_path / "l.json")]
    assert (
        command.run(
            parser.parse_args(
                [str(tmp_path / "s.pdf"), "--paper", "Letter", "--script", "traditional", *options]
            )
        )
        == 0
    )
    assert (tmp_path / "s.pdf").read_bytes() == build_template("永\U0003134a", "letter", "traditional").pdf
    assert json.loads((tmp_path / "l.json").read_bytes())["pages"][0]["width_mm"] == 215.9
    assert "U+3134A \U0003134a" in capsys.readouterr().err
