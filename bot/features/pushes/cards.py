"""The replies to a push."""

from collections.abc import Sequence
from dataclasses import replace

from bot.features.pushes.play import Pushed
from bot.features.rolls.cards import next_push, roll_card, roll_reply
from bot.features.rolls.views import RollView
from bot.features.roster.cards import arrival_announcements, arrival_notes
from bot.ui import faces, notices, phrases
from bot.ui.markup import shortened
from bot.ui.model import Card, Footnote, Menu, Option, Reply
from bot.ui.presses import Press
from rules.text import counted


def on_its_card(result: Pushed) -> Reply:
    if not result.before:
        return _again(result)
    notes = arrival_notes(result.card.arrival)
    return Reply([_announcement(result), *notes], update=roll_card(result.card))


def from_the_log(result: Pushed) -> Reply:
    """The roll has no card that could be pressed, so it gets a new one."""
    if not result.before:
        return _again(result)
    regraded = [_announcement(result)] if result.regraded else []
    return Reply([*roll_reply(result.card).cards, *regraded])


def from_a_choice(result: Pushed) -> Reply:
    if not result.before:
        return _again(result)
    if result.view.private:  # its own card is out of reach, so this message becomes one
        return on_its_card(result)
    cards = [_announcement(result), *arrival_announcements(result.card.arrival)]
    return notices.settled(f"You pushed {result.view.roll.tag}.", *cards)


def _again(result: Pushed) -> Reply:
    card, remark = roll_card(result.card), "This push was already made, and cost nothing more."
    return Reply([replace(card, lines=[*card.lines, Footnote(remark)], private=True, ref=None)])


def _announcement(pushed: Pushed) -> Card:
    """An edit goes unnoticed, so the push is also said aloud."""
    roll, before = pushed.view.roll, pushed.before or pushed.view.roll
    change = f"still {roll.outcome}" if before.outcome == roll.outcome else f"now {roll.outcome}"
    if added := roll.complications - before.complications:
        change += f", with {counted(added, 'new complication')}"
    which = f" {roll.tag}" if roll.batch_id else ""
    now, most = roll.balances.willpower, roll.balances.max_willpower
    left = f" Willpower {now}/{most}" if most else ""
    regraded = [
        f"**{phrases.roller(other)}**'s roll against it ({other.tag}) is now "
        f"{phrases.graded(other)}."
        for other in pushed.regraded
    ]
    lines = [
        f"**{phrases.roller(roll)}** pushes{which}: {change}.{left}",
        faces.dice_line(roll.result) if roll.batch_id else None,
        *shortened(regraded),
    ]
    return Card(lines, None, private=pushed.view.private)


def which_to_push(views: Sequence[RollView]) -> Card:
    options = [
        Option(
            f"{view.roll.tag} · {phrases.graded(view.roll)}",
            Press.PUSH_CHOICE.id(view.roll.id, next_push(view.roll)),
            faces.dice_line(view.roll.result).plain[:100],
        )
        for view in views
    ]
    return notices.choice("Which roll do you spend 1 Willpower on?", Menu("Choose a roll", options))
