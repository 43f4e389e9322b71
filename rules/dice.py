"""Where faces come from."""

import secrets
from collections import deque
from collections.abc import Callable, Iterable
from typing import TypeAlias

FACES = range(1, 11)
_ALL_FACES = frozenset(FACES)

Faces: TypeAlias = tuple[int, ...]
Dice: TypeAlias = Callable[[int], Faces]
"""Rolls the given number of d10s."""


def fair_dice(count: int) -> Faces:
    """Roll with the operating system's randomness."""
    faces: list[int] = []
    while (missing := count - len(faces)) > 0:
        # One request serves all the dice. Bytes from 250 up would favour the low faces.
        faces += (byte % 10 + 1 for byte in secrets.token_bytes(missing) if byte < 250)
    return tuple(faces)


class ScriptedDice:
    """Dice that show the given faces in order, for tests and demonstrations.

    When the script runs out they roll `then`, or fail if there is none.
    """

    def __init__(self, faces: Iterable[int] = (), then: Dice | None = None) -> None:
        self.faces = deque(faces)
        self.then = then

    def __call__(self, count: int) -> Faces:
        if count <= len(self.faces):
            return tuple(self.faces.popleft() for _ in range(count))
        if self.then is None:
            raise LookupError(f"{count} dice were rolled, but {len(self.faces)} are scripted")
        return self.then(count)


def check_faces(faces: Faces) -> None:
    """Raise `ValueError` unless these are the faces of one or more d10s."""
    if not faces or not _ALL_FACES.issuperset(faces):
        raise ValueError(f"expected one or more faces from 1 to 10, got {faces}")
