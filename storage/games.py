"""Games, their Storytellers and their places."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import bindparam, select

from rules import DEFAULT_RULES, HouseRules
from rules.house import load_rules
from storage.records import WHOLE_SERVER, Game, Place, PlaceKind
from storage.schema import characters, games, places, storytellers
from storage.transaction import Tx

NEAREST = (
    select(places.c.game_id)
    .where(
        places.c.server_id == bindparam("server_id"),
        places.c.place_id.in_([bindparam(f"place_{kind.value}") for kind in PlaceKind]),
    )
    .order_by(places.c.kind)
    .limit(1)
)
_BY_ID = select(games).where(games.c.id == bindparam("id"))


def place_values(around: Sequence[Place]) -> dict[str, int]:
    """The parameters of `NEAREST`. The whole server lies around every place."""
    ids = {place.kind: place.id for place in around}
    return {f"place_{kind.value}": ids.get(kind, WHOLE_SERVER.id) for kind in PlaceKind}


def load(columns: Sequence[Any]) -> Game:
    game_id, server_id, name, bank, rules, started_at, ended_at = columns
    return Game(game_id, server_id, name, bank, load_rules(rules), started_at, ended_at)


async def get(tx: Tx, game_id: int | None) -> Game | None:
    row = await tx.row(_BY_ID, id=game_id) if game_id else None
    return load(row) if row else None


async def nearest(tx: Tx, server_id: int, around: Sequence[Place]) -> Game | None:
    return await get(tx, await tx.value(NEAREST, server_id=server_id, **place_values(around)))


async def on_server(tx: Tx, server_id: int, run_by: int | None = None) -> list[Game]:
    query = select(games).where(games.c.server_id == server_id).order_by(games.c.id.desc())
    if run_by is not None:
        query = query.join(storytellers).where(storytellers.c.user_id == run_by)
    return [load(row) for row in await tx.rows(query)]


async def create(tx: Tx, server_id: int, name: str, at: int) -> Game:
    game_id = await tx.insert(
        games, server_id=server_id, name=name, bank=0, rules=DEFAULT_RULES.overrides, started_at=at
    )
    return Game(game_id, server_id, name, 0, DEFAULT_RULES, at, None)


async def set_rules(tx: Tx, game_id: int, rules: HouseRules) -> None:
    await tx.update(games, games.c.id == game_id, rules=rules.overrides)


async def end(tx: Tx, game_id: int, at: int) -> None:
    """Free its places and characters. Its records and Storytellers stay."""
    await tx.update(games, games.c.id == game_id, ended_at=at)
    await tx.delete(places, places.c.game_id == game_id)
    await tx.update(characters, characters.c.home_id == game_id, home_id=None)


async def storytellers_of(tx: Tx, game_id: int) -> list[int]:
    query = select(storytellers.c.user_id).where(storytellers.c.game_id == game_id)
    return sorted(user_id for (user_id,) in await tx.rows(query))


async def add_storyteller(tx: Tx, game_id: int, user_id: int) -> None:
    await tx.insert(storytellers, game_id=game_id, user_id=user_id)


async def remove_storyteller(tx: Tx, game_id: int, user_id: int) -> None:
    seat = storytellers.c
    await tx.delete(storytellers, seat.game_id == game_id, seat.user_id == user_id)


async def places_of(tx: Tx, game_id: int) -> list[Place]:
    query = select(places).where(places.c.game_id == game_id)
    rows = await tx.rows(query.order_by(places.c.kind.desc(), places.c.place_id))
    return [Place(PlaceKind(row.kind), row.place_id) for row in rows]


async def link(tx: Tx, game: Game, place: Place) -> None:
    await unlink(tx, game.server_id, place)
    await tx.insert(
        places, server_id=game.server_id, place_id=place.id, kind=place.kind, game_id=game.id
    )


async def unlink(tx: Tx, server_id: int, place: Place) -> None:
    await tx.delete(places, places.c.server_id == server_id, places.c.place_id == place.id)
