"""Conditions: names on a character that may add or remove dice."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from rules import limits
from rules.character.sheet import Sheet
from rules.character.traits import traits_meant
from rules.errors import Refusal
from rules.pool import Pool, Term
from rules.stakes import System
from rules.text import (
    checked_name,
    checked_note,
    either,
    key,
    keyboard_forms,
    names_like,
    near_miss,
    tidy,
)


@dataclass(frozen=True)
class Condition:
    """Something that has happened to a character, such as Soaked, until it is cleared."""

    name: str
    dice: int | None = None
    traits: tuple[str, ...] = ()
    """The traits whose pools it changes. With none, it changes every pool that names a trait."""
    note: str | None = None

    def applies_to(self, pool: Pool) -> bool:
        """Whether it changes this pool without being asked to."""
        named = {key(term.name) for term in pool.terms if term.name}
        wanted = {key(trait) for trait in self.traits} or named
        return bool(self.dice and named & wanted)


def condition_named(name: str, conditions: Collection[Condition]) -> Condition | None:
    """The one with this name, with or without its accents."""
    found = names_like(name, (c.name for c in conditions)) if conditions else []
    return next((c for c in conditions if [c.name] == found), None)


def apply_conditions(pool: Pool, conditions: Sequence[Condition], system: System) -> Pool:
    """A rated pool with one term for each Condition that applies, or that the pool names."""
    due = {key(c.name): c for c in conditions if c.dice is not None}
    if not due:
        return pool
    typed = {key(t.reason) for t in pool.terms if t.reason and not t.name} & due.keys()
    terms = [t for t in pool.terms if t.name or key(t.reason or "") not in typed]
    applied = [c for name, c in due.items() if name in typed or c.applies_to(pool)]
    changes = [c.dice or 0 for c in applied]
    spare = max(Pool(tuple(terms)).size + sum(n for n in changes if n > 0) - 1, 0)
    for condition, change in zip(applied, changes, strict=True):
        term = Term(abs(change), None, condition.name, -1 if change < 0 else 1, condition=True)
        if change < 0 and system is System.ROLL:  # a Core Roll keeps its last die
            taken = min(-change, spare)
            term, spare = replace(term, dice=taken), spare - taken
        terms.append(term)
    return Pool(tuple(terms))


def checked_condition(
    name: str, dice: int | None, traits: str | None, note: str | None, sheet: Sheet
) -> Condition:
    """A Condition from what was typed. `traits` is a list such as `dex, athletics`."""
    name = checked_name(name)
    if not re.fullmatch(r"[^()]*(\([^()]*\)[^()]*)*", keyboard_forms(name)):
        raise Refusal("A parenthesis in the Condition's name has no partner.")
    if dice is not None and abs(dice) > limits.CONDITION_DICE:
        most = limits.CONDITION_DICE
        raise Refusal(f"A Condition's dice run from -{most} to {most}.")
    words = re.split(r"[,;+]", keyboard_forms(tidy(traits or "")))
    named = tuple(dict.fromkeys(_trait(word.strip(), sheet) for word in words if word.strip()))
    if named and dice is None:
        raise Refusal("Traits say which pools gain or lose dice, so give the dice too, such as -1.")
    return Condition(name, dice, named, checked_note(note, "A note"))


def _trait(word: str, sheet: Sheet) -> str:
    meant = traits_meant(word, sheet.trait_names)
    if len(meant) == 1:
        return meant[0]
    word = word[: limits.NAME]
    if meant:
        raise Refusal(f"“{word}” could be {either(meant[:8])}. Write more of its name.")
    close = near_miss(word, sheet.trait_names)
    hint = f"Did you mean {close}?" if close else "Put a comma between two traits."
    raise Refusal(f"The sheet has no trait called “{word}”. {hint}")
