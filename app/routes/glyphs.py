"""Mending single glyphs of a hand's current font: picking, touching up, passing, flagging and shunning."""

import json
from collections.abc import Iterable
from typing import Annotated, Literal, Self

from anyio import to_thread
from fastapi import APIRouter, BackgroundTasks, Query
from pydantic import BaseModel, BeforeValidator, Field, model_validator

from app import mending
from app.routes.samples import Character
from app.schemas import Input, few_keys
from app.service import ID_PATTERN, MyHand, Service, TheService
from foundry.core.choices import MOST_STROKES, Choice, Making, Strokes, Touch
from foundry.reference import bundled
from store import choices, jobs
from store.store import Store
from store.tables import Job
from worker.mending import as_chosen

MOST_JUDGED = 300  # characters of each verdict in one request
MOST_PAGES = 10  # of one character's makings

Judged = Annotated[str, Field(max_length=MOST_JUDGED)]
Donors = Annotated[
    dict[str, list[list[int]]],
    Field(description="The standard strokes of each part's character, as x, y, x, y… out of 1000, y down."),
]


class GlyphChangeIn(Input):
    pick: Making | None = Field(default=None, description="One of its makings. It takes away any touch.")
    touch: Annotated[Touch | None, BeforeValidator(few_keys)] = Field(
        default=None, description="In place of the earlier one; {} for none."
    )
    shunned: list[Strokes] | None = Field(
        default=None,
        max_length=MOST_STROKES,
        fail_fast=True,
        description="All the parts of this character's own samples that no other may borrow.",
    )


class VerdictsIn(Input):
    job: str | None = Field(default=None, pattern=ID_PATTERN, description="The font that was looked at.")
    passed: Judged = Field(default="", description="These keep their glyphs, whatever is built later.")
    flagged: Judged = Field(default="", description="The next build makes these in another way.")
    cleared: Judged = Field(default="", description="These lose their verdicts.")

    @model_validator(mode="after")
    def _one_each(self) -> Self:
        sets = [set(self.passed), set(self.flagged), set(self.cleared)]
        if sum(map(len, sets)) > len(set().union(*sets)):
            raise ValueError("a character can have only one verdict")
        return self


class ChoiceOut(BaseModel):
    char: str
    verdict: Literal["passed", "picked", "flagged"] | None = None
    touch: Touch = Touch()
    shunned: list[list[int]] = []
    pending: bool = Field(default=False, description="It takes another build to show in the font.")
    can_undo: bool = False


class ChoicesOut(BaseModel):
    glyphs: list[ChoiceOut]


class GlyphOut(ChoiceOut):
    glyph: Making = Field(description="With the pick and the touch.")
    donors: Donors


class MakingsOut(BaseModel):
    makings: list[Making]
    donors: Donors


router = APIRouter(tags=["glyphs"])


def _listing(store: Store, font: Job) -> list[ChoiceOut]:
    """A choice lapses with the samples that it was made about, and a flag once it has been acted on."""
    written = json.loads(jobs.result(store, font, "report.json")).get("lineage", {}).get("samples", {})
    pending, listed = set(choices.pending(store, font)), []
    for row in choices.of_hand(store, font.hand_id):
        summary, samples = row.summary, written.get(row.char, [])
        if summary["samples"] != samples:
            lasting = Choice(samples=summary["samples"], shunned=summary["shunned"]).given(samples)
            summary = mending.summary_of(lasting)
        if summary["verdict"] == "flagged" and row.char not in pending:
            summary = summary | {"verdict": None}
        listed.append(ChoiceOut(char=row.char, pending=row.char in pending, **summary))
    return sorted(listed, key=lambda choice: choice.char)


def _current_choices(store: Store, hand_id: str) -> ChoicesOut:
    return ChoicesOut(glyphs=_listing(store, mending.font_of(store, hand_id)))


