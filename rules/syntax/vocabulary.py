"""The words that mean something where a pool is typed."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache

from rules.character.conditions import Condition, condition_named
from rules.character.sheet import Sheet
from rules.character.traits import ABBREVIATIONS, STOCK_TRAITS, TRANSLATIONS
from rules.stakes import System
from rules.text import key, search_key


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """The names that a pool may use, each under its `key`, and the command that it is typed in.

    Get one from `vocabulary`, which shares them, so that they can be compared by identity.
    """

    traits: Mapping[str, str]
    saved: Mapping[str, str]
    conditions: Mapping[str, Condition]
    hyphenated: tuple[str, ...]
    """The search keys that hold a hyphen, which is no minus there."""
    options: frozenset[str]
    system: System | None

    @property
    def names(self) -> list[str]:
        """Every saved pool and trait."""
        return [*self.saved.values(), *self.traits.values()]

    def exactly(self, word: str) -> str | None:
        """The saved pool or trait with this name, or with this as its usual three letters."""
        wanted = key(word)
        if name := self.saved.get(wanted) or ABBREVIATIONS.get(wanted) or self.traits.get(wanted):
            return name
        alike = self._unaccented.get(search_key(word), [])
        return alike[0] if len(alike) == 1 and wanted not in self.conditions else None

    def meant(self, word: str, *, translated: bool = True) -> list[str]:
        """What a word could stand for: nothing, one name, or each trait that it begins.

        A name in another language counts only in full, and only if it means nothing else here.
        """
        if name := self.exactly(word):
            return [name]
        start = search_key(word)
        found = self._unaccented.get(start) or [
            name for name in self.traits.values() if search_key(name).startswith(start)
        ]
        if not found and translated and start in TRANSLATIONS and not self.condition(word):
            return [TRANSLATIONS[start]]
        return found

    def condition(self, word: str) -> Condition | None:
        """The Condition with this name, with or without its accents."""
        return condition_named(word, self.conditions.values())

    @cached_property
    def _unaccented(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for name in self.names:
            found.setdefault(search_key(name), []).append(name)
        return found

    def begins_a_hyphenated_name(self, text: str) -> bool:
        """Whether a trait, a saved pool or a Condition starts like this, hyphen and all."""
        start = search_key(text)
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
    names = (*known, *pools, *named, *TRANSLATIONS)
    hyphenated = tuple(search_key(name) for name in names if "-" in name)
    return Vocabulary(known, pools, named, hyphenated, options, system)
