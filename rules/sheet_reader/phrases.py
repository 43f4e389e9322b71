"""Splits a run of words into the names that it holds.

On one line, `Talents Brawl 3` is a heading and a Skill, `Academics Occult 2` is a Skill left
blank and a rated one, and `Field Medicine 2` is a single Skill.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from rules.sheet_reader.entries import Entry
from rules.sheet_reader.names import Names
from rules.sheet_reader.tokens import Kind, Token
from rules.sheet_reader.vocabulary import COMPOUNDING, FIELDS, HEADINGS, RATED, TRAITS, Role

_LEADING_FILLERS = {"and", "&", "/"}
_TRAILING_FILLERS = {"to", "is", "at"}
_RATING_WORDS = {"of", "rating", "score", "level", "rank", "dots"}
_LONGEST_KNOWN = 3  # words


@dataclass(frozen=True, slots=True)
class _Piece:
    words: tuple[Token, ...]
    role: Role


def split(entries: Sequence[Entry], names: Names) -> Iterator[Entry]:
    """The entries with one name each, and with their roles."""
    lines = any(entry.follows is Kind.LINE for entry in entries)
    for at, entry in enumerate(entries):
        if entry.quoted or not entry.words:
            yield entry
            continue
        words = _without_fillers(entry, names)
        role = names.role(" ".join(word.text for word in words))
        if role is not Role.UNKNOWN or (len(words) == 1 and words[0].text.isalpha()):
            unchanged = role is entry.role and words is entry.words
            yield entry if unchanged else replace(entry, words=words, role=role)
            continue
        pieces = _pieces(words, names)
        yield from _parts(entry, pieces, _is_bounded(entries, at, pieces, lines=lines))


def _is_bounded(entries: Sequence[Entry], at: int, pieces: list[_Piece], *, lines: bool) -> bool:
    """Whether the text itself shows where an entry's name begins."""
    entry = entries[at]
    if lines:
        return at == 0 or entry.follows is not None
    if len(entries) == 1:
        return True
    if entry.joint is Kind.COMMA:  # a spreadsheet's row may have ended in the middle of a cell
        return False
    if at == 0:  # a list's first entry, unless a title ran into it, as in `Vera Brawl 3, ...`
        titled = pieces[0].role is Role.UNKNOWN and pieces[-1].role in RATED
        return entries[1].follows is Kind.COMMA and not titled
    return entry.follows in (Kind.COMMA, Kind.COLON)


def _without_fillers(entry: Entry, names: Names) -> tuple[Token, ...]:
    words = entry.words
    if len(words) == 1 or names.exact(entry.name):
        return words
    if words[0].text.lower() in _LEADING_FILLERS:
        words = words[1:]
    if len(words) > 1 and entry.ratings:
        last, after_trait = words[-1].text.lower(), names.role(words[-2].text) in TRAITS
        if last in _TRAILING_FILLERS or (after_trait and last in _RATING_WORDS):
            words = words[:-1]
    return words


def _pieces(words: tuple[Token, ...], names: Names) -> list[_Piece]:
    """The longest known names, from left to right, and each word that is in none."""
    words = tuple(part for word in words for part in _unjoined(word, names))
    pieces: list[_Piece] = []
    at = 0
    while at < len(words):
        for length in range(min(_LONGEST_KNOWN, len(words) - at), 0, -1):
            role = names.role(" ".join(word.text for word in words[at : at + length]))
            if role is not Role.UNKNOWN:
                break
        pieces.append(_Piece(words[at : at + length], role))
        at += length
    # Fire is Firearms in `Physical Fire` and `Fire Brawl`, but not in `Fire Magic`.
    shortened = [_shortened(piece, names) for piece in pieces]
    return shortened if all(piece.role is not Role.UNKNOWN for piece in shortened) else pieces


def _unjoined(word: Token, names: Names) -> Iterator[Token]:
    """The parts of `skills.brawl` and `Physical-Strength`. Any other word stays whole."""
    parts = list(re.finditer(r"[^./-]+", word.text))
    if len(parts) > 1 and all(names.role(part[0]) is not Role.UNKNOWN for part in parts):
        for part in parts:
            yield Token(Kind.WORD, part[0], word.start + part.start(), word.start + part.end())
    else:
        yield word


def _shortened(piece: _Piece, names: Names) -> _Piece:
    text = piece.words[0].text
    if piece.role is not Role.UNKNOWN or len(text) < 3 or text.lower() in COMPOUNDING:
        return piece
    meant = names.starting(text)
    return _Piece(piece.words, names.role(meant[0])) if len(meant) == 1 else piece


def _parts(entry: Entry, pieces: list[_Piece], bounded: bool) -> Iterator[Entry]:
    # Two traits, or a heading, show that the words are more than one name after all.
    bounded = bounded and sum(piece.role in TRAITS for piece in pieces) < 2
    whole = bounded and not any(piece.role is Role.HEADING for piece in pieces[:-1])
    groups = [[pieces[0]]]
    for left, right in pairwise(pieces):
        if _apart(left, right, entry, bounded=whole, last=right is pieces[-1]):
            groups.append([])
        groups[-1].append(right)
    follows = entry.follows
    for group in groups[:-1]:
        yield Entry(_words(group), follows=follows, role=_role(group))
        follows = None
    name = groups[-1]
    sure = len(groups) == 1 or _surely_after(groups[-2][-1], name, bounded and len(groups) == 2)
    sure = sure and not (len(name) > 1 and name[0].role is Role.ATTRIBUTE)
    yield replace(entry, words=_words(name), follows=follows, role=_role(name), sure=sure)


def _apart(left: _Piece, right: _Piece, entry: Entry, *, bounded: bool, last: bool) -> bool:
    """Whether one name ends between two pieces."""
    ending, beginning = left.words[-1].text, right.words[0].text
    unknown = Role.UNKNOWN in (left.role, right.role)
    if left.role is right.role is Role.UNKNOWN:
        # A heading in capitals, such as HOBBIES, before a name that is not.
        return len(ending) > 3 and ending.isupper() and beginning.istitle()
    if left.role is Role.HEADING or right.role is Role.ATTRIBUTE:
        return True
    if right.role in HEADINGS and not (last and entry.ratings):  # People Skills 2 is a name
        return True
    if not unknown and (left.role is Role.GROUP or {left.role, right.role} <= TRAITS):
        return True
    if ending.lower() in COMPOUNDING or beginning.lower() in COMPOUNDING:
        return False
    if right.role in FIELDS and last and (entry.joint is Kind.COLON or not entry.ratings):
        return not bounded or entry.follows is not Kind.LINE
    if left.role in (Role.POWERS, Role.SECTION):
        return True
    if right.role is Role.HEADING and unknown:
        return False
    return not bounded


def _surely_after(before: _Piece, name: list[_Piece], bounded: bool) -> bool:
    """Whether the last name surely begins where it was cut from the piece before it."""
    known = len(name) == 1 and name[0].role is not Role.UNKNOWN
    if before.role is Role.GROUP:  # alone between two commas, Social Awareness may be one Skill
        return known and not (bounded and name[0].role is not Role.ATTRIBUTE)
    if before.role is Role.ATTRIBUTE:  # `dex firearms 3` may be a pool
        return False
    return before.role is Role.HEADING or (known and before.role in RATED)


def _words(group: list[_Piece]) -> tuple[Token, ...]:
    return tuple(word for piece in group for word in piece.words)


def _role(group: list[_Piece]) -> Role:
    return group[0].role if len(group) == 1 else Role.UNKNOWN
