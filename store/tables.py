"""The tables. A change here needs a migration. Times are seconds since 1970, by the database's clock."""

import uuid
from typing import Any, Literal, get_args

from sqlalchemy import JSON, BigInteger, Double, ForeignKey, Index, MetaData, String, Text
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column
from sqlalchemy.sql.expression import FunctionElement

State = Literal["queued", "running", "succeeded", "failed", "cancelled"]
STATES: tuple[State, ...] = get_args(State)
ACTIVE: tuple[State, ...] = ("queued", "running")

# Why a sample is kept but not used. The first two follow from the photos; the others are the user's doing.
SetAside = Literal["replaced", "worse", "rewritten", "retouched", "rejected", "removed"]
SUPERSEDED: tuple[SetAside, ...] = ("replaced", "worse")


class Now(FunctionElement[float]):
    """One clock for all machines, so that a lease means the same to each."""

    type = Double()
    inherit_cache = True


@compiles(Now, "sqlite")
def _now_in_sqlite(*_: Any, **__: Any) -> str:
    return "((julianday('now') - 2440587.5) * 86400.0)"


@compiles(Now, "postgresql")
def _now_in_postgresql(*_: Any, **__: Any) -> str:
    return "CAST(EXTRACT(EPOCH FROM statement_timestamp()) AS DOUBLE PRECISION)"


def new_id() -> str:
    return uuid.uuid4().hex


class Base(DeclarativeBase):
    metadata = MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        }
    )


class Hand(Base):
    """`last_rank` counts up, and orders all that the user does: uploads, choices and jobs.

    `cache` numbers the folder of its stages. Removing a sample that they hold moves it on to a new one.
    """

    __tablename__ = "hands"

    id: Mapped[str] = mapped_column(String(32), primary_key=True, default=new_id)
    token_hash: Mapped[str] = mapped_column(String(64))
    name: Mapped[str] = mapped_column(Text)
    script: Mapped[str] = mapped_column(String(16), default="simplified")
    revision: Mapped[int] = mapped_column(BigInteger, default=0)
    last_rank: Mapped[int] = mapped_column(BigInteger, default=0)
    batches: Mapped[dict[str, int]] = mapped_column(JSON, default=dict)  # the first rank of each recent one
    cache: Mapped[int] = mapped_column(BigInteger, default=0)
    cache_size: Mapped[int] = mapped_column(BigInteger, default=0)
    size: Mapped[int] = mapped_column(BigInteger, default=0)  # of its samples, choices and fonts
    created_at: Mapped[float] = mapped_column(Double, default=Now())
    changed_at: Mapped[float] = mapped_column(Double, default=Now(), index=True)


class StoredSample(Base):
    """The picture never changes. Of a character's usable samples, the one of highest `rank` is chosen.

    The picture is a few kilobytes and lives in the row, so a sample is stored whole or not at all.
    Readings of one piece of writing, from several photos, share `writing`, and at most one is not set aside.
    `page_id` is likewise shared by all that was read from one piece of paper.
    """

    __tablename__ = "samples"
    __table_args__ = (Index(None, "hand_id", "char"),)

    id: Mapped[str] = mapped_column(String(32), primary_key=True, default=new_id)
    hand_id: Mapped[str] = mapped_column(ForeignKey("hands.id", ondelete="CASCADE"))
    char: Mapped[str] = mapped_column(String(1))
    read_as: Mapped[str] = mapped_column(String(1))  # `char`, unless the user has relabelled it
    others: Mapped[str] = mapped_column(String(8), default="")  # what else it may be
    source: Mapped[str] = mapped_column(String(16))
    doubt: Mapped[str | None] = mapped_column(String(32))
    digest: Mapped[str] = mapped_column(String(64))
    size: Mapped[int]
    rank: Mapped[int] = mapped_column(BigInteger)
    sent: Mapped[int] = mapped_column(BigInteger)  # the rank at which this ink was last sent
    writing: Mapped[str] = mapped_column(String(32))
    page_id: Mapped[str | None] = mapped_column(String(32))
    set_aside: Mapped[SetAside | None] = mapped_column(String(16))
    built: Mapped[bool] = mapped_column(default=False)  # a job has taken it, so stages may hold its ink
    confirmed: Mapped[bool] = mapped_column(default=False)
    removed: Mapped[bool] = mapped_column(default=False, index=True)  # kept only while a job may need it
    created_at: Mapped[float] = mapped_column(Double, default=Now())
    png: Mapped[bytes] = mapped_column(deferred=True)

    @property
    def trusted(self) -> bool:
        return self.doubt is None or self.confirmed

    @property
    def usable(self) -> bool:
        return self.trusted and self.set_aside is None


