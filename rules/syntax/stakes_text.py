"""The stakes at the end of a line, and those that have strayed into its intent.

stakes = (vs | diff | difficulty | dc) number | [vs] stake words
"""

import re

from rules.errors import Refusal
from rules.house.defaults import HIGHEST_DIFFICULTY
from rules.stakes import STAKE_KEYWORDS, STAKE_WORDS, Stakes, System
from rules.syntax.options import advice, refuse_options_in
from rules.syntax.pieces import Piece, Source
from rules.syntax.terms import COUNT, known_term
from rules.syntax.vocabulary import Vocabulary
from rules.text import either, key, keyboard_forms

_FLAGS = re.IGNORECASE
_KEYWORD = rf"(?<![^\W\d])(?:(?:{'|'.join(STAKE_KEYWORDS)})(?![^\W\d])[.:=]? ?){{1,2}}"
_WORD = rf"(?:{'|'.join(STAKE_WORDS)})\b"
_WORDS = rf"{_WORD}(?:[ ,/]+{_WORD}){{0,2}}"
_KEYWORDS = re.compile(_KEYWORD, _FLAGS)
_STATED = re.compile(rf"(?:{_KEYWORD})?(\d+|{_WORDS})", _FLAGS)
_ENDS_IN_WORDS = re.compile(rf"(?<=[ )\]]){_WORDS}$", _FLAGS)

# Other games' words for the stakes. Those with no counterpart, such as a level of effect, are "".
_BORROWED = {
    System.ROLL: {"difficult": "hard"},
    System.ACTION: {"desperate": "dire", "dangerous": "risky", "safe": "controlled"}
    | {"deadly": "dire", "moderate": "serious", "major": "serious", "lesser": "minor"}
    | dict.fromkeys(("limited", "standard", "great", "effect", "position", "risk"), ""),
}
_ANY_WORD = rf"(?:{'|'.join(word for words in _BORROWED.values() for word in words)}|{_WORD})"
_ENDS_IN_ANY = re.compile(rf"(?<=[ )\]])({_KEYWORD})?({_ANY_WORD}(?:[ ,/]+{_ANY_WORD})*)$", _FLAGS)

_MODIFIER = r"(?:\+|(?<![^ (\[])-) ?\d\d?(?: ?(?:d10s?|dice|die|d))?(?: ?\([^()]*\))?"
_STRAY_MODIFIER = re.compile(
    rf"[(\[]?({_MODIFIER}|(?<!\S)[-+]\d [^\W\d]+)[)\]]?[.!]?$",
    _FLAGS,
)
_STRAY_STAKES = re.compile(
    rf"[(\[]?(?:{_KEYWORD}|\b(?:v\.?|against) (?=\d))(10|[1-9]|{_WORDS}|desperate)[)\]]?[.!]?$",
    _FLAGS,
)
_STRAY_REPEAT = re.compile(r"(?<!\S)[x×](?:[2-9]|10)$", _FLAGS)


def cut_stakes(pieces: list[Piece], words: Vocabulary) -> tuple[list[Piece], Piece | None]:
    """The pieces that are terms, and all that follows them, if anything does."""
    for index, piece in enumerate(pieces):
        found = piece.search(_KEYWORDS)
        if found is None and piece is pieces[-1]:
            found = _ENDS_IN_WORDS.search(piece.source.plain, piece.start + 1, piece.end)
        # A name may hold such a word, as Hitting Hard does.
        if found and not known_term(piece, words):
            rest = Piece.cut(piece.source, found.start(), piece.source.end, 1, first=False)
            return [*pieces[:index], piece.up_to(found.start())], rest
    return pieces, None


def read_stakes(last: Piece, stated: Piece | None, words: Vocabulary) -> Stakes:
    """The stakes that are `stated` after the `last` term."""
    _refuse_borrowed_words(last, stated, words)
    if stated is None:
        return Stakes()
    whole = _STATED.fullmatch(stated.text)
    if whole is None:
        raise _not_stakes(stated, words)
    count = COUNT.fullmatch(last.text)
    is_bare = not _KEYWORDS.match(stated.text)
    if is_bare and count and count[2] and not last.notes and not known_term(last, words):
        raise Refusal(
            f"“{stated.text}” could be the stakes, or the end of the reason. Write “vs” before "
            "stakes, or put the whole reason in parentheses.",
            stated.rewritten(f"vs {stated.text}"),
            last.source.with_intent(f"{last.before}{count[1] or 1} ({count[2]} {stated.text})"),
        )
    if whole[1].isdecimal():
        if not 1 <= int(whole[1]) <= HIGHEST_DIFFICULTY:
            raise Refusal(
                f"The difficulty is how many successes you need, from 1 to {HIGHEST_DIFFICULTY}."
            )
        return Stakes(int(whole[1]))
    stakes = Stakes()
    for word in re.split("[ ,/]+", whole[1]):
        if key(word) not in STAKE_WORDS:  # a case-blind pattern also matches a Turkish dotless i
            raise _not_stakes(stated, words)
        stakes = stakes.joined(STAKE_WORDS[key(word)])
    return stakes


