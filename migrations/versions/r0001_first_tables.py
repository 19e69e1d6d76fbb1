"""Hands, samples, jobs and erasures."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "hands",
        sa.Column("id", sa.String(32), primary_key=True),
        sa.Column("token_hash", sa.String(64), nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("last_rank", sa.BigInteger, nullable=False),
        sa.Column("created_at", sa.Double, nullable=False),
        sa.Column("changed_at", sa.Double, nullable=False, index=True),
    )
    op.create_table(
        "samples",
        sa.Column("id", sa.String(32), primary_key=True),
        sa.Column("hand_id", sa.String(32), sa.ForeignKey("hands.id", ondelete="CASCADE"), nullable=False),
        sa.Column("char", sa.String(1), nullable=False),
        sa.Column("source", sa.String(16), nullable=False),
        sa.Column("doubt", sa.String(32)),
        sa.Column("digest", sa.String(64), nullable=False),
        sa.Column("size", sa.Integer, nullable=False),
        sa.Column("rank", sa.BigInteger, nullable=False),
        sa.Column("confirmed", sa.Boolean, nullable=False),
        sa.Column("removed", sa.Boolean, nullable=False, index=True),
        sa.Column("created_at", sa.Double, nullable=False),
        sa.Column("png", sa.LargeBinary, nullable=False),
        sa.Index("ix_samples_hand_id_char", "hand_id", "char"),
    )
    op.create_table(
        "jobs",
        sa.Column("id", sa.String(32), primary_key=True),
        sa.Column("hand_id", sa.String(32), sa.ForeignKey("hands.id", ondelete="CASCADE"), nullable=False),
        sa.Column("fingerprint", sa.String(64), nullable=False),
        sa.Column("options", sa.JSON, nullable=False),
        sa.Column("state", sa.String(16), nullable=False),
        sa.Column("stage", sa.String(32)),
        sa.Column("progress", sa.Double, nullable=False),
        sa.Column("eta_seconds", sa.Double),
        sa.Column("notices", sa.JSON, nullable=False),
        sa.Column("has_preview", sa.Boolean, nullable=False),
        sa.Column("error_code", sa.String(64)),
        sa.Column("error_message", sa.Text),
        sa.Column("attempts", sa.Integer, nullable=False),
        sa.Column("crashes", sa.Integer, nullable=False),
        sa.Column("lease", sa.String(32)),
        sa.Column("lease_ends_at", sa.Double),
        sa.Column("size", sa.BigInteger, nullable=False),
        sa.Column("created_at", sa.Double, nullable=False),
        sa.Column("started_at", sa.Double),
        sa.Column("finished_at", sa.Double),
        sa.Column("sample_ids", sa.JSON, nullable=False),
        sa.Column("preview", sa.LargeBinary),
        sa.Index("ix_jobs_hand_id", "hand_id"),
        sa.Index("ix_jobs_state_created_at", "state", "created_at"),
    )
    op.create_table(
        "erasures",
        sa.Column("id", sa.String(32), primary_key=True),
        sa.Column("folder", sa.Text, nullable=False),
        sa.Column("until", sa.Double, nullable=False),
    )
