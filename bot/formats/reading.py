"""Reading a file that someone has attached: a game's export, a character's, or a sheet as text."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from typing import Any

from bot.formats import json_stream
from bot.formats.documents import VERSION
from bot.formats.fields import Fields
from bot.formats.json_stream import SMALLER_EXPORT, NotJson
from rules import (
    DEFAULT_RULES,
    Condition,
    HouseRules,
    Pool,
    Preference,
    Refusal,
    Row,
    Sheet,
    Talent,
    Term,
    limits,
)
from rules.character.conditions import checked_condition
from rules.character.sheet import find_name
from rules.character.talents import checked_talent
from rules.character.traits import HIGHEST_RATING, STOCK_TRAITS, checked_term_name
from rules.character.willpower import Willpower
from rules.sheet_reader import Reading, decode, read_sheet
from rules.sheet_reader.strict import add_rating, format_traits
from rules.syntax.lines import PoolContext, read_line
from rules.text import checked_name, checked_note, key, tidy
from storage.queries.characters import RESERVED_NAMES

__all__ = ["SMALLER_EXPORT", "CharacterFile", "GameFile", "character_file", "game_file"]

MOST_CHARACTERS = 300
LARGEST_BANK = 1_000_000
_LARGEST_SHEET = 2**17

_FORMATS = {
    "tenfold-game": "a whole game, which /game import reads",
    "tenfold-character": "one character, which /character import reads",
    "tenfold-user": "one person's data from /privacy export, which cannot be imported",
}


@dataclass(frozen=True)
class CharacterFile:
    reading: Reading
    sheet: Sheet
    """Its Talents and saved pools, if it is an export."""
    npc: bool = False


@dataclass(frozen=True)
class GameCharacter:
    name: str
    npc: bool
    user_id: int | None
    sheet: Sheet
    willpower: Willpower
    conditions: Sequence[Condition]


@dataclass(frozen=True)
class GameFile:
    name: str
    rules: HouseRules
    bank: int
    characters: Sequence[GameCharacter]


def character_file(data: bytes) -> CharacterFile:
    """A `/character export`, or a sheet saved as text, Markdown, CSV or some other JSON."""
    fields: dict[str, Any] = {}
    with suppress(NotJson):
        if not json_stream.is_zip(data):
            fields = json_stream.top_fields(data, ("format", "version", "character"))
    if not str(fields.get("format")).lower().startswith("tenfold-"):
        if len(data) > _LARGEST_SHEET:
            decode(data[:_LARGEST_SHEET])  # which names a file that is no text
            raise Refusal("That file is far too long to be a character sheet.")
        return CharacterFile(read_sheet(decode(data)), Sheet())
    character = _export(fields, "tenfold-character").object("character", "the character")
    sheet, name = sheet_from(character), checked_name(character.needed("name", str))
    reading = Reading(sheet.traits, (), (), name, format_traits(sheet.traits))
    return CharacterFile(reading, sheet, bool(character.optional("npc", bool)))


def game_file(data: bytes) -> GameFile:
    """A `/game export`, as JSON or zip. Its rolls and ledgers are passed over."""
    try:
        fields = json_stream.top_fields(
            data, ("format", "version", "game", "characters", "conditions")
        )
    except NotJson:
        raise Refusal(
            "That file is not whole, valid JSON. Attach the .json or .zip file that /game export "
            "gave you. Its .csv file holds only the rolls."
        ) from None
    export = _export(fields, "tenfold-game")
    game = export.object("game", "the game")
    rules = DEFAULT_RULES
    for setting, value in game.mapping("rules", str).items():
        with _about(f"the house rule {tidy(setting)[: limits.NAME]}"):
            rules = rules.changed(setting, value)
    bank = game.needed("bank", int)
    if abs(bank) > LARGEST_BANK:
        raise Refusal(f"A bank can hold up to {LARGEST_BANK:,} points, and this file's has more.")
    listed = export.objects("characters", "a character")
    if len(listed) > MOST_CHARACTERS:
        raise Refusal(f"A game can be imported with up to {MOST_CHARACTERS} characters.")
    conditions: dict[int | None, list[Fields]] = {}
    for condition in export.objects("conditions", "a Condition"):
        conditions.setdefault(condition.needed("character_id", int), []).append(condition)
    characters = [_character(each, conditions.get(each.optional("id", int), [])) for each in listed]
    return GameFile(checked_name(game.needed("name", str)), rules, bank, characters)


def _export(values: dict[str, Any], wanted: str) -> Fields:
    found = str(values.get("format")).lower()
    if found not in _FORMATS:
        raise Refusal("That file is not one of Tenfold's exports.")
    if found != wanted:
        raise Refusal(f"That file holds {_FORMATS[found]}.")
    export = Fields(values, "the export")
    if (version := export.needed("version", int)) > VERSION:
        raise Refusal(
            f"That file comes from a newer Tenfold: its format is version {str(version)[:9]}, and "
            f"this bot reads up to {VERSION}. Ask the bot's host to upgrade."
        )
    return export


def _character(fields: Fields, conditions: Sequence[Fields]) -> GameCharacter:
    name = checked_name(fields.needed("name", str))
    with _about(name):
        if key(name) in RESERVED_NAMES:
            raise Refusal("That name has a meaning of its own.")
        sheet = sheet_from(fields)
        willpower = _willpower(fields, sheet.max_willpower)
        held = {key(each.name): each for each in (_condition(c, sheet) for c in conditions)}
        if len(held) > limits.CONDITIONS:
            raise Refusal(f"A character can have up to {limits.CONDITIONS} Conditions.")
        user_id = fields.optional("user_id", str) or "0"
        if not (
            user_id.isascii() and user_id.isdecimal() and len(user_id) < 20 and int(user_id) < 2**63
        ):
            raise Refusal("Its user_id is not one of Discord's ids.")
        npc = bool(fields.optional("npc", bool))
    return GameCharacter(name, npc, int(user_id) or None, sheet, willpower, list(held.values()))


def _willpower(fields: Fields, maximum: int) -> Willpower:
    current = fields.needed("willpower", int)
    if not 0 <= current <= maximum:
        raise Refusal(f"Its Willpower must be from 0 to {maximum}.")
    shortfall, most = fields.optional("willpower_shortfall", int) or 0, 2 * HIGHEST_RATING
    if not 0 <= shortfall <= most:
        raise Refusal(f"Its willpower_shortfall must be from 0 to {most}.")
    return Willpower(current, maximum, shortfall)


def _condition(fields: Fields, sheet: Sheet) -> Condition:
    traits = fields.optional("traits", list) or []
    if len(traits) > 2 * limits.TRAITS or not all(isinstance(trait, str) for trait in traits):
        raise Refusal("A Condition's traits must be a short list of names.")
    # A Condition may name a Skill that the sheet has since lost.
    still_known = [trait for trait in traits if find_name(trait, sheet.trait_names)]
    lost = tuple(checked_term_name(trait) for trait in traits if trait not in still_known)
    name, dice = fields.needed("name", str), fields.optional("dice", int)
    checked = checked_condition(
        name, dice, ",".join(still_known), fields.optional("note", str), sheet
    )
    return replace(checked, traits=checked.traits + lost)


@contextmanager
def _about(subject: str) -> Iterator[None]:
    """Say where in the file a refusal's cause is. Its examples are for typing, so they go."""
    try:
        yield
    except Refusal as refusal:
        raise Refusal(f"Nothing was imported, because of {subject}. {refusal.message}") from None


