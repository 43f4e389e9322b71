"""Traits as text, for callers that cannot ask the player about a doubt."""

from collections.abc import Mapping

from rules import limits
from rules.character.sheet import Sheet
from rules.errors import Refusal
from rules.sheet_reader.findings import EXAMPLE, add_rating
from rules.sheet_reader.reader import find_traits, sheet_order, trait_lines

__all__ = ["EXAMPLE", "add_rating", "format_traits", "parse_traits", "sheet_order"]


def parse_traits(text: str, sheet: Sheet | None = None) -> dict[str, int]:
    """Read ratings by trait name. Refused, with every problem, unless all of it is sure.

    Names are shortened as in a pool. A name in double quotes is taken exactly as written,
    which is how to add a Skill that looks like a typo for another.
    """
    if len(text) > limits.SHEET_TEXT:
        raise Refusal(f"A sheet's text can have up to {limits.SHEET_TEXT:,} characters.")
    found = find_traits(text, sheet or Sheet())
    if refusal := found.refusal():
        raise refusal
    return found.traits


def format_traits(traits: Mapping[str, int]) -> str:
    """One trait a line, in a form that reads back surely for the same sheet."""
    return "\n".join(trait_lines(traits, Sheet(traits)))
