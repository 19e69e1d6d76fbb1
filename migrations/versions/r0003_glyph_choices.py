"""What the user decided about glyphs, and what each job went on from."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "choices",
        sa.Column("hand_id", sa.String(32), sa.ForeignKey("hands.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("char", sa.String(1), primary_key=True),
        sa.Column("summary", sa.JSON, nullable=False),
        sa.Column("effect", sa.String(32), nullable=False),
        sa.Column("size", sa.Integer, nullable=False),
        sa.Column("history", sa.LargeBinary, nullable=False),
    )
    op.add_column("jobs", sa.Column("fresh", sa.Boolean, nullable=False, server_default=sa.true()))
    op.add_column("jobs", sa.Column("earlier", sa.String(32)))
    op.add_column("jobs", sa.Column("effects", sa.JSON, nullable=False, server_default="{}"))
