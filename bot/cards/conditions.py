"""Conditions, and taking an action's price."""

from collections.abc import Sequence
from dataclasses import replace

from bot.cards import phrases, pushes, rolled
from bot.cards.markup import escape, listed
from bot.cards.model import Card, Field, Footnote, Form, Reply, Tone
from bot.cards.presses import Press
from bot.play.conditions import ConditionChange
from bot.play.rolling import Rolled
from bot.play.views import RollView
from rules import Condition, limits


def changed(change: ConditionChange) -> Card:
    who, before, after = phrases.name(change.character), change.before, change.after
    if after is None:
        assert before is not None
        line = f"{who} no longer has the Condition **{escape(before.name)}**."
        return Card([line], None, private=change.private)
    verb = "'s Condition changes" if before else " takes a Condition"
    lines = [
        f"{who}{verb}: **{escape(after.name)}**",
        _effect(after),
        escape(after.note) if after.note else None,
        f"It was: {phrases.condition(before)}" if before else None,
        None if change.in_game else Footnote("It is your own note, and counts only outside games."),
    ]
    return Card(lines, Tone.PRESSURE, private=change.private)


def _effect(condition: Condition) -> str | None:
    if not condition.dice:
        return None
    names = [escape(trait) for trait in condition.traits]
    pools = f"pools with {listed(names, 'or')}" if names else "every pool that names a trait"
    return f"{phrases.dice_change(condition.dice)} on {pools}"


def price_form(views: Sequence[RollView]) -> Form:
    roll = views[0].roll
    price, fits = roll.price or "", len(roll.price or "") <= limits.NAME
    if roll.npc or roll.game_id is None:
        seen_by = "Only the Storytellers will see it." if roll.npc else "Only you will see it."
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
            price[:1].upper() + price[1:] if fits else None,
            max_length=limits.NAME,
            description=seen_by,
        ),
        Field("dice", "Dice that it adds or removes", required=False, choices=dice),
        Field(
            "traits",
            "Only pools with these traits",
            "dex, athletics",
            required=False,
            description="Leave this empty for every pool that names a trait.",
        ),
        # Others may read a note, so a secret roll's price is not put there unasked.
        Field(
            "note",
            "A note",
            value=None if fits or roll.secret else price,
            required=False,
            max_length=limits.NOTE,
        ),
    ]
    which = pushes.which_roll([view.roll for view in views])
    return Form("Take the price", Press.PRICE_FORM.id(roll.card_id), [*which, *fields])


def price_taken(change: ConditionChange, on_card: Sequence[RollView]) -> Reply:
    said = changed(change)
    if on_card[0].roll.secret:
        said = replace(said, private=True)
    return Reply([said], update=rolled.card(Rolled(on_card)))
