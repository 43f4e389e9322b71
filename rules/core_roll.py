"""The Core Roll: count successes against a difficulty."""

from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import chain
from typing import Self

from rules.dice import Dice, Faces, check_faces, fair_dice
from rules.errors import Refusal
from rules.house import LARGEST_POOL
from rules.stakes import STANDARD, Stakes

PUSH_DICE = 3
COMPLICATION_FACE = 1


class Outcome(StrEnum):
    FAILURE = "Failure"
    BARE = "Bare success"
    COMFORTABLE = "Comfortable success"
    EXCEPTIONAL = "Exceptional success"


LEAST_MARGIN = {Outcome.BARE: 0, Outcome.COMFORTABLE: 1, Outcome.EXCEPTIONAL: 3}


def successes_on(face: int) -> int:
    return 2 if face == 10 else 1 if face >= 6 else 0


def outcome_of(margin: int) -> Outcome:
    reached = [outcome for outcome, least in LEAST_MARGIN.items() if margin >= least]
    return reached[-1] if reached else Outcome.FAILURE


@dataclass(frozen=True)
class CoreRoll:
    dice: Faces
    difficulty: int = STANDARD
    pushes: tuple[Faces, ...] = ()
    """The dice that each point of Willpower added."""

    def __post_init__(self) -> None:
        check_faces(self.faces)

    @property
    def faces(self) -> Faces:
        return tuple(chain(self.dice, *self.pushes))

    @property
    def successes(self) -> int:
        return sum(map(successes_on, self.faces))

    @property
    def margin(self) -> int:
        return self.successes - self.difficulty

    @property
    def outcome(self) -> Outcome:
        return outcome_of(self.margin)

    @property
    def complications(self) -> int:
        return self.faces.count(COMPLICATION_FACE)

    def pushed(self, dice: Dice = fair_dice) -> Self:
        """This roll with one point of Willpower spent on it. The first dice stay."""
        return replace(self, pushes=(*self.pushes, dice(PUSH_DICE)))


def check_pool(size: int) -> None:
    if not 1 <= size <= LARGEST_POOL:
        raise Refusal(
            f"A Core Roll takes 1 to {LARGEST_POOL} dice, and this pool comes to {size}.", "/roll 6"
        )


def roll(size: int, difficulty: int = STANDARD, dice: Dice = fair_dice) -> CoreRoll:
    check_pool(size)
    Stakes(difficulty)  # refuses one that is out of range
    return CoreRoll(dice(size), difficulty)
