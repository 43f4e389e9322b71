"""The tables. A change here needs a new migration; a test holds the two together.

Times are Unix seconds. Text that holds JSON is read and written by `storage.codec`.
"""

from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
    CheckConstraint,
    Column,
    Index,
    Integer,
    MetaData,
    Table,
    Text,
    UniqueConstraint,
)

from storage.columns import Id, counter, flag, link, needed, partial_index, stamp, typed, user_id

metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "ck": "ck_%(table_name)s_%(constraint_name)s",
    }
)


def _numbered(name: str, *parts: Any) -> Table:
    """A table whose ids are never reused, since buttons on old messages hold them."""
    identity = Column("id", Id, primary_key=True)
    return Table(name, metadata, identity, *parts, sqlite_autoincrement=True)


def _stakes() -> tuple[Column[Any], ...]:
    return Column("difficulty", Integer), Column("risk", Text), Column("consequence", Text)


def _authors() -> tuple[Column[int], ...]:
    """Who wrote each text of a call, which several people may have edited."""
    return user_id("pool_by"), user_id("intent_by"), user_id("price_by")


games = _numbered(
    "games",
    needed("server_id", BigInteger),
    needed("name", Text),
    needed("bank", BigInteger),
    needed("rules", Text),
    needed("started_at", BigInteger),
    Column("ended_at", BigInteger),
    Index("ix_games_server", "server_id"),
)

storytellers = Table(
    "storytellers",
    metadata,
    link("game_id", "games", primary_key=True),
    user_id(primary_key=True),
)

places = Table(
    "places",
    metadata,
    Column("server_id", BigInteger, primary_key=True),
    Column("place_id", BigInteger, primary_key=True),
    needed("kind", Integer),
    link("game_id", "games", nullable=False),
    Index("ix_places_game", "game_id"),
)

# Where each channel or thread lay when it was last played in. Discord forgets archived threads.
channels = Table(
    "channels",
    metadata,
    Column("id", Id, primary_key=True, autoincrement=False),
    needed("server_id", BigInteger),
    Column("parent_id", BigInteger),
    Column("category_id", BigInteger),
    needed("private_thread", Boolean),
    Index("ix_channels_server", "server_id"),
)

boards = _numbered(
    "boards",
    link("game_id", "games", nullable=False),
    needed("channel_id", BigInteger),
    Column("message_id", BigInteger),
    flag("retired"),
    Column("digest", Text),  # of what its message shows
    partial_index("ix_boards_message", "message_id", where="message_id IS NOT NULL"),
    partial_index("uq_boards_game", "game_id", where="NOT retired", unique=True),
)

# With no `user_id`, its game holds it. With no game either, it is being deleted.
characters = _numbered(
    "characters",
    needed("server_id", BigInteger),
    user_id(),
    typed("name", nullable=False),
    typed("name_key", nullable=False),
    needed("npc", Boolean),
    link("game_id", "games"),
    Column("chosen", BigInteger),  # the player's highest is the one that was active last
    typed("sheet", nullable=False),
    needed("willpower", Integer),
    needed("max_willpower", Integer),
    counter("shortfall"),
    user_id("former_user_id"),  # who made an NPC, or played an imported character
    Column("copy_of", BigInteger),  # see `queries.final_roster`. The original may be gone
    UniqueConstraint("user_id", "server_id", "name_key"),
    CheckConstraint("willpower >= 0 AND willpower <= max_willpower", name="willpower"),
    Index("ix_characters_game", "game_id"),
)

# Game 0 stands for wherever the player has made no choice of its own.
active_characters = Table(
    "active_characters",
    metadata,
    Column("server_id", BigInteger, primary_key=True),
    user_id(primary_key=True),
    Column("game_id", BigInteger, primary_key=True),
    link("character_id", "characters", ondelete="CASCADE"),
    Index("ix_active_characters_character", "character_id"),
)

dismissals = Table(
    "dismissals",
    metadata,
    link("character_id", "characters", ondelete="CASCADE", primary_key=True),
    link("game_id", "games", primary_key=True),
)

offers = _numbered(
    "offers",
    link("character_id", "characters", ondelete="SET NULL"),
    *stamp(),
    user_id("player_id"),
    Column("closed", Text),
    Column("message_id", BigInteger),
    Index("ix_offers_character", "character_id"),
    partial_index("ix_offers_message", "message_id", where="message_id IS NOT NULL"),
)

# A sheet that was read but has not been saved yet.
drafts = _numbered(
    "drafts",
    needed("server_id", BigInteger),
    user_id(nullable=False),
    needed("at", BigInteger),
    typed("content", nullable=False),
    Index("ix_drafts_user", "user_id"),
)

# A typed roll that is made once its player has answered a question. Each user has at most one.
held_rolls = _numbered(
    "held_rolls",
    user_id(nullable=False),
    needed("channel_id", BigInteger),
    needed("at", BigInteger),
    typed("request", nullable=False),
    UniqueConstraint("user_id"),
)

