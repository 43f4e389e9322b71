"""Changes that touch any number of rows, made in steps so that they hold up no other table.

A sweep starts inside the transaction that asks for it, with the newest rows, and nearly always ends
there too. If not, it is stored, and `finish` does the rest, after a crash as well.
"""

import json
from dataclasses import asdict
from functools import partial
from typing import TypeAlias

from sqlalchemy import select

from storage import codec
from storage.engine.database import Database
from storage.engine.transaction import Tx
from storage.schema import sweeps
from storage.upkeep.sweeps.characters import DeleteCharacter, RenameCharacter
from storage.upkeep.sweeps.closing import CloseRolls
from storage.upkeep.sweeps.forgetting import ForgetUser
from storage.upkeep.sweeps.steps import Step

__all__ = ["CloseRolls", "DeleteCharacter", "ForgetUser", "RenameCharacter"]

Sweep: TypeAlias = CloseRolls | DeleteCharacter | ForgetUser | RenameCharacter

ROWS_AT_ONCE = 200
_FOUND_AT_ONCE = 20_000

# These names are stored, so they cannot change.
_KINDS: dict[str, type[Sweep]] = {
    "close": CloseRolls,
    "delete": DeleteCharacter,
    "forget": ForgetUser,
    "rename": RenameCharacter,
}


def start(tx: Tx, server_id: int, sweep: Sweep) -> bool:
    """Do as much of it as one transaction may. Returns whether that was all."""
    for step in sweep.steps():
        ids = step.next_ids(ROWS_AT_ONCE, None, tx)
        step.apply(ids, tx)
        if len(ids) == ROWS_AT_ONCE:
            put_off(tx, server_id, sweep)
            return False
    return True


def put_off(tx: Tx, server_id: int | None, sweep: Sweep) -> None:
    """Leave all of it to `finish`."""
    kind = next(name for name, kind in _KINDS.items() if isinstance(sweep, kind))
    tx.insert(sweeps, server_id=server_id, kind=kind, details=codec.dump(asdict(sweep)))


async def finish(database: Database) -> None:
    """Complete every stored sweep, oldest first. Doing a step twice does no harm."""
    oldest = select(sweeps).order_by(sweeps.c.id).limit(1)
    while row := await database.read(lambda tx: tx.row(oldest)):
        for step in _KINDS[row.kind](**json.loads(row.details)).steps():
            await _finish_step(database, row.server_id, step)
        await database.write(row.server_id, partial(_remove, row.id))


async def _finish_step(database: Database, server_id: int | None, step: Step) -> None:
    # A reader looks for the rows, since that may take long. The writer only changes them.
    before = None
    while ids := await database.read(partial(step.next_ids, _FOUND_AT_ONCE, before)):
        for first in range(0, len(ids), ROWS_AT_ONCE):
            await database.write(server_id, partial(step.apply, ids[first : first + ROWS_AT_ONCE]))
        before = ids[-1]


def _remove(sweep_id: int, tx: Tx) -> None:
    tx.delete(sweeps, sweeps.c.id == sweep_id)
