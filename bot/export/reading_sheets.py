"""A sheet from an export. Every value passes the same checks as a typed one."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

from bot.export.fields import Fields
from rules import Pool, Preference, Refusal, Row, Sheet, Talent, Term, limits
from rules.lines import PoolContext, read_line
from rules.sheet import find_name
from rules.sheet_text import add_rating
from rules.talents import checked_talent
from rules.text import checked_note
from rules.traits import STOCK_TRAITS, checked_term_name

# One term, as `str(Pool)` writes it. Parentheses nest in a reason.
_TERM = re.compile(r"([-+]) (?:(\d{1,2})|([^\d()]+?))(?: \((.+?)\))?(?= [-+] |$)")


def sheet_from(character: Fields) -> Sheet:
    traits: dict[str, int] = {}
    for name, rating in character.mapping("traits", int).items():
        known = find_name(name, (*STOCK_TRAITS, *traits))
        add_rating(traits, known or checked_term_name(name), rating)
    sheet = Sheet(traits)
    for talent in character.objects("talents", "a Talent"):
        sheet = sheet.with_talent(_talent(talent))
    return _with_saved(sheet, character.mapping("saved_pools", str))


def _talent(fields: Fields) -> Talent:
    tier, prefers = fields.needed("tier", str), fields.optional("prefers", str) or Preference.SIZE
    if tier.upper() not in Row.__members__ or prefers.lower() not in list(Preference):
        raise Refusal("A Talent's tier is pair, triple or four, and it prefers size or quality.")
    talent = Talent(
        fields.needed("name", str),
        Row[tier.upper()],
        fields.needed("effect", str),
        fields.optional("text", str),
        Preference(prefers.lower()),
        fields.optional("triple", str),
        fields.optional("four", str),
    )
    return checked_talent(talent)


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
    if len(text) > limits.POOL_TERMS * (limits.NAME + limits.NOTE):
        return None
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
