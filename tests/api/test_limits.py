import io
import json
import zipfile

import pytest

from app import guard
from store import choices
from store.incoming import NewSample
from tests.api.kit import CHARACTERS, User, named, zipped
from worker import decoding


def test_a_body_past_the_limit_is_refused_with_or_without_a_length(open_client):
    user = User(open_client(upload_megabytes=0.1))
    stated = user.ask("POST", "/sheets", files={"files": ("big.jpg", bytes(200_000))})
    headers = user.headers | {"Content-Type": stated.request.headers["Content-Type"]}
    streamed = user.client.post(stated.url, headers=headers, content=iter([stated.request.read()]))
    plain = user.client.post("/v1/hands", content=iter([bytes(3_000_000)]))
    assert "Content-Length" not in streamed.request.headers
    assert {(a.status_code, a.json()["code"]) for a in (stated, streamed, plain)} == {
        (413, "request_too_large")
    }


@pytest.mark.parametrize("path", ["/v1/hands/samples", f"/v1/hands/{'0' * 32}/glyphs/sheets"])
def test_a_path_that_only_ends_like_an_uploads_gets_no_room_for_one(client, path):
    assert client.patch(path, content=bytes(3_000_000)).json()["code"] == "request_too_large"


def test_a_demo_hand_that_does_not_fit_leaves_its_place_free(open_client):
    client = open_client(hands=1, hand_samples=3)
    client.app.state.service._kept[(decoding.demo_samples,)] = [
        NewSample("永", "pen", None, str(number), b"ink") for number in range(4)
    ]
    assert client.post("/v1/hands", json={"demo": True}).json()["code"] == "hand_full"
    assert client.post("/v1/hands").status_code == 201


def export_with_long_choices(chars):
    """Each choice has about 16 KB, which compress to almost nothing."""
    glyph = {
        "origin": "drawn",
        "confidence": 1,
        "weight": 1,
        "slant": 0,
        "forms": [{"contours": [[0] * 8000]}],
    }
    characters = dict.fromkeys(chars, {"glyph": glyph, "verdict": "picked"})  # noqa: RUF024
    file = io.BytesIO(zipped("永"))
    with zipfile.ZipFile(file, "a") as archive:
        archive.writestr("choices.json", json.dumps({"version": 1, "characters": characters}))
    return "hand.zip", file.getvalue()


def test_choices_count_at_their_full_length_in_an_upload_and_in_a_hand(open_client, monkeypatch):
    monkeypatch.setattr(choices, "MOST_MEGABYTES", 0.05)
    user = User(open_client(hand_samples=4, readers=1))
    _, second = user.upload(export_with_long_choices("一二"), export_with_long_choices("三四"))
    assert second["pages"][0]["problem"]["code"] == "upload_too_long"
    answer = user.ask("POST", "/sheets", files={"files": export_with_long_choices("三四")})
    assert answer.json()["code"] == "hand_full"
    assert set(choices.current(user.client.store, user.id)[0]) == set("一二")


def test_too_many_files(open_client):
    user = User(open_client(upload_files=2))
    answer = user.ask("POST", "/sheets", files=[("files", named(char)) for char in "永和九"])
    assert answer.status_code == 400 and "2" in answer.json()["detail"]


@pytest.mark.parametrize("limit", [{"hand_samples": 3}, {"hand_megabytes": 0.004}])
def test_a_full_hand_refuses_more_and_keeps_what_it_has(open_client, limit):
    user = User(open_client(**limit))
    user.upload(named("永"))
    answer = user.ask("POST", "/sheets", files=[("files", named(char)) for char in CHARACTERS[:20]])
    assert (answer.status_code, answer.json()["code"]) == (413, "hand_full")
    assert user.get()["written"] == ["永"]


def test_an_upload_of_endless_pictures_stops_being_read(open_client):
    user = User(open_client(hand_samples=len(CHARACTERS), readers=1))
    *_, third = user.upload(*[("hand.zip", zipped())] * 3)
    assert third["pages"][0]["problem"]["code"] == "upload_too_long"
    assert len(user.samples()) == len(CHARACTERS)


def test_queued_jobs_are_limited_for_a_hand_and_in_all(open_client, standin):
    client = open_client(hand_jobs=2, queued_jobs=1)
    user, other = User(client).fill(), User(client).fill()
    user.wait(user.start(standin.hold("first")), state="running")
    user.start("second")
    refusals = [owner.ask("POST", "/jobs") for owner in (user, other)]
    assert [answer.json()["code"] for answer in refusals] == ["too_many_jobs", "queue_full"]
    assert all(answer.status_code == 429 and "Retry-After" in answer.headers for answer in refusals)


def test_rates_are_limited_by_kind(open_client, monkeypatch):
    monkeypatch.setattr(guard, "WINDOW_SECONDS", 3600)
    client = open_client(costly_per_minute=2, reads_per_minute=3)
    assert [client.post("/v1/hands").status_code for _ in range(3)] == [201, 201, 429]
    assert [client.get("/healthz").status_code for _ in range(4)] == [200, 200, 200, 429]
    assert 0 < int(client.get("/healthz").headers["Retry-After"]) <= 3600
