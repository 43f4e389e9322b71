"""Plain text as words, ratings and the breaks between them."""

import re
from dataclasses import dataclass, replace
from enum import IntEnum, auto

from rules.character.traits import HIGHEST_RATING
from rules.sheet_reader import glyphs
from rules.sheet_reader.names import RATED, Names, Role
from rules.sheet_reader.vocabulary import SPELLED_RATINGS


class Kind(IntEnum):
    """What a token is."""

    WORD = auto()
    QUOTED = auto()
    NUMBER = auto()
    DOTS = auto()
    ASIDE = auto()
    """Text in brackets, such as a specialty."""
    COLON = auto()
    COMMA = auto()
    """Whatever surely ends a name: a comma, a table's bar, a tab or a bullet."""
    GAP = auto()
    """Decoration, which may stand between any two things."""
    LINE = auto()


RATINGS = (Kind.NUMBER, Kind.DOTS)


@dataclass(frozen=True, slots=True)
class Token:
    """One piece of the text, and where it stands."""

    kind: Kind
    text: str
    start: int
    end: int
    rating: int | None = None
    """None for something that only looks like a rating, such as `+1` or `2.5`."""
    sure: bool = True


_LETTERS = r"[^\W\d_]+"
_TOKEN = re.compile(
    rf"""
    (?P<line>\n)
    | (?P<quoted>"[^\W\d_][^"\d\n]{{0,80}}"(?=[ :=`-]{{0,4}}(?:(?:to|is|at)[ ])?\(?[\d●○]))
    | (?P<aside>\([^()\n]{{1,200}}\) | \[[^\[\]\d\n]{{1,80}}\] | ~~[^~\n]{{1,80}}~~)
    | (?P<typed>(?:[xX]{{1,5}}[oO]{{0,4}} | [oO]{{1,5}} | ●{{1,4}}[oO]{{1,4}})(?![^\W\d_]|['-]\w))
    | (?P<word>{_LETTERS}(?:['&/.-]{_LETTERS})*(?:(?:\.|(?<=s)')(?=[ ][^\W\d_]))?
        | (?<=[^\W\d_][ ])[&/](?=[ ][^\W\d_]))
    | (?P<arrow>[-=]+>|-{{2,}}|\.{{2,}})
    | (?P<number>[-+~<≈$.]?\d+(?:(?:[./:'-]|[ ]/[ ]|[ ](?:out[ ])?of[ ])\d+)*
        (?:(?:st|nd|rd|th|d\d+|[ ]dots?)\b|[%?+½])?)
    | (?P<dots>[●○](?:[ ][●○])+(?![●○]) | ●+[ ]○+(?!●) | [●○]+)
    | (?P<colon>[:=])
    | (?P<comma>[,;|·、\t│┃║{{}}])
    | (?P<gap>[ ]{{3,}}|\S)
    """,
    re.VERBOSE,
)
_WHOLE_NUMBER = re.compile(r"(?!00+$)(\d{1,9})(?:\.0+)?(?: ?(?:/|of|out of) ?5)?(?: dots?)?")
_ONLY_RATING = re.compile(r"[\d●○/ ]+(?:dots?)?")
_LIST_ITEM = re.compile(r"[.)] [ `\"]*[^\W\d_]")
_BREAKS = {"line": Kind.LINE, "colon": Kind.COLON, "comma": Kind.COMMA}


def tokenize(text: str, names: Names) -> list[Token]:
    """The tokens of text that has no markup left."""
    shape = glyphs.shape_of(text)
    tokens: list[Token] = []
    last: Token | None = None  # the latest token that is not decoration
    position = listed = 0
    while found := _TOKEN.search(shape, position):
        start, end = found.span()
        what, written = found.lastgroup or "", text[start:end]
        if what == "word":
            token = _word(written, start)
        elif what == "quoted":
            token = Token(Kind.QUOTED, written[1:-1].strip(), start, end)
        elif what == "aside" and _is_aside(found[0], last, names):
            token = Token(Kind.ASIDE, written.strip("()[]~ "), start, end)
        elif what == "aside":
            token = Token(Kind.GAP, written[0], start, start + 1)
        elif what == "number" and _numbers_a_list(found, last, listed, names):
            token, listed = Token(Kind.COMMA, written, start, end + 1), int(written)
        elif what == "number":
            token = _number(written, start, shape)
        elif what in ("dots", "typed"):
            token = _dots(found, written, last)
        else:
            token = Token(_BREAKS.get(what, Kind.GAP), written, start, end)
        tokens.append(token)
        position = token.end
        if token.kind not in (Kind.GAP, Kind.COLON):
            last = token
    return _with_spelled_ratings(_with_lone_dots_doubted(tokens), names)


