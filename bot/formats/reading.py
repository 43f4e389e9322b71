"""Reading a file that someone has attached: a game's export, a character's, or a sheet as text."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace

from bot.formats import models
from bot.formats.documents import VERSION
from bot.formats.json_input import JsonObject, NotJson, unzipped
from bot.formats.sheets import sheet_from
from bot.formats.text import NotText, decode
from rules import DEFAULT_RULES, Condition, HouseRules, Refusal, Sheet, limits
from rules.character.conditions import checked_condition
from rules.character.traits import HIGHEST_RATING, checked_term_name
from rules.character.willpower import Willpower
from rules.sheet_reader import Reading, read_sheet
from rules.sheet_reader.json_sheet import refuse_damaged_export
from rules.sheet_reader.markup import unfenced
from rules.sheet_reader.strict import format_traits
from rules.text import checked_name, key, tidy
from storage.queries.characters import RESERVED_NAMES
from storage.queries.tracks import Track

MOST_CHARACTERS = 300
LARGEST_BANK = 1_000_000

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
    id: int | None
    """What the file's other lists call it."""
    name: str
    npc: bool
    user_id: int | None
    sheet: Sheet
    willpower: Willpower


@dataclass(frozen=True)
class GameFile:
    name: str
    rules: HouseRules
    bank: int
    characters: Sequence[GameCharacter]
    export: JsonObject
    """For its other lists, which have not been read yet."""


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
    _check_format(export, "tenfold-character")
    character = export.read(models.CharacterExport).character
    sheet, name = sheet_from(character), checked_name(character.name)
    reading = Reading(sheet.traits, (), (), name, format_traits(sheet.traits, Sheet()))
    return CharacterFile(reading, sheet, character.npc)


def game_file(data: bytes) -> GameFile:
    """A `/game export`, as JSON or zip."""
    text = ""
    try:
        export = JsonObject(text := unfenced(decode(unzipped(data))))
    except (NotJson, NotText):
        refuse_damaged_export(text)
        raise Refusal(
            "That file is not whole, valid JSON. Attach the .json or .zip file that /game export "
            "gave you. Its .csv file holds only the rolls."
        ) from None
    _check_format(export, "tenfold-game")
    given = export.read(models.GameExport)
    game, rules = given.game, DEFAULT_RULES
    for setting, value in game.rules.items():
        with _about(f"the house rule {tidy(setting)[: limits.NAME]}"):
            rules = rules.changed(setting, value)
    if abs(game.bank) > LARGEST_BANK:
        raise Refusal(f"A bank can hold up to {LARGEST_BANK:,} points, and this file's has more.")
    if len(given.characters) > MOST_CHARACTERS:
        raise Refusal(f"A game can be imported with up to {MOST_CHARACTERS} characters.")
    characters = list(map(_character, given.characters))
    return GameFile(checked_name(game.name), rules, game.bank, characters, export)


def _format(export: JsonObject) -> str:
    return str(export.read(models.Kind).format).lower()


def _check_format(export: JsonObject, wanted: str) -> None:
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


def _character(given: models.GameCharacter) -> GameCharacter:
    name, user_id = checked_name(given.name), given.user_id or "0"
    with _about(name):
        if key(name) in RESERVED_NAMES:
            raise Refusal("That name has a meaning of its own.")
        sheet = sheet_from(given)
        if not 0 <= given.willpower <= sheet.max_willpower:
            raise Refusal(f"Its Willpower must be from 0 to {sheet.max_willpower}.")
        if not 0 <= given.willpower_shortfall <= 2 * HIGHEST_RATING:
            raise Refusal(f"Its willpower_shortfall must be from 0 to {2 * HIGHEST_RATING}.")
        if not (
            user_id.isascii() and user_id.isdecimal() and len(user_id) < 20 and int(user_id) < 2**63
        ):
            raise Refusal("Its user_id is not one of Discord's ids.")
    willpower = Willpower(given.willpower, sheet.max_willpower, given.willpower_shortfall)
    return GameCharacter(given.id, name, given.npc, int(user_id) or None, sheet, willpower)


def conditions_in(file: GameFile) -> list[list[Condition]]:
    """Those of each character, in the order of `file.characters`."""
    # Of several with one name the last counts, so copies cost no checks.
    named: dict[int | None, dict[str, models.Condition]] = defaultdict(dict)
    for each in file.export.read(models.Conditions).conditions:
        named[each.character_id][key(each.name[: 2 * limits.NAME])] = each
    held = []
    for character in file.characters:
        with _about(character.name):
            if len(named[character.id]) > limits.CONDITIONS:
                raise Refusal(f"A character can have up to {limits.CONDITIONS} Conditions.")
            held.append([_condition(c, character.sheet) for c in named[character.id].values()])
    return held


def _condition(given: models.Condition, sheet: Sheet) -> Condition:
    # A Condition may name a Skill that the sheet has since lost.
    known = set(map(key, sheet.trait_names))
    kept = ",".join(trait for trait in given.traits if key(trait) in known)
    lost = tuple(checked_term_name(trait) for trait in given.traits if key(trait) not in known)
    checked = checked_condition(given.name, given.dice, kept, given.note, sheet)
    return replace(checked, traits=checked.traits + lost)


def tracks_in(file: GameFile) -> list[tuple[int | None, Track]]:
    """Each with its character's position in `file.characters`, or None for the game's own."""
    positions = {each.id: n for n, each in enumerate(file.characters)} | {None: None}
    named: dict[tuple[int | None, bool], dict[str, models.Track]] = defaultdict(dict)
    for each in file.export.read(models.Tracks).tracks:
        if each.character_id in positions and not each.removed:
            owner = positions[each.character_id]
            named[owner, each.hidden][key(each.name[: 2 * limits.NAME])] = each
    if any(len(held) > limits.TRACKS for held in named.values()):
        with _about("its tracks"):
            raise Refusal(f"A game or a character can have up to {limits.TRACKS}.")
    return [(owner, _track(each)) for (owner, _), held in named.items() for each in held.values()]


def _track(given: models.Track) -> Track:
    with _about(f"the track {tidy(given.name[: limits.NAME])}"):
        track = Track(None, None, checked_name(given.name), given.size, given.hidden, given.marks)
        if given.size is not None and not 1 <= given.size <= limits.AMOUNT:
            raise Refusal(f"Its size must be from 1 to {limits.AMOUNT:,}.")
        if not 0 <= track.marks <= track.most:
            raise Refusal(f"Its marks must be from 0 to {track.most:,}.")
    return track


@contextmanager
def _about(subject: str) -> Iterator[None]:
    """Say where in the file a refusal's cause is. Its examples are for typing, so they go."""
    try:
        yield
    except Refusal as refusal:
        raise Refusal(f"Nothing was imported, because of {subject}. {refusal.message}") from None
