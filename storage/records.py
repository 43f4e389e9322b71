"""The plain values that storage returns."""

from dataclasses import dataclass
from enum import IntEnum, StrEnum

from rules import Action, CoreRoll, HouseRules, Pool, Sheet, Stakes, System, Talent

UNSAVED = 0  # the id of a record that has not been stored yet


class PlaceKind(IntEnum):
    """Nearest first."""

    THREAD = 0
    CHANNEL = 1
    CATEGORY = 2
    SERVER = 3


@dataclass(frozen=True)
class Place:
    kind: PlaceKind
    id: int


# Not the server's own id, which on old servers is also the id of the first channel.
WHOLE_SERVER = Place(PlaceKind.SERVER, 0)


@dataclass(frozen=True)
class Stamp:
    """Who did something, where and when."""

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
    user_id: int
    name: str
    npc: bool
    home_id: int | None
    sheet: Sheet
    willpower: int

    @property
    def max_willpower(self) -> int:
        return self.sheet.max_willpower


@dataclass(frozen=True)
class Situation:
    """What is true for one user in one place."""

    game: Game | None
    storyteller: bool
    active: Character | None


class Closed(StrEnum):
    """Why a roll or a call takes no more presses."""

    SCENE = "scene"
    GAME = "game"
    DELETED = "deleted"


@dataclass(frozen=True)
class Roll:
    id: int
    server_id: int
    game_id: int | None
    stamp: Stamp
    character_id: int | None
    character_name: str | None
    pool: Pool
    result: CoreRoll | Action
    stakes: Stakes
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
    message_id: int | None = None
    unshown: bool = False

    @property
    def system(self) -> System:
        return System.ROLL if isinstance(self.result, CoreRoll) else System.ACTION

    @property
    def outcome(self) -> str:
        result = self.result
        return result.outcome.value if isinstance(result, CoreRoll) else result.band.name

    @property
    def complications(self) -> int:
        """How many it has given the Storyteller, used or not."""
        return (
            self.result.complications if isinstance(self.result, CoreRoll) and not self.npc else 0
        )

    @property
    def points(self) -> int:
        """What it earns the Storyteller."""
        return self.result.points if isinstance(self.result, Action) and not self.npc else 0


@dataclass(frozen=True)
class Helper:
    user_id: int | None
    name: str | None


@dataclass(frozen=True)
class Call:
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
    closed: Closed | None = None
    message_id: int | None = None


class Cause(StrEnum):
    """Why a balance changed."""

    ROLL = "roll"
    PUSH = "push"
    SPEND = "spend"
    ADD = "add"
    RESTORE = "restore"
    SHEET = "sheet"
    VOID = "void"


@dataclass(frozen=True)
class Entry:
    """One line of a ledger."""

    game_id: int | None
    stamp: Stamp
    amount: int
    cause: Cause
    reason: str | None = None
    roll_id: int | None = None
    # Filled in when it is read:
    id: int = UNSAVED
    character_id: int | None = None
    secret: bool = False


class RulingKind(StrEnum):
    VOID = "void"
    AMEND = "amend"
    COMPLICATION = "complication"


@dataclass(frozen=True)
class Ruling:
    roll_id: int
    stamp: Stamp
    kind: RulingKind
    text: str | None
    id: int = UNSAVED
