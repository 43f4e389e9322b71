"""Traits as text, for callers that cannot ask the player about a doubt."""

from collections.abc import Mapping

from rules import limits
from rules.character.sheet import Sheet
from rules.character.traits import add_rating
from rules.errors import Refusal
from rules.sheet_reader.meanings import EXAMPLE
from rules.sheet_reader.reader import read_sheet, sheet_order, trait_lines
from rules.text import either

__all__ = ["EXAMPLE", "add_rating", "format_traits", "parse_traits", "sheet_order"]

_MOST_EXAMPLES = 4


def parse_traits(text: str, sheet: Sheet | None = None) -> dict[str, int]:
    """Read ratings by trait name. Refused, with every problem, unless all of it is sure.

    Names are shortened as in a pool. A name in double quotes is taken exactly as written,
    which is how to add a Skill that holds or resembles another.
    """
    if len(text) > limits.SHEET_TEXT:
        raise Refusal(f"A sheet's text can have up to {limits.SHEET_TEXT:,} characters.")
    reading = read_sheet(text, sheet)
    if reading.sure:
        return dict(reading.traits)
    lines = [f"“{skipped.text}”: {skipped.why}" for skipped in reading.skipped]
    examples = [example for skipped in reading.skipped for example in skipped.examples]
    for guess in reading.guesses:
        lines.append(f"“{guess.typed}”: Did you mean {guess.read_as}?")
        examples.append(guess.read_as)
    for unknown in (unknown for unknown in reading.unknown if not unknown.sure):
        like = f" Did you mean {either(unknown.like[:5])}?" if unknown.like else ""
        lines.append(f"“{unknown.name}” is not a known trait.{like} To add it, put it in quotes.")
        examples.append(f'"{unknown.name}" {reading.traits[unknown.name]}')
    raise Refusal("\n".join(lines), *list(dict.fromkeys(examples))[:_MOST_EXAMPLES])


def format_traits(traits: Mapping[str, int], sheet: Sheet | None = None) -> str:
    """One trait a line, in a form that reads back surely for `sheet`, or for one that has them."""
    return "\n".join(trait_lines(traits, sheet or Sheet(traits)))