# Each distinct set of house rules that a roll was made under, stored once.
rule_sets = _numbered("rule_sets", needed("rules", Text), UniqueConstraint("rules"))

calls = _numbered(
    "calls",
    link("game_id", "games", nullable=False),
    *stamp(),
    needed("system", Text),
    typed("pool", by="pool_by"),
    *_stakes(),
    typed("intent", by="intent_by"),
    typed("price", by="price_by"),
    user_id("player_id"),
    needed("rules", Text),
    Column("closed", Text),
    Column("message_id", BigInteger),
    *_authors(),
    flag("proposed"),
    counter("version"),  # how often it has been edited
    Column("against_id", BigInteger),  # no foreign key: rolls refer to calls, and a game's stay
    flag("secret"),  # its answers are
    Column("nudged_at", BigInteger),
    Index("ix_calls_channel", "game_id", "channel_id"),
    partial_index("ix_calls_message", "message_id", where="message_id IS NOT NULL"),
    partial_index("ix_calls_open", "game_id", "channel_id", "id", where="closed IS NULL"),
    partial_index("ix_calls_against", "against_id", where="against_id IS NOT NULL"),
)

helpers = _numbered(
    "helpers",
    link("call_id", "calls", nullable=False),
    user_id(),
    typed("name"),
    UniqueConstraint("call_id", "user_id"),
)

rolls = _numbered(
    "rolls",
    needed("server_id", BigInteger),
    link("game_id", "games"),
    *stamp(),
    link("character_id", "characters", ondelete="SET NULL"),
    typed("character_name"),
    link("call_id", "calls"),
    needed("system", Text),
    typed("pool", nullable=False),
    needed("pool_size", Integer),
    needed("dice", Text),
    *_stakes(),
    typed("intent"),
    typed("price"),
    typed("talents", nullable=False),
    needed("secret", Boolean),
    needed("npc", Boolean),
    needed("declared", Boolean),  # its first push was declared before the roll
    needed("open_complications", Integer),
    Column("closed", Text),
    needed("voided", Boolean),
    needed("amended", Boolean),
    Column("message_id", BigInteger),
    needed("unshown", Boolean),
    link("rule_set_id", "rule_sets", nullable=False),
    flag("stand_in"),  # a Storyteller rolled a character that is not their own
    user_id("owner_id"),  # and whose it was
    link("against_id", "rolls", ondelete="SET NULL"),
    Column("batch_id", BigInteger),  # the first of the rolls that share its card
    typed("line"),  # the pool as it was typed
    typed("called_pool", by="pool_by"),  # its call's pool, if the player adjusted that
    *_authors(),  # of the texts that it took over from its call
    typed("talent_used"),
    flag("price_taken"),
    Column("bank", BigInteger),  # the balances that its card shows
    Column("willpower", Integer),
    Column("max_willpower", Integer),
    counter("series", BigInteger),  # what counts it: its game, or else its server's id, negated
    counter("number", BigInteger),  # see `records.tag_of`
    flag("soak"),  # it is not against the other roll, but soaks what that one lost by
    Column("marked", Integer),  # what was getting through when a track was marked for it
    Column("pushed_from", Text),  # its outcome when it was first pushed
    CheckConstraint("open_complications >= 0", name="complications"),
    Index("uq_rolls_number", "series", "number", unique=True),
    Index("ix_rolls_game", "game_id", "id"),
    Index("ix_rolls_channel", "game_id", "channel_id", "id"),
    Index("ix_rolls_user", "user_id", "server_id", "id"),
    partial_index("ix_rolls_character", "character_id", "id", where="character_id IS NOT NULL"),
    partial_index("ix_rolls_message", "message_id", where="message_id IS NOT NULL"),
    partial_index("ix_rolls_call", "call_id", where="call_id IS NOT NULL"),
    partial_index("ix_rolls_against", "against_id", where="against_id IS NOT NULL"),
    partial_index("ix_rolls_batch", "batch_id", where="batch_id IS NOT NULL"),
    partial_index(
        "ix_rolls_complications",
        *("game_id", "id"),
        *("channel_id", "secret", "open_complications"),  # so that a count reads no row
        where="open_complications > 0",
    ),
    partial_index(
        "uq_rolls_turn",
        "call_id",
        "user_id",
        where="call_id IS NOT NULL AND NOT voided AND NOT stand_in",
        unique=True,
    ),
)

pushes = Table(
    "pushes",
    metadata,
    link("roll_id", "rolls", ondelete="CASCADE", primary_key=True),
    Column("number", Integer, primary_key=True),
    needed("dice", Text),
)

