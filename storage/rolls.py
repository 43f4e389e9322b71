"""Rolls and their pushes."""

from collections import defaultdict
from collections.abc import AsyncIterator, Mapping, Sequence
from dataclasses import dataclass, replace

from sqlalchemy import bindparam, literal_column, or_, select

from rules import Action, CoreRoll, Stakes, System
from rules.dice import Faces
from rules.house import load_rules
from storage import codec
from storage.records import Closed, Roll
from storage.schema import pushes, rolls
from storage.transaction import AnyRow, Clause, Tx

_BY_ID = select(rolls).where(rolls.c.id == bindparam("id"))
_PUSHES = (
    select(pushes)
    .where(pushes.c.roll_id.in_(bindparam("ids", expanding=True)))
    .order_by(pushes.c.roll_id, pushes.c.number)
)
_NOTE_DELIVERY = rolls.update().where(rolls.c.id == bindparam("roll"), rolls.c.user_id.is_not(None))


@dataclass(frozen=True)
class Search:
    """Which rolls are wanted. A field that is None does not narrow the search."""

    game_id: int | None = None
    server_id: int | None = None
    channel_id: int | None = None
    user_id: int | None = None
    character_id: int | None = None
    call_id: int | None = None
    message_id: int | None = None
    voided: bool | None = None
    after: int | None = None
    before: int | None = None
    with_complications: bool = False
    secrets: bool = False
    """Whether everyone's secret rolls are included."""
    secrets_of: int | None = None
    """Otherwise, the one user whose secret rolls are."""

    def conditions(self) -> list[Clause]:
        where = [
            rolls.c[name] == value
            for name, value in vars(self).items()
            if name in rolls.c and value is not None
        ]
        if self.after is not None:
            where.append(rolls.c.id > self.after)
        if self.before is not None:
            where.append(rolls.c.id < self.before)
        if self.with_complications:
            # A literal, because a partial index cannot be matched to a parameter.
            where.append(rolls.c.open_complications > literal_column("0"))
        if not self.secrets:
            own = [rolls.c.user_id == self.secrets_of] if self.secrets_of else []
            where.append(or_(~rolls.c.secret, *own))
        return where


async def add(tx: Tx, roll: Roll) -> Roll:
    result = roll.result
    roll_id = await tx.insert(
        rolls,
        **codec.stamp_columns(roll.stamp),
        **codec.stakes_columns(roll.stakes),
        server_id=roll.server_id,
        game_id=roll.game_id,
        character_id=roll.character_id,
        character_name=roll.character_name,
        call_id=roll.call_id,
        system=roll.system,
        pool=codec.dump_pool(roll.pool),
        pool_size=roll.pool.size,
        dice=codec.dump_faces(result.dice if isinstance(result, CoreRoll) else result.faces),
        intent=roll.intent,
        price=roll.price,
        talents=codec.dump_talents(roll.talents),
        rules=roll.rules.snapshot,
        secret=roll.secret,
        npc=roll.npc,
        declared=roll.declared,
        open_complications=roll.open_complications,
        voided=False,
        amended=False,
        unshown=False,
    )
    return replace(roll, id=roll_id)


async def add_push(tx: Tx, roll_id: int, number: int, dice: Faces) -> None:
    await tx.insert(pushes, roll_id=roll_id, number=number, dice=codec.dump_faces(dice))


async def set_complications(tx: Tx, roll: Roll, still_open: int) -> Roll:
    if still_open != roll.open_complications:
        await tx.update(rolls, rolls.c.id == roll.id, open_complications=still_open)
    return replace(roll, open_complications=still_open)


async def void(tx: Tx, roll: Roll) -> Roll:
    await tx.update(rolls, rolls.c.id == roll.id, voided=True, open_complications=0)
    return replace(roll, voided=True, open_complications=0)


async def amend(tx: Tx, roll: Roll, stakes: Stakes) -> Roll:
    await tx.update(rolls, rolls.c.id == roll.id, amended=True, **codec.stakes_columns(stakes))
    result = roll.result
    if isinstance(result, CoreRoll) and stakes.difficulty:
        result = replace(result, difficulty=stakes.difficulty)
    return replace(roll, result=result, stakes=stakes, amended=True)


async def adopt(tx: Tx, roll: Roll, game_id: int) -> Roll:
    await tx.update(rolls, rolls.c.id == roll.id, game_id=game_id)
    return replace(roll, game_id=game_id)


async def close(tx: Tx, search: Search, why: Closed) -> None:
    still_open = *search.conditions(), rolls.c.closed.is_(None)
    await tx.update(rolls, *still_open, closed=why, open_complications=0)


async def store_message_links(tx: Tx, messages: Mapping[int, int | None]) -> None:
    """Store the message that shows each roll, or that there is none."""
    values = [{"roll": r, "message_id": m, "unshown": m is None} for r, m in messages.items()]
    await tx.run_for_each(_NOTE_DELIVERY, values)


async def get(tx: Tx, roll_id: int) -> Roll | None:
    return next(iter(await _load(tx, await tx.rows(_BY_ID, id=roll_id))), None)


async def latest(tx: Tx, search: Search, most: int | None) -> list[Roll]:
    query = select(rolls).where(*search.conditions()).order_by(rolls.c.id.desc()).limit(most)
    return await _load(tx, await tx.rows(query))


async def every(tx: Tx, search: Search) -> AsyncIterator[Roll]:
    async for page in tx.pages(select(rolls).where(*search.conditions()), rolls.c.id):
        for roll in await _load(tx, page):
            yield roll


async def count(tx: Tx, search: Search) -> int:
    return await tx.count(rolls, *search.conditions())


async def count_pushes(tx: Tx, search: Search) -> int:
    return await tx.count(pushes, pushes.c.roll_id == rolls.c.id, *search.conditions())


async def count_complications(tx: Tx, search: Search) -> int:
    search = replace(search, with_complications=True)
    return await tx.total(rolls.c.open_complications, *search.conditions())


async def _load(tx: Tx, rows: Sequence[AnyRow]) -> list[Roll]:
    added: defaultdict[int, list[Faces]] = defaultdict(list)
    if ids := [row.id for row in rows if row.system == System.ROLL]:
        for push in await tx.rows(_PUSHES, ids=ids):
            added[push.roll_id].append(codec.load_faces(push.dice))
    return [_roll(row, tuple(added[row.id])) for row in rows]


def _roll(row: AnyRow, added: tuple[Faces, ...]) -> Roll:
    dice, rules = codec.load_faces(row.dice), load_rules(row.rules)
    is_core_roll = row.system == System.ROLL
    return Roll(
        id=row.id,
        server_id=row.server_id,
        game_id=row.game_id,
        stamp=codec.load_stamp(row),
        character_id=row.character_id,
        character_name=row.character_name,
        pool=codec.load_pool(row.pool),
        result=(
            CoreRoll(dice, row.difficulty, added)
            if is_core_roll
            else Action(dice, row.pool_size, rules)
        ),
        stakes=codec.load_stakes(row),
        rules=rules,
        intent=row.intent,
        price=row.price,
        talents=codec.load_talents(row.talents),
        call_id=row.call_id,
        secret=row.secret,
        npc=row.npc,
        declared=row.declared,
        open_complications=row.open_complications,
        closed=row.closed and Closed(row.closed),
        voided=row.voided,
        amended=row.amended,
        message_id=row.message_id,
        unshown=row.unshown,
    )
