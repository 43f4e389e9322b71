"""The plain values that several of storage's modules share."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from enum import IntEnum, StrEnum

from rules import (
    Action,
    CoreRoll,
    HouseRules,
    Opening,
    Pool,
    Sheet,
    Stakes,
    System,
    Talent,
)
from rules.character import talents

UNSAVED = 0  # the id of a record that has not been stored yet


class PlaceKind(IntEnum):
    """Nearest first."""

    THREAD = 0
    CHANNEL = 1
    CATEGORY = 2
    SERVER = 3


@dataclass(frozen=True)
class Place:
    """Something that a game can be linked to."""

    kind: PlaceKind
    id: int


# Not the server's own id, which on old servers is also the id of the first channel.
WHOLE_SERVER = Place(PlaceKind.SERVER, 0)


@dataclass(frozen=True)
class Stamp:
    """Who did something, where and when. A user who has been forgotten is None."""

    user_id: int | None
    channel_id: int
    at: int


@dataclass(frozen=True)
class Game:
    id: int
    server_id: int
    name: str
    bank: int
    rules: HouseRules
    started_at: int
    ended_at: int | None


@dataclass(frozen=True)
class Character:
    id: int
    server_id: int
    user_id: int | None
    """Its owner. None for an NPC or an imported character, which its game holds."""
    name: str
    made_as_npc: bool
    game_id: int | None
    """The game whose roster it is on."""
    sheet: Sheet
    willpower: int = 0
    shortfall: int = 0
    former_user_id: int | None = None
    copy_of: int | None = None
    """The original's id, if this is how a character stood when its game ended."""

    @property
    def max_willpower(self) -> int:
        return self.sheet.max_willpower

    @property
    def npc(self) -> bool:
        """Whether it is a game's NPC, or is waiting to become one. A player's own never is."""
        return self.made_as_npc and (self.user_id is None or self.game_id is None)


class Closed(StrEnum):
    """Why a roll or a call takes no more presses."""

    SCENE = "scene"
    GAME = "game"
    UNLINKED = "unlinked"
    DELETED = "deleted"
    MOVED = "moved"
    """Its character has changed owner or game. Its complications stay open."""
    WITHDRAWN = "withdrawn"


@dataclass(frozen=True)
class Authors:
    """Who wrote each of a call's texts."""

    pool: int | None = None
    intent: int | None = None
    price: int | None = None


@dataclass(frozen=True)
class Balances:
    """What a roll's card shows, as it was at the roll or its latest push."""

    bank: int | None = None
    willpower: int | None = None
    max_willpower: int | None = None


def tag_of(number: int) -> str:
    """A roll's number as it is shown: `#12`, or for a secret roll, `#S473`.

    A game counts its public rolls from 1. A secret roll's number is negative and is picked at
    random, so that no gap gives one away.
    """
    return f"#{number}" if number > 0 else f"#S{-number}"


@dataclass(frozen=True)
class Roll(ABC):
    """A stored roll in either system. Which message shows it is for `MessageLinks` to say."""

    id: int
    server_id: int
    game_id: int | None
    stamp: Stamp
    character_id: int | None
    character_name: str | None
    pool: Pool
    result: CoreRoll | Action
    stakes: Stakes
    """An action's risk and consequence. A Core Roll's difficulty is in its result."""
    rules: HouseRules
    intent: str | None = None
    price: str | None = None
    talents: tuple[Talent, ...] = ()
    call_id: int | None = None
    secret: bool = False
    npc: bool = False
    declared: bool = False
    open_complications: int = 0
    closed: Closed | None = None
    voided: bool = False
    amended: bool = False
    stand_in: bool = False
    """Whether a Storyteller rolled a character that is not their own."""
    owner_id: int | None = None
    """Whose character they rolled, if it was a player's."""
    against_id: int | None = None
    batch_id: int | None = None
    line: str | None = None
    called_pool: Pool | None = None
    authors: Authors = Authors()
    talent_used: str | None = None
    price_taken: bool = False
    balances: Balances = Balances()
    number: int = UNSAVED
    soak: bool = False
    """Whether it soaks what the roll that it is against has lost by."""
    marked: int | None = None
    """What was getting through when a track was marked for it."""
    pushed_from: str | None = None

    @property
    def tag(self) -> str:
        return tag_of(self.number)

    @property
    def card_id(self) -> int:
        """The roll that its card is known by: itself, or the first of several."""
        return self.batch_id or self.id

    @property
    @abstractmethod
    def system(self) -> System: ...

    @property
    @abstractmethod
    def outcome(self) -> str: ...

    @property
    def difficulty(self) -> int | None:
        return None

    @property
    def complications(self) -> int:
        """How many it has given the Storyteller, used or not."""
        return 0

    @property
    def points(self) -> int:
        """What it earns the Storyteller."""
        return 0

    @property
    def price_applies(self) -> bool:
        return False

    @property
    def openings(self) -> list[Opening]:
        """The Talents that it makes available."""
        return []

    @property
    def used_opening(self) -> Opening | None:
        """The Talent that was used, unless a void has taken it back."""
        used = None if self.voided else self.talent_used
        return next((o for o in self.openings if o.talent.name == used), None) if used else None

    @property
    def player_id(self) -> int | None:
        """The player whose roll it counts as. An NPC's is no one's."""
        return self.owner_id if self.stand_in else self.stamp.user_id


@dataclass(frozen=True)
class StoredCoreRoll(Roll):
    result: CoreRoll

    @property
    def system(self) -> System:
        return System.ROLL

    @property
    def outcome(self) -> str:
        return self.result.outcome.value

    @property
    def difficulty(self) -> int:
        return self.result.difficulty

    @property
    def complications(self) -> int:
        return 0 if self.npc else self.result.complications

    @property
    def price_applies(self) -> bool:
        return bool(self.price) and self.result.margin < 0


@dataclass(frozen=True)
class StoredAction(Roll):
    result: Action

    @property
    def system(self) -> System:
        return System.ACTION

    @property
    def outcome(self) -> str:
        return self.result.band.name

    @property
    def points(self) -> int:
        return 0 if self.npc else self.result.points

    @property
    def price_applies(self) -> bool:
        return self.result.band.costly

    @property
    def openings(self) -> list[Opening]:
        return talents.openings(self.talents, self.result.high_matches) if self.talents else []


ROLL_TYPES: dict[System, type[Roll]] = {System.ROLL: StoredCoreRoll, System.ACTION: StoredAction}


@dataclass(frozen=True)
class Helper:
    user_id: int | None
    name: str | None


@dataclass(frozen=True)
class Call:
    """A request for a roll: a Storyteller's, or a player's proposal."""

    id: int
    game_id: int
    stamp: Stamp
    system: System
    pool: Pool | None
    stakes: Stakes
    rules: HouseRules
    intent: str | None
    price: str | None
    player_id: int | None
    authors: Authors
    proposed: bool = False
    against_id: int | None = None
    version: int = 0
    closed: Closed | None = None
    secret: bool = False
    """Whether its answers are secret rolls."""
    nudged_at: int | None = None

    @property
    def awaits_stakes(self) -> bool:
        return self.proposed and self.stakes == Stakes()
