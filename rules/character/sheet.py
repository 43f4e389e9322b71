"""A character sheet: traits, Talents and saved pools."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

from rules import limits
from rules.character.talents import Talent
from rules.character.traits import ABBREVIATIONS, HIGHEST_RATING, STOCK_TRAITS, checked_pool_name
from rules.errors import Command, Refusal
from rules.house.defaults import ATTRIBUTES
from rules.pool import UNTRAINED, Pool, Term
from rules.text import either, key, names_like


@dataclass(frozen=True)
class Sheet:
    """What a character can do. It never changes: each method returns a new sheet."""

    traits: Mapping[str, int] = field(default_factory=dict)
    talents: tuple[Talent, ...] = ()
    saved: Mapping[str, Pool] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for things, limit, what in (
            (self.traits, limits.TRAITS, "traits"),
            (self.talents, limits.TALENTS, "Talents"),
            (self.saved, limits.SAVED_POOLS, "saved pools"),
        ):
            if len(things) > limit:
                raise Refusal(f"A sheet holds up to {limit} {what}. Remove one to make room.")

    @property
    def max_willpower(self) -> int:
        """Composure + Resolve, or 0 until the sheet has both."""
        composure, resolve = self.traits.get("Composure"), self.traits.get("Resolve")
        return composure + resolve if composure and resolve else 0

    @property
    def trait_names(self) -> list[str]:
        """Every trait that can be named: the sheet's own, then the other stock ones."""
        return list(dict.fromkeys((*self.traits, *STOCK_TRAITS)))

    def with_traits(self, traits: Mapping[str, int]) -> Self:
        """The sheet with exactly these traits."""
        taken = {_without_number(name): name for name in self.saved}
        for name in traits:
            if saved := taken.get(key(name)):
                raise Refusal(
                    f"The trait “{name}” could be mistaken for the saved pool “{saved}”. "
                    "Remove that pool first, with /saved remove."
                )
        return replace(self, traits=dict(traits))

    def with_talent(self, talent: Talent) -> Self:
        """Add a Talent, or replace the one of that name."""
        others = (other for other in self.talents if key(other.name) != key(talent.name))
        return replace(self, talents=(*others, talent))

    def without_talent(self, name: str) -> Self:
        """The sheet without the Talent of that name."""
        found = _existing(name, [talent.name for talent in self.talents], "Talent")
        return replace(self, talents=tuple(t for t in self.talents if t.name != found))

    def with_saved(self, name: str, pool: Pool) -> Self:
        """Save a pool, or replace the one of that name."""
        name = checked_pool_name(name)
        stem = _without_number(name)
        if trait := ABBREVIATIONS.get(stem) or find_name(stem, self.trait_names):
            raise Refusal(
                f"In a pool, “{name}” would be read as the trait {trait}. "
                "Give the saved pool another name."
            )
        self.check_savable(pool)
        others = {other: kept for other, kept in self.saved.items() if key(other) != key(name)}
        return replace(self, saved={**others, name: pool.unrated()})

    def check_savable(self, pool: Pool) -> None:
        """Refuse a pool that holds a saved one, or that this sheet cannot rate."""
        if inner := next((term.name for term in pool.terms if term.name in self.saved), None):
            raise Refusal(
                f"A saved pool cannot contain another. Write out the dice of {inner} instead.",
                str(self.written_out(pool)),
            )
        self.rate(pool)

    def without_saved(self, name: str) -> Self:
        """The sheet without the saved pool of that name."""
        found = _existing(name, list(self.saved), "saved pool")
        return replace(self, saved={n: pool for n, pool in self.saved.items() if n != found})

    def rate(self, pool: Pool) -> Pool:
        """The pool with its saved pools written out, and each trait at today's rating."""
        terms = self.written_out(pool).terms
        if len(terms) > limits.POOL_TERMS:
            raise Refusal(
                f"A pool can have up to {limits.POOL_TERMS} terms, counting those inside its "
                f"saved pools, and this has {len(terms)}."
            )
        return Pool(tuple(map(self._rated, terms)))

    def written_out(self, pool: Pool) -> Pool:
        """The pool with each saved pool replaced by its terms."""
        terms: list[Term] = []
        for term in pool.terms:
            if term.name and term.name in self.saved:
                inner = self.saved[term.name].terms
                terms += inner if term.sign > 0 else (replace(t, sign=-t.sign) for t in inner)
            else:
                terms.append(term)
        return Pool(tuple(terms))

    @cached_property
    def _traits_by_key(self) -> dict[str, str]:
        return {key(name): name for name in self.traits}

    def _rated(self, term: Term) -> Term:
        if term.name is None:
            return term
        name = term.name
        if name not in self.traits:
            name = self._traits_by_key.get(key(name), name)
        if name in ATTRIBUTES and name not in self.traits:
            raise Refusal(
                f"{name} is not on the sheet yet. Add it, with its rating from 1 to "
                f"{HIGHEST_RATING}, and try again.",
                *self._setting(name, term.dice or 2),
            )
        rating = self.traits.get(name, 0)
        if term.dice not in (None, rating):
            raise Refusal(
                f"The sheet says {name} {rating}, not {term.dice}. Leave the number out to use "
                "the sheet's rating. For extra dice, put a + before the number.",
                *self._setting(name, term.dice or 0),
            )
        return Term(rating, name, term.reason or (None if rating else UNTRAINED), term.sign)

    def _setting(self, name: str, rating: int) -> list[Command]:
        """The command that gives a trait this rating, if the sheet would take it."""
        has_room = name in self.traits or len(self.traits) < limits.TRAITS
        if not has_room or not (name in ATTRIBUTES) <= rating <= HIGHEST_RATING:
            return []
        written = name if name in STOCK_TRAITS else f'"{name}"'
        return [set_traits_command(f"{written} {rating}")]


def set_traits_command(traits: str) -> Command:
    """The command that puts traits on the active character's sheet."""
    return Command("character set", f"traits:{traits}", for_active=True, edits_sheet=True)


def find_name(name: str, names: Iterable[str]) -> str | None:
    """The one of `names` that is this name, however it is spelled."""
    wanted = key(name)
    return next((other for other in names if key(other) == wanted), None)


def _without_number(name: str) -> str:
    """The key of a saved pool's name, less a number that could be taken for a rating."""
    return re.sub(r" ?\d+$", "", key(name))


def _existing(name: str, names: list[str], what: str) -> str:
    found = names_like(name, names)
    if len(found) != 1:
        hint = f"Choose {either((found or names)[:5])}." if names else "It has none yet."
        raise Refusal(f"The sheet has no such {what}. {hint}")
    return found[0]
