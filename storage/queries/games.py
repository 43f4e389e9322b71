"""Games and their Storytellers."""

from dataclasses import replace

from sqlalchemy import bindparam, select

from rules import DEFAULT_RULES, HouseRules
from rules.house.settings import load_rules
from storage.engine.transaction import AnyRow, Prepared, Tx
from storage.records import Game
from storage.schema import characters, games, places, rolls, storytellers

# Labelled, so that one row can hold a game beside other things.
COLUMNS = [column.label(f"game_{column.name}") for column in games.columns]
_BY_ID = Prepared(select(*COLUMNS).where(games.c.id == bindparam("id")))


def load(row: AnyRow) -> Game:
    return Game(
        row.game_id,
        row.game_server_id,
        row.game_name,
        row.game_bank,
        load_rules(row.game_rules),
        row.game_started_at,
        row.game_ended_at,
    )


def get(tx: Tx, game_id: int | None) -> Game | None:
    row = tx.row(_BY_ID, id=game_id) if game_id else None
    return load(row) if row else None


def on_server(tx: Tx, server_id: int) -> list[Game]:
    """Newest first."""
    query = select(*COLUMNS).where(games.c.server_id == server_id).order_by(games.c.id.desc())
    return [load(row) for row in tx.rows(query)]


def run_by(tx: Tx, user_id: int, server_id: int | None) -> list[Game]:
    """A Storyteller's games on one server, or on all, newest first."""
    query = select(*COLUMNS).join(storytellers).where(storytellers.c.user_id == user_id)
    if server_id is not None:
        query = query.where(games.c.server_id == server_id)
    return [load(row) for row in tx.rows(query.order_by(games.c.id.desc()))]


def create(tx: Tx, server_id: int, name: str, at: int) -> Game:
    game_id = tx.insert(
        games, server_id=server_id, name=name, bank=0, rules=DEFAULT_RULES.overrides, started_at=at
    )
    return Game(game_id, server_id, name, 0, DEFAULT_RULES, at, None)


def rename(tx: Tx, game: Game, name: str) -> Game:
    tx.set(games, game.id, name=name)
    return replace(game, name=name)


def set_rules(tx: Tx, game: Game, rules: HouseRules) -> Game:
    tx.set(games, game.id, rules=rules.overrides)
    return replace(game, rules=rules)


def end(tx: Tx, game_id: int, at: int) -> None:
    """Free its places and its players' characters. Its records, NPCs and Storytellers stay."""
    tx.set(games, game_id, ended_at=at)
    tx.delete(places, places.c.game_id == game_id)
    owned = characters.c.game_id == game_id, characters.c.user_id.is_not(None)
    tx.update(characters, *owned, game_id=None)


def has_more_rolls(tx: Tx, game_id: int, than: int) -> bool:
    """Its cost does not grow with the game."""
    return bool(tx.rows(select(rolls.c.id).where(rolls.c.game_id == game_id).offset(than).limit(1)))


def storytellers_of(tx: Tx, game_id: int) -> list[int]:
    query = select(storytellers.c.user_id).where(storytellers.c.game_id == game_id)
    return sorted(tx.values(query))


def add_storyteller(tx: Tx, game_id: int, user_id: int) -> None:
    tx.insert(storytellers, game_id=game_id, user_id=user_id)


def remove_storyteller(tx: Tx, game_id: int, user_id: int) -> None:
    tx.delete(storytellers, storytellers.c.game_id == game_id, storytellers.c.user_id == user_id)
