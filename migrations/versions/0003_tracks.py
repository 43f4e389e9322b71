"""Tracks and their ledger."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

Id = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def _link(
    table: str, name: str, to: str, ondelete: str | None = None, nullable: bool = True
) -> sa.Column[int]:
    key = sa.ForeignKey(f"{to}.id", name=op.f(f"fk_{table}_{name}"), ondelete=ondelete)
    return sa.Column(name, Id, key, nullable=nullable)


def upgrade() -> None:
    op.create_table(
        "tracks",
        sa.Column("id", Id, nullable=False),
        _link("tracks", "game_id", "games"),
        _link("tracks", "character_id", "characters", "CASCADE"),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("size", sa.Integer()),
        sa.Column("marks", sa.Integer(), nullable=False, server_default="0"),
        sa.Column("hidden", sa.Boolean(), nullable=False, server_default=sa.false()),
        sa.Column("removed_with", sa.BigInteger()),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_tracks")),
        sa.CheckConstraint(
            "marks >= 0 AND (size IS NULL OR marks <= size)", name=op.f("ck_tracks_marks")
        ),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_tracks_game", "tracks", ["game_id"])
    op.create_index("ix_tracks_character", "tracks", ["character_id"])
    op.create_table(
        "track_entries",
        sa.Column("id", Id, nullable=False),
        _link("track_entries", "track_id", "tracks", "CASCADE", nullable=False),
        _link("track_entries", "game_id", "games"),
        _link("track_entries", "character_id", "characters", "CASCADE"),
        sa.Column("user_id", sa.BigInteger()),
        sa.Column("channel_id", sa.BigInteger(), nullable=False),
        sa.Column("at", sa.BigInteger(), nullable=False),
        sa.Column("amount", sa.Integer(), nullable=False),
        sa.Column("cause", sa.Text(), nullable=False),
        sa.Column("reason", sa.Text()),
        _link("track_entries", "roll_id", "rolls", "SET NULL"),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_track_entries")),
        sqlite_autoincrement=True,
    )
    for name in ("track", "game", "character", "roll"):
        op.create_index(f"ix_track_entries_{name}", "track_entries", [f"{name}_id"])
