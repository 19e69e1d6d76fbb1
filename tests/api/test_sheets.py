import io

import numpy as np
import pypdfium2
from PIL import ImageDraw

from foundry.reference import strokes
from foundry.sheets.template import build_template
from tests.api.kit import named

PIXELS_PER_MM = 8


def filled_sheet(client, characters, written, width=4):
    """A scan of the API's own sheet for `characters`, with the reference strokes in some boxes."""
    pdf = client.get("/v1/template.pdf", params={"characters": characters}).raise_for_status().content
    page = pypdfium2.PdfDocument(pdf)[0].render(scale=PIXELS_PER_MM * 25.4 / 72).to_pil().convert("L")
    for cell in build_template(characters, "a4").layout["pages"][0]["cells"]:
        if cell["char"] in written:
            lines = strokes.skeleton(cell["char"])
            lines = (lines - lines.min((0, 1))) / np.ptp(lines, (0, 1)).max() * 0.8 + 0.1
            for line in (lines * cell["w_mm"] + (cell["x_mm"], cell["y_mm"])) * PIXELS_PER_MM:
                ImageDraw.Draw(page).line(line.ravel().tolist(), 0, width, "curve")
    file = io.BytesIO()
    page.save(file, "JPEG", quality=90)
    return file.getvalue()


def test_each_page_answers_for_itself_and_bad_files_cost_nothing(client, user):
    sheet = filled_sheet(client, "永和九年", "永和九")
    files = user.upload(
        ("empty.jpg", b""),
        ("page.jpg", sheet),
        ("notes.pdf", b"not a PDF"),
        named("我", doubt="crossed_out"),
    )
    assert [file["name"] for file in files] == ["empty.jpg", "page.jpg", "notes.pdf", "U+6211.png"]
    empty, page, notes, crossed = (file["pages"][0] for file in files)
    assert (page["page"], page["read"], page["empty"], page["problem"]) == (1, list("永和九"), ["年"], None)
    assert empty["problem"]["code"] == "empty_file" and "notes.pdf" in notes["problem"]["message"]
    sample = user.samples("我")[0]["id"]
    assert crossed["doubtful"] == [{"char": "我", "reason": "crossed_out", "sample": sample}]
    assert (user.get()["written"], user.get()["doubtful"]) == (sorted("永和九"), ["我"])


def test_a_page_sent_twice_wins_cell_by_cell(client, user):
    user.upload(("first.jpg", filled_sheet(client, "永和", "永和")))
    first = {entry["char"]: entry["id"] for entry in user.samples()}
    user.upload(("second.jpg", filled_sheet(client, "永和", "永", width=5)))
    assert [(s["id"] == first["永"], s["chosen"]) for s in user.samples("永")] == [
        (False, True),
        (True, False),
    ]
    assert [(s["id"], s["chosen"]) for s in user.samples("和")] == [(first["和"], True)]


def test_the_template_comes_on_either_paper(client):
    letter = pypdfium2.PdfDocument(client.get("/v1/template.pdf?paper=letter").content)
    assert tuple(map(round, letter[0].get_size())) == (612, 792)
    assert len(letter) == len(client.get("/v1/service").json()["sheets"])
    assert client.get("/v1/template.pdf?paper=a3").status_code == 422