# Of several rows with one name, the newest that is not voided counts. So a void that takes a
# price back also brings back the Condition which that price had replaced.
conditions = _numbered(
    "conditions",
    link("character_id", "characters", ondelete="CASCADE", nullable=False),
    link("game_id", "games"),
    *stamp(),
    needed("name", Text),
    Column("dice", Integer),
    needed("traits", Text),
    typed("note"),
    link("roll_id", "rolls", ondelete="SET NULL"),
    flag("voided"),
    Index("ix_conditions_character", "character_id"),
    Index("ix_conditions_game", "game_id"),
    Index("ix_conditions_roll", "roll_id"),
)

bank_entries = _numbered(
    "bank_entries",
    link("game_id", "games", nullable=False),
    *stamp(),
    needed("amount", Integer),
    needed("cause", Text),
    typed("reason"),
    link("roll_id", "rolls"),
    Index("ix_bank_entries_game", "game_id", "id"),
    Index("ix_bank_entries_roll", "roll_id"),
)

willpower_entries = _numbered(
    "willpower_entries",
    link("character_id", "characters", ondelete="SET NULL"),
    link("game_id", "games"),
    *stamp(),
    needed("amount", Integer),
    needed("cause", Text),
    typed("reason"),
    link("roll_id", "rolls"),
    Index("ix_willpower_entries_character", "character_id", "id"),
    Index("ix_willpower_entries_game", "game_id", "id"),
    Index("ix_willpower_entries_roll", "roll_id"),
)

# With no character, it is its game's own. One that was removed stays, for its ledger and an undo.
tracks = _numbered(
    "tracks",
    link("game_id", "games"),
    link("character_id", "characters", ondelete="CASCADE"),
    needed("name", Text),
    Column("size", Integer),
    counter("marks"),
    flag("hidden"),  # for the Storytellers alone
    Column("removed_with", BigInteger),  # the first of the tracks that one command removed
    CheckConstraint("marks >= 0 AND (size IS NULL OR marks <= size)", name="marks"),
    Index("ix_tracks_game", "game_id"),
    Index("ix_tracks_character", "character_id"),
)

track_entries = _numbered(
    "track_entries",
    link("track_id", "tracks", ondelete="CASCADE", nullable=False),
    link("game_id", "games"),
    link("character_id", "characters", ondelete="CASCADE"),
    *stamp(),
    needed("amount", Integer),
    needed("cause", Text),
    typed("reason"),
    link("roll_id", "rolls", ondelete="SET NULL"),
    flag("in_contest"),  # it is for what got through, and not for that roll's price
    Index("ix_track_entries_track", "track_id"),
    Index("ix_track_entries_game", "game_id"),
    Index("ix_track_entries_character", "character_id"),
    Index("ix_track_entries_roll", "roll_id"),
)

# What a Storyteller did to a roll: a void, its undoing, an amendment, a complication brought in.
rulings = _numbered(
    "rulings",
    link("roll_id", "rolls", nullable=False),
    *stamp(),
    needed("kind", Text),
    typed("text"),
    Index("ix_rulings_roll", "roll_id"),
)

# What a game's log and recaps tell besides its rolls.
events = _numbered(
    "events",
    link("game_id", "games", nullable=False),
    *stamp(),
    needed("after_roll", BigInteger),  # the game's latest roll then, which places it in the log
    needed("kind", Text),
    link("character_id", "characters", ondelete="SET NULL"),
    link("call_id", "calls"),
    link("roll_id", "rolls"),
    Column("amount", Integer),
    typed("name"),
    typed("text"),
    flag("hidden"),  # for the Storytellers alone
    Index("ix_events_game", "game_id", "id"),
    Index("ix_events_character", "character_id"),
    Index("ix_events_roll", "roll_id"),
)

# One row for each scene that has ended, with where the next one begins.
scenes = _numbered(
    "scenes",
    link("game_id", "games", nullable=False),
    *stamp(),
    needed("last_roll_id", BigInteger),
    needed("last_entry_id", BigInteger),
    counter("last_event_id", BigInteger),
    typed("name"),
    counter("lapsed_complications"),
    flag("lapsed_pushes"),
    Index("ix_scenes_channel", "game_id", "channel_id", "id"),
)

# Changes to many rows that are still under way. See `storage.upkeep.sweeps`.
sweeps = _numbered(
    "sweeps", Column("server_id", BigInteger), needed("kind", Text), needed("details", Text)
)

# Cards that no longer show what is stored. See `storage.queries.due_cards`.
due_cards = _numbered(
    "due_cards",
    needed("server_id", BigInteger),
    needed("kind", Text),
    needed("card_id", BigInteger),
    UniqueConstraint("kind", "card_id"),
)

# Those who want their private replies and DMs as text.
text_readers = Table("text_readers", metadata, user_id(primary_key=True, autoincrement=False))

# The interactions that have written something, so that a second delivery writes nothing.
interactions = Table(
    "interactions", metadata, Column("id", Id, primary_key=True, autoincrement=False)
)

# What the bot itself must remember between runs.
memos = Table("memos", metadata, Column("name", Text, primary_key=True), needed("value", Text))
