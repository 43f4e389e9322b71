"""Finding the signs, notes and intent mark that give a line its shape, with their positions."""

import re
from dataclasses import dataclass
from enum import Enum, auto

from rules.errors import Refusal
from rules.text import keyboard_forms


class Kind(Enum):
    """What a token is. The words between two tokens are for `rules.terms` to read."""

    SIGN = auto()
    NOTE = auto()
    """Any text in parentheses or square brackets, with those."""
    INTENT = auto()
    """The mark that begins the intent. Nothing after it is cut into tokens."""


@dataclass(frozen=True)
class Token:
    """A stretch of a line."""

    kind: Kind
    start: int
    end: int


_MARK = re.compile(
    r"""
      (?P<SIGN> \+ | (?<!\d)- | -(?!again\b) )  # `9-again` is one word
    | (?P<NOTE> [()] | \[ [^][()]* (?: \( [^][()]* \) [^][()]* )* \] )
    | (?P<INTENT> \# | (?<=\ ) (?:!|//) (?=\ ?(?:[^\W\d]|["'@*:])) )  # but not `5d10!` or `5 !10`
    """,
    re.VERBOSE | re.IGNORECASE,
)


def tokenize(line: str) -> list[Token]:
    """The tokens of a tidy line, in order. A parenthesis with no partner is refused."""
    plain, tokens, position = keyboard_forms(line), [], 0
    while mark := _MARK.search(plain, position):
        kind, start = Kind[mark.lastgroup or ""], mark.start()
        position = _closing(plain, start) if mark[0] in "()" else mark.end()
        tokens.append(Token(kind, start, position))
        if kind is Kind.INTENT:
            break
    return tokens


def _closing(plain: str, start: int) -> int:
    if plain[start] == ")":
        raise Refusal("There is a “)” with no “(” before it. Add one, or remove the parenthesis.")
    depth = 0
    for position in range(start, len(plain)):
        depth += (plain[position] == "(") - (plain[position] == ")")
        if not depth:
            return position + 1
    only_words = re.fullmatch(r"\((?:[^\W\d]| )+", plain[start:])
    raise Refusal(
        "A parenthesis is opened and never closed. Put a “)” after the reason.",
        *([f"{plain})"] if only_words else []),
    )
