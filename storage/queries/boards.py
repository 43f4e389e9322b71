"""Boards: the messages that keep showing where a game stands."""

from collections.abc import Collection
from dataclasses import dataclass

from sqlalchemy import select

from storage.engine.transaction import Tx
from storage.schema import boards, games


@dataclass(frozen=True)
class Board:
    id: int
    game_id: int
    channel_id: int
    retired: bool = False


def add(tx: Tx, game_id: int, channel_id: int) -> Board:
    return Board(tx.insert(boards, game_id=game_id, channel_id=channel_id), game_id, channel_id)


def get(tx: Tx, board_id: int) -> Board | None:
    row = tx.row(select(boards).where(boards.c.id == board_id))
    return Board(row.id, row.game_id, row.channel_id, row.retired) if row else None


def live(tx: Tx) -> list[tuple[int, int]]:
    """The server and the id of every board that is kept current."""
    query = select(games.c.server_id, boards.c.id).join(games).where(~boards.c.retired)
    return [(server_id, board_id) for server_id, board_id in tx.rows(query)]


def retire(tx: Tx, board_id: int) -> None:
    tx.set(boards, board_id, retired=True)


def retire_in(tx: Tx, game_id: int, channel_ids: Collection[int] | None = None) -> list[int]:
    """Retire a game's board, if it is in one of these channels or anywhere. Returns its id."""
    retiring = boards.update().where(boards.c.game_id == game_id, ~boards.c.retired)
    if channel_ids is not None:
        retiring = retiring.where(boards.c.channel_id.in_(channel_ids))
    return tx.values(retiring.values(retired=True).returning(boards.c.id))
