"""The game here, the user's part in it and their active character.

Every request begins with these, so they come from one statement.
"""

from dataclasses import dataclass

from sqlalchemy import and_, bindparam, exists, func, literal_column, select

from storage import schema
from storage.engine.transaction import Prepared, Tx
from storage.queries import characters, games, places
from storage.queries.active_characters import ELSEWHERE
from storage.queries.places import Channel
from storage.records import Character, Game
from storage.schema import active_characters, calls, channels, storytellers


@dataclass(frozen=True)
class Situation:
    """What is true for one user in one place."""

    game: Game | None
    storyteller: bool
    active: Character | None
    channel_is_known: bool
    """Whether storage knows where this channel lies now."""
    has_open_calls: bool


_game_id = schema.games.c.id
_active_id = (
    select(active_characters.c.character_id)
    .where(
        active_characters.c.server_id == bindparam("server_id"),
        active_characters.c.user_id == bindparam("user_id"),
        active_characters.c.game_id.in_([func.coalesce(_game_id, ELSEWHERE), ELSEWHERE]),
    )
    .order_by(active_characters.c.game_id.desc())
    .limit(1)
    .correlate(schema.games)
)
_has_open_calls = exists().where(
    calls.c.game_id == _game_id,
    calls.c.channel_id == bindparam("channel_id"),
    calls.c.closed.is_(None),
)
_SITUATION = Prepared(
    select(
        storytellers.c.user_id.label("storyteller"),
        _has_open_calls.label("has_open_calls"),
        *channels.c["id", "parent_id", "category_id"],
        *games.COLUMNS,
        *characters.COLUMNS,
    )
    .select_from(select(literal_column("1")).subquery("one_row"))
    .outerjoin(schema.games, _game_id == places.NEAREST.scalar_subquery())
    .outerjoin(
        storytellers,
        and_(storytellers.c.game_id == _game_id, storytellers.c.user_id == bindparam("user_id")),
    )
    .outerjoin(schema.characters, schema.characters.c.id == _active_id.scalar_subquery())
    .outerjoin(channels, channels.c.id == bindparam("channel_id"))
)


def find(tx: Tx, server_id: int, user_id: int, channel: Channel | None) -> Situation:
    """`channel` is None where no game can be played."""
    [row] = tx.rows(
        _SITUATION,
        server_id=server_id,
        user_id=user_id,
        channel_id=channel.id if channel else 0,
        **places.place_values(channel.around if channel else ()),
    )
    stored = row.id, row.parent_id, row.category_id
    return Situation(
        games.load(row) if row.game_id else None,
        row.storyteller is not None,
        characters.load(row) if row.character_id else None,
        channel is None or stored == (channel.id, channel.parent_id, channel.category_id),
        row.has_open_calls,
    )
