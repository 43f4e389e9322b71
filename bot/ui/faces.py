"""Dice as they appear on a card. Each picture differs in shape as well as in colour."""

from collections.abc import Iterable

from bot.ui.model import Art
from rules import Action, CoreRoll
from rules.core_roll import COMPLICATION_FACE, successes_on


def dice_line(result: CoreRoll | Action) -> Art:
    groups = _groups(result)
    plain = _joined(map(str, group) for group in groups)
    rich = _joined((f"{{{_kind(result, face)}_{face}}}" for face in group) for group in groups)
    return Art(f"Dice: {plain}", f"Dice: {rich}")


def _groups(result: CoreRoll | Action) -> list[Iterable[int]]:
    if isinstance(result, CoreRoll):
        return [sorted(dice, reverse=True) for dice in (result.dice, *result.pushes)]
    return [sorted(result.faces, reverse=True)]  # the highest first, and matches side by side


def _joined(groups: Iterable[Iterable[str]]) -> str:
    return " | ".join(" ".join(group) for group in groups)


def _kind(result: CoreRoll | Action, face: int) -> str:
    if isinstance(result, CoreRoll):
        if face == COMPLICATION_FACE:
            return "complication"
        return ("die", "success", "double")[successes_on(face)]
    if any(match.face == face for match in result.high_matches):
        return "high"
    return "low" if any(match.face == face for match in result.low_matches) else "die"