def _word(written: str, start: int) -> Token:
    if len(written) > 5:  # a full stop stays only on a shortened word, as in Hvy. Weapons
        written = written.rstrip(".")
    return Token(Kind.WORD, written, start, start + len(written))


def _is_aside(bracketed: str, last: Token | None, names: Names) -> bool:
    inside = bracketed[1:-1].strip()
    if bracketed[0] == "~":
        return True
    if _ONLY_RATING.fullmatch(inside) or names.is_heading(inside):
        return False
    if bracketed[0] == "[":
        return names.role(inside) is Role.UNKNOWN
    return last is None or not names.is_heading(last.text)


def _numbers_a_list(found: re.Match[str], last: Token | None, listed: int, names: Names) -> bool:
    """Whether a number is the `2.` of a numbered list. `listed` is the number before it."""
    if not re.fullmatch(r"\d\d?", found[0]) or not _LIST_ITEM.match(found.string, found.end()):
        return False
    if last is None or last.kind in (Kind.LINE, *RATINGS) or names.is_heading(last.text):
        return True
    return listed > 0 and int(found[0]) == listed + 1


def _number(written: str, start: int, shape: str) -> Token:
    digits, sure = written, True
    if written[0] in "-." and shape[start - 1 : start].isalpha():
        # `Dex.3` is a shortened name, but `Dex-1` could be a subtraction.
        digits, sure = written[1:], written[0] == "."
    whole = _WHOLE_NUMBER.fullmatch(digits)
    rating = int(whole[1]) if whole else None
    return Token(Kind.NUMBER, written, start, start + len(written), rating, sure)


def _dots(found: re.Match[str], written: str, last: Token | None) -> Token:
    start, end = found.span()
    if found.lastgroup == "dots":
        rating, sure = glyphs.count(found[0])
        # A star that touches a word is more often a footnote or broken emphasis.
        stray = "*" in written and found.string[start - 1 : start] != " "
        return Token(Kind.DOTS, written, start, end, rating, sure and not stray)
    if last is None or last.kind not in (Kind.WORD, Kind.COMMA):
        return Token(Kind.WORD, written, start, end)
    filled = len(written.rstrip("oO"))
    full_row = filled > 0 and len(written) == HIGHEST_RATING
    return Token(Kind.DOTS, written, start, end, filled or len(written), full_row)


def _with_lone_dots_doubted(tokens: list[Token]) -> list[Token]:
    """A glyph that never stands in a row may be a separator, a footnote or an emoji."""
    dots = [at for at, token in enumerate(tokens) if token.kind is Kind.DOTS]
    in_rows = {glyph for at in dots if len(tokens[at].text) > 1 for glyph in tokens[at].text}
    for at in dots:
        glyph = tokens[at].text
        separates = any(after.kind is Kind.WORD for after in tokens[at + 1 : at + 2])
        usual = glyph in "●⬤○◯◦" or (glyph == "•" and not separates)
        if len(glyph) == 1 and glyph not in in_rows and not usual:
            tokens[at] = replace(tokens[at], sure=False)
    return tokens


def _with_spelled_ratings(tokens: list[Token], names: Names) -> list[Token]:
    """Reads `Brawl three` and `Brawl III`, but leaves `Melee Two Handed` a name."""
    for at, token in enumerate(tokens):
        rating = SPELLED_RATINGS.get(token.text.lower().rstrip("."))
        if token.kind is not Kind.WORD or rating is None:
            continue
        before = [t for t in tokens[max(at - 2, 0) : at] if t.kind in (Kind.WORD, Kind.LINE)]
        after = [t for t in tokens[at + 1 : at + 2] if t.kind in (Kind.WORD, *RATINGS)]
        named = bool(before) and names.role(before[-1].text) in RATED
        if named and not (after and names.role(after[0].text) is Role.UNKNOWN):
            tokens[at] = replace(token, kind=Kind.NUMBER, rating=rating, sure=False)
    return tokens
