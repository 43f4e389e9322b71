"""The game here, the user's part in it and their active character.

Every command begins with these, so they come from one statement, which is built once.
"""

from collections.abc import Sequence

from sqlalchemy import ScalarSelect, and_, bindparam, func, select

from storage import characters, games, schema
from storage.records import Place, Situation
from storage.transaction import Clause, Tx

_here = select(games.NEAREST.scalar_subquery().label("game_id")).subquery("here")
_own = schema.characters.alias("own")
_seats = schema.storytellers


def _last_chosen(*where: Clause) -> ScalarSelect[int]:
    own = _own.c.user_id == bindparam("user_id"), _own.c.server_id == bindparam("server_id")
    query = select(_own.c.id).where(*own, _own.c.chosen.is_not(None), *where)
    return query.order_by(_own.c.chosen.desc()).limit(1).correlate(_here).scalar_subquery()


_SEAT = (
    select(_seats.c.user_id, *schema.games.c, *characters.COLUMNS)
    .select_from(_here)
    .outerjoin(schema.games, schema.games.c.id == _here.c.game_id)
    .outerjoin(
        _seats, and_(_seats.c.game_id == _here.c.game_id, _seats.c.user_id == bindparam("user_id"))
    )
    .outerjoin(
        schema.characters,
        schema.characters.c.id
        == func.coalesce(_last_chosen(_own.c.home_id == _here.c.game_id), _last_chosen()),
    )
)


async def find(tx: Tx, server_id: int, user_id: int, around: Sequence[Place]) -> Situation:
    [row] = await tx.tuples(
        _SEAT, server_id=server_id, user_id=user_id, **games.place_values(around)
    )
    storyteller, *rest = row
    game, character = rest[: len(schema.games.c)], rest[len(schema.games.c) :]
    return Situation(
        games.load(game) if game[0] else None,
        storyteller is not None,
        characters.load(character) if character[0] else None,
    )
