"""Taking the price of a roll."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from bot.features.closing.still_open import offers_price, why_closed
from bot.features.conditions.play import ConditionChange, Typed, already_has, put_on
from bot.features.rolls import views
from bot.features.rolls.views import RollView
from bot.features.tracks import play as tracks
from bot.features.tracks.play import Cost, TrackChange
from bot.request import rights, roll_lookup, visibility
from bot.request.context import reads, writes
from bot.request.scope import Scope
from rules import Condition, Refusal
from storage.queries import characters, rolls
from storage.queries.tracks import Track
from storage.records import Roll


@dataclass(frozen=True)
class Untaken:
    views: Sequence[RollView]
    """The rolls on a card whose price is still to be taken."""
    tracks: Sequence[Track]
    held: Condition | None
    """The Condition that the price names, if the character has it already."""
    price: str | None
    """None away from the roll's channel, since the form would carry its words here."""


@dataclass(frozen=True)
class OnTrack:
    """A price that is taken as marks."""

    name: str
    amount: int


@reads
def untaken(scope: Scope, card_id: int, roll_id: int) -> Untaken:
    """Without `roll_id`, any roll on the card is meant."""
    roll = _own_price(scope, roll_id or card_id)
    found = [roll] if roll_id else rolls.on_card_with(scope.tx, roll)
    if offered := [views.of_roll(scope, roll) for roll in found if offers_price(roll)]:
        character = characters.get(scope.tx, roll.character_id)
        return Untaken(
            offered,
            tracks.markable(scope, character, roll.game_id),
            already_has(scope, roll),
            visibility.roll_as_seen(scope, roll, private=False).price,
        )
    raise _too_late(next((roll for roll in found if roll.price_applies), found[0]))


@writes
def take(
    scope: Scope, roll_id: int, cost: Typed | OnTrack
) -> tuple[ConditionChange | TrackChange, list[RollView]]:
    """Turn a roll's price into a Condition, or into marks. Also returns the rolls on its card."""
    roll = _own_price(scope, roll_id)
    character = characters.get(scope.tx, roll.character_id)
    if not offers_price(roll) or character is None:
        raise _too_late(roll)
    change: ConditionChange | TrackChange
    if isinstance(cost, OnTrack):
        change = tracks.mark_for(scope, Cost(roll), character, cost.name, cost.amount)
    else:
        change = put_on(scope, character, roll.game_id, cost, roll)
    roll = rolls.save(scope.tx, replace(roll, price_taken=True))
    scope.mark_roll(roll)
    return change, views.of_card(scope, roll)


def _own_price(scope: Scope, roll_id: int) -> Roll:
    roll = roll_lookup.required(scope, roll_id, "its price cannot be taken")
    rights.check_may_pay_for(scope, roll, "take this price")
    return roll


def _too_late(roll: Roll) -> Refusal:
    if why := why_closed(roll):
        return Refusal(f"This roll's price can no longer be taken. {why}")
    taken = roll.price_taken
    return Refusal(
        "This price has been taken already." if taken else "No price applies to this roll."
    )
