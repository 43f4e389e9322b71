"""One term of a pool.

    term   = count [reason] | trait [its rating] [note] | saved pool | Condition
    count  = 5 | 5d10 | 5d | 5 dice | d10
    reason = note | words that are not a trait
    note   = "(" any text ")" | "[" any text "]"

Where a term has two readings it is refused, with the line rewritten for each.
"""

import re
from dataclasses import replace

from rules import limits
from rules.character.conditions import Condition, condition_in, conditions_like
from rules.character.traits import WILLPOWER_WORDS, is_wordlike
from rules.errors import Refusal
from rules.house.defaults import LARGEST_POOL
from rules.pool import Term
from rules.syntax.habits import refuse_habits
from rules.syntax.loose_words import DIFFICULTY, bare_reason, untrained_skill
from rules.syntax.options import refuse_options_in
from rules.syntax.pieces import Piece
from rules.syntax.vocabulary import Vocabulary
from rules.text import checked_note, key, keyboard_forms, search_key

COUNT = re.compile(r"(?:(\d+)(?: ?(?:d10s?|dice|die|d))?|d10)(?: (.+))?", re.IGNORECASE)

_TRAIT = re.compile(r"(\D+?)\.? ?(\d+)?")
# They can ask for privacy, but in parentheses after a modifier they say why it applies.
_CIRCUMSTANCES = ("hidden", "blind", "whisper", "whispered", "gm", "dm")


def known_term(piece: Piece, words: Vocabulary) -> Term | None:
    """The term, if it is made only of dice and known names. Its note is not yet checked."""
    count = COUNT.fullmatch(piece.words)
    if count and not count[2] and piece.text == piece.words:
        return Term(int(count[1] or 1), sign=piece.sign)
    condition = words.condition(piece.text)
    if condition and not words.exactly(piece.text):
        term = _for_condition(condition)
        return replace(term, sign=min(term.sign, piece.sign))  # a minus waives one that helps
    if piece.before and words.conditions and (whole := COUNT.fullmatch(piece.text)):
        condition = words.condition(whole[2] or "")
        if condition:
            return Term(int(whole[1] or 1), None, condition.name, piece.sign)
    if piece.notes and piece.notes[0].end != piece.end:
        return None
    if count:
        return None if count[2] else Term(int(count[1] or 1), None, piece.note, piece.sign)
    if name := words.exactly(piece.words):
        return Term(None, name, piece.note, piece.sign)
    trait = _TRAIT.fullmatch(piece.words)
    if trait is None or not is_wordlike(trait[1]) or key(trait[1]) in WILLPOWER_WORDS:
        return None
    meant = words.meant(trait[1])
    if len(meant) != 1:
        return None
    return Term(int(trait[2]) if trait[2] else None, meant[0], piece.note, piece.sign)


def read_term(piece: Piece, words: Vocabulary) -> Term:
    """The term that a piece stands for."""
    term = known_term(piece, words) or _loose_term(piece, words)
    if (term.dice or 0) > limits.POOL_NUMBER:
        raise Refusal(
            f"That number is too large. A number in a pool goes up to {limits.POOL_NUMBER}, "
            f"and a Core Roll takes up to {LARGEST_POOL} dice."
        )
    if term.name and key(term.name) in words.saved and (term.dice is not None or term.reason):
        plus = [piece.rewritten(f"{term.name} + {term.dice}")] if term.dice else []
        raise Refusal(
            f"{term.name} is a saved pool, so it cannot have a rating or a reason after it. "
            "To give it more dice, use a +.",
            *(plus or [piece.rewritten(term.name)]),
        )
    condition = None if term.name else words.condition(term.reason or "")
    if condition:
        term = replace(term, reason=condition.name)
    if condition and _stands_for(condition, piece, term, words):
        return term
    if piece.note:
        _check_note(piece, term, words)
    if condition and condition.dice is not None:
        raise Refusal(
            f"{condition.name} is a Condition, which adds or takes away its own dice. "
            "Give the dice that you start from first, and the Condition after them.",
            piece.rewritten(f"{term.dice} {_signed(_for_condition(condition))}"),
        )
    if not piece.first and not piece.note and not condition:
        _refuse_near_condition(piece, term, words)
    return replace(term, reason=checked_note(term.reason, "A reason")) if term.reason else term


