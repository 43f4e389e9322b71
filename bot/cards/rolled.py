"""The reply to a roll, or to several at once: the card with its buttons and its small print."""

from collections.abc import Iterator, Sequence

from bot.cards import batches, phrases, rolls, roster
from bot.cards.markup import clip, dotted
from bot.cards.model import Button, Card, Footnote, Reply, Style, Tone
from bot.cards.presses import Press
from bot.play.rolling import Rolled
from bot.play.views import RollView
from rules import CoreRoll
from rules.core_roll import PUSH_DICE
from storage.records import Roll

PUSH_LABEL = f"Spend 1 Willpower: +{PUSH_DICE} dice"
_LONGEST_POOL = 1200  # a footer holds 2,048 characters


def reply(rolled: Rolled) -> Reply:
    return Reply([card(rolled), *roster.private_notes(rolled.arrival)])


def card(rolled: Rolled) -> Card:
    views, roll = rolled.views, rolled.views[0].roll
    several = len(views) > 1
    number = f"#{roll.id}" if roll.game_id and not several else None
    pool = clip(phrases.pool_of(roll), _LONGEST_POOL) + " each" * several
    lines = [
        *(batches.lines(views) if several else rolls.lines(views[0])),
        roster.remark(rolled.arrival),
        _secrecy(roll),
        Footnote(dotted(number, pool)),
    ]
    tone = batches.tone(views) if several else rolls.tone(roll)
    return Card(lines, tone, list(_buttons(views)), private=roll.secret, ref=views[0].card)


def _secrecy(roll: Roll) -> Footnote | None:
    if not roll.secret:
        return None
    if roll.owner_id:
        return Footnote("This check is hidden from the player. Storytellers can find it in /log.")
    return Footnote("This roll is secret. You and the Storytellers can find it in /log.")


def next_push(roll: Roll) -> int:
    return len(roll.result.pushes) + 1 if isinstance(roll.result, CoreRoll) else 0


def _buttons(views: Sequence[RollView]) -> Iterator[Button]:
    first, alone = views[0].roll, len(views) == 1
    if pushable := [view.roll for view in views if not view.push_barred]:
        # It stands out only when it is likely to be wanted.
        style = Style.MAIN if any(rolls.tone(r) is Tone.BAD for r in pushable) else Style.QUIET
        press = (
            Press.PUSH.id(first.id, next_push(first)) if alone else Press.PUSH_WHICH.id(first.id)
        )
        yield Button(PUSH_LABEL, press, style)
    if any(view.offers_talent for view in views):
        if alone and len(first.openings) == 1 and not first.npc:
            yield Button(first.openings[0].talent.name, Press.TALENT.id(first.id, 1))
        else:
            yield Button("Use a Talent", Press.TALENT_WHICH.id(first.id))
    if any(view.offers_price for view in views):
        yield Button("Take the price", Press.PRICE.id(first.id), Style.QUIET)
    if first.game_id is None and any(view.roll.points and view.can_start_game for view in views):
        yield Button("I'm the Storyteller", Press.BANK_ROLL.id(first.id), Style.QUIET)
