"""Rolls and their pushes."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from secrets import randbelow
from typing import Any, TypeVar

from sqlalchemy import bindparam, func, select

from rules import Action, CoreRoll, Stakes, System
from rules.dice import Faces
from rules.house.settings import load_rules
from storage import codec
from storage.engine.transaction import AnyRow, Clause, Prepared, Tx
from storage.queries.roll_search import Search
from storage.records import ROLL_TYPES, Balances, Closed, Roll, StoredCoreRoll
from storage.schema import pushes, rolls, rule_sets

R = TypeVar("R", bound=Roll)

_NO_STAKES = Stakes()
_ROLLS = select(rolls, rule_sets.c.rules).join(rule_sets)
_BY_ID = Prepared(_ROLLS.where(rolls.c.id == bindparam("id")))
_IN_BATCH = Prepared(_ROLLS.where(rolls.c.batch_id == bindparam("id")).order_by(rolls.c.id))
_AGAINST = Prepared(_ROLLS.where(rolls.c.against_id == bindparam("id")).order_by(rolls.c.id))
_ANSWERS = Prepared(
    _ROLLS.where(rolls.c.call_id == bindparam("id"), ~rolls.c.voided).order_by(rolls.c.id)
)
_PUSHES = select(pushes).order_by(pushes.c.roll_id, pushes.c.number)
_PUSHES_OF_ONE = Prepared(_PUSHES.where(pushes.c.roll_id == bindparam("id")))
_PUSHES_OF_MANY = _PUSHES.where(pushes.c.roll_id.in_(bindparam("ids", expanding=True)))
_IN_SERIES = rolls.c.series == bindparam("in_series")
_BY_NUMBER = Prepared(_ROLLS.where(_IN_SERIES, rolls.c.number == bindparam("number")))
_NEXT_NUMBER = select(func.coalesce(func.max(rolls.c.number), 0) + 1).where(
    _IN_SERIES, rolls.c.number > 0
)
_RULE_SET = select(rule_sets.c.id).where(rule_sets.c.rules == bindparam("rules"))
# Every roll needs both, so they share a statement.
_FOR_A_NEW_ROLL = Prepared(select(_NEXT_NUMBER.label("number"), _RULE_SET.label("rule_set_id")))
_LINES = Prepared(
    select(rolls.c.system, rolls.c.line)
    .where(rolls.c.user_id == bindparam("user_id"), rolls.c.server_id == bindparam("server_id"))
    .order_by(rolls.c.id.desc())
    .limit(100)
)


def add(tx: Tx, roll: R) -> R:
    """Store a new roll. A push that was declared with it is for `add_push`."""
    result = roll.result
    optional = {
        **codec.authors_columns(roll.authors),
        **_changeable(roll),
        "game_id": roll.game_id,
        "character_id": roll.character_id,
        "character_name": roll.character_name,
        "call_id": roll.call_id,
        "intent": roll.intent,
        "price": roll.price,
        "owner_id": roll.owner_id,
        "line": roll.line,
        "called_pool": roll.called_pool and codec.dump_pool(roll.called_pool),
    }
    series = _series(roll.server_id, roll.game_id)
    [known] = tx.rows(_FOR_A_NEW_ROLL, in_series=series, rules=roll.rules.snapshot)
    number = _secret_number(tx, series) if roll.secret else known.number
    roll_id = tx.insert(
        rolls,
        number=number,
        series=series,
        **codec.stamp_columns(roll.stamp),
        **{name: value for name, value in optional.items() if value is not None},
        server_id=roll.server_id,
        system=roll.system.value,
        pool=codec.dump_pool(roll.pool),
        pool_size=roll.pool.size,
        dice=codec.dump_faces(result.dice if isinstance(result, CoreRoll) else result.faces),
        talents=codec.dump_talents(roll.talents),
        rule_set_id=known.rule_set_id or tx.insert(rule_sets, rules=roll.rules.snapshot),
        secret=roll.secret,
        npc=roll.npc,
        declared=roll.declared,
        stand_in=roll.stand_in,
        unshown=False,
    )
    fields: dict[str, Any] = {**vars(roll), "id": roll_id, "number": number}
    return type(roll)(**fields)  # `replace` takes three times as long


def _series(server_id: int, game_id: int | None) -> int:
    return game_id or -server_id


def _secret_number(tx: Tx, series: int) -> int:
    """Three digits, and more if those are taken."""
    least = 100
    while tx.row(_BY_NUMBER, in_series=series, number=(number := -least - randbelow(9 * least))):
        least *= 10
    return number


def move_to_game(tx: Tx, roll: R, game_id: int) -> R:
    """For a roll that was made outside any game. It gets a number there."""
    public = tx.value(_NEXT_NUMBER, in_series=game_id)
    number = _secret_number(tx, game_id) if roll.secret else public
    tx.set(rolls, roll.id, game_id=game_id, series=game_id, number=number)
    return replace(roll, game_id=game_id, number=number)


def save(tx: Tx, roll: R) -> R:
    """Store all that can change after the dice have fallen."""
    tx.set(rolls, roll.id, **_changeable(roll))
    return roll


def save_balances(tx: Tx, roll: Roll, balances: Balances) -> None:
    """On the roll, and on the first of its card, since a card shows that one's."""
    for roll_id in {roll.id, roll.card_id}:
        tx.set(rolls, roll_id, **vars(balances))


def _changeable(roll: Roll) -> dict[str, Any]:
    return {
        "soak": roll.soak,
        "marked": roll.marked,
        "pushed_from": roll.pushed_from,
        "difficulty": roll.difficulty,
        "risk": roll.stakes.risk,
        "consequence": roll.stakes.consequence,
        "open_complications": roll.open_complications,
        "voided": roll.voided,
        "amended": roll.amended,
        "against_id": roll.against_id,
        "batch_id": roll.batch_id,
        "talent_used": roll.talent_used,
        "price_taken": roll.price_taken,
        **vars(roll.balances),
    }


