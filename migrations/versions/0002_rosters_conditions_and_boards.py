"""Rosters, opposed rolls, proposals, Conditions, boards, drafts and the log's events."""

from bisect import bisect_right
from itertools import accumulate
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

Id = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    counters = _id_counters()
    _characters()
    _new_tables()
    _active_characters()
    _calls()
    _rolls()
    _willpower_entries()
    _events()
    _restore_id_counters(counters)


def _id_counters() -> list[Any]:
    """SQLite alters a table by copying it, which forgets the ids of its deleted rows."""
    if op.get_bind().dialect.name != "sqlite":
        return []
    return list(op.get_bind().execute(sa.text("SELECT name, seq FROM sqlite_sequence")))


def _restore_id_counters(counters: list[Any]) -> None:
    for name, last in counters:
        op.execute(sa.text("DELETE FROM sqlite_sequence WHERE name = :n").bindparams(n=name))
        op.execute(
            sa.text("INSERT INTO sqlite_sequence VALUES (:n, :s)").bindparams(n=name, s=last)
        )


def _altering(table: str) -> Any:
    return op.batch_alter_table(table, table_kwargs={"sqlite_autoincrement": True})


def _big(name: str, *, nullable: bool = True) -> sa.Column[int]:
    return sa.Column(name, sa.BigInteger(), nullable=nullable)


def _text(name: str, *, nullable: bool = True) -> sa.Column[str]:
    return sa.Column(name, sa.Text(), nullable=nullable)


def _flag(name: str) -> sa.Column[bool]:
    return sa.Column(name, sa.Boolean(), nullable=False, server_default=sa.false())


def _stamp() -> list[sa.Column[int]]:
    return [_big("user_id"), _big("channel_id", nullable=False), _big("at", nullable=False)]


def _link(
    table: str, name: str, to: str, nullable: bool = True, ondelete: str | None = None
) -> Any:
    key = sa.ForeignKey(f"{to}.id", name=op.f(f"fk_{table}_{name}"), ondelete=ondelete)
    return sa.Column(name, Id, key, nullable=nullable)


def _numbered(table: str, *parts: Any) -> None:
    key = sa.PrimaryKeyConstraint("id", name=op.f(f"pk_{table}"))
    identity = sa.Column("id", Id, nullable=False)
    op.create_table(table, identity, *parts, key, sqlite_autoincrement=True)


def _index(name: str, table: str, columns: list[str], where: str, unique: bool = False) -> None:
    clause = sa.text(where)
    op.create_index(
        name, table, columns, unique=unique, sqlite_where=clause, postgresql_where=clause
    )


def _characters() -> None:
    op.drop_index("ix_characters_home", "characters")
    with _altering("characters") as table:
        table.drop_constraint(op.f("fk_characters_home_id"), type_="foreignkey")
        table.alter_column("user_id", nullable=True)
        table.alter_column("home_id", new_column_name="game_id")
        table.add_column(sa.Column("shortfall", sa.Integer(), nullable=False, server_default="0"))
        table.add_column(_big("former_user_id"))
    with _altering("characters") as table:
        table.create_foreign_key(op.f("fk_characters_game_id"), "games", ["game_id"], ["id"])
    op.create_index("ix_characters_game", "characters", ["game_id"])


