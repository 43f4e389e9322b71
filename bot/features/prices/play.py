"""Taking the price of a roll."""

from dataclasses import replace

from bot.features.closing.still_open import offers_price, why_closed
from bot.features.conditions.play import ConditionChange, Typed, already_has, put_on
from bot.features.rolls import views
from bot.features.rolls.views import RollView
from bot.request import rights, roll_lookup
from bot.request.context import reads, writes
from bot.request.scope import Scope
from rules import Condition, Refusal
from storage.queries import characters, rolls
from storage.records import Roll


@reads
def on_card(scope: Scope, roll_id: int) -> tuple[list[RollView], Condition | None]:
    """The rolls on a card whose price is still to be taken, and the Condition that it names."""
    found = rolls.on_card_with(scope.tx, _own_price(scope, roll_id))
    if offered := [views.of_roll(scope, roll) for roll in found if offers_price(roll)]:
        return offered, already_has(scope, found[0])
    raise _too_late(next((roll for roll in found if roll.price_applies), found[0]))


@writes
def take(scope: Scope, roll_id: int, typed: Typed) -> tuple[ConditionChange, list[RollView]]:
    """Turn an action's price into a Condition. Also returns the rolls on its card."""
    roll = _own_price(scope, roll_id)
    character = characters.get(scope.tx, roll.character_id)
    if not offers_price(roll) or character is None:
        raise _too_late(roll)
    change = put_on(scope, character, roll.game_id, typed, roll)
    roll = rolls.save(scope.tx, replace(roll, price_taken=True))
    scope.mark_roll(roll)
    return change, views.of_card(scope, roll)


def _own_price(scope: Scope, roll_id: int) -> Roll:
    roll = roll_lookup.by_id(scope, roll_id)
    if roll is None:
        raise Refusal("That roll is no longer stored, so its price cannot be taken.")
    rights.check_may_pay_for(scope, roll, "take this price")
    return roll


def _too_late(roll: Roll) -> Refusal:
    if why := why_closed(roll):
        return Refusal(f"This roll's price can no longer be taken. {why}")
    taken = roll.price_taken
    return Refusal("This price has been taken already." if taken else "This roll has no price.")
