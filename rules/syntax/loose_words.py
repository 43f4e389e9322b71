"""Words in a pool that are no known name: a reason, an untrained Skill, or a mistake."""

import re
import string

from rules import limits
from rules.character.traits import checked_term_name, is_wordlike, run_together
from rules.errors import Refusal
from rules.stakes import STAKE_KEYWORDS, STAKE_WORDS, System
from rules.syntax.habits import NUMBER_WORDS, with_digits
from rules.syntax.options import advice
from rules.syntax.pieces import Piece
from rules.syntax.vocabulary import Vocabulary
from rules.text import either, key, near_miss

DIFFICULTY = re.compile(rf"(?:v|against|{'|'.join(STAKE_KEYWORDS)})\W* ?(\d+)", re.IGNORECASE)

_REMARK = re.compile(r"[^\W\d]{3}.*\D|[^\W\d]{2,}\d+|\d+(?:st|nd|rd|th) \D+")
_NAME_AND_NUMBER = re.compile(r"(\D+?) ?(\d+)?")


def bare_reason(piece: Piece, dice: int, reason: str, words: Vocabulary) -> str:
    """The words after a count, unless they were probably meant as something else."""
    if re.fullmatch(r"[\d ,;]+", reason):
        raise _several_numbers(piece, dice, reason, words)
    _refuse_difficulty(piece, str(dice), reason, words)
    enclosed = f"{dice} ({reason})"
    is_name = len(reason) > 2 and len(words.meant(reason, translated=False)) == 1
    if names := ([reason] if is_name else run_together(reason, words.traits.values())):
        raise piece.refusal(
            f"“{reason}” is the name of a trait or a saved pool. To add its dice, put a + before "
            "it. If it is only the reason for these dice, put it in parentheses.",
            " + ".join([str(dice), *names]),
            enclosed,
        )
    _refuse_stakes(piece, dice, reason, words)
    if piece.notes:
        raise Refusal(
            f"“{piece.text}” has two reasons. Put all of its words inside the parentheses.",
            piece.rewritten(f"{dice} ({reason} {piece.note or ''}".rstrip() + ")"),
        )
    is_mention = re.match(r"@\w|:\w+:", reason)
    if (reason[0] in string.punctuation and not is_mention) or re.search(r"\d", reason):
        # A stray number is more often meant to change the roll than to be a remark.
        is_remark = is_mention or _REMARK.fullmatch(reason)
        raise piece.refusal(
            f"“{piece.words}” is unclear. Put a + or a - between the parts of a pool. A reason "
            "with numbers or symbols in it goes in parentheses.",
            *([enclosed] if is_remark and not piece.first else []),
        )
    return reason


def _several_numbers(piece: Piece, dice: int, rest: str, words: Vocabulary) -> Refusal:
    if not rest.isdecimal():
        return Refusal(
            f"“{piece.words}” is several numbers with no + or - between them. Tenfold rolls the "
            "dice for you, so it needs only how many to roll."
        )
    if words.system is System.ACTION:
        question = f"There is no sign before {rest}. Did you mean to add {rest} more dice?"
    else:
        question = f"Did you mean {rest} as the difficulty, or as more dice?"
    return piece.refusal(question, f"{dice} vs {rest}", f"{dice} + {rest}")


def _refuse_difficulty(piece: Piece, term: str, rest: str, words: Vocabulary) -> None:
    opposing = advice("against", words.options)
    if key(rest) in ("against", "against roll") and (piece.source.intent or "")[:1].isdecimal():
        raise Refusal(f"Typing “{rest}” and a roll's number does not oppose that roll. {opposing}")
    if difficulty := DIFFICULTY.fullmatch(rest):
        could_oppose = key(rest).startswith("against") and "against" in words.options
        raise piece.refusal(
            "To give a difficulty, write “vs” before its number." + f" {opposing}" * could_oppose,
            f"{term} vs {difficulty[1]}",
        )


