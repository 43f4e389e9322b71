"""A pool: the terms that add up to a number of dice."""

from dataclasses import dataclass, replace
from typing import Self

from rules.house import STOCK_SKILLS


@dataclass(frozen=True)
class Term:
    dice: int | None = None
    """A count or a trait's rating. None until a sheet has rated the name."""
    name: str | None = None
    """A trait or a saved pool."""
    reason: str | None = None
    sign: int = 1

    def __str__(self) -> str:
        words = " ".join(str(part) for part in (self.name, self.dice) if part is not None)
        return f"{words} ({self.reason})" if self.reason else words


@dataclass(frozen=True)
class Pool:
    terms: tuple[Term, ...] = ()

    @property
    def size(self) -> int:
        return sum(term.sign * (term.dice or 0) for term in self.terms)

    @property
    def is_count(self) -> bool:
        """Whether it is one bare number, with nothing to explain."""
        return self.terms == (Term(self.size),)

    def unrated(self) -> Self:
        """The pool without its traits' ratings, to be rated again later or for someone else."""
        terms = (replace(term, dice=None) if term.name else term for term in self.terms)
        return replace(self, terms=tuple(terms))

    def without_free_text(self) -> Self:
        """No reasons, and no made-up Skill at 0, which can be any words at all."""
        terms = (
            Term(t.dice, t.name if t.dice or t.name in STOCK_SKILLS else None, None, t.sign)
            for t in self.terms
        )
        return replace(self, terms=tuple(terms))

    def __str__(self) -> str:
        """The pool as it could be typed: `Dexterity 3 - 1 (rain)`."""
        text = " ".join(f"{'+' if term.sign > 0 else '-'} {term}" for term in self.terms)
        return text.removeprefix("+ ")
