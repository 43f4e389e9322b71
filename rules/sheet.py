"""A character sheet: traits, Talents and saved pools."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Self

from rules import limits
from rules.errors import Refusal
from rules.house import ATTRIBUTES
from rules.pool import UNTRAINED, Pool, Term
from rules.talents import Talent
from rules.text import either, key
from rules.traits import STOCK_TRAITS, checked_term_name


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
        for name in traits:
            if find_name(name, self.saved):
                raise Refusal(f"“{name}” is the name of a saved pool. Remove that first.")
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
        name = checked_term_name(name)
        if find_name(name, self.trait_names):
            raise Refusal(f"“{name}” is a trait. Give the saved pool another name.")
        if any(term.name in self.saved for term in pool.terms):
            raise Refusal("A saved pool cannot contain another. Write out its terms.")
        self.rate(pool)  # refuses one that could not be rolled
        others = {other: kept for other, kept in self.saved.items() if key(other) != key(name)}
        return replace(self, saved={**others, name: pool.unrated()})

    def without_saved(self, name: str) -> Self:
        """The sheet without the saved pool of that name."""
        found = _existing(name, list(self.saved), "saved pool")
        return replace(self, saved={n: pool for n, pool in self.saved.items() if n != found})

    def rate(self, pool: Pool) -> Pool:
        """The pool with its saved pools written out, and each trait at today's rating."""
        terms: list[Term] = []
        for term in pool.terms:
            if term.name and term.name in self.saved:
                inner = self.saved[term.name].terms
                terms += (replace(part, sign=part.sign * term.sign) for part in inner)
            else:
                terms.append(term)
        if len(terms) > limits.POOL_TERMS:
            raise Refusal(f"A pool can have up to {limits.POOL_TERMS} terms, saved ones included.")
        return Pool(tuple(map(self._rated, terms)))

    def _rated(self, term: Term) -> Term:
        if term.name is None:
            return term
        name = find_name(term.name, self.traits) or term.name
        if name in ATTRIBUTES and name not in self.traits:
            raise Refusal(f"{name} is not on the sheet.", f"/character set traits:{name} 2")
        rating = self.traits.get(name, 0)
        if term.dice not in (None, rating):
            raise Refusal(
                f"The sheet says {name} {rating}, not {term.dice}. Leave the number out, join it "
                "with + or vs, or change the sheet.",
                f"/character set traits:{name} {term.dice}",
            )
        return Term(rating, name, term.reason or (None if rating else UNTRAINED), term.sign)


def find_name(name: str, names: Iterable[str]) -> str | None:
    """The one of `names` that is this name, however it is spelled."""
    wanted = key(name)
    return next((other for other in names if key(other) == wanted), None)


def _existing(name: str, names: list[str], what: str) -> str:
    found = find_name(name, names)
    if found is None:
        hint = f"Choose {either(names[:5])}." if names else "It has none yet."
        raise Refusal(f"The sheet has no such {what}. {hint}")
    return found


def willpower_after(current: int, old_maximum: int, new_maximum: int) -> int:
    """When the maximum changes, Willpower moves by the same amount, never below 0."""
    return max(0, current + new_maximum - old_maximum)
