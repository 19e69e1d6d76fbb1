"""One visitor cannot starve the others. These tests count and order; none looks at a clock."""

import asyncio
import json

import httpx
import pytest
from pydantic import ValidationError

from app.bodies import LEAST_BYTES, Body, Room
from app.routes.glyphs import GlyphChangeIn
from app.schemas import MOST_SPOTS, EraseIn, JobIn, PicturesIn, StrokesIn
from app.turns import MOST_WAITING, UPLOADS_AT_ONCE, Admissions, Turns
from foundry.core.choices import MOST_POINTS
from foundry.core.errors import HandfontError
from foundry.intake.limits import MAX_PEN_POINTS
from store.settings import MEGABYTE
from tests.api.kit import User, named


@pytest.mark.parametrize(
    ("schema", "body"),
    [
        (StrokesIn, {"strokes": [[1] * 100] * 190}),
        (StrokesIn, {"strokes": [[["x"] * 3] * 100] * 190}),
        (StrokesIn, {"strokes": [[[0, 0]]], "replaces": [1] * 300}),
        (PicturesIn, {"ids": [1] * 300}),
        (JobIn, dict.fromkeys(map(str, range(100_000)), 0)),
        (GlyphChangeIn, {"touch": dict.fromkeys(map(str, range(1000)), 0)}),
    ],
)
def test_a_malformed_body_is_one_error(schema, body):
    with pytest.raises(ValidationError) as refusal:
        schema.model_validate_json(json.dumps(body))
    assert refusal.value.error_count() == 1


def picking(contours):
    return {
        "pick": {
            "forms": [{"contours": contours}],
            "origin": "drawn",
            "confidence": 1,
            "weight": 1,
            "slant": 0,
        }
    }


@pytest.mark.parametrize(
    ("schema", "body", "most"),
    [
        (EraseIn, lambda count: {"spots": [[0, 0, 0.1]] * count}, MOST_SPOTS),
        (StrokesIn, lambda count: {"strokes": [[[0, 0]] * count]}, MAX_PEN_POINTS),
        (GlyphChangeIn, lambda count: picking([[0, 0] * count]), MOST_POINTS),
        (GlyphChangeIn, lambda count: picking([[0, 0]] * count), MOST_POINTS // 3),
    ],
)
def test_a_long_list_is_taken_up_to_its_bound(schema, body, most):
    schema.model_validate(body(most))
    with pytest.raises((ValidationError, HandfontError)):
        schema.model_validate(body(most + 1))


def test_points_are_counted_before_they_are_checked(user):
    answer = user.ask("POST", "/characters/永/samples", json={"strokes": [[1] * 5000] * 100})
    assert (answer.status_code, answer.json()["code"]) == (422, "too_many_points")


def test_a_stalled_upload_is_dropped(open_client):
    user = User(open_client(stall_seconds=0.05))

    async def silence():
        yield b"--x\r\n"
        await asyncio.Event().wait()

    async def send():
        headers = user.headers | {"Content-Type": "multipart/form-data; boundary=x"}
        async with httpx.AsyncClient(
            transport=httpx.ASGITransport(user.client.app), base_url="http://localhost"
        ) as client:
            return await client.post(f"/v1/hands/{user.id}/sheets", headers=headers, content=silence())

    answer = user.client.portal.call(send)
    assert (answer.status_code, answer.json()["code"]) == (408, "upload_stalled")


class Crowd:
    """Callers who stay inside until they are let go."""

    def __init__(self):
        self.entered, self.tasks, self.leave = [], {}, {}

    async def arrive(self, name, gate):
        async def visit():
            async with gate:
                self.entered.append(name)
                await self.leave[name].wait()

        self.leave[name], self.tasks[name] = asyncio.Event(), asyncio.create_task(visit())
        await self.settle()

    async def let_go(self, *names):
        for name in names:
            self.leave[name].set()
            await self.settle()

    async def settle(self):
        for _ in range(5):
            await asyncio.sleep(0)


def test_hands_take_turns_at_the_readers():
    async def scene():
        turns, crowd = Turns(2), Crowd()
        for name in [*(f"a{number}" for number in range(105)), "b0", "b1", "c0", "d0"]:
            await crowd.arrive(name, turns.take(name[0]))
        assert crowd.entered == ["a0", "a1", "b0"]
        crowd.tasks["c0"].cancel()
        await crowd.let_go("b0", "a0", "a1")
        assert set(crowd.entered[3:5]) == {"b1", "d0"}
        await crowd.let_go(*crowd.leave)
        await asyncio.wait(crowd.tasks.values())
        assert len(crowd.entered) == 108

    asyncio.run(scene())


def test_a_hands_uploads_wait_for_its_own_room_only():
    async def scene():
        admissions, crowd = Admissions(100), Crowd()
        for number in range(MOST_WAITING + 1):
            await crowd.arrive(number, admissions.admit("many", 1))
        for name, hand, size in (("large", "big", 60), ("larger", "big", 70), ("other", "other", None)):
            await crowd.arrive(name, admissions.admit(hand, size))
        assert crowd.entered == [*range(UPLOADS_AT_ONCE), "large", "other"]
        assert crowd.tasks[MOST_WAITING].exception().code == "busy"
        await crowd.let_go("large", 0)
        assert crowd.entered[-2:] == ["larger", UPLOADS_AT_ONCE]

    asyncio.run(scene())


def test_large_bodies_leave_room_for_small_ones_and_a_trickle_is_a_stall():
    def body(size, room, seconds=0, patience=600):
        async def receive():
            await asyncio.sleep(seconds)
            return {"body": bytes(size), "more_body": True}

        return Body(receive, 1, patience, room)

    async def scene():
        room = Room(MEGABYTE)
        first, second, third = (body(MEGABYTE * 9 // 10, room) for _ in range(3))
        await first.receive(), await second.receive()
        with pytest.raises(HandfontError, match="Too many uploads"):
            await third.receive()
        await body(1000, room).receive()
        for held in (first, second, third):
            held.close()
        assert room.held == 1000

        trickle = body(LEAST_BYTES // 100, room, seconds=0.01, patience=0.05)
        with pytest.raises(HandfontError, match="stopped coming"):
            for _ in range(10):
                await trickle.receive()

    asyncio.run(scene())


def test_a_job_that_nobody_should_or_could_run_is_refused_at_once(open_client):
    user = User(open_client())
    for options, code in (({"method": "paper"}, "paper_not_allowed"), ({"device": "cuda"}, "no_cuda")):
        answer = user.ask("POST", "/jobs", json=options)
        assert (answer.status_code, answer.json()["code"]) == (422, code)


def test_an_open_server_limits_hands_in_all_and_for_an_address(open_client):
    client = open_client(open=True, hands=2, hands_per_day=4)
    assert client.store.settings.most_megabytes
    first, _ = User(client), User(client)
    assert client.post("/v1/hands").json()["code"] == "server_full"
    first.ask("DELETE")
    assert [client.post("/v1/hands").status_code for _ in range(2)] == [201, 429]


def test_a_server_stores_no_more_than_its_total(open_client):
    client = open_client(total_megabytes=1.5 * len(named("永")[1]) / MEGABYTE)
    first, second = User(client), User(client)
    first.upload(named("永"))
    answer = second.ask("POST", "/sheets", files={"files": named("永")})
    assert (answer.status_code, answer.json()["code"], second.samples()) == (507, "server_full", [])
    first.ask("DELETE", f"/samples/{first.chosen('永')}")
    second.upload(named("永"))
