"""What an import takes from an export. Fields that are not named here are passed over."""

from typing import Annotated, Any, TypeAlias

from msgspec import Meta, Struct

from bot.formats.json_input import Text
from rules import limits

VERSION = 1

Count: TypeAlias = Annotated[int, Meta(ge=0, le=10**12)]


class Kind(Struct):
    format: Any = None


class Version(Struct):
    version: int


class Talent(Struct):
    name: Text
    tier: Text
    effect: Text
    text: Text | None = None
    prefers: Text = ""
    triple: Text | None = None
    four: Text | None = None
    minor: Text | None = None
    strong: Text | None = None
    bigger: Text | None = None


class Character(Struct):
    name: Text
    npc: bool = False
    traits: dict[Text, int] = {}
    talents: list[Talent] = []
    saved_pools: dict[Text, Text] = {}


class CharacterExport(Struct):
    character: Character


class GameCharacter(Character, kw_only=True):
    id: int | None = None
    user_id: Text = ""
    willpower: int
    willpower_shortfall: int = 0


class Game(Struct):
    name: Text
    bank: int
    rules: dict[Text, Text] = {}
    ended_at: Text | None = None


class NotImported(Struct):
    open_calls: Count = 0
    open_complications: Count = 0
    secret_complications: Count = 0
    open_offers: Count = 0
    dismissals: Count = 0
    places: Count = 0
    board: bool = False


class GameExport(Struct):
    """All but its lists of objects, which are read item by item."""

    game: Game
    storytellers: list[Text] = []
    not_imported: NotImported | None = None


class Condition(Struct):
    character_id: int
    name: Text
    dice: int | None = None
    traits: Annotated[list[Text], Meta(max_length=2 * limits.TRAITS)] = []
    note: Text | None = None
    user_id: Text = ""
    channel_id: Text = ""
    roll_id: int | None = None


class Track(Struct):
    name: Text
    character_id: int | None = None
    size: int | None = None
    marks: int = 0
    hidden: bool = False
    removed: bool = False
