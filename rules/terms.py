"""One term of a pool.

    term   = count [reason] | trait [its rating] | saved pool
    count  = 5 | 5d10 | 5d | 5 dice | d10
    reason = "(" any text ")" | words that are not a trait

Where a term has two readings it is refused, with the line rewritten for each.
"""

import re
import string
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from rules import limits
from rules.errors import Refusal
from rules.house import LARGEST_POOL
from rules.pool import Term
from rules.sheet import Sheet, find_name
from rules.stakes import STAKE_WORDS
from rules.text import checked_note, either, key, near_miss
from rules.traits import WILLPOWER_WORDS, checked_term_name, is_wordlike, run_together, traits_meant

HIDDEN = "\0"  # stands in for the text between parentheses

_COUNT = re.compile(r"(?:(\d+)(?: ?(?:d10s?|dice|die|d))?|d10)(?: (.+))?", re.IGNORECASE)
_OTHER_DICE = re.compile(r"\d* ?d\d+\b", re.IGNORECASE)
_TRAIT = re.compile(r"(\D+?) ?(\d+)?")


@dataclass(frozen=True)
class Vocabulary:
    """The names that a pool may use."""

    sheet: Sheet
    skills: tuple[str, ...] = ()

    @cached_property
    def traits(self) -> list[str]:
        return list({key(name): name for name in (*self.skills, *self.sheet.trait_names)}.values())

    @property
    def names(self) -> list[str]:
        return [*self.sheet.saved, *self.traits]

    def begins_a_name(self, text: str) -> bool:
        start = key(text)
        return any(key(name).startswith(start) for name in self.names)

    def meant(self, word: str) -> list[str]:
        saved = find_name(word, self.sheet.saved)
        return [saved] if saved else traits_meant(word, self.traits)


@dataclass(frozen=True)
class Piece:
    """The text of one term, and the line around it."""

    sign: int
    words: str
    reason: str | None
    before: str
    after: str

    @classmethod
    def cut(cls, text: str, outline: str, start: int, end: int, sign: int) -> Self:
        parts = re.fullmatch(rf" ?([^() ][^()]*?) ?(?:\(({HIDDEN}*)\))? ?", outline[start:end])
        if parts is None:
            raise Refusal(
                f"In “{text[start:end].strip()}”, parentheses can only hold a reason, after a "
                "number of dice.",
                "6 - 1 (rain) + 2 (scope)",
            )
        reason = parts[2] and text[start + parts.start(2) : start + parts.end(2)]
        before, after = text[: start + parts.start(1)], text[start + parts.end(1) :]
        return cls(sign, parts[1], checked_note(reason, "A reason"), before, after)

    def refusal(self, message: str, *fixes: str) -> Refusal:
        return Refusal(message, *(f"{self.before}{fix}{self.after}" for fix in fixes))


def read_term(piece: Piece, words: Vocabulary) -> Term:
    if count := _COUNT.fullmatch(piece.words):
        dice = _checked_number(count[1] or "1")
        reason = _bare_reason(piece, dice, count[2], words) if count[2] else piece.reason
        return Term(dice, reason=reason, sign=piece.sign)
    if _OTHER_DICE.match(piece.words) and not re.match(r"\d*d10\b", piece.words, re.IGNORECASE):
        raise piece.refusal("Tenfold rolls only d10s.", "5d10")
    trait = _TRAIT.fullmatch(piece.words)
    if trait is None or not is_wordlike(trait[1]):
        raise Refusal(
            f"“{piece.words}” is neither a whole number of dice nor a trait. "
            "Join terms with + or -.",
            "3 + 2",
            "dex + firearms - 1 (rain)",
        )
    rating = _checked_number(trait[2]) if trait[2] else None
    return Term(rating, _name(piece, trait[1], rating, words), piece.reason, piece.sign)


def _checked_number(digits: str) -> int:
    if int(digits) > limits.POOL_NUMBER:
        raise Refusal(
            f"That number is too large. A number in a pool goes up to {limits.POOL_NUMBER}, "
            f"and a Core Roll takes up to {LARGEST_POOL} dice.",
            "6",
        )
    return int(digits)


def _bare_reason(piece: Piece, dice: int, reason: str, words: Vocabulary) -> str:
    if reason.isdecimal():
        versus, plus = f"{dice} vs {reason}", f"{dice} + {reason}"
        raise piece.refusal(
            f"Did you mean {reason} as the difficulty, or as more dice?", versus, plus
        )
    if _OTHER_DICE.match(reason):
        raise piece.refusal("Tenfold rolls only d10s.", f"{dice}d10")
    _refuse_willpower(reason)
    enclosed = f"{dice} ({reason})"
    if len(words.meant(reason)) == 1 or run_together(reason, words.traits):
        added = " + ".join(run_together(reason, words.traits) or [reason])
        raise piece.refusal(
            f"“{reason}” is on sheets: add it with a +, or put it in parentheses as a reason.",
            f"{dice} + {added}",
            enclosed,
        )
    if all(word in STAKE_WORDS for word in re.split("[ ,/]+", key(reason))):
        raise Refusal("Stakes come once, after all the dice.", "6 + 1 hard", "4 - 1 dire serious")
    if piece.reason or reason[0] in string.punctuation or re.search(r"\d", reason):
        raise piece.refusal(
            f"“{piece.words}” is unclear. Join terms with + or -, and put a reason in parentheses.",
            enclosed if not piece.reason else str(dice),
        )
    return checked_note(reason, "A reason") or reason


def _name(piece: Piece, word: str, rating: int | None, words: Vocabulary) -> str:
    _refuse_willpower(word)
    meant = words.meant(word)
    if len(meant) > 1:
        raise piece.refusal(f"“{word}” could be {either(meant[:8])}.", meant[0])
    if meant:
        if meant[0] in words.sheet.saved and (rating is not None or piece.reason):
            raise piece.refusal(f"{meant[0]} is a saved pool, and stands by itself.", meant[0])
        return meant[0]
    if halves := run_together(word, words.names):
        raise piece.refusal("Put a + between two traits.", " + ".join(halves))
    if close := near_miss(word, words.names):
        raise piece.refusal(f"There is no trait “{word}”. Did you mean {close}?", close)
    if rating == 0:
        name = checked_term_name(word)
        return name[0].upper() + name[1:] if name.isascii() else name
    raise piece.refusal(
        f"There is no trait “{word}” on the sheet. For an untrained Skill, write 0 after it. "
        "For a modifier, write its dice first.",
        f"{word} 0",
        f"{rating or 1} ({word})",
    )


def _refuse_willpower(word: str) -> None:
    if key(word) in WILLPOWER_WORDS:
        raise Refusal(
            "Willpower is not a part of the pool. Use the willpower option of /roll to spend it "
            "first, or the button on the card once you have seen the dice.",
            "/roll 6 willpower:True",
        )
