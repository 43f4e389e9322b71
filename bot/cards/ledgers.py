"""Willpower and the bank."""

from collections.abc import Sequence

from bot.cards import paging, phrases, roster
from bot.cards.markup import ago, aside, clip, dotted, escape, heading, shortened, user
from bot.cards.model import Card, Footnote, Reply, Tone
from bot.cards.presses import Press
from bot.play.bank import Statement
from bot.play.willpower import Change, Changes
from rules.text import counted
from storage.ledgers import Cause, Entry
from storage.records import Character, Game

_CAUSES = {
    Cause.ROLL: "from roll",
    Cause.PUSH: "to push roll",
    Cause.VOID: "for the void of roll",
    Cause.UNDO: "for undoing the void of roll",
    Cause.SPEND: "spent",
    Cause.ADD: "added",
    Cause.RESTORE: "restored",
    Cause.SHEET: "from the sheet",
    Cause.OPENING: "carried over from a file",
}


def _entry(entry: Entry) -> str:
    cause = _CAUSES[entry.cause]
    if entry.roll_id:
        cause += f" #{entry.roll_id}" + " (secret)" * entry.secret
    elif entry.secret:
        cause = "secret roll"
    return dotted(
        f"`{entry.amount:+}` {cause}",
        escape(clip(entry.reason or "", 100)),
        user(entry.stamp.user_id) if entry.stamp.user_id else None,
        ago(entry.stamp.at),
    )


def _latest(entries: Sequence[Entry]) -> list[str]:
    return [aside("Latest first"), *map(_entry, entries)] if entries else []


def willpower(character: Character, entries: Sequence[Entry]) -> Card:
    track = phrases.willpower_track(character.willpower, character.max_willpower)
    return Card([heading(escape(character.name)), track, *_latest(entries)], private=True)


def _change(change: Change) -> str:
    amount = change.amount
    what = (
        f"regains {amount}" if amount > 0 else f"spends {-amount}" if amount else "was full already"
    )
    return f"{phrases.name(change.character)} {what}. {phrases.willpower(change.character)}"


def willpower_changed(result: Changes) -> Reply:
    changed_first = sorted(result.changes, key=lambda change: not change.amount)
    lines = [
        *shortened(list(map(_change, changed_first)), 3600),
        f"Reason: {escape(result.reason)}" if result.reason else None,
        roster.remark(result.arrival),
    ]
    private = any(change.character.npc for change in result.changes)
    return Reply([Card(lines, private=private), *roster.private_notes(result.arrival)])


def bank(page: Statement) -> Card:
    game, more = page.game, page.earlier is not None
    lines = [
        escape(game.name),
        heading(f"Bank: {game.bank}"),
        *_latest(page.entries),
        f"`{page.earlier:+}` from all the earlier entries" if more else None,
        None if page.entries else Footnote("Low matches and strain on an /action fill the bank."),
    ]
    buttons = paging.newest_and_older(
        None if page.first else Press.BANK_PAGE.id(None),
        Press.BANK_PAGE.id(page.entries[-1].id) if more else None,
    )
    return Card(lines, Tone.PRESSURE, buttons, private=True)


def bank_changed(game: Game, entry: Entry) -> Card:
    spent = entry.amount < 0
    points = counted(abs(entry.amount), "point")
    lines = [
        heading("Escalation") if spent else None,
        escape(entry.reason) if entry.reason else None,
        f"Storyteller {'spends' if spent else 'adds'} {points}. Bank: {game.bank}",
    ]
    return Card(lines, Tone.PRESSURE)
