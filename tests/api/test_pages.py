"""Free pages through the API. tests/pages has how well they are read."""

import pytest

from store import additions
from store.incoming import NewPage, NewSample
from tests.api.kit import User, named
from tests.pages.written import Paper, jpeg, lines_of

LINES = lines_of(2, 8)


@pytest.fixture(scope="module")
def paper():
    return Paper().rows(LINES)


def test_a_free_page_gives_samples_with_their_places(client, user, paper):
    own, photo = LINES[0][0], ("page.jpg", jpeg(paper.photo(skew=0)))
    user.upload(named(own))
    chosen = user.chosen(own)
    answer = user.ask(
        "POST", "/sheets", files={"files": photo, "text": ("text.txt", "\n".join(LINES).encode())}
    )
    (page,) = (page for file in answer.json()["files"] for page in file["pages"])
    assert (page["kind"], page["other_hand"], page["left_out"]) == ("page", False, [])
    assert own in page["read"] and len(page["read"]) >= 12 and user.chosen(own) == chosen
    marks = {mark["char"]: mark for mark in page["marks"]}
    (left, top), _, (right, bottom), _ = marks[own]["quad"]
    assert 0 < left < right < 0.3 and 0 < top < bottom < 0.4
    assert {s["id"] for s in user.samples() if s["page"] == page["id"]} == {
        m["sample"] for m in page["marks"]
    }

    dropped = page["marks"][1]
    user.ask("DELETE", f"/samples/{dropped['sample']}")
    again = user.ask("POST", "/sheets", files={"files": photo}, data={"text": "\n".join(LINES)})
    (again,) = again.json()["files"][0]["pages"]
    assert (again["id"], [entry["char"] for entry in again["left_out"]]) == (page["id"], [dropped["char"]])
    (listed,) = user.get("/pages")["pages"]
    assert (listed["id"], listed["samples"]) == (page["id"], len(page["marks"]) - 1)

    assert User(client).ask("DELETE", f"/pages/{page['id']}").status_code == 404
    assert user.ask("DELETE", f"/pages/{page['id']}").status_code == 204
    assert ([s["id"] for s in user.samples()], user.set_aside(), user.get("/pages")["pages"]) == (
        [chosen],
        {},
        [],
    )


def test_a_page_in_another_hand_is_named(client, user):
    for number, habit in enumerate((0.0, 0.01, 0.5)):
        sample = NewSample("永", "page", None, str(number), b"ink", score=0.5)
        additions.add(client.store, user.id, [NewPage([sample], [habit] * 10 + [0.01] * 10)])
    assert [page["other_hand"] for page in user.get("/pages")["pages"]] == [False, False, True]


def test_too_long_a_text_is_refused(user):
    answer = user.ask("POST", "/sheets", files={"files": named("永")}, data={"text": "永" * 200_001})
    assert (answer.status_code, answer.json()["code"]) == (422, "text_too_long")


def test_the_phrases_hold_what_the_hand_lacks(user):
    first = user.get("/phrases?count=3")["phrases"][0]
    user.upload(*map(named, first["new"]))
    phrases = user.get("/phrases?count=3")["phrases"]
    assert len(phrases) == 3 and not set(first["new"]) & {
        char for phrase in phrases for char in phrase["new"]
    }
