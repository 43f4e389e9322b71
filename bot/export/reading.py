"""Reading a file that someone has attached: a game's export, a character's, or a sheet as text."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from typing import Any

from bot.export import json_stream
from bot.export.documents import VERSION
from bot.export.fields import Fields
from bot.export.json_stream import SMALLER_EXPORT, NotJson
from bot.export.reading_sheets import sheet_from
from rules import DEFAULT_RULES, Condition, HouseRules, Refusal, Sheet, limits
from rules.conditions import checked_condition
from rules.sheet import find_name
from rules.sheet_reader import Reading, decode, read_sheet
from rules.sheet_text import format_traits
from rules.text import checked_name, key, tidy
from rules.traits import HIGHEST_RATING, checked_term_name
from rules.willpower import Willpower
from storage.characters import RESERVED_NAMES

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
