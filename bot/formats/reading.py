"""Reading a character's export or a sheet as text, and telling Tenfold's files apart."""

from contextlib import suppress
from dataclasses import dataclass

from bot.formats import models
from bot.formats.documents import VERSION
from bot.formats.json_input import JsonObject, NotJson
from bot.formats.sheets import sheet_from
from bot.formats.text import NotText, decode
from rules import Refusal, Sheet
from rules.sheet_reader import Reading, read_sheet
from rules.sheet_reader.markup import unfenced
from rules.sheet_reader.strict import format_traits
from rules.text import checked_name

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


def character_file(data: bytes) -> CharacterFile:
    """A `/character export`, or a sheet saved as text, Markdown, CSV or some other JSON."""
    try:
        text = decode(data)
    except NotText as kind:
        raise Refusal(
            f"This file is {kind}, which Tenfold cannot read. "
            "Save the sheet as plain text or CSV, or copy its text and paste it."
        ) from None
    with suppress(NotJson):
        if _format(export := JsonObject(unfenced(text))).startswith("tenfold-"):
            return _exported_character(export)
    return CharacterFile(read_sheet(text), Sheet())


def _exported_character(export: JsonObject) -> CharacterFile:
    check_format(export, "tenfold-character")
    character = export.read(models.CharacterExport).character
    sheet, name = sheet_from(character), checked_name(character.name)
    reading = Reading(sheet.traits, (), (), name, format_traits(sheet.traits, Sheet()))
    return CharacterFile(reading, sheet, character.npc)


def _format(export: JsonObject) -> str:
    return str(export.read(models.Kind).format).lower()


def check_format(export: JsonObject, wanted: str) -> None:
    found = _format(export)
    if found not in _FORMATS:
        raise Refusal("That file is not one of Tenfold's exports.")
    if found != wanted:
        raise Refusal(f"That file holds {_FORMATS[found]}.")
    if (version := export.read(models.Version).version) > VERSION:
        raise Refusal(
            f"That file comes from a newer Tenfold: its format is version {str(version)[:9]}, and "
            f"this bot reads up to {VERSION}. Ask the bot's host to upgrade."
        )
