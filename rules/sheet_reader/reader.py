"""From a sheet's text to a reading, and from traits back to text."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from rules import limits
from rules.character.sheet import Sheet
from rules.character.traits import STOCK_TRAITS, add_rating
from rules.errors import Refusal
from rules.house.defaults import ATTRIBUTES
from rules.sheet_reader import glyphs, markup, tables
from rules.sheet_reader.card import card_lines
from rules.sheet_reader.entries import entries_of
from rules.sheet_reader.json_sheet import read_json
from rules.sheet_reader.meanings import EXAMPLE, Rated, clipped, meanings
from rules.sheet_reader.names import Names, Role
from rules.sheet_reader.reading import Guess, Reading, Skipped, Unknown
from rules.sheet_reader.tokens import tokenize
from rules.text import checked_name, key

LONGEST_TEXT = 20_000

# Work grows with the number of tokens, and no real sheet has one for every few characters.
_MOST_TOKENS = 6000
_NAME = re.compile(
    r"^\W*(?:(?:character|char|full) )?name[` ]*[:=,;|\t][` \t\"]*([^\n,;|\t`\"(]+?)"
    r"(?= {2}| \w+:|[,;|\t`\"(]|$)|\A#+ ([^\n\d]+)$",
    re.IGNORECASE | re.MULTILINE,
)


@dataclass(frozen=True)
class _Lines:
    """A text of any layout as plain lines."""

    text: str
    name: str | None
    is_list: bool
    unread: Sequence[Skipped] = ()


def read_sheet(text: str, sheet: Sheet | None = None, *, whole: bool = False) -> Reading:
    """Read whatever traits the text gives. Only one too long, or a damaged export, is refused.

    `sheet` gives the character's names. With `whole`, the text replaces all of its traits, so
    its own Skills are known only by their exact names.
    """
    sheet = sheet or Sheet()
    names = Names(sheet, whole=whole)
    lines = _lines_of(text, names)
    found, plain = _found(lines.text, names)
    if not found and clipped(text).strip(" ,;"):  # it would empty a sheet that it replaces
        found = [Skipped(clipped(text), "There is no trait with its rating in this.", (EXAMPLE,))]
    traits = _accepted(found, sheet, whole=whole)
    rated = [item for item in dict.fromkeys(found) if isinstance(item, Rated)]
    skipped = [item for item in dict.fromkeys(found) if isinstance(item, Skipped)]
    skipped = [*sorted(skipped, key=lambda item: not item.names_a_trait), *lines.unread]
    guesses = [Guess(r.typed, f"{r.name} {r.rating}") for r in rated if not (r.sure or r.unknown)]
    unknown = {}
    for item in (item for item in rated if item.unknown and item.name in traits):
        like = tuple(names.like(item.name))
        sure = item.sure and plain and lines.is_list and not like
        unknown[item.name] = Unknown(item.name, like, sure)
    editable = trait_lines({n: r for n, r in traits.items() if n not in unknown}, sheet)
    editable += trait_lines({name: traits[name] for name in unknown}, sheet, insist=False)
    editable += (item.text for item in skipped if item.names_a_trait)
    fitting = ("\n".join(editable) + "\n")[: limits.SHEET_TEXT + 1].rpartition("\n")[0]
    name = None
    with suppress(Refusal):
        name = checked_name(lines.name or "")
    return Reading(traits, tuple(skipped), tuple(guesses), name, fitting, tuple(unknown.values()))


def sheet_order(name: str) -> tuple[int, str]:
    """Attributes in their usual order, then Skills by name."""
    return (ATTRIBUTES.index(name) if name in ATTRIBUTES else len(ATTRIBUTES), key(name))


def trait_lines(traits: Mapping[str, int], sheet: Sheet, *, insist: bool = True) -> list[str]:
    """A line for each trait, with its name in quotes if it would not read back without.

    With `insist`, it must read back as a known name.
    """
    names = Names(sheet)

    def reads_back(name: str) -> bool:
        match _found(markup.plain(f"Wits 1\n{name} 1"), names)[0]:
            case [_, Rated(sure=True) as read]:
                return read.name == name and not (insist and read.unknown)
        return False

    return [
        (name if name in STOCK_TRAITS or reads_back(name) else f'"{name}"') + f" {traits[name]}"
        for name in sorted(traits, key=sheet_order)
    ]


def _lines_of(text: str, names: Names) -> _Lines:
    if document := read_json(markup.unfenced(text), names, long=len(text) > LONGEST_TEXT):
        why = "Only the parts that hold Attributes and Skills are read."
        unread = [Skipped(clipped(part), why) for part in dict.fromkeys(document.unread) if part]
        lines = _short_enough("\n".join(document.lines))
        return _Lines(glyphs.drawn(markup.plain(lines)), document.name, False, unread)
    text = markup.printable(_short_enough(text))
    if card := card_lines(text, names):
        return _Lines(markup.plain(card[1]), card[0], False)
    broken_json = "{" in text  # its quotes do not insist on a new Skill
    text = glyphs.drawn(markup.plain(text.replace('"', " ") if broken_json else text))
    text, had_table = tables.rewritten(text, names)
    given = (found[1] or found[2] for found in _NAME.finditer(text))
    name = next((name for name in given if names.role(name) is Role.UNKNOWN), None)
    return _Lines(text, name, not had_table and not broken_json)


def _short_enough(text: str) -> str:
    if len(text) > LONGEST_TEXT:
        raise Refusal(
            f"That is too long. A sheet can have up to {LONGEST_TEXT:,} characters, and this has "
            f"{len(text):,}. Keep only the part with the Attributes and Skills."
        )
    return text


def _found(text: str, names: Names) -> tuple[list[Rated | Skipped], bool]:
    """What each part of the text is, and whether it is a plain list of names and ratings."""
    tokens = tokenize(text, names)
    entries = entries_of(tokens[:_MOST_TOKENS], names)
    found = list(meanings(text, entries, names))
    # With only spaces between the entries, `Merits Allies 2` could be one name or two.
    parted = all(entry.after for entry in entries[1:])
    plain = len(found) == len(entries) and all(
        "+" not in e.after and (parted or len(e.words) < 2 or e.role is not Role.UNKNOWN)
        for e in entries
    )
    if len(tokens) > _MOST_TOKENS:
        why = "The text has too many parts, so Tenfold stopped reading here."
        found.append(Skipped(clipped(text[tokens[_MOST_TOKENS].start :]), why))
    return found, plain


def _accepted(found: list[Rated | Skipped], sheet: Sheet, *, whole: bool) -> dict[str, int]:
    """The traits that the sheet can take. The others become skipped parts of `found`."""
    traits: dict[str, int] = {}
    saved = {key(pool) for pool in sheet.saved}
    spellings = {} if whole else {key(trait): trait for trait in sheet.traits}
    rated = [(at, item) for at, item in enumerate(found) if isinstance(item, Rated)]
    # What is known and sure goes in first, so that nothing else takes its place.
    for at, item in sorted(rated, key=lambda pair: (pair[1].unknown, not pair[1].sure)):
        name = spellings.get(key(item.name), item.name)
        try:
            if key(name) in saved:
                raise Refusal("This is the name of a saved pool. Remove that pool first.")
            if key(name) not in spellings and len(spellings) >= limits.TRAITS:
                raise Refusal(f"A sheet holds up to {limits.TRAITS} traits.")
            repeated = name in traits
            add_rating(traits, name, item.rating)
            spellings[key(name)] = name
            if repeated:  # which settles any doubt about it
                found[at] = replace(item, sure=True, unknown=False)
        except Refusal as refusal:
            found[at] = Skipped(item.typed, refusal.message, refusal.examples, not item.unknown)
    return traits
