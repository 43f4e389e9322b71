"""Pairs each run of words with the ratings and asides that belong to it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from rules.sheet_reader.markup import GAP
from rules.sheet_reader.names import Names
from rules.sheet_reader.tokens import RATINGS, Kind, Token
from rules.sheet_reader.vocabulary import RATED, Role

_NAMING = (Kind.WORD, Kind.QUOTED)
_LETTERS = dict.fromkeys(_NAMING, "w") | dict.fromkeys(RATINGS, "r")
_BREAKS_BY_STRENGTH = (None, Kind.GAP, Kind.COMMA, Kind.COLON, Kind.LINE)


@dataclass(frozen=True, slots=True)
class Entry:
    """A name and what follows it. Any part may be missing, but never all of them."""

    words: tuple[Token, ...]
    ratings: tuple[Token, ...] = ()
    asides: tuple[Token, ...] = ()
    follows: Kind | None = None
    """The strongest break between this entry and the one before it."""
    joint: Kind | None = None
    """The strongest break between the name and its rating, or the colon after a label."""
    role: Role = Role.UNKNOWN
    sure: bool = True
    """False where the name could have begun at another word."""

    @property
    def name(self) -> str:
        """The words, as written."""
        return " ".join(word.text for word in self.words)

    @property
    def typed(self) -> str:
        """The name and the ratings as they were written, without what stood around them."""
        text, end = "", None
        for token in sorted(self.words + self.ratings, key=lambda token: token.start):
            text += "" if end in (None, token.start) else " "
            text += f'"{token.text}"' if token.kind is Kind.QUOTED else token.text
            end = token.end
        return text

    @property
    def quoted(self) -> bool:
        """Whether the name is in quotes."""
        return bool(self.words) and self.words[0].kind is Kind.QUOTED

    @property
    def span(self) -> tuple[int, int]:
        """Where the entry starts and ends in the text."""
        tokens = self.words + self.ratings + self.asides
        return min(token.start for token in tokens), max(token.end for token in tokens)


def entries_of(tokens: Sequence[Token], names: Names) -> Iterator[Entry]:
    """The entries in order. A name may still hold several that lost their line breaks."""
    group: list[Token] = []
    follows: Kind | None = None
    for line in _lines(tokens):
        # Ratings on a line of their own belong to the name above them.
        alone = not any(token.kind in _NAMING for token in line)
        opening = not alone
        for token in _names_first(line, names):
            content = token.kind in _NAMING or token.kind in RATINGS or token.kind is Kind.ASIDE
            continues = token.kind is Kind.WORD and bool(group) and group[-1].kind is Kind.WORD
            if group and content and (opening or (token.kind in _NAMING and not continues)):
                entry, follows = _entry(group, follows)
                yield entry
                group = []
            if content or group:
                group.append(token)
            elif token.kind is Kind.COMMA:
                follows = Kind.COMMA
            opening = opening and not content
    if group:
        yield _entry(group, follows)[0]


def with_rows_aligned(entries: Sequence[Entry]) -> list[Entry]:
    """Deals out `Str Dex Sta 2 3 2`: a row of names, and then just as many ratings."""
    aligned: list[Entry] = []
    waiting = 0  # how many traits in a row have had no rating
    for entry in entries:
        aligned.append(entry)
        count = len(entry.ratings)
        alike = len({rating.kind for rating in entry.ratings}) == 1
        if waiting and count == waiting + 1 and alike and entry.role in RATED:
            row = aligned[-count:]
            # A Skill may have been left blank, but an Attribute never is.
            sure = all(cell.role is Role.ATTRIBUTE for cell in row)
            aligned[-count:] = (
                replace(cell, ratings=(rating,), sure=sure)
                for cell, rating in zip(row, entry.ratings, strict=True)
            )
        waiting = waiting + 1 if entry.role in RATED and not count else 0
    return aligned


def with_specialties_aside(entries: Sequence[Entry], text: str) -> list[Entry]:
    """Takes `Craft: Woodwork 2` for Craft 2 and a specialty, though it could be a new Skill."""
    joined: list[Entry] = []
    for entry in entries:
        skill = joined[-1] if joined else entry
        blank = skill.role is Role.SKILL and not skill.ratings and not skill.asides
        rated = entry.role is Role.UNKNOWN and entry.words and entry.ratings and not entry.quoted
        if blank and rated and entry.joint is not Kind.COLON:
            between = text[skill.span[1] : entry.span[0]].strip(f" {GAP}")
            # On one line, a dash could be the next entry's bullet.
            if between == ":" or (between == "-" and "\n" in text):
                aside = replace(entry.words[0], kind=Kind.ASIDE, text=entry.name)
                asides = (aside, *entry.asides)
                joined[-1] = replace(skill, ratings=entry.ratings, asides=asides, sure=False)
                continue
        joined.append(entry)
    return joined


def _lines(tokens: Sequence[Token]) -> Iterator[Sequence[Token]]:
    start = 0
    for at, token in enumerate(tokens, 1):
        if token.kind is Kind.LINE or at == len(tokens):
            yield tokens[start:at]
            start = at


def _names_first(line: Sequence[Token], names: Names) -> Sequence[Token]:
    """A line such as `3 dots: Brawl, Melee` turned round. The numbers could be a list's."""
    ends = [token.kind for token in line if token.kind in _NAMING or token.kind in RATINGS]
    if not ends or ends[-1] in RATINGS or not any(kind in RATINGS for kind in ends):
        return line
    kept = [t for t in line if t.kind is not Kind.WORD or not names.is_heading(t.text)]
    pattern = "".join(_LETTERS.get(token.kind, ",") for token in kept)
    if not re.fullmatch(r",*(?:r,*w{1,3}(?:,+w{1,3})*,*)+", pattern):
        return line
    if not any(names.role(token.text) in RATED for token in kept):
        return line
    turned: list[Token] = []
    for name in re.finditer("w+", pattern):
        rating = kept[pattern.rindex("r", 0, name.start())]
        turned += [*kept[name.start() : name.end()], replace(rating, sure=False)]
        turned.append(replace(rating, kind=Kind.COMMA))
    return turned + [token for token in line if token.kind in (Kind.ASIDE, Kind.LINE)]


def _entry(group: list[Token], follows: Kind | None) -> tuple[Entry, Kind | None]:
    """The entry in these tokens, and the break that they end with."""
    words, ratings, asides = list[Token](), list[Token](), list[Token]()
    joint = ending = None
    for token in group:
        if token.kind in _NAMING:
            words.append(token)
        elif token.kind in RATINGS:
            joint = joint if ratings else ending
            ratings.append(token)
            ending = None
        elif token.kind is Kind.ASIDE:
            asides.append(token)
        else:
            ending = max(ending, token.kind, key=_BREAKS_BY_STRENGTH.index)
    if not ratings and any(token.kind is Kind.COLON for token in group):
        joint = Kind.COLON
    return Entry(tuple(words), tuple(ratings), tuple(asides), follows, joint), ending
