"""The tables. A change here needs a new migration; a test holds the two together.

Times are Unix seconds. Text that holds JSON is read and written by `storage.codec`.
A null `user_id` is a user who asked to be forgotten.
"""

from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
    CheckConstraint,
    Column,
    ForeignKey,
    Index,
    Integer,
    MetaData,
    Table,
    Text,
    UniqueConstraint,
    text,
)

metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "ck": "ck_%(table_name)s_%(constraint_name)s",
    }
)

# SQLite numbers rows by itself only in a column declared INTEGER, which is 64-bit there anyway.
Id = BigInteger().with_variant(Integer, "sqlite")


def _numbered(name: str, *parts: Any) -> Table:
    """A table whose ids are never reused, since buttons on old messages hold them."""
    identity = Column("id", Id, primary_key=True)
    return Table(name, metadata, identity, *parts, sqlite_autoincrement=True)


def _needed(name: str, kind: Any) -> Column[Any]:
    return Column(name, kind, nullable=False)


def _link(name: str, table: str, *, ondelete: str | None = None, **options: Any) -> Column[int]:
    return Column(name, Id, ForeignKey(f"{table}.id", ondelete=ondelete), **options)


def _stamp() -> tuple[Column[int], ...]:
    """Who, where and when."""
    return (
        Column("user_id", BigInteger),
        _needed("channel_id", BigInteger),
        _needed("at", BigInteger),
    )


def _partial(name: str, *columns: str, where: str, unique: bool = False) -> Index:
    """An index of only the rows that need it, which keeps a plain roll's insert cheap."""
    return Index(
        name, *columns, unique=unique, sqlite_where=text(where), postgresql_where=text(where)
    )


games = _numbered(
    "games",
    _needed("server_id", BigInteger),
    _needed("name", Text),
    _needed("bank", BigInteger),
    _needed("rules", Text),
    _needed("started_at", BigInteger),
    Column("ended_at", BigInteger),
    Index("ix_games_server", "server_id"),
)

storytellers = Table(
    "storytellers",
    metadata,
    _link("game_id", "games", primary_key=True),
    Column("user_id", BigInteger, primary_key=True),
)

places = Table(
    "places",
    metadata,
    Column("server_id", BigInteger, primary_key=True),
    Column("place_id", BigInteger, primary_key=True),
    _needed("kind", Integer),
    _link("game_id", "games", nullable=False),
    Index("ix_places_game", "game_id"),
)

characters = _numbered(
    "characters",
    _needed("server_id", BigInteger),
    _needed("user_id", BigInteger),
    _needed("name", Text),
    _needed("name_key", Text),
    _needed("npc", Boolean),
    _link("home_id", "games"),
    Column("chosen", BigInteger),  # the player's highest is the one created or chosen last
    _needed("sheet", Text),
    _needed("willpower", Integer),
    _needed("max_willpower", Integer),
    UniqueConstraint("user_id", "server_id", "name_key"),
    CheckConstraint("willpower >= 0 AND willpower <= max_willpower", name="willpower"),
    Index("ix_characters_home", "home_id"),
)

calls = _numbered(
    "calls",
    _link("game_id", "games", nullable=False),
    *_stamp(),
    _needed("system", Text),
    Column("pool", Text),
    Column("difficulty", Integer),
    Column("risk", Text),
    Column("consequence", Text),
    Column("intent", Text),
    Column("price", Text),
    Column("player_id", BigInteger),
    _needed("rules", Text),
    Column("closed", Text),
    Column("message_id", BigInteger),
    Index("ix_calls_channel", "game_id", "channel_id"),
)

helpers = _numbered(
    "helpers",
    _link("call_id", "calls", nullable=False),
    Column("user_id", BigInteger),
    Column("name", Text),
    UniqueConstraint("call_id", "user_id"),
)

rolls = _numbered(
    "rolls",
    _needed("server_id", BigInteger),
    _link("game_id", "games"),
    *_stamp(),
    _link("character_id", "characters", ondelete="SET NULL"),
    Column("character_name", Text),
    _link("call_id", "calls"),
    _needed("system", Text),
    _needed("pool", Text),
    _needed("pool_size", Integer),
    _needed("dice", Text),
    Column("difficulty", Integer),
    Column("risk", Text),
    Column("consequence", Text),
    Column("intent", Text),
    Column("price", Text),
    _needed("talents", Text),
    _needed("rules", Text),
    _needed("secret", Boolean),
    _needed("npc", Boolean),
    _needed("declared", Boolean),  # its first push was declared before the roll
    _needed("open_complications", Integer),
    Column("closed", Text),
    _needed("voided", Boolean),
    _needed("amended", Boolean),
    Column("message_id", BigInteger),
    _needed("unshown", Boolean),
    CheckConstraint("open_complications >= 0", name="complications"),
    Index("ix_rolls_game", "game_id", "id"),
    Index("ix_rolls_channel", "game_id", "channel_id", "id"),
    Index("ix_rolls_user", "user_id", "server_id", "id"),
    _partial("ix_rolls_character", "character_id", "id", where="character_id IS NOT NULL"),
    _partial("ix_rolls_message", "message_id", where="message_id IS NOT NULL"),
    _partial("ix_rolls_call", "call_id", where="call_id IS NOT NULL"),
    _partial("ix_rolls_complications", "game_id", "id", where="open_complications > 0"),
    _partial(
        "uq_rolls_turn",
        "call_id",
        "user_id",
        where="call_id IS NOT NULL AND NOT voided",
        unique=True,
    ),
)

pushes = Table(
    "pushes",
    metadata,
    _link("roll_id", "rolls", ondelete="CASCADE", primary_key=True),
    Column("number", Integer, primary_key=True),
    _needed("dice", Text),
)

bank_entries = _numbered(
    "bank_entries",
    _link("game_id", "games", nullable=False),
    *_stamp(),
    _needed("amount", Integer),
    _needed("cause", Text),
    Column("reason", Text),
    _link("roll_id", "rolls"),
    Index("ix_bank_entries_game", "game_id", "id"),
    Index("ix_bank_entries_roll", "roll_id"),
)

willpower_entries = _numbered(
    "willpower_entries",
    _link("character_id", "characters", ondelete="CASCADE", nullable=False),
    _link("game_id", "games"),
    *_stamp(),
    _needed("amount", Integer),
    _needed("cause", Text),
    Column("reason", Text),
    _link("roll_id", "rolls"),
    Index("ix_willpower_entries_character", "character_id", "id"),
    Index("ix_willpower_entries_game", "game_id", "id"),
    Index("ix_willpower_entries_roll", "roll_id"),
)

# What a Storyteller did to a roll: a void, an amendment, a complication brought in.
rulings = _numbered(
    "rulings",
    _link("roll_id", "rolls", nullable=False),
    *_stamp(),
    _needed("kind", Text),
    Column("text", Text),
    Index("ix_rulings_roll", "roll_id"),
)

# One row for each scene that has ended, with where the next one begins.
scenes = _numbered(
    "scenes",
    _link("game_id", "games", nullable=False),
    *_stamp(),
    _needed("last_roll_id", BigInteger),
    _needed("last_entry_id", BigInteger),
    Index("ix_scenes_channel", "game_id", "channel_id", "id"),
)

# The interactions that have written something, so that a second delivery writes nothing.
interactions = Table(
    "interactions", metadata, Column("id", Id, primary_key=True, autoincrement=False)
)

# What the bot itself must remember between runs.
memos = Table("memos", metadata, Column("name", Text, primary_key=True), _needed("value", Text))
