"""Willpower and the bank."""

from collections.abc import Sequence

from bot.cards import phrases
from bot.cards.markup import ago, aside, clip, dotted, escape, heading, shortened, user
from bot.cards.model import Card, Footnote, Tone
from bot.play.willpower import Change, Changes
from rules.text import counted
from storage.records import Cause, Character, Entry, Game

_CAUSES = {
    Cause.ROLL: "roll",
    Cause.PUSH: "push on roll",
    Cause.VOID: "void of roll",
    Cause.SPEND: "spent",
    Cause.ADD: "added",
    Cause.RESTORE: "restored",
    Cause.SHEET: "sheet",
}


def _entry(entry: Entry) -> str:
    cause = f"{_CAUSES[entry.cause]} #{entry.roll_id}" if entry.roll_id else _CAUSES[entry.cause]
    return dotted(
        f"`{entry.amount:+}` {'secret roll' if entry.secret else cause}",
        escape(clip(entry.reason or "", 120)),
        user(entry.stamp.user_id) if entry.stamp.user_id else None,
        ago(entry.stamp.at),
    )


def _latest(entries: Sequence[Entry]) -> list[str]:
    return [aside("Latest first"), *shortened(list(map(_entry, entries)), 1700)] if entries else []


def willpower(character: Character, entries: Sequence[Entry]) -> Card:
    name, track = heading(escape(character.name)), phrases.willpower_track(character)
    return Card([name, track, *_latest(entries)], private=True)


def _change(change: Change) -> str:
    verb = "regains" if change.amount > 0 else "spends"
    character = change.character
    return (
        f"**{escape(character.name)}** {verb} {abs(change.amount)}. {phrases.willpower(character)}"
    )


def willpower_changed(result: Changes) -> Card:
    reason = f"Reason: {escape(result.reason)}" if result.reason else None
    return Card([*shortened(list(map(_change, result.changes))), reason])


def bank(game: Game, entries: Sequence[Entry]) -> Card:
    empty = None if entries else Footnote("Low matches and strain on an /action fill it.")
    lines = [escape(game.name), heading(f"Bank: {game.bank}"), *_latest(entries), empty]
    return Card(lines, Tone.PRESSURE, private=True)


def bank_changed(game: Game, entry: Entry) -> Card:
    spent = entry.amount < 0
    points = counted(abs(entry.amount), "point")
    lines = [
        heading("Escalation") if spent else None,
        escape(entry.reason) if entry.reason else None,
        f"Storyteller {'spends' if spent else 'adds'} {points}. Bank: {game.bank}",
    ]
    return Card(lines, Tone.PRESSURE)
