"""The sheet in an export, checked as if it had been typed."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

from bot.formats import models
from rules import Pool, Preference, Refusal, Row, Sheet, Talent, Term, limits
from rules.character.sheet import find_name
from rules.character.talents import TEXTS, checked_talent
from rules.character.traits import STOCK_TRAITS, checked_term_name
from rules.sheet_reader.strict import add_rating
from rules.syntax.lines import PoolContext, read_line
from rules.text import checked_note

# One term, as `str(Pool)` writes it. Parentheses nest in a reason.
_TERM = re.compile(r"([-+]) (?:(\d{1,2})|([^\d()]+?))(?: \((.+?)\))?(?= [-+] |$)")


def sheet_from(character: models.Character) -> Sheet:
    traits: dict[str, int] = {}
    for name, rating in character.traits.items():
        known = find_name(name, (*STOCK_TRAITS, *traits))
        add_rating(traits, known or checked_term_name(name), rating)
    sheet = Sheet(traits)
    for talent in character.talents:
        sheet = sheet.with_talent(_talent(talent))
    return _with_saved(sheet, character.saved_pools)


def _talent(given: models.Talent) -> Talent:
    tier, prefers = given.tier.upper(), given.prefers.lower() or Preference.SIZE
    if tier not in Row.__members__ or prefers not in list(Preference):
        raise Refusal("A Talent's tier is pair, triple or four, and it prefers size or quality.")
    texts = {name: getattr(given, name) for name in TEXTS}
    return checked_talent(
        Talent(given.name, Row[tier], given.effect, prefers=Preference(prefers), **texts)
    )


def _with_saved(sheet: Sheet, texts: Mapping[str, str]) -> Sheet:
    """A saved pool may name a trait that its sheet has since lost, so it need not roll today."""
    bare = sheet
    for name, text in texts.items():
        sheet = sheet.with_saved(name, Pool((Term(1),)))  # which checks the name
        *_, name = sheet.saved
        sheet = replace(sheet, saved={**sheet.saved, name: _pool(text, bare)})
    return sheet


def _pool(text: str, sheet: Sheet) -> Pool:
    """As it was exported. One that was edited by hand is read as if it were typed."""
    exported = _as_exported(text)
    if exported and all(term.name in (None, *sheet.trait_names) for term in exported.terms):
        return exported
    try:
        return read_line(text, PoolContext(None, sheet)).pool.unrated()
    except Refusal:
        if exported:
            return exported
        raise


def _as_exported(text: str) -> Pool | None:
    signed, position = text if text.startswith("- ") else f"+ {text}", 0
    terms: list[Term] = []
    with suppress(Refusal):
        while len(terms) < limits.POOL_TERMS and (found := _TERM.match(signed, position)):
            sign, dice, name, reason = found.groups()
            terms.append(
                Term(
                    int(dice) if dice else None,
                    checked_term_name(name) if name else None,
                    checked_note(reason, "A reason"),
                    -1 if sign == "-" else 1,
                )
            )
            position = found.end() + 1
    pool = Pool(tuple(terms))
    return pool if terms and str(pool) == text else None
