"""Roll numbers, soaks, held rolls, secret calls, nudges and scenes' names."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"

Id = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def _flag(name: str) -> sa.Column[bool]:
    return sa.Column(name, sa.Boolean(), nullable=False, server_default=sa.false())


def upgrade() -> None:
    for name in ("series", "number"):
        op.add_column("rolls", sa.Column(name, sa.BigInteger(), nullable=False, server_default="0"))
    # Old cards show ids, so those rolls keep them, and their games count on from there.
    op.execute("UPDATE rolls SET series = coalesce(game_id, -server_id), number = id")
    op.create_index("uq_rolls_number", "rolls", ["series", "number"], unique=True)
    op.add_column("rolls", _flag("soak"))
    op.add_column("rolls", sa.Column("marked", sa.Integer()))
    op.add_column("rolls", sa.Column("pushed_from", sa.Text()))

    op.add_column("track_entries", _flag("in_contest"))

    op.add_column("calls", _flag("secret"))
    op.add_column("calls", sa.Column("nudged_at", sa.BigInteger()))
    is_open = sa.text("closed IS NULL")
    op.create_index(
        "ix_calls_open",
        "calls",
        ["game_id", "channel_id", "id"],
        sqlite_where=is_open,
        postgresql_where=is_open,
    )

    op.add_column("scenes", sa.Column("name", sa.Text()))
    op.add_column(
        "scenes",
        sa.Column("lapsed_complications", sa.Integer(), nullable=False, server_default="0"),
    )
    op.add_column("scenes", _flag("lapsed_pushes"))

    op.create_table(
        "held_rolls",
        sa.Column("id", Id, nullable=False),
        sa.Column("user_id", sa.BigInteger(), nullable=False),
        sa.Column("channel_id", sa.BigInteger(), nullable=False),
        sa.Column("at", sa.BigInteger(), nullable=False),
        sa.Column("request", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_held_rolls")),
        sa.UniqueConstraint("user_id", name=op.f("uq_held_rolls_user_id")),
        sqlite_autoincrement=True,
    )