def _refuse_near_condition(piece: Piece, term: Term, words: Vocabulary) -> None:
    """With another number, `- 1 bruises` may be Bruised, or may come on top of it."""
    held = words.conditions.values()
    if term.name or not term.reason or condition_in(term, held):
        return
    for condition in conditions_like(term.reason, held):
        if (condition.dice or 0) * term.sign > 0:
            raise piece.refusal(
                f"“{term.reason}” could be your Condition {condition.name}, which counts by "
                "itself. If it is something else as well, put it in parentheses.",
                str(_for_condition(condition)),
                str(term),
            )


def _for_condition(condition: Condition) -> Term:
    dice = condition.dice or 0
    return Term(abs(dice), None, condition.name, -1 if dice < 0 else 1)


def _signed(term: Term) -> str:
    return f"{'+' if term.sign > 0 else '-'} {term}"


def _stands_for(condition: Condition, piece: Piece, term: Term, words: Vocabulary) -> bool:
    """Whether a term with a Condition's name is that Condition. In `5 soaked`, 5 is the pool."""
    if search_key(piece.text) != search_key(condition.name):
        return bool(piece.before) or term.dice == condition.dice
    if traits := words.meant(piece.text):
        modifier = [f"{piece.before.rstrip('+- ')} {_signed(term)}{piece.after}"]
        raise Refusal(
            f"“{piece.text}” could be your Condition, or short for {traits[0]}.",
            piece.rewritten(traits[0]),
            *(piece.source.with_intent(line) for line in modifier if condition.dice is not None),
        )
    if condition.dice is None:
        raise Refusal(
            f"The Condition {condition.name} has no dice, so it cannot change a pool by itself. "
            "Leave it out, or write a number of dice in front of it."
        )
    return True


def _check_note(piece: Piece, term: Term, words: Vocabulary) -> None:
    note = keyboard_forms(piece.note or "")
    if piece.first or term.name or key(note) not in _CIRCUMSTANCES:
        refuse_options_in(note, words.options)
    if difficulty := DIFFICULTY.fullmatch(note):
        meant = piece.source.with_intent(
            f"{piece.before}{piece.words}{piece.after} vs {difficulty[1]}"
        )
    elif re.fullmatch(r"[-+] ?\d+", note):
        meant = piece.rewritten(f"{piece.words} {note[0]} {note[1:]}")
    else:
        return
    raise Refusal(
        f"In parentheses, “{note}” would be only a note and would not change the roll. "
        "Leave the parentheses out.",
        meant,
    )


def _loose_term(piece: Piece, words: Vocabulary) -> Term:
    """A count with a reason in bare words, or an untrained Skill. Anything else is refused."""
    count = COUNT.fullmatch(piece.words)
    plain = piece.source.plain
    if count and count[2] and piece.notes and all(plain[n.start] == "[" for n in piece.notes):
        piece = replace(piece, notes=(), words=piece.text)  # brackets among a reason's words
        count = COUNT.fullmatch(piece.words)
    if not piece.words or (piece.notes and piece.notes[0].end != piece.end):
        raise _misplaced_note(piece, words)
    refuse_habits(piece, words)
    if count:
        dice = int(count[1] or 1)
        return Term(dice, None, bare_reason(piece, dice, count[2], words), piece.sign)
    return Term(0, untrained_skill(piece, words), piece.note, piece.sign)


def _misplaced_note(piece: Piece, words: Vocabulary) -> Refusal:
    refuse_options_in(piece.note or "", words.options)
    rest = piece.source.plain[piece.notes[0].end : piece.end].strip()
    if piece.words and rest:
        refuse_habits(replace(piece, words=f"{piece.words} {rest}", notes=()), words)
    inside = (piece.note or "").strip("[]/ ")
    grouped = not piece.words and not rest and piece.sign > 0 and inside
    return Refusal(
        f"In “{piece.text}”, the parentheses or brackets are out of place. They hold one reason, "
        "straight after the dice that it explains, and they cannot group a sum.",
        *([piece.rewritten(inside)] if grouped else []),
    )
