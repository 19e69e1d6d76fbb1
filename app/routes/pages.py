"""Free pages: which of them a hand has samples from, and what is worth writing on the next."""

from typing import Annotated, cast

from fastapi import APIRouter, Query

from app.answers import FreePageOut, FreePagesOut, PhraseOut, PhrasesOut, moment
from app.service import Id, MyHand, TheService
from foundry.core.options import Script
from foundry.intake.pages.phrases import to_copy
from foundry.intake.pages.writers import strangers
from store import samples, uploads
from store.reserve import despite_full_disk
from store.store import Store

MOST_PHRASES = 100

router = APIRouter(tags=["pages"])


def describe_pages(store: Store, hand_id: str) -> list[FreePageOut]:
    pages = uploads.free_pages(store, hand_id)
    other_hands = strangers([page.signature for page, _ in pages])
    return [
        FreePageOut(id=page.id, samples=count, other_hand=other_hand, created_at=moment(page.created_at))
        for (page, count), other_hand in zip(pages, other_hands, strict=True)
    ]


@router.get("/v1/hands/{hand_id}/pages")
def list_pages(service: TheService, hand: MyHand) -> FreePagesOut:
    """In the order in which they were sent."""
    return FreePagesOut(pages=describe_pages(service.store, hand.id))


@router.delete("/v1/hands/{hand_id}/pages/{page_id}", status_code=204)
def remove_page(service: TheService, hand: MyHand, page_id: Id) -> None:
    """Erases all the samples that were taken from it."""
    despite_full_disk(service.store, lambda: samples.remove_page(service.store, hand.id, page_id))


@router.get("/v1/hands/{hand_id}/phrases")
def list_phrases(
    service: TheService,
    hand: MyHand,
    count: Annotated[int, Query(ge=1, le=MOST_PHRASES)] = 12,
    script: Annotated[Script | None, Query(description="The hand's if left out.")] = None,
) -> PhrasesOut:
    """Words to copy onto any paper, which hold the most useful characters that the hand lacks."""
    written = samples.chosen(samples.of_hand(service.store, hand.id))
    phrases = to_copy(written, count, script or cast(Script, hand.script))
    return PhrasesOut(phrases=[PhraseOut(text=phrase.text, new=phrase.new) for phrase in phrases])
