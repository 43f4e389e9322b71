"""Grouping a line's tokens into one piece for each term.

A piece knows the line around it, so a refusal can offer the whole line with that piece put right.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

from rules.errors import Refusal
from rules.syntax.tokens import Kind, Token, tokenize
from rules.syntax.vocabulary import Vocabulary
from rules.text import keyboard_forms, tidy

# What a suggestion's label ends in. It is ignored, since the sheet decides.
TOTAL = re.compile(r": ?\d+ (?:die|dice)(?: under strain|, capped)? ?$", re.IGNORECASE)
# After a number, a ! asks for exploding dice, so there it is no full stop.
_FULL_STOP = re.compile(r"(?:[ .,;?…。]|(?<=[^\W\d]{2})!+){1,8}$")
_LETTERS = re.compile(r"[^\W\d]+")
_LEADING_COUNT = re.compile(r"^ ?\d+ ")


@dataclass(frozen=True)
class Source:
    """A line as it was typed, and where its parts lie."""

    text: str
    plain: str
    """The text in keyboard forms. A position in one is the same position in the other."""
    signs: tuple[Token, ...]
    notes: tuple[Token, ...]
    end: int
    """Where the terms and stakes end."""
    intent: str | None
    """What follows the mark for an intent. None if there is no mark."""

    @classmethod
    def of(cls, text: str) -> Self:
        """Take a tidy line apart."""
        plain, tokens = keyboard_forms(text), tokenize(text)
        end, intent = len(text), None
        if tokens and tokens[-1].kind is Kind.INTENT:
            mark = tokens.pop()
            end, intent = mark.start, text[mark.end :].strip()
        for ignored in (_FULL_STOP, TOTAL):
            if ending := ignored.search(plain, 0, end):
                end = ending.start()
        signs = tuple(token for token in tokens if token.kind is Kind.SIGN)
        notes = tuple(token for token in tokens if token.kind is Kind.NOTE)
        return cls(text, plain, signs, notes, end, intent)

    def with_intent(self, body: str, more: str = "") -> str:
        """A line of `body` and this line's intent, with `more` in front of that."""
        intent = tidy(f"{more} {self.intent or ''}")
        return tidy(f"{body} # {intent}" if intent else body)


@dataclass(frozen=True)
class Piece:
    """The text of one term, without its sign."""

    source: Source
    start: int
    end: int
    sign: int
    first: bool
    """Whether it is the dice that the pool starts from."""
    notes: tuple[Token, ...]
    text: str
    words: str
    """The text before any note."""

    @classmethod
    def cut(cls, source: Source, start: int, end: int, sign: int, *, first: bool) -> Self:
        """The piece between two positions, without the spaces around it."""
        text = source.plain[start:end].lstrip()
        start, text = end - len(text), text.rstrip()
        end = start + len(text)
        notes = tuple(note for note in source.notes if start <= note.start < end)
        words = source.plain[start : notes[0].start].rstrip() if notes else text
        return cls(source, start, end, sign, first, notes, text, words)

    def up_to(self, end: int) -> Self:
        """The piece without what stands at `end` and after."""
        return self.cut(self.source, self.start, end, self.sign, first=self.first)

    @property
    def note(self) -> str | None:
        """What its first parentheses or brackets hold, as typed."""
        if not self.notes:
            return None
        return self.source.text[self.notes[0].start + 1 : self.notes[0].end - 1].strip() or None

    @property
    def is_modifier(self) -> bool:
        """Whether it is a number of dice added or taken away, whose words are likely a reason."""
        return not self.first and self.words[:1].isdecimal()

    @property
    def before(self) -> str:
        """The line before it, its sign included."""
        return self.source.text[: self.start]

    @property
    def after(self) -> str:
        """The terms and stakes after it."""
        return self.source.text[self.end : self.source.end]

    def search(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        """The first match outside its notes, with positions in the line."""
        start = self.start
        for note in self.notes:
            if found := pattern.search(self.source.plain, start, note.start):
                return found
            start = note.end
        return pattern.search(self.source.plain, start, self.end)

    def rewritten(self, text: str, *, intent: str = "") -> str:
        """The whole line with `text` in this piece's place, and `intent` added to its intent."""
        return self.source.with_intent(f"{self.before}{text}{self.after}", intent)

    def refusal(self, message: str, *wordings: str) -> Refusal:
        """A refusal that offers the line with each of `wordings` in place of this piece's words."""
        notes = self.source.text[self.start + len(self.words) : self.end]
        return Refusal(message, *(self.rewritten(wording + notes) for wording in wordings))


def pieces_of(source: Source, words: Vocabulary) -> list[Piece]:
    """The pieces of a line, at least one. That after a sign with no term is empty."""
    pieces: list[Piece] = []
    start, sign = 0, 1
    for end in (*_signs(source, words), source.end):
        is_blank = not source.plain[start:end].strip()
        if not (is_blank and end < source.end and _may_follow(source.plain, start, end)):
            first = not pieces and sign > 0
            pieces.append(_unwrapped(Piece.cut(source, start, end, sign, first=first)))
            sign = 1
        start, sign = end + 1, -sign if source.plain[end : end + 1] == "-" else sign
    return pieces


def _signs(source: Source, words: Vocabulary) -> Iterator[int]:
    start = 0
    for token in source.signs:
        if words.hyphenated and (letters := _LETTERS.match(source.plain, token.end)):
            name = _LEADING_COUNT.sub("", source.plain[start : letters.end()])
            if source.plain[token.start] == "-" and words.begins_a_hyphenated_name(name):
                continue
        yield token.start
        start = token.end


def _may_follow(plain: str, start: int, second: int) -> bool:
    """`5 + -2` and `5 - -2` are arithmetic, but `5 -- 2` and `5 + + 2` are slips."""
    if not start:
        return True
    if plain[: start - 1].rstrip()[-1:] in ("+", "-"):
        return False
    return plain[start - 1] != plain[second] or (start < second and plain[second + 1 :][:1] != " ")


def _unwrapped(piece: Piece) -> Piece:
    """In `5 + (-2)` the parentheses hold a number, not a reason."""
    number = None if piece.words else re.fullmatch(r"\( ?([-+]) ?(\d+) ?\)", piece.text)
    if number is None:
        return piece
    sign = -piece.sign if number[1] == "-" else piece.sign
    return replace(piece, sign=sign, notes=(), text=number[2], words=number[2])