def _donors(makings: Iterable[Making]) -> dict[str, list[list[int]]]:
    chars = {part.char for making in makings for form in making.forms for part in form.parts}
    return {
        char: [(1000 * line).round().astype(int).ravel().tolist() for line in bundled().medians(char)]
        for char in filter(bundled().has_strokes, chars)
    }


def _describe(service: Service, font: Job, char: str) -> GlyphOut:
    store = service.store
    choice = mending.choices_of(store, font.hand_id, char).get(char, Choice())
    glyph = service.readers.call(as_chosen, mending.files_of(store, font), char, choice)
    listed = next((each for each in _listing(store, font) if each.char == char), ChoiceOut(char=char))
    return GlyphOut(**dict(listed), glyph=glyph, donors=_donors([glyph]))


def _owner(hand_id: str) -> str:
    """Of its own, so that mending goes on while the hand's photos are read."""
    return f"mending of {hand_id}"


@router.get("/v1/hands/{hand_id}/glyphs")
def list_glyph_choices(service: TheService, hand: MyHand, later: BackgroundTasks) -> ChoicesOut:
    """The characters about which something has been decided."""
    later.add_task(service.warm_maker)  # the page asks this once it has a font
    return _current_choices(service.store, hand.id)


@router.post("/v1/hands/{hand_id}/verdicts")
async def judge_glyphs(service: TheService, hand: MyHand, body: VerdictsIn) -> ChoicesOut:
    """Passes or flags many glyphs at once: all of them, or none."""

    def judge() -> ChoicesOut:
        verdicts = {Choice.passing: body.passed, Choice.flagging: body.flagged, Choice.clearing: body.cleared}
        edits = {char: edit for edit, chars in verdicts.items() for char in chars}
        mending.decide(service, mending.font_of(service.store, hand.id, body.job), edits)
        return _current_choices(service.store, hand.id)

    return await service.in_turn(_owner(hand.id), judge)


@router.get("/v1/hands/{hand_id}/glyphs/{code}")
async def read_glyph(service: TheService, hand: MyHand, char: Character) -> GlyphOut:
    font = await to_thread.run_sync(mending.font_of, service.store, hand.id)
    return await service.in_turn(_owner(hand.id), _describe, service, font, char)


@router.patch("/v1/hands/{hand_id}/glyphs/{code}")
async def change_glyph(service: TheService, hand: MyHand, char: Character, body: GlyphChangeIn) -> GlyphOut:
    """Each request is one step for `undo`. The font shows it after the next build."""

    def edit(choice: Choice) -> Choice:
        if body.pick:
            choice = choice.but(glyph=body.pick, verdict="picked", touch=Touch())
        return choice.but(**{key: value for key, value in body if key != "pick" and value is not None})

    def change() -> GlyphOut:
        font = mending.font_of(service.store, hand.id)
        mending.decide(service, font, {char: edit})
        return _describe(service, font, char)

    return await service.in_turn(_owner(hand.id), change)


@router.post("/v1/hands/{hand_id}/glyphs/{code}/undo")
async def undo_glyph_change(service: TheService, hand: MyHand, char: Character) -> GlyphOut:
    """Takes back the last change to this character, even one that a font has been built with."""

    def undo() -> GlyphOut:
        font = mending.font_of(service.store, hand.id)
        mending.undo(service.store, font, char)
        return _describe(service, font, char)

    return await service.in_turn(_owner(hand.id), undo)


@router.get("/v1/hands/{hand_id}/glyphs/{code}/makings")
async def list_makings(
    service: TheService,
    hand: MyHand,
    char: Character,
    page: Annotated[int, Query(ge=0, lt=MOST_PAGES, description="Each has six more.")] = 0,
) -> MakingsOut:
    """Six other ways to make a character that the user did not write. A hand's first request is slower."""

    def make() -> MakingsOut:
        makings = mending.makings(service, hand, mending.font_of(service.store, hand.id), char, page)
        return MakingsOut(makings=makings, donors=_donors(makings))

    return await service.with_maker(hand.id, make)
