import pypdfium2

from foundry.reference import GB2312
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


def test_a_second_copy_of_a_page_wins_cell_by_cell(client, user):
    user.upload(("first.jpg", filled_sheet(client, "永和", "永和")))
    first = {entry["char"]: entry["id"] for entry in user.samples()}
    user.upload(("second.jpg", filled_sheet(client, "永和", "永", seed=1)))
    assert [(s["id"] == first["永"], s["chosen"]) for s in user.samples("永")] == [
        (False, True),
        (True, False),
    ]
    assert [(s["id"], s["chosen"]) for s in user.samples("和")] == [(first["和"], True)]


def test_a_sheet_of_ones_own_list_is_told_from_ours(client, user):
    files = user.upload(("own.jpg", filled_sheet(client, "永和", "永")), named("我"), ("empty.jpg", b""))
    assert [file["pages"][0]["kind"] for file in files] == ["list", "picture", None]


def test_results_last_but_the_names_of_files_do_not(client, user):
    answer = user.ask(
        "POST", "/sheets", files=[("files", ("my-diary.jpg", b"")), ("files", named("我"))]
    ).json()
    user.upload(named("永"))
    later, kept = user.get("/uploads")["uploads"]
    assert later["files"][0]["pages"][0]["read"] == ["永"] and kept["id"] == answer["id"]
    empty, read = (file["pages"][0] for file in kept["files"])
    assert read == answer["files"][1]["pages"][0] | {"name": ""}
    assert empty["problem"]["code"] == "empty_file" and empty["problem"]["message"].startswith(
        "The file is empty"
    )
    assert not any(
        b"my-diary" in path.read_bytes() for path in client.store.settings.data.glob("handfont.db*")
    )

    user.ask("DELETE", "/uploads")
    assert user.get("/uploads")["uploads"] == [] and len(user.samples()) == 2


def test_a_list_may_be_posted(client):
    pdf = client.post("/v1/template.pdf", json={"characters": GB2312[:100]}).content
    assert len(pypdfium2.PdfDocument(pdf)) == 2


def test_the_template_comes_on_either_paper(client):
    letter = pypdfium2.PdfDocument(client.get("/v1/template.pdf?paper=letter").content)
    assert tuple(map(round, letter[0].get_size())) == (612, 792)
    assert len(letter) == len(client.get("/v1/service").json()["sheets"])
    assert client.get("/v1/template.pdf?paper=a3").status_code == 422
