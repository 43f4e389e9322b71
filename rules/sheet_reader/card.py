"""Tenfold's own character card, pasted back as it is shown or as its Markdown."""

import re
from dataclasses import dataclass

from rules import limits
from rules.character.traits import is_wordlike
from rules.house.defaults import ATTRIBUTES
from rules.sheet_reader.markup import unescaped
from rules.sheet_reader.names import Names
from rules.sheet_reader.vocabulary import FIELDS, HEADINGS, RATED, TRAITS, Role
from rules.text import key

_ATTRIBUTE = rf"(?:{'|'.join(ATTRIBUTES)}) [1-5]"
_SKILL = rf"[^\d,\n]{{1,{limits.NAME}}} [0-5]"
_ATTRIBUTES = re.compile(
    rf"(?<!\S)Attributes ({_ATTRIBUTE}(?:, {_ATTRIBUTE}){{0,{len(ATTRIBUTES)}}})(?:\s|$)"
)
_SKILLS = re.compile(rf"(?<!\S)Skills ({_SKILL}(?:, {_SKILL}){{0,{limits.TRAITS}}})(?:\s|$)")
_BOLD_LABEL = re.compile(r"(?<!\\)\*\*(Attributes|Skills|Talents|Saved pools|Conditions)\*\*")

_LIST = r"(?:Talents|Saved pools|Conditions) "
_WILLPOWER = r"Willpower \d\d?/\d\d?(?: [●○]+)?"
_GAME = r"(?:In the game|At home in) "
_FOOTNOTE = rf"-# |NPC(?= ·|$)|{_GAME}|Now (?:your )?active|No Willpower yet|Roll it with"
_LATER_LINE = re.compile(rf"(?<!\S)(?:{_LIST}|{_WILLPOWER}|{_FOOTNOTE})")
_LAST_LINES = re.compile(rf"(?<!\S)(?:({_WILLPOWER})|(?={_FOOTNOTE}))")
_RATING = r"[ :=]+\(?(?:[0-5](?!\d)|[●•○])"


@dataclass(frozen=True)
class PastedCard:
    """What a card says that belongs on a sheet."""

    name: str | None
    lines: str
    """Its traits, one a line."""


def read_card(text: str, names: Names) -> PastedCard | None:
    """The card, if the text is one. It is not if a part that is passed over could be a trait."""
    text = "\n".join(" ".join(line.split()) for line in text.split("\n") if line.strip())
    text, bold = _BOLD_LABEL.subn(r"\1", text)
    headed = text.startswith("### ")
    text = text.removeprefix("### ")
    if headed or bold:
        text = unescaped(text)
    first = _ATTRIBUTES.search(text) or _SKILLS.search(text) or _LATER_LINE.search(text)
    name = text[: first.start() if first else None].strip()
    attributes, rest = _take(_ATTRIBUTES, text[len(name) :].strip())
    skills, rest = _take(_SKILLS, rest)
    # No other sheet has these lines, so with one of them an odd name is just a name.
    certain = bool(_LAST_LINES.search(rest)) or "Saved pools " in rest
    if not (attributes or skills or headed or (name and certain)):
        return None
    if not _can_pass_over(rest, names, certain=certain, lines="\n" in text):
        return None
    numbered = bool(attributes or (skills and certain) or (headed and (skills or rest)))
    if name and not _is_name(name, names, headed=headed and bool(first), numbered=numbered):
        return None
    skill_names = [skill[:-2] for skill in skills]
    if not all(map(is_wordlike, skill_names)):
        return None
    if not (name or certain or bold) and re.search(_RATING, rest.partition("Conditions ")[0]):
        return None
    # A card spells its Skills as they are stored, so none is a typo or a shortening.
    in_order = skill_names == sorted(skill_names, key=key)
    if in_order and (certain or headed or (name and attributes)):
        skills = [_insisted(skill, names) for skill in skills]
    elif not (name or rest):  # nothing sets it apart from a typed list
        return None
    return PastedCard(name or None, "\n".join(attributes + skills))


def _take(line: re.Pattern[str], text: str) -> tuple[list[str], str]:
    found = line.match(text)
    return (found[1].split(", "), text[found.end() :]) if found else ([], text)


def _insisted(skill: str, names: Names) -> str:
    roles = [names.role(word) for word in skill[:-2].split()]
    run_together = len(roles) > 1 and roles[-1] in TRAITS and roles[-2] in TRAITS | HEADINGS
    return skill if run_together or names.exact(skill[:-2]) else f'"{skill[:-2]}" {skill[-1]}'


def _rates_a_trait(text: str, names: Names) -> bool:
    return any(names.role(word) in RATED for word in re.findall(rf"\b(\w+){_RATING}", text))


def _is_name(name: str, names: Names, *, headed: bool, numbered: bool) -> bool:
    if len(name) > limits.NAME or "\n" in name or names.is_heading(name):
        return False
    if _rates_a_trait(name, names):
        return False
    words = re.findall(r"\w+", name)
    opening = names.role(words[0]) if words else Role.UNKNOWN
    if opening in FIELDS and ":" in name:
        return False
    if headed and numbered:
        return True
    if names.role(name) is not Role.UNKNOWN and not numbered:
        return False
    if any(len(word) > 3 and names.role(word) in TRAITS for word in words):
        return False
    ratings = len(re.findall(_RATING, name))
    return not ratings or (ratings == 1 and numbered and opening is Role.UNKNOWN)


def _can_pass_over(rest: str, names: Names, *, certain: bool, lines: bool) -> bool:
    """Whether the text after the Skills is only the card's other lines."""
    if not all(_LATER_LINE.match(line) for line in rest.splitlines()):
        return False
    last = _LAST_LINES.search(rest)
    lists, footnote = (rest[: last.start()], rest[last.end() :].strip()) if last else (rest, "")
    if footnote and not re.match(_FOOTNOTE, footnote):
        return False
    for part in re.split(r" · |\n|-# ", footnote):
        if _rates_a_trait(part, names) or (re.search(r"\d", part) and not re.search(_GAME, part)):
            return False
    if _rates_a_trait(re.sub(r"\([^()]{3,}\)", "", lists), names):
        return False
    # Other games list rated abilities under Talents, and on one line a list has no clear end.
    talents, _, conditions = lists.partition("Conditions ")
    doubtful = [talents] if lines or "(" in conditions else [talents, conditions]
    return certain or not any(
        all(re.search(_RATING, item) for item in items.split(", ")) for items in doubtful
    )
