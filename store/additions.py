"""Adds samples to a hand in such a way that what the user has decided stands."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from sqlalchemy import select
from sqlalchemy.orm import Session

from store import hands, samples
from store.incoming import NewPage, NewSample
from store.store import Store
from store.tables import SUPERSEDED, FreePage, Hand, Removal, SetAside, StoredSample, new_id

KEPT_READINGS = 3  # of one piece of writing, that other photos have superseded
SAME_PAGE = 0.3  # the share of a page's samples that must be known for it to be known paper
SCORE_STEPS = 10**6

LeftOut = SetAside | Literal["another_chosen"]


@dataclass(frozen=True)
class Comparison:
    """`twins` has, by a new sample's digest, the digests of the same writing.

    `stored` has the digests that the hand had of `chars` when they were compared.
    """

    twins: Mapping[str, Collection[str]] = field(default_factory=dict)
    chars: Collection[str] = ()
    stored: Collection[str] = ()


@dataclass
class Added:
    row: StoredSample
    known: bool = False  # this writing was sent before
    replaced: bool = False  # it took the place of another photo's reading
    left_out: LeftOut | None = None


class Outdated(Exception):
    """Another request has stored samples of the same characters since the comparison."""


def add(
    store: Store,
    hand_id: str,
    pages: Sequence[NewPage],
    turn: int | None = None,
    comparison: Comparison | None = None,
    replaces: Collection[str] = (),
) -> list[list[Added]]:
    """Stores all or none. They rank from `turn` upwards, or else above all that there is.

    The samples that `replaces` names are set aside, if a new one of their character can be used.
    """
    comparison = comparison or Comparison()
    chars = {sample.char for page in pages for sample in page.samples}
    with store.database.write() as session:
        hand = hands.lock(session, hand_id)
        rows = samples.current(session, hand_id, chars)
        expected = {*comparison.stored, *(sample.digest for page in pages for sample in page.samples)}
        if any(row.digest not in expected for row in photographed(rows, comparison.chars)):
            raise Outdated
        merger = _Merger(session, hand, rows, comparison.twins, turn)
        added = [merger.add_page(page) for page in pages]
        entries = [entry for page in added for entry in page]
        _rewrite(rows, entries, replaces)
        merger.drop_old_readings()
        _explain(entries, merger.by_digest.values())
        if session.new:
            hands.require_room(store, session, hand_id)
    return added


def photographed(rows: Sequence[StoredSample], chars: Collection[str]) -> list[StoredSample]:
    """Those that a new photo of these characters may show again."""
    return [row for row in rows if row.source != "pen" and row.read_as in chars]


class _Merger:
    def __init__(
        self,
        session: Session,
        hand: Hand,
        rows: Sequence[StoredSample],
        twins: Mapping[str, Collection[str]],
        turn: int | None,
    ) -> None:
        self._session, self._hand, self._twins, self._turn = session, hand, twins, turn
        self.by_digest = {row.digest: row for row in rows}
        self._by_writing: dict[str, list[StoredSample]] = defaultdict(list)
        for row in rows:
            self._by_writing[row.writing].append(row)
        self._pages = set(session.scalars(select(FreePage.id).where(FreePage.hand_id == hand.id)))
        removals = session.execute(
            select(Removal.digest, Removal.page_id, Removal.read_as).where(Removal.hand_id == hand.id)
        ).all()
        self._removed_ink = {removal.digest for removal in removals}
        self._removed_cells = {(removal.page_id, removal.read_as) for removal in removals if removal.page_id}

    def add_page(self, page: NewPage) -> list[Added]:
        page_id = self._page_id(page)
        if page_id and page.signature is not None and page_id not in self._pages:
            self._pages.add(page_id)
            self._session.add(FreePage(id=page_id, hand_id=self._hand.id, signature=list(page.signature)))
        return [self._add(sample, page_id) for sample in page.samples]

    def _page_id(self, page: NewPage) -> str | None:
        """That of the samples which it shows again, or else a new one."""
        if not page.samples or (len(page.samples) == 1 and page.signature is None):
            return None
        votes = Counter(
            page_id
            for sample in page.samples
            for page_id in {row.page_id for row in self._kin(sample)}
            if page_id
        )
        for page_id, count in votes.most_common(1):
            if count >= SAME_PAGE * len(page.samples):
                return page_id
        return new_id()

    def _kin(self, sample: NewSample) -> list[StoredSample]:
        digests = [sample.digest, *self._twins.get(sample.digest, ())]
        return [self.by_digest[digest] for digest in digests if digest in self.by_digest]

    def _next_rank(self) -> int:
        if self._turn is None:
            return hands.next_rank(self._hand)
        self._turn += 1
        return self._turn

    def _add(self, sample: NewSample, page_id: str | None) -> Added:
        sent, kin = self._next_rank(), self._kin(sample)
        if row := self.by_digest.get(sample.digest):
            row.sent = max(row.sent, sent)
            return Added(row, known=True, replaced=row.set_aside in SUPERSEDED and self._contest(row))
        row = self._new_row(sample, page_id, sent, kin)
        if sample.digest in self._removed_ink or (not kin and (page_id, sample.char) in self._removed_cells):
            row.set_aside = "removed"
            return Added(row, known=True)
        return Added(row, known=bool(kin), replaced=bool(kin) and self._contest(row))

    def _new_row(
        self, sample: NewSample, page_id: str | None, sent: int, kin: list[StoredSample]
    ) -> StoredSample:
        row_id = new_id()
        row = StoredSample(
            id=row_id,
            hand_id=self._hand.id,
            char=kin[0].char if kin else sample.char,
            read_as=sample.char,
            others=sample.others,
            source=sample.source,
            doubt=sample.doubt,
            confirmed=False,
            digest=sample.digest,
            png=sample.png,
            size=len(sample.png),
            rank=round((sample.score - 2) * SCORE_STEPS) if sample.score else sent,
            sent=sent,
            writing=kin[0].writing if kin else row_id,
            page_id=page_id or (kin[0].page_id if kin else None),
        )
        self._session.add(row)
        self.by_digest[row.digest] = row
        readings = self._by_writing[row.writing]
        for writing in {other.writing for other in kin} - {row.writing}:
            readings += self._by_writing.pop(writing)
        readings.append(row)
        for reading in readings:
            reading.writing = row.writing
        return row

    def _contest(self, row: StoredSample) -> bool:
        """Settles which reading of the row's writing is used. True if the row replaces another."""
        others = [other for other in self._by_writing[row.writing] if other is not row]
        rivals = [other for other in others if other.set_aside is None]
        if not rivals:
            decided = [other.set_aside for other in others if other.set_aside in ("rewritten", "removed")]
            row.set_aside = decided[0] if decided else None
            return False
        best = max(rivals, key=lambda rival: (rival.trusted, rival.rank))
        # The user who confirmed a doubt, or gave a label, need not do so again.
        if best.confirmed and (row.doubt in (None, best.doubt) or best.char != best.read_as):
            row.confirmed = True
        if (row.trusted, row.sent) < (best.trusted, best.sent):
            row.set_aside = "worse" if best.trusted and not row.trusted else "replaced"
            return False
        row.set_aside, row.rank = None, max(rival.rank for rival in rivals)
        for rival in rivals:
            rival.set_aside = "replaced"
        return True

    def drop_old_readings(self) -> None:
        for readings in self._by_writing.values():
            superseded = sorted((r for r in readings if r.set_aside in SUPERSEDED), key=lambda r: r.sent)
            for row in superseded[:-KEPT_READINGS]:
                row.removed = True


def _rewrite(rows: Sequence[StoredSample], entries: Sequence[Added], replaces: Collection[str]) -> None:
    new = {entry.row.id for entry in entries}
    written = {entry.row.char for entry in entries if entry.row.usable}
    for row in rows:
        if row.id in replaces and row.id not in new and row.char in written and row.set_aside is None:
            row.set_aside = "rewritten"


def _explain(entries: Sequence[Added], rows: Collection[StoredSample]) -> None:
    """Says of each sample that is not what its sender may expect why that is."""
    chosen, sent_now = samples.chosen(rows), {entry.row.id for entry in entries}
    for entry in entries:
        row = entry.row
        outranked = entry.known and row.usable and row.rank >= 0 and chosen[row.char].id not in sent_now
        entry.left_out = row.set_aside or ("another_chosen" if outranked else None)
