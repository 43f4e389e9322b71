"""What a game's log and recaps tell besides its rolls."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from enum import StrEnum

from sqlalchemy import exists, func, select

from storage import codec
from storage.engine.transaction import AnyRow, Clause, Query, Tx
from storage.records import UNSAVED, Stamp
from storage.schema import characters, events, rolls


class EventKind(StrEnum):
    CALL = "call"
    ESCALATION = "escalation"
    WILLPOWER_SPENT = "willpower"
    WILLPOWER_RESTORED = "restored"
    BANK_ADDED = "bank_added"
    SCENE_ENDED = "scene_ended"
    SCENE_RESUMED = "scene_resumed"
    COMPLICATION = "complication"
    CONDITION_ADDED = "condition"
    CONDITION_CLEARED = "cleared"
    TRACK_ADDED = "track_added"
    TRACK_CHANGED = "track_changed"
    TRACK_MARKED = "track_marked"
    TRACK_REMOVED = "track_removed"


@dataclass(frozen=True)
class Event:
    game_id: int
    stamp: Stamp
    kind: EventKind
    character_id: int | None = None
    call_id: int | None = None
    roll_id: int | None = None
    amount: int | None = None
    name: str | None = None
    """A Condition's name, or a track as it then read. This is public."""
    text: str | None = None
    """A reason or a note, which is only for those who can see where it was written."""
    hidden: bool = False
    """Whether it concerns an NPC or a secret roll."""
    # Filled in when it is read:
    id: int = UNSAVED
    after_roll: int = 0
    character_name: str | None = None
    voided: bool = False
    """Whether its roll is void."""
    roll_number: int = 0


@dataclass(frozen=True)
class EventSearch:
    """Which of a game's events are wanted. A field that is None does not narrow the search."""

    game_id: int
    hidden_too: bool = False
    channel_id: int | None = None
    character_id: int | None = None
    after: int | None = None
    before: int | None = None
    before_roll: int | None = None
    kinds: Collection[EventKind] | None = None
    voided_too: bool = True

    def clauses(self) -> Iterator[Clause]:
        yield events.c.game_id == self.game_id
        if not self.hidden_too:
            yield ~events.c.hidden
        if self.channel_id is not None:
            yield events.c.channel_id == self.channel_id
        if self.character_id is not None:
            yield events.c.character_id == self.character_id
        if self.after is not None:
            yield events.c.id > self.after
        if self.before is not None:
            yield events.c.id < self.before
        if self.before_roll is not None:
            yield events.c.after_roll < self.before_roll
        if self.kinds is not None:
            yield events.c.kind.in_(self.kinds)
        if not self.voided_too:
            void = exists().where(rolls.c.id == events.c.roll_id, rolls.c.voided)
            yield ~void.correlate(events)


def add(tx: Tx, event: Event) -> None:
    latest_roll = tx.value(select(func.max(rolls.c.id)).where(rolls.c.game_id == event.game_id))
    tx.insert(
        events,
        **codec.stamp_columns(event.stamp),
        game_id=event.game_id,
        after_roll=latest_roll or 0,
        kind=event.kind,
        character_id=event.character_id,
        call_id=event.call_id,
        roll_id=event.roll_id,
        amount=event.amount,
        name=event.name,
        text=event.text,
        hidden=event.hidden,
    )


def latest(tx: Tx, search: EventSearch, most: int) -> list[Event]:
    query = _query(*search.clauses()).order_by(events.c.id.desc()).limit(most)
    return [_load(row) for row in tx.rows(query)]


def count(tx: Tx, search: EventSearch) -> int:
    return tx.count(events, *search.clauses())


def every(tx: Tx, where: Clause) -> Iterator[Event]:
    return map(_load, tx.stream(_query(where).order_by(events.c.id)))


def in_game(tx: Tx, game_id: int) -> Iterator[Event]:
    return every(tx, events.c.game_id == game_id)


def _query(*where: Clause) -> Query:
    return (
        select(events, characters.c.name.label("character_name"), rolls.c.voided, rolls.c.number)
        .outerjoin(characters, characters.c.id == events.c.character_id)
        .outerjoin(rolls, rolls.c.id == events.c.roll_id)
        .where(*where)
    )


def _load(row: AnyRow) -> Event:
    return Event(
        game_id=row.game_id,
        stamp=codec.load_stamp(row),
        kind=EventKind(row.kind),
        character_id=row.character_id,
        call_id=row.call_id,
        roll_id=row.roll_id,
        amount=row.amount,
        name=row.name,
        text=row.text,
        hidden=row.hidden,
        id=row.id,
        after_roll=row.after_roll,
        character_name=row.character_name,
        voided=bool(row.voided),
        roll_number=row.number or 0,
    )
