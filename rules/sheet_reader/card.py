"""Tenfold's own character card, pasted back as it is shown or as its Markdown."""

import re

from rules import limits
from rules.house.defaults import ATTRIBUTES
from rules.sheet_reader.markup import unescaped
from rules.sheet_reader.names import RATED, Names

_ATTRIBUTE = rf"(?:{'|'.join(ATTRIBUTES)}) [1-5]"
_SKILL = rf"[^\d,\n]{{1,{limits.NAME}}} [0-5]"
_CARD = re.compile(
    rf"""
    (?:(?P<name>[^\n]{{1,{limits.NAME}}}?)\s)??
    (?=Attributes[ ]|Skills[ ])
    (?:Attributes[ ](?P<attributes>(?-x:{_ATTRIBUTE}(?:, {_ATTRIBUTE})*))\s)?
    (?:Skills[ ](?P<skills>(?-x:{_SKILL}(?:, {_SKILL})*))\s)?
    (?P<lists>(?:Talents|Saved[ ]pools|Conditions|Tracks)[ ][\s\S]*?\s)??
    (?P<willpower>Willpower[ ]\d\d?/\d\d?[ ][●○]+\s)?
    (?:[^\d\n]{{1,400}}?of[ ]your[ ]own\.\s)?
    (?P<footnote>(?:NPC|In[ ]the[ ]game|Now[ ]your[ ]active)[^\n]{{0,120}}\n)?
    """,
    re.VERBOSE,
)


def card_lines(text: str, names: Names) -> tuple[str | None, str] | None:
    """The name on a card and its traits, one a line. None if the text is not surely a card."""
    text = unescaped(re.sub(r"(?<!\\)(?:\*\*|### |-# )", "", text))
    lines = (" ".join(line.split()) for line in text.split("\n"))
    card = _CARD.fullmatch("".join(f"{line}\n" for line in lines if line))
    # No other sheet ends so. A card that has neither line is read like any other text.
    if card is None or not (card["willpower"] or card["footnote"]):
        return None
    passed_over = " ".join(card[part] or "" for part in ("name", "lists", "footnote"))
    rated = re.findall(r"\b(\w+)[ :=]+[0-5●•]", re.sub(r"\([^()]*\)", "", passed_over))
    if any(names.role(word) in RATED for word in rated):
        return None
    # A card spells its Skills as they are stored, so none is a typo or a translation.
    skills = re.sub(r"([^,]+) (\d)(?:, )?", r'"\1" \2\n', card["skills"] or "")
    return card["name"], f"{card['attributes'] or ''}\n{skills}"