class PartOfHand:
    id: Mapped[str] = mapped_column(String(32), primary_key=True, default=new_id)
    hand_id: Mapped[str] = mapped_column(ForeignKey("hands.id", ondelete="CASCADE"), index=True)
    created_at: Mapped[float] = mapped_column(Double, default=Now())


class Removal(PartOfHand, Base):
    """What is left of a removed sample, under its id: no ink, but enough to know it if it is sent again."""

    __tablename__ = "removals"

    char: Mapped[str] = mapped_column(String(1))
    read_as: Mapped[str] = mapped_column(String(1))
    digest: Mapped[str] = mapped_column(String(64))
    page_id: Mapped[str | None] = mapped_column(String(32))


class FreePage(PartOfHand, Base):
    """A page that is not one of our sheets. `signature` is the style of its writing, in a few numbers."""

    __tablename__ = "pages"

    signature: Mapped[list[float]] = mapped_column(JSON)


class Upload(PartOfHand, Base):
    """What an upload was answered, without its files' names."""

    __tablename__ = "uploads"

    files: Mapped[list[Any]] = mapped_column(JSON)


class StoredChoice(Base):
    """What the user decided about one character's glyph: see `store.choices`."""

    __tablename__ = "choices"

    hand_id: Mapped[str] = mapped_column(ForeignKey("hands.id", ondelete="CASCADE"), primary_key=True)
    char: Mapped[str] = mapped_column(String(1), primary_key=True)
    summary: Mapped[dict[str, Any]] = mapped_column(JSON)
    effect: Mapped[str] = mapped_column(String(32))
    size: Mapped[int]
    history: Mapped[bytes] = mapped_column(deferred=True)


class Job(Base):
    """A row of the queue. `lease` names the running attempt and, after success, the folder of its files.

    Of a hand's jobs that have succeeded, the one of highest `asked` is its current font.
    """

    __tablename__ = "jobs"
    __table_args__ = (Index(None, "state", "created_at"), Index(None, "state", "rebuild", "created_at"))

    id: Mapped[str] = mapped_column(String(32), primary_key=True, default=new_id)
    hand_id: Mapped[str] = mapped_column(ForeignKey("hands.id", ondelete="CASCADE"), index=True)
    fingerprint: Mapped[str] = mapped_column(String(64))
    options: Mapped[dict[str, Any]] = mapped_column(JSON)
    asked: Mapped[int] = mapped_column(BigInteger, default=0)  # the hand's rank when it was last asked for
    renames: Mapped[bool] = mapped_column(default=False)  # on success, the hand takes the font's name
    cache: Mapped[int] = mapped_column(BigInteger, default=0)  # the hand's, when it was started
    rebuild: Mapped[bool] = mapped_column(default=False)  # it starts from an earlier job's stages
    fresh: Mapped[bool] = mapped_column(default=True)  # it does not go on from the hand's current font
    earlier: Mapped[str | None] = mapped_column(String(32))  # the job whose font it went on from
    state: Mapped[State] = mapped_column(String(16), default="queued")
    stage: Mapped[str | None] = mapped_column(String(32))
    progress: Mapped[float] = mapped_column(Double, default=0.0)
    eta_seconds: Mapped[float | None] = mapped_column(Double)
    notices: Mapped[list[str]] = mapped_column(JSON, default=list)
    has_preview: Mapped[bool] = mapped_column(default=False)
    error_code: Mapped[str | None] = mapped_column(String(64))
    error_message: Mapped[str | None] = mapped_column(Text)
    attempts: Mapped[int] = mapped_column(default=0)
    crashes: Mapped[int] = mapped_column(default=0)
    lease: Mapped[str | None] = mapped_column(String(32))
    lease_ends_at: Mapped[float | None] = mapped_column(Double)
    size: Mapped[int] = mapped_column(BigInteger, default=0)
    created_at: Mapped[float] = mapped_column(Double, default=Now())
    started_at: Mapped[float | None] = mapped_column(Double)
    finished_at: Mapped[float | None] = mapped_column(Double, index=True)
    sample_ids: Mapped[list[str]] = mapped_column(JSON, deferred=True)
    characters: Mapped[str | None] = mapped_column(Text, deferred=True)  # of those samples; null in old jobs
    effects: Mapped[dict[str, str]] = mapped_column(JSON, default=dict, deferred=True)  # of the choices in it
    preview: Mapped[bytes | None] = mapped_column(deferred=True)


class Erasure(Base):
    """A folder in storage that must go. The row outlives a crash, and a worker that is still writing."""

    __tablename__ = "erasures"

    id: Mapped[str] = mapped_column(String(32), primary_key=True, default=new_id)
    folder: Mapped[str] = mapped_column(Text)
    until: Mapped[float] = mapped_column(Double)
