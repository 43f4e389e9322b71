"""Asking a Storyteller which character rolls."""

from collections.abc import Callable, Mapping

from bot.ui import notices, paging
from bot.ui.model import MOST_CHOICES, Card, Field, Menu, Option
from storage.records import Character

MYSELF = 0


def choices(characters: Mapping[str, Character], *, myself: bool = True) -> dict[int, str]:
    """Labels, by the ids of their characters."""
    own = {MYSELF: "As myself"} if myself else {}
    return own | {character.id: label for label, character in characters.items()}


def field(labels: Mapping[int, str], likely_id: int | None = None) -> Field:
    chosen = next(iter(labels)) if len(labels) == 1 else likely_id
    by_value = {str(number): label for number, label in labels.items()}
    return Field(
        "character", "Who rolls?", value=None if chosen is None else str(chosen), choices=by_value
    )


def menu(
    question: str,
    labels: Mapping[int, str],
    number: int,
    choose: Callable[[int], str],
    turn: Callable[[int], str],
) -> Card:
    """For more than a form can list. `choose` gives a character's id, and `turn` a page's."""
    options = [Option(label, choose(character_id)) for character_id, label in labels.items()]
    page = paging.page_of(list(labels.values()), number, 10_000, turn, MOST_CHOICES)
    return notices.choice(question, Menu("Choose a character", options[page.shown]), page.buttons)
