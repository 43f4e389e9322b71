"""Which trait a written name stands for."""

from dataclasses import dataclass

from rules import limits
from rules.character.sheet import Sheet
from rules.character.traits import ABBREVIATIONS, STOCK_TRAITS, checked_term_name
from rules.errors import Refusal
from rules.house.defaults import ATTRIBUTES
from rules.sheet_reader.vocabulary import HEADINGS, OTHER_ATTRIBUTES, ROLES, Role
from rules.text import either, key, near_miss

_STOCK = {key(name): name for name in STOCK_TRAITS}
_ENDINGS = {"s", "es", "ing", "ed", "er", "al", "e", "de", "te", "ve", "y", "ism", "ist", "ic"}
# Looking for a typo is slow, so these bound the work for one text.
_TYPO_SEARCHES = 2 * limits.TRAITS
_TYPO_CANDIDATES = 4
_TYPO_LENGTH = 20


@dataclass(frozen=True)
class Meaning:
    """The trait that a name was taken for."""

    name: str
    sure: bool = True
    new: bool = False
    """Whether it is a Skill that neither Tenfold nor the sheet has yet."""


class Names:
    """The names that one text may use: the stock traits, the sheet's, and the vocabulary."""

    def __init__(self, sheet: Sheet, *, whole: bool = False) -> None:
        self._exact = _STOCK | {key(name): name for name in sheet.traits}
        self._loose = _STOCK if whole else self._exact
        self._roles: dict[str, Role] = {}
        self._typos: dict[str, str | None] = {}

    def exact(self, text: str) -> str | None:
        """The trait with just this name, or with this as its usual three letters."""
        wanted = key(text).rstrip(".")
        return self._exact.get(wanted) or ABBREVIATIONS.get(wanted)

    def role(self, text: str) -> Role:
        """What the text stands for as a whole. A sheet's own Skill outranks the vocabulary."""
        if text not in self._roles:
            if name := self.exact(text):
                self._roles[text] = Role.ATTRIBUTE if name in ATTRIBUTES else Role.SKILL
            else:
                self._roles[text] = ROLES.get(key(text).rstrip("."), Role.UNKNOWN)
        return self._roles[text]

    def is_heading(self, text: str) -> bool:
        """Whether every word of the text is a heading, as in `Physical Attributes`."""
        words = text.split()
        return self.role(text) in HEADINGS or (
            bool(words) and all(self.role(word) in HEADINGS for word in words)
        )

    def starting(self, text: str) -> list[str]:
        """The traits whose names begin with the text."""
        wanted = key(text).rstrip(".")
        return [name for known, name in self._loose.items() if known.startswith(wanted)]

    def insisted(self, text: str) -> Meaning:
        """The meaning of a name in quotes, which is never a shortening or a typo."""
        name = self._exact.get(key(text))
        return Meaning(name) if name else Meaning(_new_skill(text), new=True)

    def meaning(self, text: str, *, among_attributes: bool = False) -> Meaning:
        """The trait that a name stands for. Refused if it could be several, or cannot be one.

        A refusal's examples are names, without ratings.
        """
        text = text.rstrip(".")
        if name := self.exact(text):
            return Meaning(name)
        meant = self.starting(text)
        other = other_attribute(text) if among_attributes else None
        if other and not set(meant) & set(ATTRIBUTES):
            if not meant:
                return Meaning(other, sure=False, new=True)
            meant = list(dict.fromkeys([other, *meant]))
        if len(meant) == 1:
            return Meaning(meant[0])
        if meant:
            raise Refusal(
                f"This could be {either(meant[:5])}. Write the name in full, or put it in quotes "
                "to add it as a new Skill.",
                meant[0],
            )
        name = _new_skill(text)
        close = self._other_form(key(text)) or self._typo(key(text))
        return Meaning(close, sure=False) if close else Meaning(name, new=True)

    def _other_form(self, wanted: str) -> str | None:
        """The stock trait of which this is another form, as Driving is of Drive."""
        for known, name in _STOCK.items():
            if known[:4] == wanted[:4]:
                stems = range(max(len(known) - 4, 4), len(known) + 1)
                if any(wanted[:n] == known[:n] and wanted[n:] in _ENDINGS for n in stems):
                    return name
        return None

    def _typo(self, wanted: str) -> str | None:
        if wanted in ROLES or len(wanted) > _TYPO_LENGTH:
            return None
        if wanted not in self._typos:
            if len(self._typos) >= _TYPO_SEARCHES:
                raise Refusal(f"A sheet holds up to {limits.TRAITS} traits.")
            # A typo keeps the start of a name or all the rest: Wealth is no typo for Stealth.
            alike = [
                name
                for known, name in self._loose.items()
                if abs(len(known) - len(wanted)) <= 4
                and (known[0] == wanted[0] or known[2:] == wanted[2:] or known[1:] == wanted)
            ]
            alike.sort(key=lambda name: len(set(name.lower()) ^ set(wanted)))
            self._typos[wanted] = near_miss(wanted, alike[:_TYPO_CANDIDATES])
        return self._typos[wanted]


def other_attribute(text: str) -> str | None:
    """The Attribute of another game that the text is short for, as Per is for Perception."""
    short = key(text).rstrip(".")
    starting = (name for name in OTHER_ATTRIBUTES if name.lower()[:-1].startswith(short))
    return next(starting, None) if len(short) > 2 else None


def _new_skill(text: str) -> str:
    name = checked_term_name(text)
    if not name.islower():
        return name
    capitalised = " ".join(part.capitalize() for part in name.split())
    return capitalised if key(capitalised) == key(name) else name
