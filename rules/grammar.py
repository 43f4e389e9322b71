"""The pool grammar, which serves every command.

    line   = [sign] term {sign term} [stakes] ["#" intent]
    stakes = (vs | diff | difficulty | dc) number | [vs] stake words

This module cuts a line into those parts, and `rules.terms` reads each term.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from rules import limits
from rules.errors import Refusal
from rules.pool import Pool
from rules.sheet import Sheet, find_name
from rules.stakes import STAKE_KEYWORDS, STAKE_WORDS, Stakes, System, agreed
from rules.terms import HIDDEN, Piece, Vocabulary, option_in_pool, read_term
from rules.text import checked_note, key, keyboard_forms, within

_KEYWORD = rf"(?:{'|'.join(STAKE_KEYWORDS)})(?![^\W\d])[.:=]? ?"
_WORD = rf"(?:{'|'.join(STAKE_WORDS)})\b"
_FLAGS = re.IGNORECASE
_AFTER_KEYWORD = re.compile(rf"(?<![^\W\d])(?:{_KEYWORD}){{1,2}}(.*)", _FLAGS)
_STAKE_WORDS = re.compile(rf"{_WORD}(?:[ ,/]+{_WORD}){{0,2}}", _FLAGS)
_ENDS_IN_STAKE_WORDS = re.compile(rf"(?<=[ )])({_STAKE_WORDS.pattern}) ?$", _FLAGS)
_COUNT_AND_REASON = re.compile(r"(\d+|d10)\S* (?!(d|d10|die|dice)$)[^()]+", _FLAGS)
_AFTER_HYPHEN = re.compile(r"(?<=[^\W\d])-([^\W\d]|\d\d)[^\s+(]*")
# Discord takes `secret:True` for an option only if it was picked as one. Left in the pool, it
# would pass for a reason or an intent, and the roll would be public.
_OPTION = re.compile(
    r"\b(secret|willpower|character|risk|consequence|price|intent|player) ?:", _FLAGS
)
_SWITCH = re.compile(r"\b(secret|willpower):(true|yes)\b", _FLAGS)
# What a suggestion's label ends in. It is ignored, since the sheet decides.
_TOTAL = re.compile(r": ?\d+ (?:die|dice)(?: under strain|, capped)? ?$", _FLAGS)


@dataclass(frozen=True)
class Line:
    pool: Pool
    stakes: Stakes
    intent: str | None = None

    def with_options(self, system: System, stakes: Stakes, intent: str | None) -> "Line":
        """The line together with what a command's other options said."""
        self.stakes.check_for(system)
        intent = agreed("intent", self.intent, checked_note(intent, "An intent"))
        return replace(self, stakes=self.stakes.joined(stakes), intent=intent)


def parse_line(text: str, sheet: Sheet | None = None, *, skills: Iterable[str] = ()) -> Line:
    """Read a line, using the names on `sheet` and any further `skills`.

    Its traits have no ratings yet: see `rate`.
    """
    text = within(text, limits.POOL_TEXT, "A pool")
    words = Vocabulary(sheet or Sheet(), tuple(skills))
    body = _TOTAL.sub("", outline(text))
    if option := _OPTION.search(body) or _SWITCH.search(text):
        raise option_in_pool(option[1].lower())
    intent = checked_note(text[len(outline(text)) + 1 :], "An intent")
    terms_end, stakes = _cut_stakes(text, body, words)
    pieces = list(_pieces(text, body[:terms_end], words))
    if len(pieces) > limits.POOL_TERMS:
        raise Refusal(f"A pool can have up to {limits.POOL_TERMS} terms.")
    return Line(Pool(tuple(read_term(piece, words) for piece in pieces)), stakes, intent)


def rate(pool: Pool, sheet: Sheet | None) -> Pool:
    """Give a pool's traits their ratings from a sheet. Counts need none."""
    names = [term.name for term in pool.terms if term.name]
    if not names:
        return pool
    if sheet is None:
        raise Refusal(
            f"{names[0]} needs a character sheet. Make one, or roll a number of dice.",
            "/character create name:Vera traits:Dexterity 3, Firearms 3",
            "6",
        )
    return sheet.rate(pool)


