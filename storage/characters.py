"""Characters. Their Willpower changes only through `storage.ledgers`."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

from sqlalchemy import bindparam, func, select

from rules import Sheet
from rules.text import key
from storage import codec
from storage.records import Character, Closed
from storage.schema import characters, rolls
from storage.transaction import Clause, Tx

COLUMNS = characters.c["id", "server_id", "user_id", "name", "npc", "home_id", "sheet", "willpower"]
_BY_ID = select(*COLUMNS).where(characters.c.id == bindparam("id"))


def load(columns: Sequence[Any]) -> Character:
    character_id, server_id, user_id, name, npc, home_id, sheet, willpower = columns
    return Character(
        character_id,
        server_id,
        user_id,
        name,
        bool(npc),
        home_id,
        codec.load_sheet(sheet),
        willpower,
    )


async def get(tx: Tx, character_id: int | None) -> Character | None:
    rows = await tx.tuples(_BY_ID, id=character_id) if character_id else ()
    return load(rows[0]) if rows else None


async def _where(tx: Tx, *where: Clause) -> list[Character]:
    query = select(*COLUMNS).where(*where).order_by(characters.c.name_key, characters.c.id)
    return [load(row) for row in await tx.rows(query)]


async def owned(tx: Tx, user_id: int, server_id: int | None) -> list[Character]:
    """A player's characters on one server, or on all."""
    here = [] if server_id is None else [characters.c.server_id == server_id]
    return await _where(tx, characters.c.user_id == user_id, *here)


async def at_home_in(tx: Tx, game_ids: Collection[int]) -> list[Character]:
    return await _where(tx, characters.c.home_id.in_(game_ids)) if game_ids else []


async def create(tx: Tx, server_id: int, user_id: int, name: str, npc: bool) -> Character:
    """A character with an empty sheet and no home."""
    character_id = await tx.insert(
        characters,
        server_id=server_id,
        user_id=user_id,
        name=name,
        name_key=key(name),
        npc=npc,
        sheet=codec.dump_sheet(Sheet()),
        willpower=0,
        max_willpower=0,
    )
    return Character(character_id, server_id, user_id, name, npc, None, Sheet(), 0)


async def choose(tx: Tx, character: Character) -> None:
    """Make it the one that its player chose last."""
    c = characters.c
    same_player = c.user_id == character.user_id, c.server_id == character.server_id
    latest = await tx.value(select(func.max(c.chosen)).where(*same_player))
    await tx.update(characters, c.id == character.id, chosen=(latest or 0) + 1)


async def move_home(tx: Tx, character: Character, game_id: int) -> Character:
    await tx.update(characters, characters.c.id == character.id, home_id=game_id)
    return replace(character, home_id=game_id)


async def rename(tx: Tx, character: Character, name: str) -> Character:
    await tx.update(characters, characters.c.id == character.id, name=name, name_key=key(name))
    return replace(character, name=name)


async def delete(tx: Tx, character_id: int) -> None:
    """Its ledger goes with it. Its rolls stay, closed."""
    theirs = rolls.c.character_id == character_id, rolls.c.closed.is_(None)
    await tx.update(rolls, *theirs, closed=Closed.DELETED, open_complications=0)
    await tx.delete(characters, characters.c.id == character_id)
