"""Pairs each name with the ratings and asides that belong to it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from rules.sheet_reader.names import LONGEST_NAME, RATED, TITLES, TRAITS, Names, Role
from rules.sheet_reader.tokens import RATINGS, Kind, Token

_NAMING = (Kind.WORD, Kind.QUOTED)
_LETTERS = dict.fromkeys(_NAMING, "w") | dict.fromkeys(RATINGS, "r")
_FILLERS = re.compile(
    r"(?:(?:and|&|/) )?(.+?)(?: (?:to|is|at|of|rating|score|level|rank|dots))?", re.I
)
# A line's shape has a letter for each word, heading and rating. This is a part of it that opens
# with a rating, and ends with a name that has none after it.
_RATING_FIRST = re.compile(
    r"(?:^|(?<=[,;:]))[ h]*(?:r *:[ wh,]*w|r[ h]*w{1,4})(?:[ h]*r[ h:]*w{1,4})*(?=[ h]*(?:[,;]|$))"
)


@dataclass(frozen=True, slots=True)
class Entry:
    """A name and what follows it. Any part may be missing, but never all of them."""

    words: tuple[Token, ...] = ()
    ratings: tuple[Token, ...] = ()
    asides: tuple[Token, ...] = ()
    after: str = ""
    """The breaks between the entry before and this one, such as a comma."""
    role: Role = Role.UNKNOWN
    sure: bool = True
    """False where the rating could belong to another name."""

    @property
    def name(self) -> str:
        """The words, as written."""
        return _joined(self.words)

    @property
    def quoted(self) -> bool:
        """Whether the name is in quotes."""
        return bool(self.words) and self.words[0].kind is Kind.QUOTED

    @property
    def span(self) -> tuple[int, int]:
        """Where the entry starts and ends in the text."""
        tokens = self.words + self.ratings + self.asides
        return min(token.start for token in tokens), max(token.end for token in tokens)


def entries_of(tokens: Sequence[Token], names: Names) -> list[Entry]:
    """The entries in order, each with one name."""
    ends = [0, *(at for at, token in enumerate(tokens, 1) if token.kind is Kind.LINE), len(tokens)]
    lines = [_names_first(tokens[start:end], names) for start, end in pairwise(ends)]
    entries: list[Entry] = []
    for whole in _runs(lines):
        for entry in _split(whole, names, one_line=len(lines) == 1):
            entries.append(entry)
            _deal_out_ratings(entries)
            _join_specialty(entries)
    return entries


def _runs(lines: Sequence[Sequence[Token]]) -> Iterator[Entry]:
    """Each run of words, which may still hold several names that lost their line breaks."""
    entry, breaks = Entry(), ""
    for line in lines:
        # Ratings on a line of their own belong to the name above them.
        opening = any(token.kind in _NAMING for token in line)
        for token in line:
            if token.kind not in _LETTERS and token.kind is not Kind.ASIDE:
                breaks += token.text
                continue
            ended = breaks or entry.ratings or entry.asides or entry.quoted
            if opening or token.kind is Kind.QUOTED or (token.kind is Kind.WORD and ended):
                if entry.words or entry.ratings or entry.asides:
                    yield entry
                entry = Entry(after=breaks)
            if token.kind in _NAMING:
                entry = replace(entry, words=(*entry.words, token))
            elif token.kind in RATINGS:
                entry = replace(entry, ratings=(*entry.ratings, token))
            else:
                entry = replace(entry, asides=(*entry.asides, token))
            breaks, opening = "", False
    if entry.words or entry.ratings or entry.asides:
        yield entry


def _names_first(line: Sequence[Token], names: Names) -> Sequence[Token]:
    """Turns round `4 Larceny, 2 Medicine`, and `3 dots: Brawl, Melee`. It is only a guess."""
    if not any(t.kind is Kind.WORD and names.role(t.text) in RATED for t in line):
        return line
    shape = "".join(
        "h"
        if token.kind is Kind.WORD and names.is_heading(token.text)
        else _LETTERS.get(token.kind, token.text if token.text in ",;:" else " ")
        for token in line
    )
    turned = list(line)
    for part in reversed(list(_RATING_FIRST.finditer(shape))):
        first = shape.index("r", part.start())
        # In `Brawl: 3 kicks` and `Brawl,3 kicks`, it is the rating of the name before it.
        touches = first > 0 and line[first - 1].end == line[first].start
        taken = re.search("w[,;]$|w *: *$" if touches else "w *: *$", shape[:first][-9:])
        if taken:
            continue
        tokens: list[Token] = []
        for name in re.compile("w+").finditer(shape, *part.span()):
            rating = line[shape.rindex("r", 0, name.start())]
            tokens += [*line[name.start() : name.end()], replace(rating, sure=False)]
        turned[first : part.end()] = tokens
    return turned


def _split(entry: Entry, names: Names, *, one_line: bool) -> Iterator[Entry]:
    """Cuts a run of words where two known names meet, as in `Talents Brawl` and `Drive Occult`."""
    if entry.quoted or not entry.words:
        yield entry
        return
    words = entry.words
    if entry.ratings and not names.exact(entry.name) and (bare := _FILLERS.fullmatch(entry.name)):
        first = entry.name.count(" ", 0, bare.start(1))
        words = words[first : first + bare[1].count(" ") + 1]
    pieces = list(_pieces(words, names))
    name, after, sure = list(pieces[0][0]), entry.after, True
    for at, ((_, left), (piece, right)) in enumerate(pairwise(pieces), 2):
        # Alone on its line or between commas, Social Awareness may be one Skill.
        alone = len(pieces) == 2 and (not one_line or "," in entry.after)
        if left is Role.GROUP and right is not Role.UNKNOWN:
            cut = not (alone and right in (Role.SKILL, Role.FAMILIAR))
        elif right in TITLES:  # People Skills 2 is a name
            cut = left in TITLES or at < len(pieces) or not entry.ratings
        else:
            cut = left is Role.HEADING or {left, right} <= RATED
        # No Skill ends in an Attribute, so a line break was lost there.
        lost_break = not cut and one_line and right is Role.ATTRIBUTE
        if cut or lost_break:
            yield Entry(tuple(name), after=after, role=names.role(_joined(name)))
            name, after, sure = [], "", cut
        name += piece
    role = names.role(_joined(name))
    yield replace(entry, words=tuple(name), after=after, role=role, sure=sure)


def _pieces(words: Sequence[Token], names: Names) -> Iterator[tuple[Sequence[Token], Role]]:
    """The longest known names, from left to right, and each word that is in none."""
    if (role := names.role(_joined(words))) is not Role.UNKNOWN:
        yield words, role
        return
    words = [part for word in words for part in _unjoined(word, names)]
    at = 0
    while at < len(words):
        for length in range(min(LONGEST_NAME, len(words) - at), 0, -1):
            if (role := names.role(_joined(words[at : at + length]))) is not Role.UNKNOWN:
                break
        yield words[at : at + length], role
        at += length


def _unjoined(word: Token, names: Names) -> list[Token]:
    """The parts of `skills.brawl` and `Physical-Strength`. Any other word stays whole."""
    parts = list(re.finditer(r"[^./-]+", word.text))
    if len(parts) < 2 or not names.is_heading(parts[0][0]):
        return [word]
    return [Token(Kind.WORD, p[0], word.start + p.start(), word.start + p.end()) for p in parts]


def _deal_out_ratings(entries: list[Entry]) -> None:
    """Reads `Str Dex Sta 2 3 2`: a row of names, and then just as many ratings."""
    ratings = entries[-1].ratings
    row = entries[-len(ratings) :] if len(ratings) > 1 else []
    blank = all(cell.role in RATED and not cell.ratings for cell in row[:-1])
    before = entries[-len(ratings) - 1 : -len(ratings)]
    longer = any(cell.role in RATED and not cell.ratings for cell in before)
    alike = len({rating.kind for rating in ratings}) == 1
    if len(row) == len(ratings) and alike and blank and not longer and entries[-1].role in RATED:
        # A Skill may have been left blank, but an Attribute never is.
        sure = all(cell.role is Role.ATTRIBUTE for cell in row)
        entries[-len(row) :] = (
            replace(cell, ratings=(rating,), sure=sure)
            for cell, rating in zip(row, ratings, strict=True)
        )


def _join_specialty(entries: list[Entry]) -> None:
    """Takes `Craft: Woodwork 2` for Craft 2 and a specialty, though it could be a new Skill."""
    if len(entries) < 2:
        return
    trait, last = entries[-2:]
    blank = trait.role in TRAITS and not trait.ratings and not trait.asides
    rated = last.role is Role.UNKNOWN and last.words and last.ratings and not last.quoted
    if blank and rated and last.after.strip("` ") in (":", "-"):
        specialty = replace(last.words[0], kind=Kind.ASIDE, text=last.name)
        entries[-2:] = [
            replace(trait, ratings=last.ratings, asides=(specialty, *last.asides), sure=False)
        ]


def _joined(words: Sequence[Token]) -> str:
    return " ".join(word.text for word in words)
