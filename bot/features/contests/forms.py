"""The forms behind Oppose, Soak and Mark."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from bot.features.contests.marking import Unmarked
from bot.features.contests.play import Question
from bot.features.rolls import who_rolls
from bot.features.rolls.cards import which_roll, which_roll_first
from bot.features.rolls.views import RollView
from bot.features.tracks import lookup
from bot.features.tracks.cards import track_field
from bot.features.verdicts.cards import what_gets_through
from bot.ui import phrases
from bot.ui.markup import clip, dotted
from bot.ui.model import MOST_CHOICES, Card, Field, Form
from bot.ui.presses import Press
from rules import CoreRoll, limits
from storage.queries.tracks import Track


def _pool(question: Question, hint: str) -> Field:
    return Field("pool", "Your pool", hint, question.pool, max_length=limits.POOL_TEXT)


def oppose(question: Question, page: int = 0) -> Form | Card:
    """The form, or first a list of characters if there are too many for it."""
    first, choices = question.views[0].roll, who_rolls.choices(question.characters)
    if len(choices) > MOST_CHOICES:
        choose, turn = partial(Press.OPPOSE.id, first.id), partial(Press.OPPOSE_PAGE.id, first.id)
        return who_rolls.menu("Who opposes this roll?", choices, page, choose, turn)
    fields = [_pool(question, "5, or dex + athletics"), *_which_to_oppose(question.views)]
    if question.characters:
        return Form(
            "Oppose roll",
            Press.OPPOSE_FORM.id(first.id),
            [*fields, who_rolls.field(choices, question.likely_id)],
        )
    return Form("Oppose roll", Press.OPPOSE_FORM.id(first.id, question.likely_id), fields)


def _which_to_oppose(views: Sequence[RollView]) -> list[Field]:
    waiting = next((view.roll for view in views if view.offers_oppose and not view.opened), None)
    labels = {str(view.roll.id): _label(view) for view in views}
    return [replace(f, choices=labels) for f in which_roll([v.roll for v in views], waiting)]


def _label(view: RollView) -> str:
    roll = view.roll
    assert isinstance(roll.result, CoreRoll)
    state = "answered" if view.opened else "failed" if roll.result.margin < 0 else None
    return clip(dotted(roll.tag, roll.character_name, phrases.successes(roll.result), state), 100)


def soak(question: Question) -> Form:
    found = [view.roll for view in question.views]
    fields = [_pool(question, "3, or stamina + 1 armour"), *which_roll(found, found[0])]
    return Form("Soak", Press.SOAK_FORM.id(found[0].card_id), fields)


def mark(found: Unmarked) -> Form | Card:
    if len(found.views) > 1:
        return which_roll_first("Which roll's loss do you mark?", found.views, Press.MARK)
    [view] = found.views
    assert view.entered is not None
    through = view.entered.contest.gets_through
    hint = "Wounds" if view.shows_sheet else f"Wounds, or {view.roll.character_name} 2"
    label = "Or name a new track" if found.tracks else "Name a new track"
    fields = [
        *_known_tracks(found.tracks),
        Field("name", label, hint, required=not found.tracks, max_length=limits.NAME),
        Field(
            "amount",
            "Marks",
            value=str(through),
            max_length=5,
            description=f"{what_gets_through(through)}.",
        ),
        Field(
            "size",
            "A new track's size",
            "Leave this empty for no limit",
            required=False,
            max_length=4,
        ),
    ]
    return Form(
        "Mark a track", Press.MARK_FORM.id(view.roll.card_id, view.roll.id, through), fields
    )


def _known_tracks(found: Sequence[Track]) -> list[Field]:
    if not found:
        return []
    field, own = (
        track_field(found, "Which track?", required=False),
        [t for t in found if t.character],
    )
    return [
        replace(field, value=lookup.choice(own[0])) if len(own) == 1 and field.choices else field
    ]
