"""The cards that are due, what each board shows, and who reads text."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

Id = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "due_cards",
        sa.Column("id", Id),
        sa.Column("server_id", sa.BigInteger(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("card_id", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_due_cards"),
        sa.UniqueConstraint("kind", "card_id", name="uq_due_cards_kind_card_id"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "text_readers",
        sa.Column("user_id", sa.BigInteger(), autoincrement=False),
        sa.PrimaryKeyConstraint("user_id", name="pk_text_readers"),
    )
    op.add_column("boards", sa.Column("digest", sa.Text()))
    linked = sa.text("message_id IS NOT NULL")
    for table in ("boards", "calls", "offers"):
        op.create_index(
            f"ix_{table}_message",
            table,
            ["message_id"],
            sqlite_where=linked,
            postgresql_where=linked,
        )
