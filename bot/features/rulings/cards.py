"""Voids, amendments and complications. Each is a new message: old cards may be out of reach."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from bot.features.calls import forms
from bot.features.rolls.cards import tone_of, which_roll
from bot.features.rulings.play import Ruled
from bot.request.visibility import SeenRoll
from bot.ui import phrases
from bot.ui.markup import dotted, escape, heading
from bot.ui.model import Button, Card, Field, Footnote, Form, Line, Reply, Style, Tone
from bot.ui.presses import Press
from rules import Stakes, System, limits
from rules.house.defaults import HIGHEST_DIFFICULTY
from rules.text import counted
from storage.queries.message_links import CardKind, CardRef


def _announced(ruled: Ruled, card: Card) -> Reply:
    roll = ruled.after
    if not ruled.private:
        return Reply([card], depends_on=CardRef(roll.server_id, CardKind.ROLL, roll.card_id))
    untold = "This roll is secret, so its own card stays as it was, and only you are told of this."
    return Reply([replace(card, lines=[*card.lines, Footnote(untold)], private=True)])


def _balances(ruled: Ruled) -> Iterator[Line]:
    roll, game, payer = ruled.after, ruled.game, ruled.payer
    if game and ruled.points:
        verb = "taken back" if roll.voided else "banked again"
        yield f"{counted(abs(ruled.points), 'point')} {verb}. Bank: {game.bank}"
    if payer and ruled.willpower:
        verb = "refunded" if roll.voided else "spent again"
        yield f"{abs(ruled.willpower)} Willpower {verb}. {phrases.willpower(payer)}"
    if ruled.condition:
        voided = "stays as it was without this roll" if ruled.condition_stays else "is cleared"
        state = voided if roll.voided else "is back"
        yield f"The Condition **{escape(ruled.condition.name)}** {state}."
    if used := (ruled.before if roll.voided else roll).used_opening:
        state = "is taken back" if roll.voided else "counts as used again"
        yield f"The Talent **{escape(used.talent.name)}** {state}."
    if ones := (ruled.before if roll.voided else roll).open_complications:
        yield f"{counted(ones, 'complication')} {'closed' if roll.voided else 'open again'}."


def voided(ruled: Ruled) -> Reply:
    roll = ruled.after
    lines = [
        phrases.headline(roll),
        heading(f"Roll {roll.tag} is void"),
        f"It was: {phrases.graded(roll)}",
        f"Reason: {escape(ruled.text)}" if ruled.text else None,
        *_balances(ruled),
    ]
    undo = Button("Undo", Press.UNDO.id(roll.id, ruled.id), Style.QUIET)
    return _announced(ruled, Card(lines, Tone.MUTED, [undo]))


def restored(ruled: Ruled) -> Reply:
    roll = ruled.after
    lines = [
        phrases.headline(roll),
        heading(f"Roll {roll.tag} stands again"),
        phrases.graded(roll),
        *_balances(ruled),
    ]
    undone = Card([f"Roll {roll.tag} was voided here, and that has been undone."], Tone.MUTED)
    reply = _announced(ruled, Card(lines, tone_of(roll)))
    return replace(reply, update=replace(undone, private=ruled.private))


def amended(ruled: Ruled) -> Reply:
    def state(roll: SeenRoll) -> str:
        return dotted(phrases.graded(roll), phrases.stakes_of(roll))

    before, after = ruled.before, ruled.after
    lines = [
        phrases.headline(after),
        heading(f"Roll {after.tag} is amended"),
        f"Now: **{state(after)}**",
        f"Was: {state(before)}",
        f"It no longer opposes roll #{before.against_id}." if before.against_id else None,
    ]
    return _announced(ruled, Card(lines, tone_of(after)))


def complication_card(ruled: Ruled) -> Card:
    roll = ruled.after
    source = f"From a 1 that {phrases.roller(roll)} rolled in {roll.tag}."
    if roll.open_complications:
        source += f" That roll has {roll.open_complications} more."
    lines = [heading("Complication"), escape(ruled.text or ""), source]
    return Card(lines, Tone.PRESSURE, private=ruled.private)


def _title(verb: str, found: Sequence[SeenRoll]) -> str:
    return f"{verb} a roll" if found[0].batch_id else f"{verb} roll {found[0].tag}"


def void_form(found: Sequence[SeenRoll]) -> Form:
    reason = Field("reason", "Reason", required=False, max_length=limits.NOTE)
    fields = [*which_roll(found), reason]
    return Form(_title("Void", found), Press.VOID_FORM.id(found[0].id), fields)


def amend_form(found: Sequence[SeenRoll]) -> Form:
    roll = found[0]
    stakes = Stakes(min(roll.difficulty, HIGHEST_DIFFICULTY)) if roll.difficulty else roll.stakes
    fields = forms.stakes_fields(roll.system, stakes, required=roll.system is System.ROLL)
    press = Press.AMEND_FORM.id(roll.id)
    return Form(_title("Amend", found), press, [*which_roll(found), *fields])
