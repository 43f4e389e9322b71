"""Traits as text: `Dexterity 3, Firearms 3` and the other ways that people write them."""

import re
from collections.abc import Iterator, Mapping

from rules import limits
from rules.errors import Refusal
from rules.house import ATTRIBUTES
from rules.sheet import Sheet, find_name
from rules.text import either, key, keyboard_forms, near_miss, tidy
from rules.traits import (
    ABBREVIATIONS,
    HIGHEST_RATING,
    WILLPOWER_WORDS,
    checked_term_name,
    is_wordlike,
    run_together,
    traits_meant,
)

EXAMPLE = "Dexterity 3, Firearms 3"

_FILLED, _EMPTY = "●•⬤", "○◯◦"
_ENTRY = re.compile(
    rf"([^\d:=({_FILLED}{_EMPTY}]+)[:=]? ?\(?(\d+|[{_FILLED}{_EMPTY}]+)(?:/5)?\)?(?:\.(?!\d))? ?"
)
# Words around a name that are no part of it, as in `and dex to 3`, or on a copied sheet.
_FILLER = re.compile(r"^(?:and|&|attributes|skills) |(?: to| is| at| -|\.) $", re.IGNORECASE)


def parse_traits(text: str, sheet: Sheet | None = None) -> dict[str, int]:
    """Read ratings by trait name. One bad entry refuses the whole text.

    Names are shortened as in a pool. A name in double quotes is taken exactly as written,
    which is how to add a Skill that looks like a typo for another.
    """
    if len(text) > limits.SHEET_TEXT:
        raise Refusal(f"A sheet's text can have up to {limits.SHEET_TEXT:,} characters.")
    known = (sheet or Sheet()).trait_names
    traits: dict[str, int] = {}
    for word, rating in _entries(text):
        name = _trait_name(word, rating, known)
        add_rating(traits, find_name(name, traits) or name, rating)
    return traits


def add_rating(traits: dict[str, int], name: str, rating: int) -> None:
    lowest = 1 if name in ATTRIBUTES else 0
    if not lowest <= rating <= HIGHEST_RATING:
        raise Refusal(f"{name} runs from {lowest} to {HIGHEST_RATING}.", f"{name} 3")
    if traits.setdefault(name, rating) != rating:
        raise Refusal(f"{name} is given twice, as {traits[name]} and as {rating}. Keep one.")
    if len(traits) > limits.TRAITS:
        raise Refusal(f"A sheet holds up to {limits.TRAITS} traits.")


def format_traits(traits: Mapping[str, int]) -> str:
    """One trait a line, in a form that `parse_traits` reads back for the same sheet."""
    written = {name: f'"{name}"' if _FILLER.search(f"{name} ") else name for name in traits}
    return "\n".join(f"{written[name]} {traits[name]}" for name in sorted(traits, key=sheet_order))


def sheet_order(name: str) -> tuple[int, str]:
    """Attributes in their usual order, then Skills by name."""
    return (ATTRIBUTES.index(name) if name in ATTRIBUTES else len(ATTRIBUTES), key(name))


def _entries(text: str) -> Iterator[tuple[str, int]]:
    for chunk in re.split(r"[,;|·、\r\n]", keyboard_forms(text)):
        # A pasted list's bullet or heading.
        chunk = re.sub(r"(?i)^[-*•] |^(attributes|skills)(:|$) ?", "", tidy(chunk))
        position = 0
        while position < len(chunk):
            entry = _ENTRY.match(chunk, position)
            if entry is None:
                rest = chunk[position:][: limits.NAME]
                raise Refusal(f"“{rest}” is not a trait followed by its rating.", EXAMPLE)
            rating = entry[2]
            dots = sum(dot in _FILLED for dot in rating)
            name = _FILLER.sub("", entry[1]).strip()
            if not name or not is_wordlike(name.strip('"') or name):
                raise Refusal(
                    f"“{entry[0].strip()[: limits.NAME]}” is not a trait and its rating.", EXAMPLE
                )
            yield name, int(rating) if rating.isdecimal() else dots
            position = entry.end()


def _trait_name(word: str, rating: int, known: list[str]) -> str:
    if key(word) in WILLPOWER_WORDS:
        raise Refusal("Willpower is Composure + Resolve: set those.", "Composure 3, Resolve 2")
    if len(word) > 2 and word[0] == word[-1] == '"':
        return find_name(word[1:-1], known) or _new_skill(word[1:-1])
    meant = traits_meant(word, known)
    if len(meant) == 1:
        return meant[0]
    name = _new_skill(word)
    if halves := run_together(word, known):
        meant = [f"{halves[0]} 2, {halves[1]}"]
    elif not meant and (close := _attribute_among(word) or near_miss(word, known)):
        meant = [close]
    if meant:
        raise Refusal(
            f"Did you mean {either(meant[:5])}? To add “{name}” as a new Skill, put it in quotes.",
            f"{meant[0]} {rating}",
            f'"{name}" {rating}',
        )
    return name


def _attribute_among(words: str) -> str | None:
    """`set dex` is far more likely Dexterity than a new Skill."""
    named = {key(attribute): attribute for attribute in ATTRIBUTES} | ABBREVIATIONS
    return next((named[word] for word in key(words).split() if word in named), None)


def _new_skill(word: str) -> str:
    name = checked_term_name(word)
    if not name.islower():
        return name
    capitalised = " ".join(part.capitalize() for part in name.split())
    return capitalised if key(capitalised) == key(name) else name
