"""Which trait a written name stands for."""

import re
from enum import IntEnum, auto
from itertools import takewhile

from rules.character.sheet import Sheet
from rules.character.traits import ABBREVIATIONS, STOCK_TRAITS, TRANSLATIONS, checked_term_name
from rules.house.defaults import ATTRIBUTES
from rules.sheet_reader.vocabulary import FAMILIAR, GROUPS, HEADINGS, OTHER_FORMS
from rules.text import key, names_like, near_miss, search_key

LONGEST_NAME = 4  # words, of a name that is looked for among others


class Role(IntEnum):
    """What a name stands for on a sheet."""

    ATTRIBUTE = auto()
    SKILL = auto()
    """A stock Skill, or one that the character already has."""
    FAMILIAR = auto()
    HEADING = auto()
    GROUP = auto()
    UNKNOWN = auto()


TRAITS = frozenset({Role.ATTRIBUTE, Role.SKILL})
RATED = TRAITS | {Role.FAMILIAR}
TITLES = frozenset({Role.HEADING, Role.GROUP})

_ROLES = (
    dict.fromkeys(FAMILIAR, Role.FAMILIAR)
    | dict.fromkeys(HEADINGS, Role.HEADING)
    | dict.fromkeys(GROUPS, Role.GROUP)
)
_RUN_TOGETHER = {name.replace(" ", ""): name for name in FAMILIAR if " " in name}


class Names:
    """The names that one text may use: the sheet's, and the stock traits in any language."""

    def __init__(self, sheet: Sheet, *, whole: bool = False) -> None:
        self._spelled = {key(name): name for name in (*STOCK_TRAITS, *sheet.traits)}
        self._loose = list(STOCK_TRAITS if whole else self._spelled.values())
        self._by_start = {search_key(name): name for name in self._loose}

    def spelled(self, text: str) -> str | None:
        """The trait with just this name."""
        return self._spelled.get(key(text))

    def exact(self, text: str) -> str | None:
        """The trait with this name in any language, or with this as its usual three letters."""
        text = text.rstrip(".")
        if name := self.spelled(text) or ABBREVIATIONS.get(key(text)):
            return name
        if search_key(text) in self._by_start:
            name, *others = names_like(text, self._loose)
            return None if others else name
        return TRANSLATIONS.get(search_key(text))

    def role(self, text: str) -> Role:
        """What the text stands for as a whole. A sheet's own Skill outranks the vocabulary."""
        if name := self.exact(text):
            return Role.ATTRIBUTE if name in ATTRIBUTES else Role.SKILL
        return _ROLES.get(search_key(text).rstrip("."), Role.UNKNOWN)

    def is_heading(self, text: str) -> bool:
        """Whether every word of the text is a heading, as in `Physical Attributes`."""
        return bool(text) and all(self.role(word) in TITLES for word in text.split())

    def known(self, text: str) -> str | None:
        """The trait that a name surely stands for. Per does not, since it may be Perception."""
        if name := self.exact(text):
            return name
        meant, start = self._starting(text), search_key(text).rstrip(".")
        shared = any(other.startswith(start) for other in FAMILIAR)
        return meant[0] if len(meant) == 1 and not (shared and meant[0] in STOCK_TRAITS) else None

    def guessed(self, text: str) -> str | None:
        """The trait of which a name is another form, the consonants, or a slip of one letter."""
        word = search_key(text).rstrip(".")
        if word in OTHER_FORMS or word in _ROLES:
            return OTHER_FORMS.get(word)
        meant = [
            name
            for known, name in self._by_start.items()
            if known[0] == word[:1] and (_is_slip(word, known) or _is_consonants(word, known))
        ]
        return meant[0] if len(meant) == 1 else None

    def held(self, text: str) -> list[str]:
        """The traits that some of its words name."""
        words = re.findall(r"[^\W\d_]+", text)
        runs = (
            " ".join(words[at : at + length])
            for at in range(len(words))
            for length in range(1, LONGEST_NAME + 1)
        )
        found = (self.exact(run) or OTHER_FORMS.get(key(run)) for run in runs)
        return list(dict.fromkeys(filter(None, found)))

    def like(self, text: str) -> list[str]:
        """The traits that an unknown name holds or resembles."""
        if found := self.held(text) or self._starting(text):
            return found
        word, spellings = search_key(text), TRANSLATIONS | self._by_start
        if word in _ROLES:
            return []
        starting = (name for known, name in spellings.items() if known.startswith(word))
        close = near_miss(word, spellings)
        return [spellings[close]] if close else list(dict.fromkeys(starting))

    def _starting(self, text: str) -> list[str]:
        start = search_key(text).rstrip(".")
        return [name for name in self._loose if search_key(name).startswith(start)]


def new_skill(text: str) -> str:
    """A name as it would be stored. Refused if a pool could not use it."""
    name = checked_term_name(_RUN_TOGETHER.get(text, text))
    capitalised = " ".join(part.capitalize() for part in name.split())
    return capitalised if name.islower() and key(capitalised) == key(name) else name


def _is_slip(word: str, name: str) -> bool:
    same = _shared_start(word, name)
    ending = _shared_start(word[same:][::-1], name[same:][::-1])
    typed, meant = word[same : len(word) - ending], name[same : len(name) - ending]
    if len(typed) == 2 and typed == meant[::-1]:
        return True
    # One letter turns a short word into another real one, as with Dive and Brawn.
    doubled = typed + meant == name[same - 1]
    return len(typed) < 2 and len(meant) < 2 and (doubled or len(name) > 6)


def _shared_start(one: str, other: str) -> int:
    return sum(takewhile(bool, map(str.__eq__, one, other)))


def _is_consonants(word: str, name: str) -> bool:
    consonants = name[0] + re.sub("[aeiou]", "", name[1:])
    rest = iter(consonants)
    return len(word) > 2 and word[:2] == consonants[:2] and all(c in rest for c in word)
