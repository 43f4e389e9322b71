"""From a sheet's text to a reading, and from traits back to text."""

import re
from collections.abc import Mapping
from itertools import islice

from rules import limits
from rules.character.sheet import Sheet
from rules.errors import Refusal
from rules.house.defaults import ATTRIBUTES
from rules.sheet_reader import glyphs, markup, phrases, rows, tables
from rules.sheet_reader.card import read_card
from rules.sheet_reader.entries import entries_of, with_rows_aligned, with_specialties_aside
from rules.sheet_reader.findings import EXAMPLE, Findings, Problem, Rated
from rules.sheet_reader.json_sheet import json_lines
from rules.sheet_reader.names import Meaning, Names
from rules.sheet_reader.reading import Reading
from rules.sheet_reader.tokens import tokenize
from rules.sheet_reader.vocabulary import COMPOUNDING, RATED, Role
from rules.sheet_reader.walk import Walk
from rules.text import key

LONGEST_TEXT = 20_000

# Work grows with the number of entries, and no real sheet has one for every few characters.
_ENTRIES_ALWAYS_READ = 500
_CHARACTERS_PER_ENTRY = 10


def read_sheet(text: str, sheet: Sheet | None = None, *, whole: bool = False) -> Reading:
    """Read whatever traits the text gives. Only a text that is too long is refused.

    `sheet` gives the character's names. With `whole`, the text replaces all of its traits, so
    its own Skills are known only by their exact names.
    """
    if len(text) > LONGEST_TEXT:
        raise Refusal(
            f"A sheet can have up to {LONGEST_TEXT:,} characters, and this has {len(text):,}. "
            "Keep only the part with the Attributes and Skills."
        )
    sheet = sheet or Sheet()
    found = find_traits(text, sheet, whole=whole)
    lines = trait_lines(found.traits, sheet)
    room = limits.SHEET_TEXT - len("\n".join(lines))
    for line in dict.fromkeys(found.doubted):
        room -= len(line) + 1
        if room >= 0:
            lines.append(line)
    return Reading(found.traits, found.skipped, found.guesses, found.name, "\n".join(lines))


def find_traits(text: str, sheet: Sheet, *, whole: bool = False) -> Findings:
    """Everything that the text holds, before it is made a reading or a refusal."""
    names = Names(sheet, whole=whole)
    text = markup.printable(text)
    card = read_card(text, names)
    lines = markup.plain(card.lines) if card else _plain_lines(text, names)
    walk = _walk(lines, names, max(_ENTRIES_ALWAYS_READ, len(text) // _CHARACTERS_PER_ENTRY))
    if card:
        return Findings(walk.found, card.name, sheet, whole=whole)
    # Saving nothing in silence would empty the sheet when the text replaces it.
    if not walk.found and text.strip(" \t\n,;"):
        walk.found.append(Problem(text, "There is no trait with its rating in this.", (EXAMPLE,)))
    return Findings(walk.found, walk.name, sheet, whole=whole)


def sheet_order(name: str) -> tuple[int, str]:
    """Attributes in their usual order, then Skills by name."""
    return (ATTRIBUTES.index(name) if name in ATTRIBUTES else len(ATTRIBUTES), key(name))


def trait_lines(traits: Mapping[str, int], sheet: Sheet) -> list[str]:
    """A line for each trait, with its name in quotes if it would not read back without."""
    names = Names(sheet)
    return [
        f"{name} {traits[name]}" if _reads_back(name, names) else f'"{name}" {traits[name]}'
        for name in sorted(traits, key=sheet_order)
    ]


def _plain_lines(text: str, names: Names) -> str:
    lines = json_lines(text, names)
    if lines is not None:
        return glyphs.drawn(markup.plain(lines))
    if "{" in text:  # in JSON that is broken, quotes do not insist on a new Skill
        text = text.replace('"', " ")
    text = glyphs.drawn(markup.plain(text))
    return tables.rewritten(rows.restored(text, names), names)


def _walk(text: str, names: Names, most: int = _ENTRIES_ALWAYS_READ) -> Walk:
    unread = entries_of(tokenize(text, names), names)
    entries = with_rows_aligned(list(phrases.split(list(islice(unread, most)), names)))
    walk = Walk(text, with_specialties_aside(entries, text), names)
    if rest := next(unread, None):
        why = "The text has too many parts, so Tenfold stopped reading here."
        walk.found.append(Problem(text[rest.span[0] :], why))
    return walk


def _reads_back(name: str, names: Names) -> bool:
    if names.exact(name) == name and re.fullmatch("[A-Za-z]{6,}", name):
        return True
    # With a known word in it, a name's reading can depend on the lines around it.
    words = key(name).split()
    plain_words = all(names.role(word) is Role.UNKNOWN for word in words)
    if not (plain_words or names.role(name) in RATED or COMPOUNDING.intersection(words)):
        return False
    match _walk(markup.plain(f"Wits 1\n{name} 1"), names).found:
        case [_, Rated(meaning=Meaning(name=read), sure=True)]:
            return read == name
    return False
