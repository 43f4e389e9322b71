"""Willpower outside a roll. For a character's owner, and the Storytellers of its home."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.play import cast, sight
from bot.play.cast import Reach
from bot.play.visit import Table, Visit, check_amount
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


async def show(visit: Visit, name: str | None) -> tuple[Character, list[Entry]]:
    async with visit.look() as table:
        character = await _tracked(table, name)
        entries = await ledgers.latest_of_character(table.tx, character.id, ENTRIES_SHOWN)
        return character, [await sight.entry_as_seen(table, entry) for entry in entries]


async def spend(visit: Visit, name: str | None, amount: int, reason: str | None) -> Changes:
    check_amount(amount)
    reason = checked_note(reason, "A reason")
    async with visit.change() as table:
        character = await _tracked(table, name)
        if amount > character.willpower:
            raise Refusal(
                f"{character.name} has {character.willpower} Willpower, and cannot spend {amount}."
            )
        entry = table.entry(-amount, Cause.SPEND, reason)
        character = await ledgers.move_willpower(table.tx, character, entry)
        return Changes([Change(character, -amount)], reason)


async def restore(
    visit: Visit, name: str | None, amount: int | None, reason: str | None
) -> Changes:
    """With no amount, fill up."""
    if amount is not None:
        check_amount(amount)
    reason = checked_note(reason, "A reason")
    async with visit.change() as table:
        if key(name or "") == cast.EVERYONE:
            chosen = await cast.roster(table, table.own_game_here().id, npcs=False)
        elif name is None and table.seat.storyteller and not table.seat.active:
            raise Refusal("Say whose Willpower.", f"/willpower restore character:{cast.EVERYONE}")
        else:
            chosen = [await _tracked(table, name)]
        changes = []
        for character in chosen:
            if missing := character.max_willpower - character.willpower:
                entry = table.entry(min(amount or missing, missing), Cause.RESTORE, reason)
                restored = await ledgers.move_willpower(table.tx, character, entry)
                changes.append(Change(restored, entry.amount))
        if not changes:
            raise Refusal(
                "There is nothing to restore: Willpower is already full."
                if chosen
                else "No characters are at home in this game yet."
            )
        return Changes(changes, reason)


async def _tracked(table: Table, name: str | None) -> Character:
    character = await cast.required(table, name, Reach.RULED)
    if not character.max_willpower:
        raise Refusal(
            f"{character.name} has no Willpower yet. It is Composure + Resolve.",
            "/character set traits:Composure 3, Resolve 2",
        )
    return character
