"""A hand's choices about glyphs, between the store, which keeps them, and the reader processes."""

import hashlib
import json
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from app.service import Service
from foundry.core.choices import Choice, Making
from foundry.core.errors import HandfontError, InputError
from foundry.core.options import Options
from store import choices, jobs, samples
from store.choices import Document, Revised
from store.files import cache_folder
from store.store import Store
from store.tables import Hand, Job
from worker import mending
from worker.mending import FontFiles, Materials

Edit = Callable[[Choice], Choice]


def font_of(store: Store, hand_id: str, job_id: str | None = None) -> Job:
    """The hand's current font, or that of the job."""
    if job := jobs.font(store, hand_id, job_id):
        return job
    raise HandfontError(
        "not_ready", "There is no such font yet; start a job, and wait until it has succeeded."
    )


def files_of(store: Store, font: Job) -> FontFiles:
    return jobs.result(store, font, "font.ttf"), jobs.result(store, font, "report.json")


def choices_of(store: Store, hand_id: str, chars: str | None = None) -> dict[str, Choice]:
    documents, _ = choices.current(store, hand_id, None if chars is None else set(chars))
    return {char: Choice.model_validate(document) for char, document in documents.items()}


def summary_of(choice: Choice) -> dict[str, Any]:
    verdict = choice.verdict or ("flagged" if choice.is_flagged else None)
    return {"verdict": verdict} | choice.model_dump(include={"samples", "touch", "shunned"})


def _digest(*things: object) -> str:
    return hashlib.sha256(json.dumps(things).encode()).hexdigest()[:16]


def _revised(history: list[Choice], overtaken: bool) -> Revised:
    """A passed glyph is in the font already, unless another font has `overtaken` the one that was seen."""
    choice = history[-1]
    unbuilt = choice.is_altered or (choice.is_held and overtaken)
    effect = choice.model_dump(include={"flagged", "shunned", *(("glyph", "touch") if unbuilt else ())})
    return Revised(
        [each.model_dump(exclude_defaults=True) for each in history],
        summary_of(choice) | {"can_undo": len(history) > 1},
        _digest(effect) if any(effect.values()) else "",
    )


def decide(service: Service, font: Job, edits: Mapping[str, Edit]) -> None:
    """Call it in turn. Each edit is given its character's choice about the glyph in the `font`."""
    shown = service.readers.call(mending.shown, files_of(service.store, font), "".join(edits))

    def edit(char: str, documents: list[Document], overtaken: bool) -> Revised | None:
        *history, last = list(map(Choice.model_validate, documents)) or [Choice()]
        before = last.about(shown[char])
        if (after := edits[char](before)) == before:
            return None
        return _revised([*(history if last.samples == before.samples else ()), before, after], overtaken)

    choices.revise(service.store, font.hand_id, edits.keys(), font, edit)


def undo(store: Store, font: Job, char: str) -> None:
    def edit(_: str, documents: list[Document], overtaken: bool) -> Revised:
        if len(documents) < 2:
            raise InputError("nothing_to_undo", f"There is no change to {char} left to undo.")
        return _revised(list(map(Choice.model_validate, documents[:-1])), overtaken)

    choices.revise(store, font.hand_id, {char}, font, edit)


def adopt(store: Store, hand_id: str, exported: Mapping[str, Choice]) -> None:
    """Takes in an export's choices, but for characters about which the hand has its own."""
    # Made before the transaction, which on SQLite keeps every other writer waiting.
    ready = {char: _revised([Choice(samples=each.samples), each], True) for char, each in exported.items()}
    if ready:
        choices.revise(store, hand_id, ready.keys(), None, lambda char, own, _: None if own else ready[char])


def makings(service: Service, hand: Hand, font: Job, char: str, page: int) -> list[Making]:
    """From the hand's samples as they are now. Only the first call for these sends and learns them."""
    store = service.store
    usable = [row for row in samples.of_hand(store, hand.id) if row.usable]
    shunning = {
        row.char: Choice(samples=row.summary["samples"], shunned=row.summary["shunned"])
        for row in choices.of_hand(store, hand.id)
        if row.summary["shunned"]
    }
    shunned = sorted((donor, choice.shunned) for donor, choice in shunning.items())
    learning = [font.options.get(option) for option in ("seed", "charset", "script", "also")]
    key = _digest([(row.id, row.char) for row in usable], learning, shunned)
    question = files_of(store, font), char, choices_of(store, hand.id, char).get(char, Choice()), page, key
    if (made := service.makers.call(mending.makings, *question, None)) is not None:
        return made
    pictures = samples.pictures(store, hand.id, [row.id for row in usable])
    materials = Materials(
        store.settings.engine,
        [(row.char, png, row.source) for row, png in pictures],
        Options(**font.options),
        shunning,
        _stages(store, cache_folder(hand.id, hand.cache)),
    )
    return service.makers.call(mending.makings, *question, materials) or []


def _stages(store: Store, folder: str) -> dict[str, bytes]:
    stages = {}
    for name in store.files.names(folder):
        if name.endswith(".npz"):
            with suppress(FileNotFoundError):  # a job has just pruned it
                stages[name] = store.files.get(f"{folder}/{name}")
    return stages
