"""What the user decided about samples, which font is current, uploads' results, and free pages."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def _number(name: str, default: int = 0) -> sa.Column[int]:
    return sa.Column(name, sa.BigInteger, nullable=False, server_default=str(default))


def _flag(name: str, default: bool = False) -> sa.Column[bool]:
    return sa.Column(name, sa.Boolean, nullable=False, server_default=sa.true() if default else sa.false())


def _text(name: str, length: int, default: str = "") -> sa.Column[str]:
    return sa.Column(name, sa.String(length), nullable=False, server_default=default)


def _table_of_hand(name: str, *columns: sa.Column) -> None:
    owner = sa.ForeignKey("hands.id", ondelete="CASCADE")
    op.create_table(
        name,
        sa.Column("id", sa.String(32), primary_key=True),
        sa.Column("hand_id", sa.String(32), owner, nullable=False, index=True),
        sa.Column("created_at", sa.Double, nullable=False),
        *columns,
    )


def upgrade() -> None:
    added: dict[str, list[sa.Column]] = {
        "hands": [
            _text("script", 16, "simplified"),
            _number("revision"),
            sa.Column("batches", sa.JSON, nullable=False, server_default="{}"),
            _number("cache", 1),  # past its jobs', so that the earlier release's stages are swept
            _number("cache_size"),
            _number("size"),
        ],
        "samples": [
            _text("read_as", 1),
            _text("others", 8),
            _text("writing", 32),
            sa.Column("page_id", sa.String(32)),
            sa.Column("set_aside", sa.String(16)),
            _number("sent"),
            _flag("built", True),
        ],
        "jobs": [
            _number("asked"),
            _number("cache"),
            _flag("rebuild"),
            _flag("renames"),
            sa.Column("characters", sa.Text),
        ],
    }
    for table, columns in added.items():
        for column in columns:
            op.add_column(table, column)
    _table_of_hand(
        "removals",
        sa.Column("char", sa.String(1), nullable=False),
        sa.Column("read_as", sa.String(1), nullable=False),
        sa.Column("digest", sa.String(64), nullable=False),
        sa.Column("page_id", sa.String(32)),
    )
    _table_of_hand("pages", sa.Column("signature", sa.JSON, nullable=False))
    _table_of_hand("uploads", sa.Column("files", sa.JSON, nullable=False))

    # Which sheet a cell came from was not kept, so all of a hand's cells count as one sheet's.
    op.execute(
        'UPDATE samples SET read_as = "char", writing = id, '
        "page_id = CASE WHEN source = 'sheet' THEN hand_id END"
    )
    op.execute(
        "UPDATE jobs SET rebuild = EXISTS (SELECT 1 FROM jobs AS earlier WHERE earlier.hand_id = jobs.hand_id"
        " AND earlier.state = 'succeeded' AND earlier.created_at < jobs.created_at)"
    )
    op.execute(
        "UPDATE hands SET size = (SELECT COALESCE(SUM(size), 0) FROM samples WHERE hand_id = hands.id)"
        " + (SELECT COALESCE(SUM(size), 0) FROM jobs WHERE hand_id = hands.id)"
    )
    op.create_index("ix_jobs_state_rebuild_created_at", "jobs", ["state", "rebuild", "created_at"])
    op.create_index("ix_jobs_finished_at", "jobs", ["finished_at"])
