"""The names of traits: how they may be shortened, and which words cannot be one."""

import re
import tomllib
import unicodedata
from collections.abc import Iterable
from importlib.resources import files

from rules import limits
from rules.errors import Refusal
from rules.house.defaults import ATTRIBUTES, STOCK_SKILLS
from rules.stakes import STAKE_KEYWORDS, STAKE_WORDS
from rules.text import checked_name, key, keyboard_forms, names_like, search_key

STOCK_TRAITS = ATTRIBUTES + STOCK_SKILLS
WILLPOWER_WORDS = ("willpower", "wp")
HIGHEST_RATING = 5
ATTRIBUTE_GROUPS = {
    "physical": ("Strength", "Dexterity", "Stamina"),
    "social": ("Charisma", "Manipulation", "Composure"),
    "mental": ("Intelligence", "Wits", "Resolve"),
}

ABBREVIATIONS = {key(attribute)[:3]: attribute for attribute in ATTRIBUTES}
_RESERVED = {*WILLPOWER_WORDS, *STAKE_WORDS, *ABBREVIATIONS, "d", "die", "dice"}

_LANGUAGES = tomllib.loads(
    files("rules.character").joinpath("translations.toml").read_text(encoding="utf-8")
)
ALSO_ENGLISH = frozenset(map(search_key, _LANGUAGES.pop("also_english")))
TRANSLATIONS: dict[str, str] = {
    search_key(word): trait
    for language in _LANGUAGES.values()
    for trait, words in language.items()
    for word in words
}
"""The stock traits by the `search_key` of their names in other languages."""


def traits_meant(word: str, names: Iterable[str]) -> list[str]:
    """The traits that a word could stand for: none, one, or several if it is ambiguous."""
    wanted = key(word)
    if wanted in ABBREVIATIONS:
        return [ABBREVIATIONS[wanted]]
    start = search_key(word)
    starting = [name for name in names if search_key(name).startswith(start)]
    translated = [TRANSLATIONS[start]] if start in TRANSLATIONS else []
    return names_like(word, starting) or starting or translated


def run_together(words: str, names: Iterable[str]) -> tuple[str, str] | None:
    """The two traits in `dex firearms`, if that is what the words are."""
    names, parts = list(names), words.split()
    for cut in range(1, min(len(parts), 5)):
        halves = " ".join(parts[:cut]), " ".join(parts[cut:])
        if all(len(half) > 2 and len(traits_meant(half, names)) == 1 for half in halves):
            return halves
    return None


def add_rating(traits: dict[str, int], name: str, rating: int) -> None:
    """Put a rating in `traits`. Refused if it is out of range, a second one or one too many."""
    lowest = 1 if name in ATTRIBUTES else 0
    if not lowest <= rating <= HIGHEST_RATING:
        raise Refusal(f"{name} runs from {lowest} to {HIGHEST_RATING}.", f"{name} 3")
    if traits.get(name, rating) != rating:
        raise Refusal(f"{name} is given twice, as {traits[name]} and as {rating}. Keep one.")
    if name not in traits and len(traits) >= limits.TRAITS:
        raise Refusal(f"A sheet holds up to {limits.TRAITS} traits.")
    traits[name] = rating


def is_wordlike(text: str) -> bool:
    """Whether the text is letters, with at most some gentle punctuation between them."""
    return (
        text[:1].isalpha()
        and unicodedata.category(text[-1])[0] in "LM"
        and all(unicodedata.category(c)[0] in "LM" or c in " -'&/." for c in text)
        and not re.search("[ -]-|- ", text)
    )


def checked_term_name(text: str) -> str:
    """A name for a new Skill, which the pool grammar must be able to read."""
    name = keyboard_forms(checked_name(text))
    if not is_wordlike(name):
        raise Refusal(
            f"“{name}” could not be typed in a pool. Use letters, spaces, hyphens and apostrophes.",
            "Animal Handling",
        )
    return _unreserved(name)


def checked_pool_name(text: str) -> str:
    """A name for a saved pool. It has no rating, so unlike a Skill's it may hold digits."""
    name = keyboard_forms(checked_name(text))
    if not name[0].isalpha() or not is_wordlike(re.sub(r"\d", "a", name)):
        raise Refusal(
            f"“{name}” could not be typed in a pool. Start the name with a letter, and use only "
            "letters, digits, spaces, hyphens and apostrophes."
        )
    if re.search(r"-\d", name):
        raise Refusal(f"In a pool, the hyphen in “{name}” would be read as a minus. Leave it out.")
    if re.match(r"d ?\d", key(name)):
        raise Refusal(f"In a pool, “{name}” would be read as dice. Choose another name.")
    return _unreserved(name)


def _unreserved(name: str) -> str:
    if key(name) in _RESERVED or set(re.split(r"[\W\d]", key(name))) & set(STAKE_KEYWORDS):
        raise Refusal(f"“{name}” already means something else in a pool. Choose another name.")
    return name