def _refuse_stakes(piece: Piece, dice: int, reason: str, words: Vocabulary) -> None:
    parts = re.split(r"\W+", reason, maxsplit=2)
    stakes = [key(part) in STAKE_WORDS for part in parts if part]
    if words.system is System.ACTION and piece.first and key(reason) == "desperate":
        stakes = [True]  # another game's word for dire
    # `- 1 dire wolf` is a reason. `6 hard shot` and `- 1 dire serious fall` may well not be.
    if stakes[:1] != [True] or not (all(stakes[:2]) or not piece.before):
        return
    split = re.split(r"\W+", reason, maxsplit=sum(stakes[:2]))
    stated, rest = split[: sum(stakes[:2])], "".join(split[sum(stakes[:2]) :])
    as_stakes = f"{piece.before}{dice}{piece.after} vs {' '.join(stated)}"
    raise Refusal(
        f"“{reason}” could be the stakes or a reason. Stakes go after all the dice, a reason goes "
        "in parentheses, and what you are doing goes after a #.",
        piece.source.with_intent(as_stakes, rest),
        piece.rewritten(f"{dice} ({reason})"),
    )


def untrained_skill(piece: Piece, words: Vocabulary) -> str:
    """The name in `falconry 0`. Any other unknown name is refused, with what it may have meant."""
    parts = _NAME_AND_NUMBER.fullmatch(piece.words)
    if parts is None or not is_wordlike(parts[1]):
        _refuse_name_and_more(piece, words)
        raise Refusal(
            f"“{piece.words}” is neither a whole number of dice nor the name of a trait. "
            "Put a + or a - between the parts of a pool."
        )
    word, rating = parts[1], int(parts[2]) if parts[2] else None
    number = piece.words[len(word) :]
    if meant := words.meant(word):
        raise piece.refusal(
            f"“{word}” could be {either(meant[:8])}. Write more of its name.",
            *(name + number for name in meant[:3]),
        )
    if rating is None and key(word.split()[0]) in NUMBER_WORDS:
        raise piece.refusal("Write a number of dice in digits.", with_digits(word))
    if halves := run_together(word, words.names):
        raise piece.refusal("Put a + between two traits.", " + ".join(halves) + number)
    if close := near_miss(word, words.names):
        raise _typo(piece, close, number, words)
    if rating != 0:
        _refuse_name_and_more(piece, words)
        raise _unknown(piece, word, rating)
    try:
        name = checked_term_name(word)
    except Refusal as refusal:
        raise Refusal(refusal.message) from None  # its example is a name, not a line
    return name[0].upper() + name[1:] if name.isascii() else name


def _typo(piece: Piece, close: str, number: str, words: Vocabulary) -> Refusal:
    if key(close) in words.saved:  # it has no rating, so a number is a part of its name
        close = near_miss(piece.words, words.saved.values()) or close
        return piece.refusal(
            f"There is no saved pool “{piece.words}”. Did you mean {close}?", close
        )
    # A 0 only said that the misspelt Skill was not on the sheet.
    rating = number if int(number or 0) else ""
    word = piece.words.removesuffix(number)
    return piece.refusal(f"There is no trait “{word}”. Did you mean {close}?", close + rating)


def _refuse_name_and_more(piece: Piece, words: Vocabulary) -> None:
    """`firearms shoot the guard` is a trait and then an intent, with no # between them."""
    parts = piece.words.split()
    for cut in range(min(len(parts) - 1, 4), 0, -1):
        name, rest = " ".join(parts[:cut]), " ".join(parts[cut:])
        if not words.exactly(re.sub(r" ?\d$", "", name)) and not words.exactly(name):
            continue
        _refuse_difficulty(piece, name, rest, words)
        if words.exactly(re.sub(r" ?\d$", "", rest)):
            raise piece.refusal("Put a + between two traits.", f"{name} + {rest}")
        is_prose = re.fullmatch(r"[^\W\d]{2}.*\D", rest) and not piece.notes
        raise Refusal(
            f"“{rest}” cannot come straight after {name}. More dice need a + before them, and "
            "what you are doing goes last, after a #.",
            *([piece.rewritten(name, intent=rest)] if is_prose else []),
        )


def _unknown(piece: Piece, word: str, rating: int | None) -> Refusal:
    wordings = []
    if rating is None and piece.sign > 0 and re.search("[-+]", piece.before + piece.after):
        wordings.append(f"{word} 0")
    if not piece.first:
        wordings.append(f"{rating or 1} ({word})")
    return piece.refusal(
        f"There is no trait or saved pool called “{word[: limits.NAME]}”. If it is a Skill that "
        "is not on the sheet, write 0 after it. If it is a reason for more or fewer dice, write "
        "their number before it.",
        *wordings,
    )
