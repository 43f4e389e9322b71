"""Dice as they appear on a card. Each picture differs in shape as well as in colour."""

from collections.abc import Iterable

from bot.ui.model import Art
from rules import Action, CoreRoll
from rules.core_roll import COMPLICATION_FACE, successes_on
from rules.dice import FACES

_KINDS = {face: ("die", "success", "double")[successes_on(face)] for face in FACES}
_CORE_ROLL = {
    face: f"{{{kind}_{face}}}"
    for face, kind in (_KINDS | {COMPLICATION_FACE: "complication"}).items()
}


def dice_line(result: CoreRoll | Action) -> Art:
    groups = _groups(result)
    plain = " | ".join([" ".join(map(str, group)) for group in groups])
    pictures = _CORE_ROLL if isinstance(result, CoreRoll) else _for_action(result)
    rich = " | ".join([" ".join([pictures[face] for face in group]) for group in groups])
    return Art(f"Dice: {plain}", f"Dice: {rich}")


def _groups(result: CoreRoll | Action) -> list[Iterable[int]]:
    if isinstance(result, CoreRoll):
        return [sorted(dice, reverse=True) for dice in (result.dice, *result.pushes)]
    return [sorted(result.faces, reverse=True)]  # the highest first, and matches side by side


def _for_action(result: Action) -> dict[int, str]:
    kinds = {match.face: "low" for match in result.low_matches}
    kinds |= {match.face: "high" for match in result.high_matches}
    return {face: f"{{{kinds.get(face, 'die')}_{face}}}" for face in result.faces}
