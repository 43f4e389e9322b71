"""Goes through a text's entries in order, and decides what each one is."""

import re
from collections.abc import Sequence

from rules.character.traits import HIGHEST_RATING, WILLPOWER_WORDS
from rules.errors import Refusal
from rules.sheet_reader.entries import Entry
from rules.sheet_reader.fields import counts_points, field_end, is_prose
from rules.sheet_reader.findings import EXAMPLE, Problem, Rated, lowest_rating
from rules.sheet_reader.markup import GAP
from rules.sheet_reader.names import Names, other_attribute
from rules.sheet_reader.tokens import Kind, Token
from rules.sheet_reader.vocabulary import (
    ANOTHER_CHARACTER,
    FIELDS,
    HEADINGS,
    NAME_LABELS,
    OTHER_ATTRIBUTES,
    RATED,
    TRAITS,
    Role,
)
from rules.text import key

_UNREADABLE = "This is not a trait followed by its rating."
_NOT_A_TRAIT = "This is not an Attribute or a Skill."


class Walk:
    """One pass over the entries of `text`. It leaves its results in `found` and `name`."""

    def __init__(self, text: str, entries: Sequence[Entry], names: Names) -> None:
        self.found: list[Rated | Problem] = []
        self.name: str | None = None
        self._text, self._entries, self._names = text, entries, names
        self._lines = any(entry.follows is Kind.LINE for entry in entries)
        self._heading = ""
        self._doubting = False  # under a label whose entries may not be Skills
        self._field_ended = -1  # the entry that cut a section short in the middle of a line
        at = 0
        while at < len(entries):
            at = self._step(at)

    def _step(self, at: int) -> int:
        """Take the entry at this index, with any that belong to it, and give the next index."""
        entry = self._entries[at]
        if entry.role in FIELDS:
            return self._field(at)
        if entry.role in HEADINGS:
            self._take_heading(at)
        elif entry.role is Role.POWERS:
            self._doubting = True
            self.found.append(Problem(self._source(at, at + 1), _NOT_A_TRAIT))
        elif entry.role in RATED or entry.quoted or not self._is_loose(at):
            self._take_trait(at)
        else:
            return self._loose_text(at)
        return at + 1

    def _take_heading(self, at: int) -> None:
        entry = self._entries[at]
        self._doubting = False
        if entry.role is Role.HEADING:
            self._heading = key(entry.name)
        if entry.ratings and not counts_points(self._entries, at):
            why = "This looks like a heading. To keep it as a Skill, put its name in quotes."
            self.found.append(Problem(entry.typed, why))
        self._skip_asides(entry)

    def _field(self, at: int) -> int:
        entry, label = self._entries[at], key(self._entries[at].name)
        end = field_end(self._entries, at, lines=self._lines)
        text = self._source(at, end)
        problem = Problem(text, _NOT_A_TRAIT)
        if label.split()[-1] in WILLPOWER_WORDS:
            why = "Willpower is Composure + Resolve, so set those two instead."
            problem = Problem(text, why, ("Composure 3, Resolve 2",))
        elif label in NAME_LABELS and (name := self._name_in(at, end)):
            problem = Problem(text, "This is a name, not a trait.")
            self.name = self.name or name
        elif label == ANOTHER_CHARACTER and entry.asides:
            problem = Problem(entry.asides[0].text, "Only the first row of ratings is read.")
        elif end == at + 1 and _agreed(entry.ratings) in range(HIGHEST_RATING + 1):
            problem = Problem(text, f"{_NOT_A_TRAIT} To add it as a Skill, put its name in quotes.")
        self.found.append(problem)
        if entry.role is Role.SECTION:
            self._field_ended = end
        return end

    def _name_in(self, at: int, end: int) -> str:
        """The value of the Name label at `at`."""
        value = self._entries[at + 1 : end]
        if any(entry.role in RATED and entry.follows is Kind.COMMA for entry in value):
            return ""  # a table's header
        if value and value[0].follows is None and self._entries[at].name.islower():
            return ""  # prose, or a pasted /character command
        name = self._source(at, end)[len(self._entries[at].name) :].strip(' :=,;|\t\n"-')
        if value and value[-1].joint is Kind.COLON and not value[-1].ratings:
            return name.rpartition(" ")[0]  # the last word is the next label
        return name

    def _is_loose(self, at: int) -> bool:
        """Whether an entry with an unknown name is something other than a rated Skill."""
        entry = self._entries[at]
        if entry.role is not Role.UNKNOWN or entry.quoted:
            return False
        return not entry.words or not entry.ratings or is_prose(self._entries, at)

    def _loose_text(self, at: int) -> int:
        entries, end = self._entries, at + 1
        while end < len(entries) and entries[end].follows is not Kind.LINE and self._is_loose(end):
            end += 1
        text = self._source(at, end)
        if at == 0 and re.match(r"\s*#+ ", self._text) and not entries[0].ratings:
            self.name = self._source(0, 1)
        if entries[end - 1].joint is Kind.COLON and not entries[end - 1].ratings:
            self._doubting = True
        self.found.append(Problem(text, _UNREADABLE, (EXAMPLE,)))
        return end

    def _take_trait(self, at: int) -> None:
        entry = self._entries[at]
        self.found.append(self._trait(at))
        self._skip_asides(entry)
        if entry.role in TRAITS:
            self._doubting = False

    def _trait(self, at: int) -> Rated | Problem:
        entry, among = self._entries[at], self._among_attributes(at)
        rating, typed = _agreed(entry.ratings), entry.typed
        try:
            if entry.quoted:
                meaning = self._names.insisted(entry.name)
            else:
                meaning = self._names.meaning(entry.name, among_attributes=among)
        except Refusal as refusal:
            shown = rating if rating in range(1, HIGHEST_RATING + 1) else 3
            examples = tuple(f"{name} {shown}" for name in refusal.examples)
            # Away from the Attributes, in the edit form, Per would pass for Persuasion.
            in_full = (among and other_attribute(entry.name)) or entry.name
            return Problem(typed, refusal.message, examples, typed.replace(entry.name, in_full))
        if rating is None:
            scale = f"one whole number from {lowest_rating(meaning.name)} to {HIGHEST_RATING}"
            blank = "" if entry.ratings else "This was left blank. "
            return Problem(typed, f"{blank}Write its rating as {scale}.", (EXAMPLE,), typed)
        in_section = at == self._field_ended and entry.follows is not Kind.LINE
        unlisted = self._doubting and meaning.new and not entry.quoted
        sure = entry.sure and meaning.sure and all(token.sure for token in entry.ratings)
        if not entry.sure and entry.asides:
            typed = self._source(at, at + 1)
        elif not entry.sure and at > 0 and entry.follows is None:
            before = self._entries[at - 1]
            if not before.ratings and before.words:  # show the word that it was cut from
                typed = f"{before.words[-1].text} {typed}"
        sure = sure and not in_section and not unlisted
        return Rated(typed, entry.name.rstrip("."), meaning, rating, sure)

    def _among_attributes(self, at: int) -> bool:
        return self._heading.startswith("attr") or any(
            entry.role is Role.ATTRIBUTE or entry.name.title() in OTHER_ATTRIBUTES
            for entry in self._entries[max(at - 1, 0) : at + 2]
        )

    def _skip_asides(self, entry: Entry) -> None:
        why = "Tenfold keeps only ratings, not specialties or notes."
        self.found += (Problem(aside.text, why) for aside in entry.asides if aside.text)

    def _source(self, first: int, end: int) -> str:
        """The text of the entries from `first` up to `end`."""
        start, stop = self._entries[first].span[0], self._entries[end - 1].span[1]
        return self._text[start:stop].replace(GAP, "")


def _agreed(ratings: Sequence[Token]) -> int | None:
    """The one rating that the tokens give, as in `●●○○○ 2`."""
    given = {token.rating for token in ratings}
    if len(given) > 1:  # a doubtful mark, such as a footnote's star, gives way to a number
        given = {token.rating for token in ratings if token.sure or token.kind is Kind.NUMBER}
    return given.pop() if len(given) == 1 else None
