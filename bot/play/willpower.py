"""Willpower outside a roll. For a character's owner, and the Storytellers of its home."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.play import character_lookup, visibility
from bot.play.character_lookup import Reach
from bot.play.context import Context, Scope, check_amount
from rules import Refusal
from rules.text import checked_note, key
from storage import ledgers
from storage.records import Cause, Character, Entry

ENTRIES_SHOWN = 5


@dataclass(frozen=True)
class Change:
    character: Character
    amount: int


@dataclass(frozen=True)
class Changes:
    changes: Sequence[Change]
    reason: str | None


async def show(context: Context, name: str | None) -> tuple[Character, list[Entry]]:
    async with context.read() as scope:
        character = await _tracked(scope, name)
        entries = await ledgers.latest_of_character(scope.tx, character.id, ENTRIES_SHOWN)
        return character, [await visibility.entry_as_seen(scope, entry) for entry in entries]


async def spend(context: Context, name: str | None, amount: int, reason: str | None) -> Changes:
    check_amount(amount)
    reason = checked_note(reason, "A reason")
    async with context.write() as scope:
        character = await _tracked(scope, name)
        if amount > character.willpower:
            raise Refusal(
                f"{character.name} has {character.willpower} Willpower, and cannot spend {amount}."
            )
        entry = scope.entry(-amount, Cause.SPEND, reason)
        character = await ledgers.move_willpower(scope.tx, character, entry)
        return Changes([Change(character, -amount)], reason)


async def restore(
    context: Context, name: str | None, amount: int | None, reason: str | None
) -> Changes:
    """With no amount, fill up."""
    if amount is not None:
        check_amount(amount)
    reason = checked_note(reason, "A reason")
    async with context.write() as scope:
        if key(name or "") == character_lookup.EVERYONE:
            chosen = await character_lookup.roster(scope, scope.own_game_here().id, npcs=False)
        elif name is None and scope.situation.storyteller and not scope.situation.active:
            raise Refusal(
                "Say whose Willpower.", f"/willpower restore character:{character_lookup.EVERYONE}"
            )
        else:
            chosen = [await _tracked(scope, name)]
        changes = []
        for character in chosen:
            if missing := character.max_willpower - character.willpower:
                entry = scope.entry(min(amount or missing, missing), Cause.RESTORE, reason)
                restored = await ledgers.move_willpower(scope.tx, character, entry)
                changes.append(Change(restored, entry.amount))
        if not changes:
            raise Refusal(
                "There is nothing to restore: Willpower is already full."
                if chosen
                else "No characters are at home in this game yet."
            )
        return Changes(changes, reason)


async def _tracked(scope: Scope, name: str | None) -> Character:
    character = await character_lookup.required(scope, name, Reach.RULED)
    if not character.max_willpower:
        raise Refusal(
            f"{character.name} has no Willpower yet. It is Composure + Resolve.",
            "/character set traits:Composure 3, Resolve 2",
        )
    return character
