"""What low matches pay, as a Storyteller writes it: `1, 2, 3` or `1: 2, 3, 4; 2-3: 1, 2, 3`."""

import re
from itertools import groupby
from typing import TypeAlias

from rules.errors import Refusal
from rules.text import key, keyboard_forms

Points: TypeAlias = tuple[int, ...]
"""For a pair, a triple, and four or more."""
PointsByFace: TypeAlias = tuple[tuple[int, Points], ...]

HIGHEST_LOW_FACE = 5
NONE = "none"
BY_FACE_EXAMPLE = "1: 2, 3, 4; 2-3: 1, 2, 3"

_FACES = re.compile(r"(\d+)(?: ?- ?(\d+))? ?[:=]")


def parse_points(text: str) -> Points:
    """Read the three numbers that a low match pays."""
    points = _three_numbers(text)
    if points is None:
        raise Refusal(
            "low_points takes three numbers from 0 to 100: for a pair, a triple, and four or more.",
            "1, 2, 4",
        )
    return points


def parse_points_by_face(text: str) -> PointsByFace:
    """Read the faces that pay differently, each with its three numbers."""
    if key(text) in ("", NONE):
        return ()
    before, *parts = _FACES.split(keyboard_forms(text))
    unclear = Refusal(
        f"low_points_by_face takes a face from 1 to {HIGHEST_LOW_FACE} or a range of them, a "
        "colon, and three numbers from 0 to 100: for a pair, a triple, and four or more.",
        BY_FACE_EXAMPLE,
    )
    if before.strip():
        raise unclear
    by_face: dict[int, Points] = {}
    for first, last, numbers in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        low, high, points = int(first), int(last or first), _three_numbers(numbers.strip(" ,;"))
        if points is None or not 1 <= low <= high <= HIGHEST_LOW_FACE:
            raise unclear
        for face in range(low, high + 1):
            if by_face.setdefault(face, points) != points:
                raise Refusal(f"The face {face} is given twice. Keep one.", BY_FACE_EXAMPLE)
    return tuple(sorted(by_face.items()))


def format_points_by_face(by_face: PointsByFace) -> str:
    """The shortest text that `parse_points_by_face` reads back."""
    parts = []
    # Neighbouring faces keep the same distance from their place in the list.
    for (_, points), run in groupby(enumerate(by_face), lambda e: (e[1][0] - e[0], e[1][1])):
        faces = [face for _, (face, _) in run]
        span = f"{faces[0]}-{faces[-1]}" if len(faces) > 1 else str(faces[0])
        parts.append(f"{span}: {', '.join(map(str, points))}")
    return "; ".join(parts) or NONE


def _three_numbers(text: str) -> Points | None:
    numbers = re.split(r" ?[,;/] ?| ", keyboard_forms(text))
    if len(numbers) != 3 or not all(n.isdecimal() and int(n) <= 100 for n in numbers):
        return None
    return tuple(map(int, numbers))
