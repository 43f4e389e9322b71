"""The first schema."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

Id = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "games",
        sa.Column("id", Id, nullable=False),
        sa.Column("server_id", sa.BigInteger(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("bank", sa.BigInteger(), nullable=False),
        sa.Column("rules", sa.Text(), nullable=False),
        sa.Column("started_at", sa.BigInteger(), nullable=False),
        sa.Column("ended_at", sa.BigInteger(), nullable=True),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_games")),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_games_server", "games", ["server_id"])

    op.create_table(
        "interactions",
        sa.Column("id", Id, autoincrement=False, nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_interactions")),
    )
    op.create_table(
        "memos",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("value", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("name", name=op.f("pk_memos")),
    )
    op.create_table(
        "calls",
        sa.Column("id", Id, nullable=False),
        sa.Column("game_id", Id, nullable=False),
        sa.Column("user_id", sa.BigInteger(), nullable=True),
        sa.Column("channel_id", sa.BigInteger(), nullable=False),
        sa.Column("at", sa.BigInteger(), nullable=False),
        sa.Column("system", sa.Text(), nullable=False),
        sa.Column("pool", sa.Text(), nullable=True),
        sa.Column("difficulty", sa.Integer(), nullable=True),
        sa.Column("risk", sa.Text(), nullable=True),
        sa.Column("consequence", sa.Text(), nullable=True),
        sa.Column("intent", sa.Text(), nullable=True),
        sa.Column("price", sa.Text(), nullable=True),
        sa.Column("player_id", sa.BigInteger(), nullable=True),
        sa.Column("rules", sa.Text(), nullable=False),
        sa.Column("closed", sa.Text(), nullable=True),
        sa.Column("message_id", sa.BigInteger(), nullable=True),
        sa.ForeignKeyConstraint(["game_id"], ["games.id"], name=op.f("fk_calls_game_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_calls")),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_calls_channel", "calls", ["game_id", "channel_id"])

    op.create_table(
        "characters",
        sa.Column("id", Id, nullable=False),
        sa.Column("server_id", sa.BigInteger(), nullable=False),
        sa.Column("user_id", sa.BigInteger(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("name_key", sa.Text(), nullable=False),
        sa.Column("npc", sa.Boolean(), nullable=False),
        sa.Column("home_id", Id, nullable=True),
        sa.Column("chosen", sa.BigInteger(), nullable=True),
        sa.Column("sheet", sa.Text(), nullable=False),
        sa.Column("willpower", sa.Integer(), nullable=False),
        sa.Column("max_willpower", sa.Integer(), nullable=False),
        sa.CheckConstraint(
            "willpower >= 0 AND willpower <= max_willpower", name=op.f("ck_characters_willpower")
        ),
        sa.ForeignKeyConstraint(["home_id"], ["games.id"], name=op.f("fk_characters_home_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_characters")),
        sa.UniqueConstraint(
            "user_id",
            "server_id",
            "name_key",
            name=op.f("uq_characters_user_id_server_id_name_key"),
        ),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_characters_home", "characters", ["home_id"])

    op.create_table(
        "places",
        sa.Column("server_id", sa.BigInteger(), nullable=False),
        sa.Column("place_id", sa.BigInteger(), nullable=False),
        sa.Column("kind", sa.Integer(), nullable=False),
        sa.Column("game_id", Id, nullable=False),
        sa.ForeignKeyConstraint(["game_id"], ["games.id"], name=op.f("fk_places_game_id")),
        sa.PrimaryKeyConstraint("server_id", "place_id", name=op.f("pk_places")),
    )
    op.create_index("ix_places_game", "places", ["game_id"])

    op.create_table(
        "scenes",
        sa.Column("id", Id, nullable=False),
        sa.Column("game_id", Id, nullable=False),
        sa.Column("user_id", sa.BigInteger(), nullable=True),
        sa.Column("channel_id", sa.BigInteger(), nullable=False),
        sa.Column("at", sa.BigInteger(), nullable=False),
        sa.Column("last_roll_id", sa.BigInteger(), nullable=False),
        sa.Column("last_entry_id", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(["game_id"], ["games.id"], name=op.f("fk_scenes_game_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_scenes")),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_scenes_channel", "scenes", ["game_id", "channel_id", "id"])

    op.create_table(
        "storytellers",
        sa.Column("game_id", Id, nullable=False),
        sa.Column("user_id", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(["game_id"], ["games.id"], name=op.f("fk_storytellers_game_id")),
        sa.PrimaryKeyConstraint("game_id", "user_id", name=op.f("pk_storytellers")),
    )
    op.create_table(
        "helpers",
        sa.Column("id", Id, nullable=False),
        sa.Column("call_id", Id, nullable=False),
        sa.Column("user_id", sa.BigInteger(), nullable=True),
        sa.Column("name", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(["call_id"], ["calls.id"], name=op.f("fk_helpers_call_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_helpers")),
        sa.UniqueConstraint("call_id", "user_id", name=op.f("uq_helpers_call_id_user_id")),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "rolls",
        sa.Column("id", Id, nullable=False),
        sa.Column("server_id", sa.BigInteger(), nullable=False),
        sa.Column("game_id", Id, nullable=True),
        sa.Column("user_id", sa.BigInteger(), nullable=True),
        sa.Column("channel_id", sa.BigInteger(), nullable=False),
        sa.Column("at", sa.BigInteger(), nullable=False),
        sa.Column("character_id", Id, nullable=True),
        sa.Column("character_name", sa.Text(), nullable=True),
        sa.Column("call_id", Id, nullable=True),
        sa.Column("system", sa.Text(), nullable=False),
        sa.Column("pool", sa.Text(), nullable=False),
        sa.Column("pool_size", sa.Integer(), nullable=False),
        sa.Column("dice", sa.Text(), nullable=False),
        sa.Column("difficulty", sa.Integer(), nullable=True),
        sa.Column("risk", sa.Text(), nullable=True),
        sa.Column("consequence", sa.Text(), nullable=True),
        sa.Column("intent", sa.Text(), nullable=True),
        sa.Column("price", sa.Text(), nullable=True),
        sa.Column("talents", sa.Text(), nullable=False),
        sa.Column("rules", sa.Text(), nullable=False),
        sa.Column("secret", sa.Boolean(), nullable=False),
        sa.Column("npc", sa.Boolean(), nullable=False),
        sa.Column("declared", sa.Boolean(), nullable=False),
        sa.Column("open_complications", sa.Integer(), nullable=False),
        sa.Column("closed", sa.Text(), nullable=True),
        sa.Column("voided", sa.Boolean(), nullable=False),
        sa.Column("amended", sa.Boolean(), nullable=False),
        sa.Column("message_id", sa.BigInteger(), nullable=True),
        sa.Column("unshown", sa.Boolean(), nullable=False),
        sa.CheckConstraint("open_complications >= 0", name=op.f("ck_rolls_complications")),
        sa.ForeignKeyConstraint(["call_id"], ["calls.id"], name=op.f("fk_rolls_call_id")),
        sa.ForeignKeyConstraint(
            ["character_id"],
            ["characters.id"],
            name=op.f("fk_rolls_character_id"),
            ondelete="SET NULL",
        ),
        sa.ForeignKeyConstraint(["game_id"], ["games.id"], name=op.f("fk_rolls_game_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_rolls")),
        sqlite_autoincrement=True,
    )
    op.create_index(
        "ix_rolls_call",
        "rolls",
        ["call_id"],
        sqlite_where=sa.text("call_id IS NOT NULL"),
        postgresql_where=sa.text("call_id IS NOT NULL"),
    )
    op.create_index("ix_rolls_channel", "rolls", ["game_id", "channel_id", "id"])
    op.create_index(
        "ix_rolls_character",
        "rolls",
        ["character_id", "id"],
        sqlite_where=sa.text("character_id IS NOT NULL"),
        postgresql_where=sa.text("character_id IS NOT NULL"),
    )
    op.create_index(
        "ix_rolls_complications",
        "rolls",
        ["game_id", "id"],
        sqlite_where=sa.text("open_complications > 0"),
        postgresql_where=sa.text("open_complications > 0"),
    )
    op.create_index("ix_rolls_game", "rolls", ["game_id", "id"])
    op.create_index(
        "ix_rolls_message",
        "rolls",
        ["message_id"],
        sqlite_where=sa.text("message_id IS NOT NULL"),
        postgresql_where=sa.text("message_id IS NOT NULL"),
    )
    op.create_index("ix_rolls_user", "rolls", ["user_id", "server_id", "id"])
    op.create_index(
        "uq_rolls_turn",
        "rolls",
        ["call_id", "user_id"],
        unique=True,
        sqlite_where=sa.text("call_id IS NOT NULL AND NOT voided"),
        postgresql_where=sa.text("call_id IS NOT NULL AND NOT voided"),
    )

    op.create_table(
        "bank_entries",
        sa.Column("id", Id, nullable=False),
        sa.Column("game_id", Id, nullable=False),
        sa.Column("user_id", sa.BigInteger(), nullable=True),
        sa.Column("channel_id", sa.BigInteger(), nullable=False),
        sa.Column("at", sa.BigInteger(), nullable=False),
        sa.Column("amount", sa.Integer(), nullable=False),
        sa.Column("cause", sa.Text(), nullable=False),
        sa.Column("reason", sa.Text(), nullable=True),
        sa.Column("roll_id", Id, nullable=True),
        sa.ForeignKeyConstraint(["game_id"], ["games.id"], name=op.f("fk_bank_entries_game_id")),
        sa.ForeignKeyConstraint(["roll_id"], ["rolls.id"], name=op.f("fk_bank_entries_roll_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_bank_entries")),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_bank_entries_game", "bank_entries", ["game_id", "id"])
    op.create_index("ix_bank_entries_roll", "bank_entries", ["roll_id"])

    op.create_table(
        "pushes",
        sa.Column("roll_id", Id, nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("dice", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["roll_id"], ["rolls.id"], name=op.f("fk_pushes_roll_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("roll_id", "number", name=op.f("pk_pushes")),
    )
    op.create_table(
        "rulings",
        sa.Column("id", Id, nullable=False),
        sa.Column("roll_id", Id, nullable=False),
        sa.Column("user_id", sa.BigInteger(), nullable=True),
        sa.Column("channel_id", sa.BigInteger(), nullable=False),
        sa.Column("at", sa.BigInteger(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("text", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(["roll_id"], ["rolls.id"], name=op.f("fk_rulings_roll_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_rulings")),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_rulings_roll", "rulings", ["roll_id"])

    op.create_table(
        "willpower_entries",
        sa.Column("id", Id, nullable=False),
        sa.Column("character_id", Id, nullable=False),
        sa.Column("game_id", Id, nullable=True),
        sa.Column("user_id", sa.BigInteger(), nullable=True),
        sa.Column("channel_id", sa.BigInteger(), nullable=False),
        sa.Column("at", sa.BigInteger(), nullable=False),
        sa.Column("amount", sa.Integer(), nullable=False),
        sa.Column("cause", sa.Text(), nullable=False),
        sa.Column("reason", sa.Text(), nullable=True),
        sa.Column("roll_id", Id, nullable=True),
        sa.ForeignKeyConstraint(
            ["character_id"],
            ["characters.id"],
            name=op.f("fk_willpower_entries_character_id"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["game_id"], ["games.id"], name=op.f("fk_willpower_entries_game_id")
        ),
        sa.ForeignKeyConstraint(
            ["roll_id"], ["rolls.id"], name=op.f("fk_willpower_entries_roll_id")
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_willpower_entries")),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_willpower_entries_character", "willpower_entries", ["character_id", "id"])
    op.create_index("ix_willpower_entries_game", "willpower_entries", ["game_id", "id"])
    op.create_index("ix_willpower_entries_roll", "willpower_entries", ["roll_id"])
