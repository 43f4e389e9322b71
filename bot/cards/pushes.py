"""The replies to a press on a roll's card."""

from dataclasses import replace

from bot.cards import calls, games, phrases, rolls
from bot.cards.model import Card, Footnote, Reply
from bot.play.pushing import Pushed
from bot.play.views import RollView
from rules import CoreRoll
from rules.text import counted


def pushed(result: Pushed, *, on_its_card: bool) -> Reply:
    card = rolls.card(result.view)
    if not result.fresh:
        remark = Footnote("This push was already made, and cost nothing more.")
        return Reply([replace(card, lines=[*card.lines, remark], private=True, roll_id=None)])
    edits = calls.edits(result.call)
    if on_its_card:
        return Reply([_one_line(result.view)], update=card, edits=edits)
    return Reply([card], edits=edits)


def _one_line(view: RollView) -> Card:
    """An edit goes unnoticed, so the push is also said aloud."""
    roll, result = view.roll, view.roll.result
    assert isinstance(result, CoreRoll)
    before = replace(result, pushes=result.pushes[:-1])
    change = f"still {roll.outcome}" if before.outcome is result.outcome else f"now {roll.outcome}"
    if added := roll.complications and result.complications - before.complications:
        change += f", with {counted(added, 'new complication')}"
    left = f" {phrases.willpower(view.payer)}" if view.payer else ""
    return Card([f"**{phrases.roller(roll)}** pushes: {change}.{left}"], None, private=roll.secret)


def banked(view: RollView, storyteller_id: int, *, started: bool) -> Reply:
    assert view.game is not None
    banked = f"Banked {counted(view.roll.points, 'point')}. Bank: {view.game.bank}"
    lines = [games.started_line(view.game, storyteller_id, "here") if started else None, banked]
    return Reply([Card(lines, None, private=view.roll.secret)], update=rolls.card(view))