def outline(text: str) -> str:
    """The text before its intent, in keyboard forms, with what is in parentheses hidden.

    A position in the outline is the same position in the text.
    """
    seen, depth = [], 0
    for character in keyboard_forms(text):
        if character == "#" and not depth:
            break
        depth -= character == ")"
        if depth < 0:
            break
        seen.append(HIDDEN if depth else character)
        depth += character == "("
    if depth:
        raise Refusal("A parenthesis has no partner.", "6 - 1 (rain)")
    return "".join(seen)


def term_start(body: str, words: Vocabulary) -> int:
    """Where the last term of an outline begins."""
    return max(_signs(body, words), default=-1) + 1


def _signs(body: str, words: Vocabulary) -> Iterator[int]:
    start = 0
    for sign in re.finditer(r"\+|-(?=([^\W\d]*))", body):
        # A hyphen inside a known name is no sign.
        if sign[1] and words.begins_a_hyphenated_name(body[start : sign.end()] + sign[1]):
            continue
        yield sign.start()
        start = sign.end()


def _pieces(text: str, body: str, words: Vocabulary) -> Iterator[Piece]:
    if not body.strip():
        raise Refusal("There are no dice in this pool.", "6", "dex + firearms # Take the shot")
    start, sign = 0, 1
    for end in (*_signs(body, words), len(body)):
        if body[start:end].strip():
            _refuse_hyphenated_reason(text, body, start, end)
            yield Piece.cut(text, body, start, end, sign)
        elif start:
            raise Refusal(f"A “{body[start - 1]}” has nothing after it.", "5 + 1")
        start, sign = end + 1, -1 if body[end : end + 1] == "-" else 1


def _refuse_hyphenated_reason(text: str, body: str, start: int, end: int) -> None:
    """`+ 1 rapid-fire` must not subtract Firearms, nor `+ 1 AK-47` 47 dice."""
    rest = _AFTER_HYPHEN.match(body, end)
    if rest and _COUNT_AND_REASON.fullmatch(body[start:end].strip()):
        count, reason = body[start : rest.end()].split(maxsplit=1)
        raise Refusal(
            f"The hyphen in “{reason}” could be a minus. Put the reason in parentheses, or "
            "spaces around the minus.",
            f"{text[:start]} {count} ({reason}){text[rest.end() :]}".strip(),
        )


def _cut_stakes(text: str, body: str, words: Vocabulary) -> tuple[int, Stakes]:
    """Where the terms end, and the stakes that follow them."""
    if keyword := _AFTER_KEYWORD.search(body):
        stated = keyword[1].strip()
        if stated.isdecimal():
            return keyword.start(), Stakes(int(stated))
        if _STAKE_WORDS.fullmatch(stated):
            return keyword.start(), _stakes_from(stated)
        raise Refusal(
            f"“{text[keyword.start() : len(body)].strip()}” is not a difficulty, a risk or a "
            "consequence. Stakes come after the dice, and what you are doing after a #.",
            "6 + 1 vs 2 # Take the shot",
            "4 vs dire serious",
        )
    start = term_start(body, words)
    ending = _ENDS_IN_STAKE_WORDS.search(body, start)
    if not ending or find_name(body[start:], words.names):
        return len(body), Stakes()
    term = body[start : ending.start()].strip()
    if not term:
        return len(body), Stakes()
    if _COUNT_AND_REASON.fullmatch(term):
        count, reason = body[start:].split(maxsplit=1)
        raise Refusal(
            f"“{ending[1]}” could be the stakes, or a part of the reason.",
            f"{text[: ending.start()]}vs {ending[1]}",
            f"{text[:start]} {count} ({reason.strip()})".strip(),
        )
    return ending.start(), _stakes_from(ending[1])


def _stakes_from(stated: str) -> Stakes:
    stakes = Stakes()
    for word in re.split("[ ,/]+", stated):
        if key(word) not in STAKE_WORDS:  # a case-blind pattern also matches a Turkish dotless i
            raise Refusal(f"“{word}” is not a difficulty, a risk or a consequence.", "4 vs dire")
        stakes = stakes.joined(STAKE_WORDS[key(word)])
    return stakes
