"""Choosing a character or a game by name. A suggestion's label is always a valid choice."""

from collections import Counter
from collections.abc import Sequence
from typing import TypeVar

from rules import Refusal
from rules.text import either, key, near_miss, tidy
from storage.records import Character, Game

Named = TypeVar("Named", Character, Game)


def labelled(things: Sequence[Named], first: Sequence[Named] = ()) -> dict[str, Named]:
    """Each thing by its name, with its number where names collide. `first` keep theirs bare."""
    taken = {thing.id for thing in first}
    rest: list[Named] = [thing for thing in things if thing.id not in taken]
    uses = Counter(key(thing.name) for thing in (*first, *rest))
    labels = {thing.name: thing for thing in first}
    return labels | {_numbered(t) if uses[key(t.name)] > 1 else t.name: t for t in rest}


def pick(text: str, labels: dict[str, Named], what: str) -> Named:
    wanted = key(text)
    for label, thing in labels.items():
        if wanted in (key(label), key(_numbered(thing))):
            return thing
    if namesakes := [label for label, thing in labels.items() if key(thing.name) == wanted]:
        raise Refusal(f"More than one has that name. Choose {either(namesakes[:5])}.")
    close = near_miss(text[:100], labels)
    hint = f"Did you mean {close}?" if close else "Pick one of the suggestions." if labels else ""
    raise Refusal(f"You have no {what} called “{tidy(text)[:100]}” to choose here. {hint}".strip())


def _numbered(thing: Character | Game) -> str:
    return f"{thing.name} [{thing.id}]"
