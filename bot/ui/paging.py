"""Long lists, a page at a time."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import groupby

from bot.ui.markup import how_many_fit
from bot.ui.model import Button, Card, Footnote, Form, Menu, Option, Reply, Style


@dataclass(frozen=True)
class Page:
    """The part of a list that one message shows."""

    number: int
    shown: slice
    buttons: Sequence[Button]
    note: Footnote | None


def page_of(
    items: Sequence[str], number: int, room: int, press: Callable[[int], str], most: int = 25
) -> Page:
    """Page `number`, from 0. `press` gives the id of the button for another page."""
    starts = [0]
    while (end := starts[-1] + how_many_fit(items[starts[-1] :][:most], room)) < len(items):
        starts.append(end)
    number = min(number, len(starts) - 1)  # the list may have shrunk since the button was made
    buttons = [
        Button(label, press(other), Style.QUIET)
        for label, other in (("Previous", number - 1), ("Next", number + 1))
        if 0 <= other < len(starts)
    ]
    note = Footnote(f"Page {number + 1} of {len(starts)}") if buttons else None
    return Page(number, slice(starts[number], [*starts, len(items)][number + 1]), buttons, note)


@dataclass(frozen=True)
class Item:
    """One entry in a list that has sections."""

    section: str | None
    text: str
    option: Option | None = None
    """What can be done about it."""


@dataclass(frozen=True)
class Listing:
    lines: Sequence[str]
    menu: Menu | None
    buttons: Sequence[Button]
    note: Footnote | None


def listing(items: Sequence[Item], number: int, room: int, press: Callable[[int], str]) -> Listing:
    """As `page_of`, with each section under its title, on every page that it reaches."""
    page = page_of([item.text for item in items], number, room, press)
    lines: list[str] = []
    for section, within in groupby(items[page.shown], lambda item: item.section):
        lines += [f"**{section}**"] if section else []
        lines += (item.text for item in within)
    options = {item.option.id: item.option for item in items[page.shown] if item.option}
    menu = Menu("Do one of these", list(options.values()), press(page.number)) if options else None
    return Listing(lines, menu, page.buttons, page.note)


def newest_and_older(newest: str | None, older: str | None) -> list[Button]:
    """The buttons of a list that runs back in time, from their ids."""
    wanted = (("Newest", newest), ("Older", older))
    return [Button(label, press, Style.QUIET) for label, press in wanted if press]


def turned(page: Card | Form) -> Reply | Form:
    """Another page of a list of choices, or their form if they fit in one by now."""
    return Reply(update=page) if isinstance(page, Card) else page
