"""The form that takes a price, and its reply."""

from collections.abc import Sequence

from bot.features.conditions.cards import condition_changed
from bot.features.conditions.play import ConditionChange
from bot.features.rolls.cards import roll_card, which_roll
from bot.features.rolls.play import Rolled
from bot.features.rolls.views import RollView
from bot.ui import phrases
from bot.ui.model import Field, Form, Reply
from bot.ui.presses import Press
from rules import Condition, limits


def form(views: Sequence[RollView], held: Condition | None) -> Form:
    """It opens on the Condition that is `held` already, so that a second wound heals none."""
    roll = views[0].roll
    price, fits = roll.price or "", len(roll.price or "") <= limits.NAME
    # Others may read a note, so a secret roll's price is not put there unasked.
    start = held or Condition(price[:1].upper() + price[1:] if fits else "")
    note = start.note or (None if fits or views[0].private else price)
    if not views[0].shows_sheet:
        seen_by = "Only the Storytellers will see it."
    elif roll.game_id is None:
        seen_by = "Only you will see it."
    else:
        seen_by = "This name will be public: everyone in the game can see it."
    steps = sorted(
        range(-limits.CONDITION_DICE, limits.CONDITION_DICE + 1), key=lambda n: (n > 0, abs(n))
    )
    dice = {str(n): phrases.dice_change(n) if n else "No change" for n in steps}
    fields = [
        Field(
            "name",
            "The Condition's name",
            "Soaked",
            start.name,
            max_length=limits.NAME,
            description=seen_by,
        ),
        Field(
            "dice",
            "Dice that it adds or removes",
            value=str(start.dice),
            required=False,
            choices=dice,
        ),
        Field(
            "traits",
            "Only pools with these traits",
            "dex, athletics",
            ", ".join(start.traits),
            required=False,
            description="Leave this empty for every pool that names a trait.",
        ),
        Field("note", "A note", value=note, required=False, max_length=limits.NOTE),
    ]
    which = which_roll([view.roll for view in views])
    return Form("Take the price", Press.PRICE_FORM.id(roll.card_id), [*which, *fields])


def taken(change: ConditionChange, on_card: Sequence[RollView]) -> Reply:
    return Reply([condition_changed(change)], update=roll_card(Rolled(on_card)))