def _new_tables() -> None:
    op.create_table(
        "channels",
        sa.Column("id", Id, autoincrement=False, nullable=False),
        _big("server_id", nullable=False),
        _big("parent_id"),
        _big("category_id"),
        sa.Column("private_thread", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_channels")),
    )
    op.create_index("ix_channels_server", "channels", ["server_id"])
    _numbered(
        "boards",
        _link("boards", "game_id", "games", False),
        _big("channel_id", nullable=False),
        _big("message_id"),
        _flag("retired"),
    )
    _index("uq_boards_game", "boards", ["game_id"], "NOT retired", unique=True)
    op.create_table(
        "dismissals",
        _link("dismissals", "character_id", "characters", False, "CASCADE"),
        _link("dismissals", "game_id", "games", False),
        sa.PrimaryKeyConstraint("character_id", "game_id", name=op.f("pk_dismissals")),
    )
    _numbered(
        "offers",
        _link("offers", "character_id", "characters", ondelete="SET NULL"),
        *_stamp(),
        _big("player_id"),
        _text("closed"),
        _big("message_id"),
    )
    op.create_index("ix_offers_character", "offers", ["character_id"])
    _numbered(
        "drafts",
        *(_big(name, nullable=False) for name in ("server_id", "user_id", "at")),
        _text("content", nullable=False),
    )
    op.create_index("ix_drafts_user", "drafts", ["user_id"])
    _numbered(
        "conditions",
        _link("conditions", "character_id", "characters", False, "CASCADE"),
        _link("conditions", "game_id", "games"),
        *_stamp(),
        _text("name", nullable=False),
        sa.Column("dice", sa.Integer()),
        _text("traits", nullable=False),
        _text("note"),
        _link("conditions", "roll_id", "rolls", ondelete="SET NULL"),
        _flag("voided"),
    )
    op.create_index("ix_conditions_character", "conditions", ["character_id"])
    op.create_index("ix_conditions_game", "conditions", ["game_id"])
    op.create_index("ix_conditions_roll", "conditions", ["roll_id"])
    _numbered(
        "sweeps", _big("server_id"), _text("kind", nullable=False), _text("details", nullable=False)
    )


def _active_characters() -> None:
    """Whoever rolled in each game still does, and a game takes over its NPCs."""
    op.create_table(
        "active_characters",
        *(_big(name, nullable=False) for name in ("server_id", "user_id", "game_id")),
        _link("active_characters", "character_id", "characters", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint(
            "server_id", "user_id", "game_id", name=op.f("pk_active_characters")
        ),
    )
    op.create_index("ix_active_characters_character", "active_characters", ["character_id"])
    runs_its_game = """EXISTS (SELECT 1 FROM storytellers AS s WHERE s.game_id = characters.game_id
        AND s.user_id = coalesce(characters.user_id, characters.former_user_id))"""
    # A player's own "NPC" was always an ordinary character. A former Storyteller's has NPC rolls.
    op.execute(
        f"""UPDATE characters SET former_user_id = user_id, user_id = NULL
        WHERE npc AND game_id IS NOT NULL AND ({runs_its_game} OR EXISTS (
            SELECT 1 FROM rolls AS r
            WHERE r.character_id = characters.id AND r.npc AND r.game_id = characters.game_id))"""
    )
    for game, among in (
        ("game_id", f"game_id IS NOT NULL AND (user_id IS NOT NULL OR {runs_its_game})"),
        ("0", "user_id IS NOT NULL"),
    ):
        op.execute(
            f"""INSERT INTO active_characters (server_id, user_id, game_id, character_id)
            SELECT server_id, player, game, id FROM (
                SELECT *, row_number() OVER (
                    PARTITION BY server_id, player, game ORDER BY chosen DESC) AS place
                FROM (
                    SELECT id, server_id, chosen, {game} AS game,
                        coalesce(user_id, former_user_id) AS player
                    FROM characters WHERE chosen IS NOT NULL AND {among}
                ) AS candidates
            ) AS ranked WHERE place = 1"""
        )


def _calls() -> None:
    columns: tuple[sa.Column[Any], ...] = (
        *map(_big, ("pool_by", "intent_by", "price_by")),
        _flag("proposed"),
        sa.Column("version", sa.Integer(), nullable=False, server_default="0"),
        _big("against_id"),
    )
    for column in columns:
        op.add_column("calls", column)
    _index("ix_calls_against", "calls", ["against_id"], "against_id IS NOT NULL")
    for text in ("pool", "intent", "price"):
        op.execute(f"UPDATE calls SET {text}_by = user_id WHERE {text} IS NOT NULL")


def _rolls() -> None:
    unique = sa.UniqueConstraint("rules", name=op.f("uq_rule_sets_rules"))
    _numbered("rule_sets", _text("rules", nullable=False), unique)
    op.execute("INSERT INTO rule_sets (rules) SELECT DISTINCT rules FROM rolls")
    op.add_column("rolls", sa.Column("rule_set_id", Id))
    op.execute(
        "UPDATE rolls SET rule_set_id = (SELECT id FROM rule_sets WHERE rules = rolls.rules)"
    )
    op.drop_index("uq_rolls_turn", "rolls")
    op.drop_index("ix_rolls_complications", "rolls")
    with _altering("rolls") as table:
        table.drop_column("rules")
        table.alter_column("rule_set_id", nullable=False)
        for column in (
            _flag("stand_in"),
            _big("owner_id"),
            sa.Column("against_id", Id),
            _big("batch_id"),
            *map(_text, ("line", "called_pool")),
            *map(_big, ("pool_by", "intent_by", "price_by")),
            _text("talent_used"),
            _flag("price_taken"),
            _big("bank"),
            sa.Column("willpower", sa.Integer()),
            sa.Column("max_willpower", sa.Integer()),
        ):
            table.add_column(column)
        table.create_foreign_key(op.f("fk_rolls_rule_set_id"), "rule_sets", ["rule_set_id"], ["id"])
        table.create_foreign_key(
            op.f("fk_rolls_against_id"), "rolls", ["against_id"], ["id"], ondelete="SET NULL"
        )
    counted = ["game_id", "id", "channel_id", "secret", "open_complications"]
    _index("ix_rolls_complications", "rolls", counted, "open_complications > 0")
    _index("ix_rolls_against", "rolls", ["against_id"], "against_id IS NOT NULL")
    _index("ix_rolls_batch", "rolls", ["batch_id"], "batch_id IS NOT NULL")
    turn = "call_id IS NOT NULL AND NOT voided AND NOT stand_in"
    _index("uq_rolls_turn", "rolls", ["call_id", "user_id"], turn, unique=True)

    # An answer took each text from its call if the call had one. Otherwise its player typed it.
    authors = ", ".join(
        f"{text}_by = (SELECT {text}_by FROM calls WHERE calls.id = rolls.call_id)"
        for text in ("pool", "intent", "price")
    )
    op.execute(f"UPDATE rolls SET {authors} WHERE call_id IS NOT NULL")
    op.execute(
        """UPDATE rolls SET bank = running.bank FROM (
            SELECT roll_id, cause, sum(amount) OVER (PARTITION BY game_id ORDER BY id) AS bank
            FROM bank_entries
        ) AS running WHERE running.roll_id = rolls.id AND running.cause = 'roll'"""
    )


def _willpower_entries() -> None:
    """They now outlast their character."""
    name = op.f("fk_willpower_entries_character_id")
    with _altering("willpower_entries") as table:
        table.drop_constraint(name, type_="foreignkey")
        table.alter_column("character_id", nullable=True)
        table.create_foreign_key(name, "characters", ["character_id"], ["id"], ondelete="SET NULL")


_EVENT_COLUMNS = (
    "game_id user_id channel_id at kind character_id call_id roll_id amount text hidden"
)
_PAST_EVENTS = (
    """SELECT game_id, user_id, channel_id, at, 'call', NULL, id, NULL, NULL, NULL, FALSE
    FROM calls ORDER BY id""",
    """SELECT game_id, user_id, channel_id, at, 'escalation', NULL, NULL, NULL, -amount, reason,
    FALSE FROM bank_entries WHERE cause = 'spend' ORDER BY id""",
    """SELECT e.game_id, e.user_id, channel_id, at, 'willpower', c.id, NULL, NULL, -amount, reason,
    c.npc FROM willpower_entries AS e JOIN characters AS c ON c.id = e.character_id
    WHERE cause = 'spend' AND e.game_id IS NOT NULL ORDER BY e.id""",
    """SELECT r.game_id, u.user_id, u.channel_id, u.at, 'complication', r.character_id, NULL, r.id,
    NULL, u.text, r.secret FROM rulings AS u JOIN rolls AS r ON r.id = u.roll_id
    WHERE u.kind = 'complication' ORDER BY u.id""",
)


def _events() -> None:
    """The log gains the calls, spends and complications of the past, placed by their times."""
    _numbered(
        "events",
        _link("events", "game_id", "games", False),
        *_stamp(),
        _big("after_roll", nullable=False),
        _text("kind", nullable=False),
        _link("events", "character_id", "characters", ondelete="SET NULL"),
        _link("events", "call_id", "calls"),
        _link("events", "roll_id", "rolls"),
        sa.Column("amount", sa.Integer()),
        _text("name"),
        _text("text"),
        _flag("hidden"),
    )
    op.create_index("ix_events_game", "events", ["game_id", "id"])
    op.create_index("ix_events_character", "events", ["character_id"])
    op.create_index("ix_events_roll", "events", ["roll_id"])

    connection, names = op.get_bind(), _EVENT_COLUMNS.split()
    by_game: dict[int, list[dict[str, Any]]] = {}
    for query in _PAST_EVENTS:
        for row in connection.execute(sa.text(query)):
            by_game.setdefault(row[0], []).append(dict(zip(names, row, strict=True)))
    table = sa.table("events", *map(sa.column, (*names, "after_roll")))
    of_game = sa.text("SELECT id, at FROM rolls WHERE game_id = :id ORDER BY id")
    for game_id, events in by_game.items():
        rolls = [(0, 0), *connection.execute(of_game, {"id": game_id})]
        times = list(accumulate((at for _, at in rolls), max))
        for event in events:
            event["after_roll"] = rolls[bisect_right(times, event["at"]) - 1][0]
        connection.execute(table.insert(), sorted(events, key=lambda event: event["at"]))

    mark = sa.Column("last_event_id", sa.BigInteger(), nullable=False, server_default="0")
    op.add_column("scenes", mark)
    op.execute(
        """UPDATE scenes SET last_event_id = coalesce((
            SELECT max(id) FROM events WHERE game_id = scenes.game_id AND at <= scenes.at), 0)"""
    )
