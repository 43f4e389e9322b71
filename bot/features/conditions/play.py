"""Conditions: for a character's owner, and the Storytellers of the game that it plays in."""

from dataclasses import dataclass, replace

from bot.request import character_lookup, rights, visibility
from bot.request.character_lookup import Reach
from bot.request.context import reads, writes
from bot.request.scope import Scope
from rules import Condition, Refusal, limits
from rules.character.conditions import checked_condition, condition_named
from rules.text import either, key
from storage.queries import conditions, events
from storage.queries.conditions import CharacterCondition
from storage.queries.events import Event, EventKind
from storage.records import Character, Roll


@dataclass(frozen=True)
class Typed:
    """A Condition as it was asked for."""

    name: str
    dice: int | None = None
    traits: str | None = None
    note: str | None = None


@dataclass(frozen=True)
class ConditionChange:
    character: Character
    before: Condition | None
    after: Condition | None
    in_game: bool
    private: bool


@writes
def add(scope: Scope, name: str | None, typed: Typed) -> ConditionChange:
    """Add a Condition, or change the one of that name."""
    character, game_id = _subject(scope, name)
    return put_on(scope, character, game_id, typed, None)


@writes
def clear(scope: Scope, name: str | None, condition_name: str) -> ConditionChange:
    character, game_id = _subject(scope, name)
    held = conditions_in_force(scope, character, game_id)
    cleared = condition_named(condition_name, held)
    if cleared is None:
        names = [condition.name for condition in held]
        hint = f"Choose {either(names)}." if names else "They have none here."
        raise Refusal(f"{character.name} has no such Condition. {hint}")
    conditions.clear(scope.tx, character.id, game_id, cleared.name)
    _log(scope, EventKind.CONDITION_CLEARED, character, game_id, Condition(cleared.name), None)
    return ConditionChange(character, cleared, None, bool(game_id), _is_private(character, game_id))


@reads
def names_on(scope: Scope, name: str | None) -> list[str]:
    return [condition.name for condition in conditions_in_force(scope, *_subject(scope, name))]


def conditions_in_force(scope: Scope, character: Character, game_id: int | None) -> list[Condition]:
    """A character's Conditions in one game, with the notes that the actor may read in private."""
    return [
        held.condition
        if visibility.may_read(scope, held.stamp, game_id)
        else replace(held.condition, note=None)
        for held in conditions.of(scope.tx, character.id, game_id)
    ]


def check_room(character: Character, held: int) -> None:
    if held > limits.CONDITIONS:
        raise Refusal(
            f"A character can have up to {limits.CONDITIONS} Conditions. "
            f"Clear one of {character.name}'s first."
        )


def _subject(scope: Scope, name: str | None) -> tuple[Character, int | None]:
    """The character, and the game that its Conditions here belong to."""
    character = character_lookup.required(scope, name, Reach.PLAYED)
    if character.user_id or rights.keeps_npcs(scope):
        return character, scope.game_id
    return character, character.game_id  # an NPC, from outside the games that the actor runs


def put_on(
    scope: Scope, character: Character, game_id: int | None, typed: Typed, price_of: Roll | None
) -> ConditionChange:
    condition = checked_condition(typed.name, typed.dice, typed.traits, typed.note, character.sheet)
    held = conditions_in_force(scope, character, game_id)
    replaced = _named(held, condition.name)
    check_room(character, len(held) + (replaced is None))
    roll_id = price_of.id if price_of else None
    if roll_id is None:  # under a price it stays, to come back if the roll is voided
        conditions.clear(scope.tx, character.id, game_id, condition.name)
    stamp = scope.actor.stamp
    conditions.add(scope.tx, CharacterCondition(character.id, game_id, stamp, condition, roll_id))
    _log(scope, EventKind.CONDITION_ADDED, character, game_id, condition, price_of)
    private = _is_private(character, game_id, price_of)
    return ConditionChange(character, replaced, condition, bool(game_id), private)


def _is_private(character: Character, game_id: int | None, price_of: Roll | None = None) -> bool:
    return character.npc or game_id is None or bool(price_of and price_of.secret)


def _log(
    scope: Scope,
    kind: EventKind,
    character: Character,
    game_id: int | None,
    condition: Condition,
    price_of: Roll | None,
) -> None:
    if game_id:
        event = Event(
            game_id,
            scope.actor.stamp,
            kind,
            character.id,
            roll_id=price_of.id if price_of else None,
            amount=condition.dice,
            name=condition.name,
            text=condition.note,
            hidden=_is_private(character, game_id, price_of),
        )
        events.add(scope.tx, event)


def _named(held: list[Condition], name: str) -> Condition | None:
    return next((condition for condition in held if key(condition.name) == key(name)), None)
