import io
import zlib
from concurrent.futures import ThreadPoolExecutor
from dataclasses import fields

import pytest
from fontTools.ttLib import TTFont

from app.schemas import JobIn
from foundry.core.options import Options
from store import choices, samples
from store.errors import StoreError
from store.files import Files
from tests.api.kit import CHARACTERS, User, is_running, named, sample, until
from worker import decoding


def test_a_job_makes_a_font_and_its_other_results(user):
    user.fill().ask("PATCH", json={"name": "小明的字"})
    job = user.start()

    assert set(user.font(job).getBestCmap()) == set(map(ord, CHARACTERS))
    state = user.get(job)
    assert (state["progress"], state["error"], state["attempts"]) == (1, None, 1)
    assert state["notices"] == ["This is the stand-in."]
    assert TTFont(io.BytesIO(user.ask("GET", f"{job}/font.woff2").content)).flavor == "woff2"
    for picture in ("specimen.png", "preview.png"):
        assert user.ask("GET", f"{job}/{picture}").content.startswith(b"\x89PNG")
    assert user.get(f"{job}/report.json")["options"]["name"] == "小明的字"
    assert [entry["id"] for entry in user.get()["jobs"]] == [state["id"]]


def test_every_font_option_reaches_the_engine(user):
    options = vars(
        Options("Other", "cpu", 7, "paper", "full", 3, 1.2, "喆", "traditional", "even", -5.0, 0.5)
    )
    assert set(JobIn.model_fields) - {"rename", "fresh"} == {field.name for field in fields(Options)}
    job = user.fill().start(**options)
    user.font(job)
    assert user.get(f"{job}/report.json")["options"] == options


@pytest.mark.parametrize("options", [{"weight": 9}, {"seed": -1}, {"colour": "red"}, {"name": "a\r\nb"}])
def test_a_bad_option_is_named(user, options):
    answer = user.ask("POST", "/jobs", json=options)
    assert answer.status_code == 422
    assert f"`{next(iter(options))}`" in answer.json()["detail"]


def test_doubtful_samples_do_not_count_towards_the_minimum(user):
    user.upload(*map(named, CHARACTERS[3:]), named(CHARACTERS[0], doubt="blurred"))
    answer = user.ask("POST", "/jobs")
    assert (answer.status_code, answer.json()["code"]) == (409, "too_few_samples")
    assert "3" in answer.json()["detail"]
    assert user.get()["needed"] == 3


def test_the_engine_gets_usable_samples_with_the_chosen_one_first(user):
    user.upload(named("永", 1), named("永", 2), named("永", 3), named("永", 4, "crossed_out"))
    user.ask("PATCH", f"/samples/{user.samples('永')[2]['id']}", json={"chosen": True})
    job = user.fill().start()
    user.font(job)
    given = [digest for char, digest in user.get(f"{job}/report.json")["samples"] if char == "永"]
    assert given == [sample("永", seed).digest for seed in (2, 3, 1)]


def test_starting_the_same_job_twice_gives_one_job(user):
    user.fill()
    with ThreadPoolExecutor(4) as pool:
        (job,) = set(pool.map(user.start, ["same"] * 4))
    user.font(job)
    assert user.start("same") == job
    user.upload(named("永"))
    assert user.start("same") != job


def test_polls_that_arrive_together_each_get_their_own_answer(client):
    owners = [User(client).fill() for _ in range(2)]
    jobs = [owner.start() for owner in owners]
    pairs = [(owner, job) for owner in owners for job in jobs] * 10
    with ThreadPoolExecutor(len(pairs)) as pool:
        answers = list(pool.map(lambda pair: pair[0].ask("GET", pair[1]).json(), pairs))
    assert [answer.get("hand") for answer in answers] == [owners[0].id, None, None, owners[1].id] * 10


def test_queue_preview_and_cancelling(client, user, standin):
    first = user.fill().start(standin.hold("family"))
    state = user.wait(first, stage="glyphs", has_preview=True)
    assert state["state"] == "running" and 0 < state["progress"] < 1
    assert user.ask("GET", f"{first}/preview.png").status_code == 200
    assert user.ask("GET", f"{first}/font.ttf").json()["code"] == "not_ready"

    other = User(client).fill()
    second, third = other.start("second"), other.start("third")
    places = other.get(second), other.get(third)
    assert [place["queue_position"] for place in places] == [1, 2]
    other.ask("DELETE", second)
    assert other.get(third)["queue_position"] == 1

    assert user.ask("DELETE", first).status_code == 204
    assert user.get(first)["state"] == "cancelled"
    family = standin.notes("family", "pid") + standin.notes("family", "grandchild")
    until(lambda: not any(map(is_running, family)), "the build and its own child to end")
    other.font(third)
    assert standin.notes("second", "pid") == []


