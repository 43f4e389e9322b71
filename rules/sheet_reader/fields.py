"""Where the parts of a sheet that are not traits begin and end."""

from collections.abc import Sequence

from rules.character.traits import HIGHEST_RATING
from rules.sheet_reader.entries import Entry
from rules.sheet_reader.tokens import Kind
from rules.sheet_reader.vocabulary import FIELDS, HEADINGS, PROSE, RATED, TRAITS, UNFINISHED, Role

_LONGEST_SKILL = 6  # words


def field_end(entries: Sequence[Entry], at: int, *, lines: bool) -> int:
    """The index after the value of the label at `at`. `lines` is whether the text has several."""
    label = entries[at]
    if label.ratings or label.asides:
        return at + 1
    below = at + 1 < len(entries) and entries[at + 1].follows is Kind.LINE
    for end in range(at + 1, len(entries)):
        entry = entries[end]
        if entry.follows is Kind.LINE:
            # Only a label that is alone on its line has its value on the lines below.
            open_below = below and (label.role is Role.SECTION or _is_bare(entry, end == at + 1))
            if not open_below or _opens_line(entry):
                return end
        elif _interrupts(entry, label, first=end == at + 1, lines=lines):
            return end
    return len(entries)


def counts_points(entries: Sequence[Entry], at: int) -> bool:
    """Whether a heading's number is the points to spend under it. `Social 3` may be a rating."""
    if at + 1 == len(entries) or entries[at + 1].follows is Kind.COMMA:
        return False
    heading, after = entries[at], entries[at + 1]
    if after.follows is Kind.COLON or after.role is Role.ATTRIBUTE or after.role in HEADINGS:
        return after.role not in HEADINGS or heading.role is Role.HEADING
    alone = at == 0 or heading.follows is not None or bool(entries[at - 1].ratings)
    could_rate = any(token.rating in range(HIGHEST_RATING + 1) for token in heading.ratings)
    return not could_rate or (alone and heading.role is Role.HEADING)


def is_prose(entries: Sequence[Entry], at: int) -> bool:
    """Whether the words before a number are part of a sentence, and not a Skill's name."""
    words = [word.text.lower() for word in entries[at].words]
    if len(words) == 1:  # IT may be a Skill, and `in` a shortening
        if entries[at].name in PROSE:
            return True
    elif len(words) > _LONGEST_SKILL or words[-1] in UNFINISHED or not PROSE.isdisjoint(words):
        return True
    # A sentence goes on after its number, as in `owns 2 cats`.
    return any(
        after.follows is None
        and after.role is Role.UNKNOWN
        and after.name[:1].islower()
        and not after.ratings
        for after in entries[at + 1 : at + 2]
    )


def _is_bare(entry: Entry, first: bool) -> bool:
    return first and not entry.ratings and entry.joint is not Kind.COLON


def _opens_line(entry: Entry) -> bool:
    """Whether an entry at the start of a line ends the section above it."""
    if entry.role in TRAITS:
        return bool(entry.ratings)
    return entry.role not in (Role.UNKNOWN, Role.FAMILIAR) and entry.name[:1].isalpha()


def _interrupts(entry: Entry, label: Entry, *, first: bool, lines: bool) -> bool:
    """Whether an entry in the middle of a line ends the value that it stands in."""
    separate = entry.follows is Kind.COMMA
    if lines and not separate and entry.joint is not Kind.COLON:
        return False
    if entry.role in RATED:
        return bool(entry.ratings)
    if entry.role in HEADINGS or entry.role in FIELDS or entry.role is Role.POWERS:
        # In `Concept: Social worker` the word is the value's, and in lower case it is prose.
        marked = entry.joint is Kind.COLON or bool(entry.ratings)
        return marked or (not entry.name.islower() and not (first and entry.role is Role.GROUP))
    marked = entry.joint is Kind.COLON or (separate and bool(entry.ratings))
    return label.role is Role.DETAIL and not first and marked
