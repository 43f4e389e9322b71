"""What the card of an action says below its dice."""

from collections.abc import Iterator

from bot.features.rolls.lines import price
from bot.features.rolls.views import RollView
from bot.ui import phrases
from bot.ui.markup import dotted
from bot.ui.model import Footnote, Line
from rules import Action
from rules.text import counted


def below_the_dice(view: RollView, result: Action) -> Iterator[Line]:
    roll = view.roll
    yield from strain_or_cap(view, result)
    if roll.voided:
        return
    yield from price(view, applies=roll.price_applies)
    if result.high_matches:
        strongest, *others = map(phrases.high_match, result.high_matches)
        yield strongest
        yield from (Footnote(f"{other}.") for other in others)
    if used := roll.used_opening:
        yield f"Talent used: {phrases.opening(used)}"
    yield from (Footnote(f"Low match: {phrases.match(match)}.") for match in result.low_matches)
    yield from points(view, roll.points)


def strain_or_cap(view: RollView, result: Action) -> Iterator[Line]:
    if result.strained:
        size = str(result.pool) if view.shows_sheet else "less than one die"
        yield f"Under strain: the pool came to {size}, so one die was rolled"
    if result.capped:
        size = f" of {result.pool}" if view.shows_sheet else ""
        yield Footnote(f"The pool{size} was capped at {counted(len(result.faces), 'die', 'dice')}.")


def points(view: RollView, earned: int) -> Iterator[Line]:
    if not earned:
        return
    roll, bank = view.roll, view.roll.balances.bank
    gain = f"**Storyteller gains {counted(earned, 'point')}**"
    yield dotted(gain, None if bank is None else f"Bank: {bank}")
    if roll.game_id is None:
        yield Footnote("It is not banked, because no game is linked here.")
        if not view.can_start_game:
            yield Footnote("A bank needs a game, on a server that has added Tenfold.")