def test_a_job_uses_the_samples_as_they_were(client, user, standin):
    blocker = User(client).fill()
    blocker.wait(blocker.start(standin.hold("blocker")), state="running")
    job = user.fill().start()
    (removed,) = user.samples(CHARACTERS[0])
    user.ask("DELETE", f"/samples/{removed['id']}")
    user.upload(named(CHARACTERS[1], seed=9), named("永"))
    samples.purge(client.store)
    standin.release("blocker")

    user.font(job)
    used = user.get(f"{job}/report.json")["samples"]
    assert sorted(used) == sorted([char, sample(char).digest] for char in CHARACTERS)
    until(lambda: not samples.pictures(client.store, user.id, [removed["id"]]), "the removed sample to go")


def test_a_rebuild_starts_from_the_hands_cache_and_prunes_it(client, user, standin):
    user.font(user.fill().start("first"))
    before = set(client.store.files.names(f"hands/{user.id}/cache"))
    user.font(user.start("renamed"))
    assert len(standin.notes("first", "computed")) == len(before) == 4
    assert standin.notes("renamed", "computed") == []

    user.upload(named("永"))
    user.font(user.start())
    after = set(client.store.files.names(f"hands/{user.id}/cache"))
    assert len(after) == 4 and after.isdisjoint(before)


@pytest.mark.parametrize(
    ("name", "code", "attempts"),
    [("raise", "crashed", 3), ("die", "crashed", 3), ("refuse", "no_gpu", 1), ("fill", "disk_full", 1)],
)
def test_a_failed_job_says_why_and_the_next_one_runs(user, standin, name, code, attempts):
    state = user.wait(user.fill().start(name))
    assert (state["state"], state["error"]["code"], state["attempts"]) == ("failed", code, attempts)
    assert len(standin.notes(name, "pid")) == attempts
    user.font(user.start())


def test_a_job_rides_out_a_short_storage_outage(user, monkeypatch):
    put, failures = Files.put, iter([True, True, False, False, False, False, True])

    def flaky(*arguments):
        if next(failures, False):
            raise OSError("storage is away")
        put(*arguments)

    monkeypatch.setattr(Files, "put", flaky)
    assert user.wait(user.fill().start(), state="succeeded")["attempts"] == 1
    assert next(failures, None) is None


def test_a_fault_of_the_store_is_tried_again_and_not_blamed_on_the_samples(user, monkeypatch):
    def fail_once(*_):
        monkeypatch.undo()
        raise StoreError("file_lost", "Storage has lost it.")

    user.fill()
    monkeypatch.setattr(choices, "current", fail_once)
    assert user.wait(user.start(), state="succeeded")["attempts"] == 2


def test_a_job_has_a_time_limit(open_client, standin):
    user = User(open_client(job_seconds=1)).fill()
    assert user.wait(user.start(standin.hold("slow")))["error"]["code"] == "timed_out"
    assert not any(map(is_running, standin.notes("slow", "pid")))


def test_cancelling_keeps_a_finished_font_and_erasing_does_not(client, user):
    job = user.fill().start()
    user.font(job)
    user.ask("DELETE", job)
    user.font(job)
    user.ask("DELETE", f"{job}?erase=true")
    assert user.ask("GET", job).status_code == 404
    assert client.store.files.names(f"hands/{user.id}/jobs") == []


def test_the_web_font_is_made_once_from_the_finished_font(user, standin, monkeypatch):
    job = user.fill().start(standin.hold("网"))
    assert user.ask("GET", f"{job}/web.zip").json()["code"] == "not_ready"
    standin.release("网")
    user.font(job)
    ttf = user.ask("GET", f"{job}/font.ttf").content
    for maker in (zlib.compress, int):  # tests/font has the real one, which takes only a real font
        monkeypatch.setattr(decoding, "web_font", maker)
        answer = user.ask("GET", f"{job}/web.zip")
        assert zlib.decompress(answer.content) == ttf
    assert answer.headers["Content-Disposition"].endswith("%E7%BD%91-web.zip")
