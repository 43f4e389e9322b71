"""Reading a line for the place where it is typed."""

from dataclasses import dataclass, replace

from rules.conditions import Condition, apply_conditions
from rules.core_roll import check_pool
from rules.errors import Refusal
from rules.grammar import Line, parse_line, rate
from rules.pool import Pool
from rules.sheet import Sheet
from rules.stakes import Stakes, System


@dataclass(frozen=True)
class PoolContext:
    """Where a pool is typed."""

    system: System | None
    sheet: Sheet | None = None
    conditions: tuple[Condition, ...] = ()
    skills: tuple[str, ...] = ()
    for_others: bool = False
    options: frozenset[str] = frozenset()


def read_line(text: str, context: PoolContext) -> Line:
    """Read a line, and check it for its context."""
    line = parse_line(text, context.sheet, skills=context.skills)
    if context.system is None:
        if line.intent or line.stakes != Stakes():
            raise Refusal(
                "A saved pool holds only dice. Add stakes and intent when you roll it.",
                str(line.pool),
            )
        return line
    line.stakes.check_for(context.system)
    if not context.for_others:
        return replace(line, pool=rate_for(line.pool, context))
    for term in line.pool.terms:
        if term.name and term.dice:
            raise Refusal(f"Leave the rating off {term.name}: each player rolls their own.")
    if context.system is System.ROLL and not any(term.name for term in line.pool.terms):
        check_pool(line.pool.size)
    return line


def rate_for(pool: Pool, context: PoolContext) -> Pool:
    """Rate a pool, apply Conditions and check a Core Roll's size."""
    if context.system is None or context.for_others:
        return pool
    pool = apply_conditions(rate(pool, context.sheet), context.conditions, context.system)
    if context.system is System.ROLL:
        check_pool(pool.size)
    return pool


def refuse_options_in(text: str, options: frozenset[str]) -> None:
    """Refuse free text that holds what was meant as an option."""
    if "secret:true" in text.lower().replace(" ", ""):
        raise Refusal("Pick secret from the command's options.")
