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


def live(tx: Tx) -> list[tuple[int, int, str | None]]:
    """The server, the id and the digest of every board that is kept current."""
    query = select(games.c.server_id, *boards.c["id", "digest"]).join(games)
    return [(row.server_id, row.id, row.digest) for row in tx.rows(query.where(~boards.c.retired))]


def set_digest(tx: Tx, board_id: int, digest: str) -> None:
    tx.set(boards, board_id, digest=digest)


def is_in(tx: Tx, game_id: int) -> bool:
    return bool(tx.count(boards, boards.c.game_id == game_id, ~boards.c.retired))


def retire(tx: Tx, board_id: int) -> None:
    tx.set(boards, board_id, retired=True)


def retire_on(tx: Tx, server_id: int, channel_id: int | None) -> list[int]:
    """Retire the boards in one channel of a server, or in all. Returns their ids."""
    on_server = select(games.c.id).where(games.c.server_id == server_id)
    retiring = boards.update().where(boards.c.game_id.in_(on_server), ~boards.c.retired)
    if channel_id is not None:
        retiring = retiring.where(boards.c.channel_id == channel_id)
    return tx.values(retiring.values(retired=True).returning(boards.c.id))


def retire_in(tx: Tx, game_id: int, channel_ids: Collection[int] | None = None) -> list[int]:
    """Retire a game's board, if it is in one of these channels or anywhere. Returns its id."""
    retiring = boards.update().where(boards.c.game_id == game_id, ~boards.c.retired)
    if channel_ids is not None:
        retiring = retiring.where(boards.c.channel_id.in_(channel_ids))
    return tx.values(retiring.values(retired=True).returning(boards.c.id))
