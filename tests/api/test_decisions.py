"""What a user removed, chose or rewrote stays so, whatever is sent again."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from store import samples
from store.tables import new_id
from tests.api.kit import CHARACTERS, named, until
from tests.api.pages import filled_sheet

TEXT = "永和九年十"
CROSS = [[[0.2, 0.5], [0.8, 0.5]], [[0.5, 0.1], [0.5, 0.9]]]


@pytest.fixture(scope="module")
def photos(shared_client):
    """Of one sheet."""
    return [("page.jpg", filled_sheet(shared_client, TEXT, TEXT, pen_mm=mm)) for mm in (0.5, 0.65)]


def send(user, photo, **query):
    return user.upload(photo, **query)[0]["pages"][0]


def left_out(page):
    return {entry["char"]: entry["reason"] for entry in page["left_out"]}


def write(user, replaces, strokes=CROSS):
    answer = user.ask("POST", "/characters/十/samples", json={"strokes": strokes, "replaces": replaces})
    return answer.raise_for_status().json()


@pytest.mark.parametrize("again", [0, 1], ids=["the same photo", "another photo"])
def test_removing_choosing_and_rewriting_stand(user, photos, again):
    user.upload(named("和"))
    earlier = user.chosen("和")
    send(user, photos[0])
    user.choose(earlier)
    user.ask("DELETE", f"/samples/{user.chosen('永')}")
    written = write(user, [user.chosen("十")])["id"]

    page = send(user, photos[again])
    assert left_out(page) == {"永": "removed", "和": "another_chosen", "十": "rewritten"}
    assert page["read"] == list("和九年") and "永" not in user.get()["written"]
    assert (user.chosen("和"), [entry["id"] for entry in user.samples("十")]) == (earlier, [written])

    for entry in page["left_out"]:
        assert user.choose(entry["sample"])["usable"] and user.chosen(entry["char"]) == entry["sample"]
    assert left_out(send(user, photos[again])) == {}


def test_another_photo_replaces_a_reading_which_can_be_taken_back(user, photos):
    send(user, photos[0])
    old = {entry["char"]: entry["id"] for entry in user.samples()}
    assert send(user, photos[1])["replaced"] == list(TEXT)
    assert len(user.samples()) == len(TEXT) and user.set_aside() == dict.fromkeys(old.values(), "replaced")

    user.choose(old["永"])
    assert left_out(send(user, photos[1])) == {"永": "rejected"}
    assert [entry["id"] for entry in user.samples("永")] == [old["永"]]

    user.ask("DELETE", f"/samples/{user.chosen('和')}")
    assert user.ask("GET", f"/samples/{old['和']}/picture.png").status_code == 404
    job = user.fill().start()
    user.font(job)
    assert len(user.get(f"{job}/report.json")["samples"]) == len(CHARACTERS) + len(TEXT) - 1


def test_uploads_count_in_the_order_in_which_they_were_chosen(user, photos):
    batch = new_id()
    user.upload(named("我", 2), photos[1], batch=batch, index=1)
    chosen = {char: user.chosen(char) for char in "我永"}
    user.upload(named("我", 1), photos[0], batch=batch, index=0)
    assert {char: user.chosen(char) for char in chosen} == chosen
    assert (len(user.samples("我")), len(user.samples("永"))) == (2, 1)


def test_photos_in_flight_together_or_in_one_request_are_compared(user, photos):
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(user.upload, photos))
    assert len(user.samples()) == len(user.set_aside()) == len(TEXT)
    other = type(user)(user.client)
    other.upload(*photos)
    assert len(other.samples()) == len(other.set_aside()) == len(TEXT)


def test_writing_replaces_only_what_was_seen_and_only_with_good_ink(user):
    user.upload(named("十", 1))
    seen = user.chosen("十")
    user.upload(named("十", 2), named("永"))
    unseen = user.chosen("十")

    dot = write(user, [seen], [[[0.5, 0.5], [0.51, 0.5]]])
    assert (dot["doubt"], user.set_aside()) == ("unfinished", {})
    for _ in range(2):
        new = write(user, [seen, dot["id"], user.chosen("永"), new_id()])
        assert [entry["id"] for entry in user.samples("十")] == [new["id"], unseen]
    assert user.set_aside() == {seen: "rewritten", dot["id"]: "rewritten"}


def test_a_relabelled_sample_keeps_its_label_but_a_started_job_does_not_change(user, standin):
    user.fill().upload(named("永"))
    wrong, job = user.chosen("永"), user.start(standin.hold("before"))
    assert user.ask("PATCH", f"/samples/{wrong}", json={"char": "水"}).json()["char"] == "水"
    assert user.ask("PATCH", f"/samples/{wrong}", json={"char": " "}).json()["code"] == "bad_character"
    assert user.upload(named("永"))[0]["pages"][0]["read"] == ["水"] and user.samples("永") == []
    standin.release("before")
    assert ord("永") in user.font(job).getBestCmap()
    assert user.get()["font"]["changed"] == ["水", "永"]
    assert ord("水") in user.font(user.start("before")).getBestCmap()


@pytest.mark.parametrize("during_a_build", [False, True])
def test_a_removed_samples_ink_leaves_the_stages_and_the_database(client, user, standin, during_a_build):
    user.fill().upload(named("永"))
    user.font(user.start())
    files, sample = client.store.files, user.chosen("永")
    held = {name for name in files.names(f"hands/{user.id}") if name.startswith("cache")}
    job = user.start(standin.hold("held")) if during_a_build else None
    user.ask("DELETE", f"/samples/{sample}")
    if job:
        standin.release("held")
        user.font(job)

    assert held
    until(
        lambda: not any(name.startswith("cache") for name in files.names(f"hands/{user.id}")),
        "the stages to go",
    )
    until(lambda: not samples.pictures(client.store, user.id, [sample]), "the picture to go")
    user.font(user.start("afresh"))
    user.font(user.start("cached"))
    assert (len(standin.notes("afresh", "computed")), standin.notes("cached", "computed")) == (4, [])
