"""The words that mean something where a pool is typed."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

from rules.character.conditions import Condition
from rules.character.sheet import Sheet
from rules.character.traits import ABBREVIATIONS, STOCK_TRAITS
from rules.stakes import System
from rules.text import key


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """The names that a pool may use, each under its `key`, and the command that it is typed in.

    Get one from `vocabulary`, which shares them, so that they can be compared by identity.
    """

    traits: Mapping[str, str]
    saved: Mapping[str, str]
    conditions: Mapping[str, Condition]
    hyphenated: tuple[str, ...]
    """The keys that hold a hyphen, which is no minus there."""
    options: frozenset[str]
    system: System | None

    @property
    def names(self) -> list[str]:
        """Every saved pool and trait."""
        return [*self.saved.values(), *self.traits.values()]

    def exactly(self, word: str) -> str | None:
        """The saved pool or trait with this name, or with this as its usual three letters."""
        wanted = key(word)
        return self.saved.get(wanted) or ABBREVIATIONS.get(wanted) or self.traits.get(wanted)

    def meant(self, word: str) -> list[str]:
        """What a word could stand for: nothing, one name, or each trait that it begins."""
        if name := self.exactly(word):
            return [name]
        wanted = key(word)
        return [name for known, name in self.traits.items() if known.startswith(wanted)]

    def begins_a_hyphenated_name(self, text: str) -> bool:
        """Whether a trait, a saved pool or a Condition starts like this, hyphen and all."""
        start = key(text)
        return any(name.startswith(start) for name in self.hyphenated)


def vocabulary(
    sheet: Sheet | None,
    skills: tuple[str, ...] = (),
    conditions: tuple[Condition, ...] = (),
    options: frozenset[str] = frozenset(),
    system: System | None = None,
) -> Vocabulary:
    """The vocabulary of a sheet and any further `skills`. The stock traits are always in it."""
    traits, saved = (tuple(sheet.traits), tuple(sheet.saved)) if sheet else ((), ())
    return _shared(skills + traits, saved, conditions, options, system)


@lru_cache(maxsize=512)
def _shared(
    traits: tuple[str, ...],
    saved: tuple[str, ...],
    conditions: tuple[Condition, ...],
    options: frozenset[str],
    system: System | None,
) -> Vocabulary:
    known = {key(name): name for name in traits + STOCK_TRAITS}
    pools = {key(name): name for name in saved}
    named = {key(condition.name): condition for condition in conditions}
    hyphenated = tuple(name for name in (*known, *pools, *named) if "-" in name)
    return Vocabulary(known, pools, named, hyphenated, options, system)
