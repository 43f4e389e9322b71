"""Using a Talent on a high match."""

from dataclasses import replace

from bot.features.rolls import views
from bot.features.rolls.views import RollView
from bot.request import rights, roll_lookup
from bot.request.context import reads, writes
from bot.request.rights import who_acts_for
from bot.request.scope import Scope
from rules import Refusal
from storage.queries import rolls
from storage.records import Roll


@reads
def on_offer(scope: Scope, roll_id: int, *, whole_card: bool) -> list[RollView]:
    """The rolls whose Talent is still to be chosen: this one, or all those on its card."""
    roll = _own_roll(scope, roll_id)
    found = views.of_card(scope, roll) if whole_card else [views.of_roll(scope, roll)]
    if offered := [view for view in found if view.offers_talent]:
        return offered
    raise _too_late(next((view for view in found if view.roll.openings), found[0]))


@writes
def use(scope: Scope, roll_id: int, number: int) -> tuple[Roll, list[RollView]]:
    """Use the `number`th of a roll's Talents, from 1. Returns the roll, and those on its card."""
    roll = _own_roll(scope, roll_id)
    view = views.of_roll(scope, roll)
    if not view.offers_talent or not 1 <= number <= len(roll.openings):
        raise _too_late(view)
    roll = rolls.save(scope.tx, replace(roll, talent_used=roll.openings[number - 1].talent.name))
    scope.mark_roll(roll)
    return roll, views.of_card(scope, roll)


def _own_roll(scope: Scope, roll_id: int) -> Roll:
    roll = roll_lookup.by_id(scope, roll_id)
    if roll is None:
        raise Refusal("That roll is no longer stored, so no Talent can be used on it.")
    if not rights.acts_for(scope, roll):
        raise Refusal(f"Only {who_acts_for(roll)} can use a Talent on this roll.")
    return roll


def _too_late(view: RollView) -> Refusal:
    if view.barred:
        return Refusal(f"No Talent can be used on this roll any more. {view.barred}")
    if view.roll.talent_used:
        return Refusal(f"A roll takes one Talent, and this one has used {view.roll.talent_used}.")
    return Refusal("This roll does not make that Talent available.")
