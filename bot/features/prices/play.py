"""Taking the price of a roll."""

from dataclasses import replace

from bot.features.conditions.play import ConditionChange, Typed, put_on
from bot.features.rolls import views
from bot.features.rolls.views import RollView
from bot.request import rights, roll_lookup
from bot.request.context import reads, writes
from bot.request.scope import Scope
from rules import Refusal
from storage.queries import rolls
from storage.records import Roll


@reads
def on_card(scope: Scope, roll_id: int) -> list[RollView]:
    """The rolls on a card whose price is still to be taken."""
    on_card = views.of_card(scope, _own_price(scope, roll_id))
    if offered := [view for view in on_card if view.offers_price]:
        return offered
    raise _too_late(next((view for view in on_card if view.roll.price_applies), on_card[0]))


@writes
def take(scope: Scope, roll_id: int, typed: Typed) -> tuple[ConditionChange, list[RollView]]:
    """Turn an action's price into a Condition. Also returns the rolls on its card."""
    view = views.of_roll(scope, _own_price(scope, roll_id))
    if not view.offers_price or view.character is None:
        raise _too_late(view)
    change = put_on(scope, view.character, view.roll.game_id, typed, view.roll)
    roll = rolls.save(scope.tx, replace(view.roll, price_taken=True))
    scope.mark_roll(roll)
    return change, views.of_card(scope, roll)


def _own_price(scope: Scope, roll_id: int) -> Roll:
    roll = roll_lookup.by_id(scope, roll_id)
    if roll is None:
        raise Refusal("That roll is no longer stored, so its price cannot be taken.")
    if not rights.acts_for(scope, roll) and not (roll.game_id and scope.runs(roll.game_id)):
        raise Refusal("Only the player who rolled, or a Storyteller, can take this price.")
    return roll


def _too_late(view: RollView) -> Refusal:
    if view.barred:
        return Refusal(f"This roll's price can no longer be taken. {view.barred}")
    taken = view.roll.price_taken
    return Refusal("This price has been taken already." if taken else "This roll has no price.")
