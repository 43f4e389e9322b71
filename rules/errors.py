"""The one error type for what a user is told, and the examples that it offers."""

from dataclasses import dataclass, replace
from typing import Self, TypeAlias


@dataclass(frozen=True)
class Command:
    """A whole command that a refusal offers, such as `/roll 6`."""

    name: str
    options: str = ""
    for_active: bool = False
    """Whether it acts on the active character, unless its `character` option names another."""
    edits_sheet: bool = False

    def with_option(self, name: str, value: object) -> Self:
        """The command with one more option at its end."""
        return replace(self, options=f"{self.options} {name}:{value}".lstrip())

    def __str__(self) -> str:
        return f"/{self.name} {self.options}".rstrip()


Example: TypeAlias = str | Command
"""Text is something to type in place of what was refused."""


class Refusal(Exception):
    """A request that cannot be met, with the cause and forms that would work.

    Both are plain text and may quote the user, so whoever shows them must escape them.
    """

    def __init__(self, message: str, *offers: Example) -> None:
        super().__init__(message)
        self.message = message
        self.offers = offers

    @property
    def examples(self) -> tuple[str, ...]:
        """What it offers, as that would be typed."""
        return tuple(map(str, self.offers))
