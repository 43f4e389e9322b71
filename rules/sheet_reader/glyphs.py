"""Dots, stars and boxes: which are ratings, and which are only a list's bullets."""

import re
import unicodedata

from rules.character.traits import HIGHEST_RATING
from rules.sheet_reader.vocabulary import GROUPS, HEADINGS

FILLED, EMPTY, BULLET = "●", "○", "·"

_COLOURED = "🔴🟠🟡🟢🔵🟣🟤🟥🟧🟨🟩🟦🟪🟫🔶🔷🔸🔹❤💙💚💛💜🩸⭐🌟"
_DARK = "⚫⬛🖤"
_FILLED = f"●•⬤∙⦁◉⦿⏺🔘■◼◾▪▰▮█▓★✦✪◆♦⬥⬢♥▲☑☒✅✓✔*{_COLOURED}{_DARK}"
_EMPTY = "○◯◦〇⭘⚬∘◌⚪⭕□◻◽▫⬜▱▯░☆✧✩◇♢◊⬦⬡♡🤍△☐"
_SHAPES = dict.fromkeys(_FILLED, FILLED) | dict.fromkeys(_EMPTY, EMPTY)

_SHORTCODE = re.compile(r":([a-z]{3,6}) (?:[a-z]{5,6} )?(?:circle|square):|:star:")
_CHECKBOXES = re.compile(r"(?:\[[xX*●• _]?\] ?){2,}")
_TICKED = re.compile(r"\[[xX*●•]\]")
_LONE_GLYPH = re.compile(r"(?<![^\s|`])[●○](?=[ \t`_\[\"]{0,4}[^\W\d_])(?![oO]+\b)")
_LAST_WORD = re.compile(r"(\w+)\W*$")


def drawn(text: str) -> str:
    """The text with checkboxes and Discord's `:red_circle:` codes as single glyphs."""
    text = _SHORTCODE.sub(lambda code: {"white": "⚪", "black": "⚫"}.get(code[1], "🔴"), text)
    text = _CHECKBOXES.sub(_boxes, text)
    return re.sub(r"\[[xX ]\](?= [^\W\d_])", BULLET, text)


def shape_of(text: str) -> str:
    """The text, character for character, with one glyph each for filled, empty and bullet.

    Combining marks become letters, so that a regular expression keeps them in their word.
    """
    shapes = _SHAPES | {c: "a" for c in set(text) if unicodedata.category(c)[0] == "M"}
    if re.search(f"[{_COLOURED}] ?[{_DARK}]", text):  # beside colours, black is the empty dot
        shapes |= dict.fromkeys(_DARK, EMPTY)
    shape = text.translate(str.maketrans(shapes))
    lone = [found.start() for found in _LONE_GLYPH.finditer(shape)]
    # A lone dot between two names is a rating of 1, unless the text uses that dot as its bullet.
    bullets = {text[at] for at in lone if _must_be_bullet(shape[max(at - 20, 0) : at])}
    characters = list(shape)
    for at in lone:
        if text[at] in bullets:
            characters[at] = BULLET
    return "".join(characters)


def count(shape: str) -> tuple[int | None, bool]:
    """The rating that a row of glyphs shows, if any, and whether it surely does."""
    row = shape.replace(" ", "")
    filled = row.count(FILLED)
    if EMPTY + FILLED in row:
        return None, False
    # A short row of rings may be dots from someone who could not type a filled one.
    rings = not filled and 1 < len(row) < HIGHEST_RATING
    return filled, not rings and len(row) <= HIGHEST_RATING


def _boxes(found: re.Match[str]) -> str:
    boxes = re.findall(r"\[.?\]", found[0])
    return "".join(FILLED if _TICKED.match(box) else EMPTY for box in boxes) + " "


def _must_be_bullet(before: str) -> bool:
    before = before.rstrip(" \t`>")
    if not before or re.search(r"(?:[\n\d]|\d\)|[●○]{2})\Z", before):
        return True
    word = _LAST_WORD.search(before.rstrip(":"))
    after_glyph = before[-1] in (FILLED, EMPTY)
    return word is not None and not after_glyph and word[1].lower() in HEADINGS + GROUPS