# One term, as `str(Pool)` writes it. Parentheses nest in a reason.
_TERM = re.compile(r"([-+]) (?:(\d{1,2})|([^\d()]+?))(?: \((.+?)\))?(?= [-+] |$)")


def sheet_from(character: Fields) -> Sheet:
    traits: dict[str, int] = {}
    for name, rating in character.mapping("traits", int).items():
        known = find_name(name, (*STOCK_TRAITS, *traits))
        add_rating(traits, known or checked_term_name(name), rating)
    sheet = Sheet(traits)
    for talent in character.objects("talents", "a Talent"):
        sheet = sheet.with_talent(_talent(talent))
    return _with_saved(sheet, character.mapping("saved_pools", str))


def _talent(fields: Fields) -> Talent:
    tier, prefers = fields.needed("tier", str), fields.optional("prefers", str) or Preference.SIZE
    if tier.upper() not in Row.__members__ or prefers.lower() not in list(Preference):
        raise Refusal("A Talent's tier is pair, triple or four, and it prefers size or quality.")
    talent = Talent(
        fields.needed("name", str),
        Row[tier.upper()],
        fields.needed("effect", str),
        fields.optional("text", str),
        Preference(prefers.lower()),
        fields.optional("triple", str),
        fields.optional("four", str),
    )
    return checked_talent(talent)


def _with_saved(sheet: Sheet, texts: Mapping[str, str]) -> Sheet:
    """A saved pool may name a trait that its sheet has since lost, so it need not roll today."""
    bare = sheet
    for name, text in texts.items():
        sheet = sheet.with_saved(name, Pool((Term(1),)))  # which checks the name
        *_, name = sheet.saved
        sheet = replace(sheet, saved={**sheet.saved, name: _pool(text, bare)})
    return sheet


def _pool(text: str, sheet: Sheet) -> Pool:
    """As it was exported. One that was edited by hand is read as if it were typed."""
    exported = _as_exported(text)
    if exported and all(term.name in (None, *sheet.trait_names) for term in exported.terms):
        return exported
    try:
        return read_line(text, PoolContext(None, sheet)).pool.unrated()
    except Refusal:
        if exported:
            return exported
        raise


def _as_exported(text: str) -> Pool | None:
    if len(text) > limits.POOL_TERMS * (limits.NAME + limits.NOTE):
        return None
    signed, position = text if text.startswith("- ") else f"+ {text}", 0
    terms: list[Term] = []
    with suppress(Refusal):
        while len(terms) < limits.POOL_TERMS and (found := _TERM.match(signed, position)):
            sign, dice, name, reason = found.groups()
            terms.append(
                Term(
                    int(dice) if dice else None,
                    checked_term_name(name) if name else None,
                    checked_note(reason, "A reason"),
                    -1 if sign == "-" else 1,
                )
            )
            position = found.end() + 1
    pool = Pool(tuple(terms))
    return pool if terms and str(pool) == text else None
