import pypdfium2

from tests.api.kit import named
from tests.api.pages import filled_sheet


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
    user.upload(("second.jpg", filled_sheet(client, "永和", "永", pen_mm=0.65)))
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
