import io
import zipfile
from urllib.parse import unquote

import docx
import numpy as np
import pytest
from PIL import Image

from tests.api.kit import CHARACTERS, User
from tests.writing.kit import encoded, pdf_text
from tests.writing.test_photo import ruled
from worker.writing import MOST_ZIPPED

TEXT = CHARACTERS[:10]


@pytest.fixture(scope="module")
def writer(shared_client):
    user = User(shared_client, name="小明的字").fill()
    user.job = user.start()
    user.wait(user.job, state="succeeded")
    user.write = lambda **arguments: user.ask("POST", f"{user.job}/writing", **arguments)
    return user


def test_a_text_comes_back_as_a_pdf_with_what_the_font_lacks_named(writer):
    answer = writer.write(
        json={"text": f"{TEXT}龘\f{TEXT}", "paper": "squared", "size": 8}
    ).raise_for_status()
    assert answer.headers["Content-Type"] == "application/pdf"
    assert pdf_text(answer.content) == [f"{TEXT}龘", TEXT]
    facts = [unquote(answer.headers[f"Handfont-{name}"]) for name in ("Pages", "Missing", "Missing-Count")]
    assert facts == ["2", "龘", "1"]
    assert unquote(answer.headers["Content-Disposition"]).endswith("小明的字.pdf")


def test_pictures_come_by_the_page_or_zipped(writer):
    body = {"text": f"{TEXT}\f{TEXT}", "format": "png", "dpi": 50}
    archive = zipfile.ZipFile(io.BytesIO(writer.write(json=body).content))
    assert archive.namelist() == ["page-1.png", "page-2.png"]
    assert writer.write(json=body | {"page": 2}).content == archive.read("page-2.png")
    assert Image.open(archive.open("page-1.png")).size == (413, 585)


def test_a_word_file_is_written_on_a_photo(writer):
    document = docx.Document()
    document.add_paragraph(TEXT)
    document.save(file := io.BytesIO())
    for paper, lines in ((ruled(), "followed"), (np.full((400, 300), 240, np.uint8), "none")):
        files = {"document": ("作文.docx", file.getvalue()), "photo": ("paper.jpg", encoded(paper))}
        answer = writer.write(files=files, data={"ink": "blue", "vertical": "false"}).raise_for_status()
        assert pdf_text(answer.content) == [TEXT] and answer.headers["Handfont-Lines"] == lines


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        ({"json": {}}, "no_text"),
        ({"json": [TEXT]}, "invalid_request"),
        ({"json": {"text": TEXT, "size": 1}}, "invalid_request"),
        ({"json": {"text": TEXT, "paper": "/etc/paper.png"}}, "invalid_request"),
        ({"json": {"text": TEXT, "ink": '"/><script>'}}, "bad_option"),
        ({"json": {"text": TEXT, "page": 2}}, "no_such_page"),
        ({"json": {"text": TEXT * 10_001}}, "text_too_long"),
        ({"json": {"text": f"{TEXT}\f" * (MOST_ZIPPED + 1), "format": "svg"}}, "too_many_to_zip"),
        ({"data": {"text": TEXT, "neatness": "nan"}}, "invalid_request"),
        ({"data": {"text": TEXT}, "files": {"document": ("a.txt", b"a")}}, "invalid_request"),
        ({"data": {"text": TEXT}, "files": {"paper": ("a.jpg", b"a")}}, "invalid_request"),
        ({"data": {"text": TEXT}, "files": {"photo": ("a.jpg", b"a")}}, "bad_paper"),
    ],
)
def test_a_bad_request_gets_its_code(writer, arguments, code):
    answer = writer.write(**arguments)
    assert (answer.status_code, answer.json()["code"]) == (422, code)


def test_only_the_hands_owner_may_write_in_its_font(writer, shared_client):
    path, body = f"{writer.job}/writing", {"text": TEXT}
    assert shared_client.post(path, json=body).status_code == 401
    assert User(shared_client).ask("POST", path, json=body).status_code == 404
