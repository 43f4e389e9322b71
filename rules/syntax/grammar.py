"""The pool grammar, which serves every command.

    line   = [sign] term {sign term} [stakes] ["#" intent]
    term   = count [reason] | trait [its rating] | saved pool | Condition
    stakes = (vs | diff | difficulty | dc) number | [vs] stake words

`rules.tokens` and `rules.pieces` cut a line up, and `rules.terms` and `rules.stakes_text` read the
parts. A refusal's examples are the person's own line, rewritten. They are not checked here:
`rules.lines.read_line` keeps those that work.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache

from rules import limits
from rules.character.sheet import Sheet
from rules.errors import Refusal
from rules.pool import Pool
from rules.stakes import UNSTATED, Stakes, System, agreed
from rules.syntax.habits import refuse_flag, refuse_repeat_mark, without_command
from rules.syntax.options import ALREADY_SECRET, refuse_options_among, refuse_options_in
from rules.syntax.pieces import Piece, Source, pieces_of
from rules.syntax.stakes_text import cut_stakes, read_stakes, refuse_stray_ending
from rules.syntax.terms import COUNT, known_term, read_term
from rules.syntax.vocabulary import Vocabulary, vocabulary
from rules.text import checked_note, key, within

_TOO_MANY_TERMS = f"A pool can have up to {limits.POOL_TERMS} terms. Combine some of its numbers."
_SECRET_AGAIN = re.compile(r" secret ?[:=] ?true\b", re.IGNORECASE)
_AFTER_HYPHEN = re.compile(r"(?<=[^\W\d])-([^\W\d]|\d\d)[^\s+(\[]*")


@dataclass(frozen=True)
class Line:
    """All that one line says: the pool, the stakes and the intent."""

    pool: Pool
    stakes: Stakes
    intent: str | None = None

    def with_options(self, system: System, stakes: Stakes, intent: str | None) -> "Line":
        """The line together with what a command's other options said."""
        self.stakes.check_for(system)
        if intent is None and stakes == UNSTATED:
            return self
        intent = agreed("intent", self.intent, checked_note(intent, "An intent"))
        return replace(self, stakes=self.stakes.joined(stakes), intent=intent)

    def written(self, total: str = "") -> str:
        """The line as it could be typed, with a `total` such as `6 dice` before the intent."""
        stakes = f" vs {self.stakes}" if str(self.stakes) else ""
        body = f"{self.pool}{stakes}: {total}" if total else f"{self.pool}{stakes}"
        return f"{body} # {self.intent}" if self.intent else body


def parse_line(text: str, sheet: Sheet | None = None, *, skills: Iterable[str] = ()) -> Line:
    """Read a line, using the names on `sheet` and any further `skills`.

    Its traits have no ratings yet: see `rate`.
    """
    return parse(text, vocabulary(sheet, tuple(skills)))


def rate(pool: Pool, sheet: Sheet | None) -> Pool:
    """Give a pool's traits their ratings from a sheet. Counts need none."""
    name = next((term.name for term in pool.terms if term.name), None)
    if name is None:
        return pool
    if sheet is None:
        raise Refusal(
            f"Rolling {name} needs a character with a sheet. Make one with /character create, "
            "or type the number of dice instead."
        )
    return sheet.rate(pool)


def parse(text: str, words: Vocabulary) -> Line:
    """`parse_line`, for a vocabulary that may also know Conditions and the command."""
    return _parse(within(text, limits.POOL_TEXT, "A pool"), words)


@lru_cache(maxsize=512)  # people roll the same few pools all evening
def _parse(text: str, words: Vocabulary) -> Line:
    if ALREADY_SECRET in words.options:
        text = _SECRET_AGAIN.sub("", text)
    source = Source.of(without_command(text, words))
    uncut = pieces_of(source, words)
    if len(uncut) > limits.POOL_TERMS + limits.CONDITIONS:  # not worth reading each of them
        raise Refusal(_TOO_MANY_TERMS)
    pieces, stated = cut_stakes(uncut, words)

    # Options first: someone who asked for privacy must hear about that, whatever else is wrong.
    for piece in pieces:
        _refuse_hyphenated_reason(piece, words)
        if not known_term(piece, words):
            refuse_options_among(piece, words.options)
    if stated:
        refuse_options_among(stated, words.options)
    for piece in (*pieces, *uncut[len(pieces) :]):
        refuse_flag(piece, words)
    intent = checked_note(source.intent, "An intent")
    if intent:
        refuse_repeat_mark(source, words)
        refuse_stray_ending(source, pieces[-1].end, words)
        refuse_options_in(intent, words.options)

    _refuse_gaps(pieces)
    stakes = read_stakes(pieces[-1], stated, words)
    terms = tuple(read_term(piece, words) for piece in pieces)
    # A card adds Conditions to a full pool, and what it shows can be typed again.
    own = [term for term in terms if term.name or key(term.reason or "") not in words.conditions]
    if len(own) > limits.POOL_TERMS:
        raise Refusal(_TOO_MANY_TERMS)
    return Line(Pool(terms), stakes, intent)


def _refuse_gaps(pieces: list[Piece]) -> None:
    for piece in pieces:
        if piece.text:
            continue
        before, after = piece.before.rstrip(), piece.after.lstrip()
        if not before:
            raise Refusal("There are no dice in this pool. Start with how many to roll, such as 6.")
        doubled = before[-1] == after[:1]
        raise Refusal(
            f"A “{before[-1]}” has nothing after it. Put dice after it, or remove it.",
            *([piece.source.with_intent(f"{before} {after[1:]}")] if doubled else []),
        )


def _refuse_hyphenated_reason(piece: Piece, words: Vocabulary) -> None:
    """`+ 1 rapid-fire` must not subtract Firearms, nor `+ 1 AK-47` 47 dice."""
    source = piece.source
    rest = _AFTER_HYPHEN.match(source.plain, piece.end, source.end)
    count = COUNT.fullmatch(piece.text) if rest and not piece.notes else None
    if rest is None or count is None or not count[2]:
        return
    reason = count[2] + rest[0]
    refuse_options_in(reason, words.options)
    after = source.text[rest.end() : source.end]
    raise Refusal(
        f"The hyphen in “{reason}” could be a minus. If it is a part of the reason, put the "
        "reason in parentheses. If it is a minus, put spaces around it.",
        source.with_intent(f"{piece.before}{count[1] or 1} ({reason}){after}"),
    )