def add_push(tx: Tx, roll_id: int, number: int, dice: Faces) -> None:
    tx.insert(pushes, roll_id=roll_id, number=number, dice=codec.dump_faces(dice))


def get(tx: Tx, roll_id: int | None) -> Roll | None:
    return next(iter(_load(tx, tx.rows(_BY_ID, id=roll_id))), None) if roll_id else None


def numbered(tx: Tx, server_id: int, game_id: int | None, number: int) -> list[Roll]:
    """The roll with this number in a game, or outside the server's games, if there is one."""
    return _load(tx, tx.rows(_BY_NUMBER, in_series=_series(server_id, game_id), number=number))


def on_card_with(tx: Tx, roll: Roll) -> list[Roll]:
    """The roll, among the others that were made with it."""
    return _load(tx, tx.rows(_IN_BATCH, id=roll.batch_id)) if roll.batch_id else [roll]


def get_core_roll(tx: Tx, roll_id: int | None) -> StoredCoreRoll | None:
    return next(iter(core_rolls([get(tx, roll_id)])), None)


def core_rolls(found: Iterable[Roll | None]) -> list[StoredCoreRoll]:
    return [roll for roll in found if isinstance(roll, StoredCoreRoll)]


def against(tx: Tx, roll_id: int) -> list[StoredCoreRoll]:
    """The rolls that oppose one, or soak what it lost by."""
    return core_rolls(_load(tx, tx.rows(_AGAINST, id=roll_id)))


def answers_to(tx: Tx, call_id: int) -> list[Roll]:
    """Oldest first, and without those that are void."""
    return _load(tx, tx.rows(_ANSWERS, id=call_id))


def latest_lines(tx: Tx, server_id: int, user_id: int, system: System) -> list[str]:
    """What a user has lately typed as pools, newest first and each once."""
    rows = tx.rows(_LINES, server_id=server_id, user_id=user_id)
    return list(dict.fromkeys(row.line for row in rows if row.line and row.system == system))


def last_answer(tx: Tx, search: Search, *, soak: bool) -> Roll | None:
    """The latest opposed roll, or the latest soak, whose pool was typed. It looks back 500."""
    recent = select(rolls.c.id).where(*search.clauses()).order_by(rolls.c.id.desc()).limit(500)
    typed = rolls.c.against_id.is_not(None), rolls.c.soak == soak, rolls.c.line.is_not(None)
    return next(iter(latest_where(tx, 1, rolls.c.id.in_(recent.correlate(None)), *typed)), None)


def latest(tx: Tx, search: Search, most: int) -> list[Roll]:
    return latest_where(tx, most, *search.clauses())


def latest_where(tx: Tx, most: int, *where: Clause) -> list[Roll]:
    return _load(tx, tx.rows(_ROLLS.where(*where).order_by(rolls.c.id.desc()).limit(most)))


def every(tx: Tx, *where: Clause) -> Iterator[Roll]:
    for page in tx.pages(_ROLLS.where(*where).order_by(rolls.c.id)):
        yield from _load(tx, page)


def in_game(tx: Tx, game_id: int) -> Iterator[Roll]:
    return every(tx, rolls.c.game_id == game_id)


def count(tx: Tx, search: Search) -> int:
    return tx.count(rolls, *search.clauses())


def are_fewer_than(tx: Tx, search: Search, number: int) -> bool:
    """Quicker than `count`, since it stops there."""
    return not tx.rows(select(rolls.c.id).where(*search.clauses()).offset(number - 1).limit(1))


def count_pushes(tx: Tx, search: Search) -> int:
    return tx.count(pushes, pushes.c.roll_id == rolls.c.id, *search.clauses())


def count_complications(tx: Tx, search: Search) -> int:
    search = replace(search, with_complications=True)
    return tx.total(rolls.c.open_complications, *search.clauses())


def _load(tx: Tx, rows: Sequence[AnyRow]) -> list[Roll]:
    added: defaultdict[int, list[Faces]] = defaultdict(list)
    if ids := [row.id for row in rows if row.system == System.ROLL]:
        one = len(ids) == 1
        found = tx.rows(_PUSHES_OF_ONE, id=ids[0]) if one else tx.rows(_PUSHES_OF_MANY, ids=ids)
        for push in found:
            added[push.roll_id].append(codec.load_faces(push.dice))
    return [_roll(row, tuple(added[row.id])) for row in rows]


def _roll(row: AnyRow, added: tuple[Faces, ...]) -> Roll:
    dice, rules = codec.load_faces(row.dice), load_rules(row.rules)
    is_core_roll = row.system == System.ROLL
    # A frozen dataclass sets its fields one by one, which would be a third of loading a roll.
    roll = object.__new__(ROLL_TYPES[row.system])
    vars(roll).update(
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
        stakes=_NO_STAKES if is_core_roll else codec.load_stakes(row),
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
        stand_in=row.stand_in,
        owner_id=row.owner_id,
        against_id=row.against_id,
        batch_id=row.batch_id,
        line=row.line,
        called_pool=row.called_pool and codec.load_pool(row.called_pool),
        authors=codec.load_authors(row),
        talent_used=row.talent_used,
        price_taken=row.price_taken,
        balances=Balances(row.bank, row.willpower, row.max_willpower),
        number=row.number,
        soak=row.soak,
        marked=row.marked,
        pushed_from=row.pushed_from,
    )
    return roll
