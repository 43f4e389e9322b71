"""Collects what a text was found to hold, and checks it against the sheet."""

from contextlib import suppress
from dataclasses import dataclass

from rules import limits
from rules.character.sheet import Sheet
from rules.character.traits import HIGHEST_RATING
from rules.errors import Refusal
from rules.house.defaults import ATTRIBUTES
from rules.sheet_reader.names import Meaning
from rules.sheet_reader.reading import Guess, Skipped
from rules.text import checked_name, key, tidy

EXAMPLE = "Dexterity 3, Firearms 3"

_MOST_EXAMPLES = 4
_TOO_MANY = f"A sheet holds up to {limits.TRAITS} traits."


def lowest_rating(name: str) -> int:
    """An Attribute starts at 1, and a Skill at 0."""
    return 1 if name in ATTRIBUTES else 0


def add_rating(traits: dict[str, int], name: str, rating: int) -> None:
    """Put a rating in `traits`. Refused if it is out of range, a second one or one too many."""
    if not lowest_rating(name) <= rating <= HIGHEST_RATING:
        raise Refusal(f"{name} runs from {lowest_rating(name)} to {HIGHEST_RATING}.", f"{name} 3")
    if traits.get(name, rating) != rating:
        raise Refusal(f"{name} is given twice, as {traits[name]} and as {rating}. Keep one.")
    if name not in traits and len(traits) >= limits.TRAITS:
        raise Refusal(_TOO_MANY)
    traits[name] = rating


@dataclass(frozen=True)
class Rated:
    """A trait that the text seems to give."""

    typed: str
    written_name: str
    meaning: Meaning
    rating: int
    sure: bool


@dataclass(frozen=True)
class Problem:
    """Something to skip."""

    text: str
    why: str
    examples: tuple[str, ...] = ()
    to_correct: str | None = None
    """A line for the edit form, if this is so nearly a trait that a small change would do."""


class Findings:
    """The traits, skips and guesses of one text, the last two in the text's order."""

    def __init__(
        self, found: list[Rated | Problem], name: str | None, sheet: Sheet, *, whole: bool
    ) -> None:
        self.traits: dict[str, int] = {}
        self.name: str | None = None
        with suppress(Refusal):
            self.name = checked_name(name or "")
        self._saved = {key(pool) for pool in sheet.saved}
        self._spellings = {} if whole else {key(trait): trait for trait in sheet.traits}
        found = list(found)
        rated = [(at, item) for at, item in enumerate(found) if isinstance(item, Rated)]
        # What is sure goes in first, so that a guess never takes its place.
        for at, item in sorted(rated, key=lambda pair: not pair[1].sure):
            try:
                self._add(item)
            except Refusal as refusal:
                found[at] = Problem(item.typed, refusal.message, refusal.examples, item.typed)
        unique = dict.fromkeys(found)
        self._problems = [item for item in unique if isinstance(item, Problem)]
        self._guessed = [item for item in unique if isinstance(item, Rated) and not item.sure]

    @property
    def skipped(self) -> tuple[Skipped, ...]:
        """What is not stored."""
        return tuple(Skipped(_clipped(problem.text), problem.why) for problem in self._problems)

    @property
    def guesses(self) -> tuple[Guess, ...]:
        """What is stored in doubt."""
        return tuple(Guess(_clipped(item.typed), _read_as(item)) for item in self._guessed)

    @property
    def doubted(self) -> list[str]:
        """The skipped entries that the player may want to correct."""
        return [_clipped(problem.to_correct) for problem in self._problems if problem.to_correct]

    def refusal(self) -> Refusal | None:
        """Every skip and guess as one refusal, or None if there are none."""
        lines = [f"“{skipped.text}”: {skipped.why}" for skipped in self.skipped]
        examples = [example for problem in self._problems for example in problem.examples]
        for item in self._guessed:
            meant = f"{item.meaning.name} {item.rating}"
            line = f"“{_clipped(item.typed)}”: Did you mean {meant}?"
            examples.append(f'"{item.meaning.name}" {item.rating}' if item.meaning.new else meant)
            if not item.meaning.sure and not item.meaning.new:
                line += f" To add “{item.written_name}” as a new Skill, put it in quotes."
                examples.append(f'"{item.written_name}" {item.rating}')
            lines.append(line)
        offered = list(dict.fromkeys(examples))[:_MOST_EXAMPLES]
        return Refusal("\n".join(lines), *offered) if lines else None

    def _add(self, item: Rated) -> None:
        wanted = key(item.meaning.name)
        if wanted in self._saved:
            raise Refusal("This is the name of a saved pool. Remove that pool first.")
        if wanted not in self._spellings and len(self._spellings) >= limits.TRAITS:
            raise Refusal(_TOO_MANY)
        name = self._spellings.get(wanted, item.meaning.name)
        add_rating(self.traits, name, item.rating)
        self._spellings[wanted] = name


def _read_as(item: Rated) -> str:
    trait = f"{item.meaning.name} {item.rating}"
    return f"{trait}, a Skill of your own" if item.meaning.new else trait


def _clipped(text: str) -> str:
    text = tidy(text)
    return text if len(text) <= limits.NOTE else f"{text[: limits.NOTE - 1]}…"
