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
from rules.stakes import STAKE_KEYWORDS, STAKE_WORDS
from rules.text import checked_note, either, key, keyboard_forms, near_miss
from rules.traits import (
    ABBREVIATIONS,
    WILLPOWER_WORDS,
    checked_term_name,
    is_wordlike,
    run_together,
    traits_meant,
)

HIDDEN = "\0"  # stands in for the text between parentheses

_COUNT = re.compile(r"(?:(\d+)(?: ?(?:d10s?|dice|die|d))?|d10)(?: (.+))?", re.IGNORECASE)
_OTHER_DICE = re.compile(r"\d* ?d\d+\b", re.IGNORECASE)
_DIFFICULTY = re.compile(rf"(?:v|against|{'|'.join(STAKE_KEYWORDS)})\W* ?(\d+)", re.IGNORECASE)
_JOINED = re.compile(r"(.+?)(?: and | plus | ?[&/] ?)(.+)", re.IGNORECASE)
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

    @cached_property
    def _hyphenated(self) -> list[str]:
        return [key(name) for name in self.names if "-" in name]

    def begins_a_hyphenated_name(self, text: str) -> bool:
        start = key(text)
        return any(name.startswith(start) for name in self._hyphenated)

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
    reason = keyboard_forms(piece.reason or "")
    if _DIFFICULTY.fullmatch(reason) or re.fullmatch(r"[-+] ?\d+", reason):
        raise Refusal(
            f"In parentheses, “{reason}” would be only a note. Leave them out.", "6 - 2", "6 vs 2"
        )
    if count := _COUNT.fullmatch(piece.words):
        dice = _checked_number(count[1] or "1")
        why = _bare_reason(piece, dice, count[2], words) if count[2] else piece.reason
        return Term(dice, reason=why, sign=piece.sign)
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
    if difficulty := _DIFFICULTY.fullmatch(reason):
        raise piece.refusal("A difficulty follows “vs”.", f"{dice} vs {difficulty[1]}")
    _refuse_options(reason)
    enclosed = f"{dice} ({reason})"
    if (len(reason) > 2 and len(words.meant(reason)) == 1) or run_together(reason, words.traits):
        added = " + ".join(run_together(reason, words.traits) or [reason])
        raise piece.refusal(
            f"“{reason}” names a trait or saved pool. Add it with a +, or put it in parentheses.",
            f"{dice} + {added}",
            enclosed,
        )
    stakes = [word in STAKE_WORDS for word in re.findall(r"\w+", key(reason))]
    # `- 1 dire wolf` is a reason. `6 hard shot` and `- 1 dire serious fall` may well not be.
    if stakes[:1] == [True] and (all(stakes[:2]) or not piece.before):
        raise Refusal(
            "Stakes come once, after all the dice, and your intent after a #. "
            f"If “{reason}” is a reason, put it in parentheses.",
            "6 + 1 hard # Take the shot",
            f"{piece.before}{enclosed}{piece.after}",
        )
    if piece.reason or reason[0] in string.punctuation or re.search(r"\d", reason):
        raise piece.refusal(
            f"“{piece.words}” is unclear. Join terms with + or -, and put a reason in parentheses.",
            enclosed if not piece.reason else str(dice),
        )
    return checked_note(reason, "A reason") or reason


def _name(piece: Piece, word: str, rating: int | None, words: Vocabulary) -> str:
    meant = words.meant(word)
    if not find_name(word, words.names):
        _refuse_options(word)
    if len(meant) > 1:
        raise piece.refusal(f"“{word}” could be {either(meant[:8])}.", meant[0])
    if meant:
        if meant[0] in words.sheet.saved and (rating is not None or piece.reason):
            raise piece.refusal(f"{meant[0]} is a saved pool, and stands by itself.", meant[0])
        return meant[0]
    joined = _JOINED.fullmatch(word)
    if halves := run_together(" ".join(joined.groups()) if joined else word, words.names):
        raise piece.refusal("Put a + between two traits.", " + ".join(halves))
    if close := near_miss(word, words.names):
        raise piece.refusal(f"There is no trait “{word}”. Did you mean {close}?", close)
    first, _, rest = word.partition(" ")
    if rating is None and rest and find_name(first, [*words.names, *ABBREVIATIONS]):
        raise piece.refusal(
            f"There is no trait “{word}”. What you are doing goes last, after a #.",
            f"{first} # {rest}",
        )
    if rating == 0:
        name = checked_term_name(word)
        return name[0].upper() + name[1:] if name.isascii() else name
    raise piece.refusal(
        f"There is no trait or saved pool “{word}”. For an untrained Skill, write 0 after it. "
        "For a modifier, write its dice first.",
        f"{word} 0",
        f"{rating or 1} ({word})",
    )


def _refuse_options(text: str) -> None:
    words = re.findall(r"\w+", key(text))
    if set(words) & set(WILLPOWER_WORDS):
        raise option_in_pool("willpower")
    if words[-1:] in (["secret"], ["secretly"]):
        raise option_in_pool("secret")


def option_in_pool(name: str) -> Refusal:
    button = " Or press the card's button, once you have seen the dice." * (name == "willpower")
    return Refusal(
        f"The {name} option is not a part of the pool. Finish the pool, then pick {name} from "
        f"the command's options.{button}"
    )
