"""What reading a sheet gives back. All of its text is plain and may quote the user."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Skipped:
    """A part of the text that is not stored, and a sentence that says why."""

    text: str
    why: str
    examples: tuple[str, ...] = ()
    names_a_trait: bool = False


@dataclass(frozen=True)
class Guess:
    """A part of the text that is stored, though it could have meant something else."""

    typed: str
    read_as: str


@dataclass(frozen=True)
class Unknown:
    """A rated name that neither Tenfold nor the sheet has. Saving makes it a Skill."""

    name: str
    like: tuple[str, ...]
    """The traits that it holds or resembles."""
    sure: bool


@dataclass(frozen=True)
class Reading:
    """Everything that was made of one text."""

    traits: Mapping[str, int]
    """What saving would store, with guesses and unknown names. It is always valid for the sheet."""
    skipped: tuple[Skipped, ...]
    guesses: tuple[Guess, ...]
    name: str | None
    """The character's name, if the text gives one."""
    editable: str
    """The traits, one a line, and then the entries that a small change would make into traits."""
    unknown: tuple[Unknown, ...] = ()

    @property
    def sure(self) -> bool:
        """Whether it may be saved without a review."""
        return not self.skipped and not self.guesses and all(u.sure for u in self.unknown)
