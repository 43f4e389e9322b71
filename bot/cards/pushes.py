"""The replies to a push, to banking a roll, and to Oppose roll."""

from collections.abc import Sequence
from dataclasses import replace

from bot.cards import faces, games, notices, phrases, rolled, roster
from bot.cards.markup import shortened
from bot.cards.model import Card, Field, Footnote, Form, Menu, Option, Reply
from bot.cards.presses import Press
from bot.play.bank import Banked
from bot.play.pushing import Pushed
from bot.play.rolling import Rolled
from bot.play.views import RollView
from rules import CoreRoll, limits
from rules.text import counted
from storage.records import Roll


def on_its_card(result: Pushed) -> Reply:
    if not result.fresh:
        return _again(result)
    notes = roster.private_notes(result.card.arrival)
    return Reply([_announcement(result), *notes], update=rolled.card(result.card))


def from_the_log(result: Pushed) -> Reply:
    """The roll has no card that could be pressed, so it gets a new one."""
    if not result.fresh:
        return _again(result)
    regraded = [_announcement(result)] if result.regraded else []
    return Reply([*rolled.reply(result.card).cards, *regraded])


def from_a_choice(result: Pushed) -> Reply:
    if not result.fresh:
        return _again(result)
    if result.view.roll.secret:  # its own card is out of reach, so this message becomes one
        return on_its_card(result)
    cards = [_announcement(result), *roster.announcements(result.card.arrival)]
    return notices.settled(f"You pushed #{result.view.roll.id}.", *cards)


def _again(result: Pushed) -> Reply:
    card, remark = rolled.card(result.card), "This push was already made, and cost nothing more."
    return Reply([replace(card, lines=[*card.lines, Footnote(remark)], private=True, ref=None)])


def _announcement(pushed: Pushed) -> Card:
    """An edit goes unnoticed, so the push is also said aloud."""
    roll, result, payer = pushed.view.roll, pushed.view.roll.result, pushed.view.payer
    assert isinstance(result, CoreRoll)
    before = replace(result, pushes=result.pushes[:-1])
    change = f"still {roll.outcome}" if before.outcome is result.outcome else f"now {roll.outcome}"
    if added := roll.complications and result.complications - before.complications:
        change += f", with {counted(added, 'new complication')}"
    which = f" #{roll.id}" if roll.batch_id else ""
    left = f" {phrases.willpower(payer)}" if payer and not roll.npc else ""
    regraded = [
        f"**{phrases.roller(other)}**'s roll against it (#{other.id}) is now "
        f"{phrases.graded(other)}."
        for other in pushed.regraded
    ]
    lines = [
        f"**{phrases.roller(roll)}** pushes{which}: {change}.{left}",
        faces.dice_line(result) if roll.batch_id else None,
        *shortened(regraded),
    ]
    return Card(lines, None, private=roll.secret)


def which_to_push(views: Sequence[RollView]) -> Card:
    options = [
        Option(
            f"#{view.roll.id} · {phrases.graded(view.roll)}",
            Press.PUSH_CHOICE.id(view.roll.id, rolled.next_push(view.roll)),
            faces.dice_line(view.roll.result).plain[:100],
        )
        for view in views
    ]
    return notices.choice("Which roll do you spend 1 Willpower on?", Menu("Choose a roll", options))


def banked(result: Banked, storyteller_id: int) -> Reply:
    points = counted(sum(view.roll.points for view in result.views), "point")
    lines = [
        games.started_line(result.game, storyteller_id, "here") if result.started else None,
        f"Banked {points}. Bank: {result.game.bank}",
    ]
    said = Card(lines, None, private=result.views[0].roll.secret)
    return Reply([said], update=rolled.card(Rolled(result.views)))


def which_roll(found: Sequence[Roll]) -> list[Field]:
    """What a form must ask first, when its card holds several rolls."""
    choices = {str(roll.id): phrases.roll_label(roll) for roll in found}
    return [Field("roll", "Which roll?", choices=choices)] if found[0].batch_id else []


def oppose_form(found: Sequence[Roll]) -> Form:
    pool = Field("pool", "Your pool", "5, or dex + athletics", max_length=limits.POOL_TEXT)
    return Form("Oppose roll", Press.OPPOSE_FORM.id(found[0].id), [*which_roll(found), pool])
