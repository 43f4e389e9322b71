"""Decides what each entry is: a known trait, an unknown name with a rating, or neither."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rules import limits
from rules.character.traits import (
    ALSO_ENGLISH,
    HIGHEST_RATING,
    STOCK_TRAITS,
    TRANSLATIONS,
)
from rules.errors import Refusal
from rules.sheet_reader.entries import Entry
from rules.sheet_reader.markup import GAP
from rules.sheet_reader.names import TITLES, TRAITS, Names, Role, new_skill
from rules.sheet_reader.reading import Skipped
from rules.sheet_reader.tokens import Kind
from rules.sheet_reader.vocabulary import COUNTERS, WILLPOWER
from rules.text import key, search_key, tidy

EXAMPLE = "Dexterity 3, Firearms 3"

_LONGEST_SKILL = 5  # words
_NOT_A_TRAIT = f"This is not a trait with a rating from 0 to {HIGHEST_RATING}."
_NO_RATING = "This names a trait, but does not give its rating as one whole number."
_NOTE = "Tenfold keeps only ratings, not specialties or notes."


@dataclass(frozen=True)
class Rated:
    """A trait that the text seems to give."""

    typed: str
    name: str
    rating: int
    sure: bool
    unknown: bool = False


def meanings(text: str, entries: Sequence[Entry], names: Names) -> Iterator[Rated | Skipped]:
    """One for each entry but a heading, and one for each note."""
    english = _is_in_english(entries, names)
    loose: list[Entry] = []  # the parts of one line that say nothing to Tenfold
    for at, entry in enumerate(entries):
        found = None
        if entry.role not in TITLES or (loose and "\n" not in entry.after):
            found = _meaning(entry, entries[at - 1] if at else Entry(), names, english=english)
        if loose and (found or "\n" in entry.after):
            yield _loose(text, loose, names)
            loose = []
        if entry.role is Role.GROUP and _could_be_rated(entry, entries[at + 1 : at + 2]):
            why = "This looks like a heading. To keep it as a Skill, put its name in quotes."
            found = Skipped(_typed(entry), why)
        if found or (entry.role in TITLES and not loose):
            yield from filter(None, [found])
            yield from (Skipped(clipped(a.text), _NOTE) for a in entry.asides if a.text)
        else:
            loose.append(entry)
    if loose:
        yield _loose(text, loose, names)


def clipped(text: str) -> str:
    """The text on one line, short enough to quote."""
    text = tidy(text[: 4 * limits.NOTE])
    return text if len(text) <= limits.NOTE else f"{text[: limits.NOTE - 1]}…"


def _meaning(entry: Entry, before: Entry, names: Names, *, english: bool) -> Rated | Skipped | None:
    if not entry.words or entry.role in TITLES:
        return None
    written, typed, rating = entry.name.rstrip("."), _typed(entry), _rating(entry)
    sure = entry.sure and all(token.sure for token in entry.ratings)
    if entry.quoted or (english and search_key(written) in ALSO_ENGLISH):
        known = names.spelled(written)
    else:
        known = names.known(written) if entry.ratings else names.exact(written)
    if not known and not entry.quoted and entry.ratings:
        if search_key(written) in WILLPOWER or key(written).split()[-1] in WILLPOWER:
            why = "Willpower is Composure + Resolve, so set those two instead."
            return Skipped(typed, why, ("Composure 3, Resolve 2",))
        if key(written) in COUNTERS:
            return Skipped(typed, "This is a count, not a Skill. /track add keeps one in a game.")
        known = names.guessed(written) or _before_specialty(entry, names)
        sure = sure and not known
    if known and rating is None:
        return Skipped(typed, _NO_RATING, (EXAMPLE,), names_a_trait=True)
    # In `Strength + Melee 5` and `dex firearms 5`, the number is that of a pool.
    summed = "+" in entry.after or (not entry.after and before.role is Role.ATTRIBUTE)
    if known and summed and before.role in TRAITS and not before.ratings:
        return Skipped(typed, "This may be the total of a pool.", (EXAMPLE,), names_a_trait=True)
    if rating is None:
        return None
    if known:
        return Rated(typed, known, rating, sure)
    if rating > HIGHEST_RATING or (len(entry.words) > _LONGEST_SKILL):
        return None
    try:
        return Rated(typed, new_skill(written), rating, sure, unknown=not entry.quoted)
    except Refusal as refusal:
        return Skipped(typed, refusal.message)


def _before_specialty(entry: Entry, names: Names) -> str | None:
    """The trait in `Firearms shotguns`. With a capital, as in Occult Lore, it may be one name."""
    words = entry.name.split()
    for cut in range(min(len(words) - 1, 4), 0, -1):
        trait = names.exact(" ".join(words[:cut]))
        is_note = " ".join(words[cut:]).islower() and not names.held(" ".join(words[cut:]))
        if trait and is_note and len(words) - cut < 4 and len(words[0]) > 3:
            return trait
    return None


def _is_in_english(entries: Sequence[Entry], names: Names) -> bool:
    written = {search_key(entry.name) for entry in entries if entry.role in TRAITS}
    foreign = written & TRANSLATIONS.keys()
    english = any(names.exact(name) in STOCK_TRAITS for name in written - foreign)
    return english and all(name in ALSO_ENGLISH or names.spelled(name) for name in foreign)


def _could_be_rated(heading: Entry, following: Sequence[Entry]) -> bool:
    """Whether its number may be a rating, and not the points to spend under it."""
    opens = any(e.role is Role.ATTRIBUTE or ":" in e.after for e in following)
    return not opens and _rating(heading) in range(HIGHEST_RATING + 1)


def _rating(entry: Entry) -> int | None:
    """The one rating that an entry gives, as in `●●○○○ 2`."""
    given = {token.rating for token in entry.ratings}
    if len(given) > 1:  # a doubtful mark, such as a footnote's star, gives way to a number
        given = {t.rating for t in entry.ratings if t.sure or t.kind is Kind.NUMBER}
    return given.pop() if len(given) == 1 else None


def _typed(entry: Entry) -> str:
    name = f'"{entry.name}"' if entry.quoted else entry.name
    return clipped(" ".join([name, *(token.text for token in entry.ratings)]))


def _loose(text: str, entries: Sequence[Entry], names: Names) -> Skipped:
    source = clipped(text[entries[0].span[0] : entries[-1].span[1]].replace(GAP, ""))
    # A short form counts only by itself, since `man` is more often a word.
    names_a_trait = bool(
        names.held(" ".join(w.text for e in entries for w in e.words if len(w.text) > 3))
    )
    return Skipped(source, _NO_RATING if names_a_trait else _NOT_A_TRAIT, (EXAMPLE,), names_a_trait)