def _not_stakes(stated: Piece, words: Vocabulary) -> Refusal:
    source = stated.source
    if _KEYWORDS.fullmatch(stated.text) and (source.intent or "")[:1].isdecimal():
        return Refusal(f"A roll's number is not a difficulty. {advice('against', words.options)}")
    begun = _STATED.match(stated.text)
    rest = stated.text[begun.end() :] if begun else ""
    if begun and re.match(r" ?[x×*] ?\d+$", rest, _FLAGS):
        return Refusal(f"“{rest.strip()}” looks like a repeat. {advice('times', words.options)}")
    if begun and re.match(r" ?(\+|-(?![a-z]{1,2}\b))", rest, _FLAGS):
        return Refusal(
            f"“{begun[0]}” has to come after the dice, including those that you add or take away.",
            source.with_intent(f"{stated.before} {rest} {begun[0]}"),
        )
    if begun and re.fullmatch(r",? [^\W\d]{2}\D*", rest):
        return Refusal(
            f"Nothing can follow “{begun[0]}” except a # and what you are doing.",
            stated.rewritten(begun[0], intent=rest.lstrip(", ")),
        )
    suitable = [w for w, stakes in STAKE_WORDS.items() if stakes.suits(words.system or System.ROLL)]
    number = "" if words.system is System.ACTION else f"a number from 1 to {HIGHEST_DIFFICULTY}, "
    return Refusal(
        f"“{stated.text}” does not say what is at stake. After “vs”, write {number}"
        f"{either(suitable)}. What you are doing goes last, after a #."
    )


def _refuse_borrowed_words(last: Piece, stated: Piece | None, words: Vocabulary) -> None:
    """`3 desperate` would be three dice with a note, and no risk."""
    source = last.source
    found = _ENDS_IN_ANY.search(source.plain, last.start + 1, source.end)
    if words.system is None or found is None:
        return
    if found.start() < last.end and known_term(last, words):
        return
    borrowed, typed = _BORROWED[words.system], re.split("[ ,/]+", key(found[2]))
    meant = " ".join(filter(None, (borrowed.get(word, word) for word in typed)))
    if not meant or not set(typed) & borrowed.keys():
        return
    # `- 1 deadly` is a reason, as is `3 play it safe`.
    term = last.up_to(min(found.start(), last.end))
    follows_pool = known_term(term, words) and (term.first or not term.text.isdecimal())
    if not (follows_pool or stated or "desperate" in typed):
        return
    as_reason = [] if follows_pool or stated or not term.text.isdecimal() else [f"({found[2]})"]
    raise Refusal(
        f"This game does not say “{found[2]}” for what is at stake. The nearest is “{meant}”.",
        *(
            source.with_intent(f"{source.text[: found.start()]} {ending}")
            for ending in (f"vs {meant}", *as_reason)
        ),
    )


def refuse_stray_ending(source: Source, terms_end: int, words: Vocabulary) -> None:
    """Refuse an intent that ends in stakes or dice, which would be shown but not counted."""
    intent = source.intent or ""
    plain = keyboard_forms(intent)
    terms, stakes = source.text[:terms_end], source.text[terms_end : source.end]
    quoted = f'{terms}{stakes} # "{intent}"'
    if repeat := _STRAY_REPEAT.search(plain):
        raise Refusal(
            f"After the #, “{repeat[0]}” is only words. {advice('times', words.options)} "
            "To keep it as words, put all that follows the # in quotes."
        )
    end, modifiers = len(plain), ""
    while found := _STRAY_STAKES.search(plain, 0, end) or _STRAY_MODIFIER.search(plain, 0, end):
        if found.re is _STRAY_STAKES:
            stakes += f" vs {found[1]}"
        else:
            modifiers = f" {found[1][0]} {found[1][1:].strip()}{modifiers}"
        end = len(plain[: found.start()].rstrip(" ,;"))
    if end == len(plain):
        return
    refuse_options_in(plain[:end], words.options)
    raise Refusal(
        f"Everything after the # is only words for the card, so “{intent[end:].strip(' ,;')}” "
        "would not change the roll. To make it count, put it before the #. To keep it as words, "
        "use quotes.",
        f"{terms}{modifiers}{stakes} # {intent[:end]}".removesuffix(" # "),
        quoted,
    )
