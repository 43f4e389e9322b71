"""The words that sheets use for things other than Tenfold's own traits."""

from enum import IntEnum, auto


class Role(IntEnum):
    """What a name stands for on a sheet."""

    ATTRIBUTE = auto()
    SKILL = auto()
    """A stock Skill, or one that the character already has."""
    FAMILIAR = auto()
    """A Skill from another game. Knowing it shows where names meet on one line."""
    HEADING = auto()
    """A word that stands over traits, and is never the start of a Skill's name."""
    GROUP = auto()
    """A heading that can also begin a Skill's name, as in Social Engineering."""
    POWERS = auto()
    """A heading over rated things that a table may or may not roll as Skills."""
    DETAIL = auto()
    """A label with one value, such as Age."""
    SECTION = auto()
    """A label over lines that are not traits, such as Equipment."""
    UNKNOWN = auto()


TRAITS = frozenset({Role.ATTRIBUTE, Role.SKILL})
RATED = TRAITS | {Role.FAMILIAR}
HEADINGS = frozenset({Role.HEADING, Role.GROUP})
FIELDS = frozenset({Role.DETAIL, Role.SECTION})


def _words(text: str) -> frozenset[str]:
    return frozenset(word.replace("_", " ") for word in text.split())


ANOTHER_CHARACTER = "another character"
"""The label that is given to a table's further rows of ratings."""
NAME_LABELS = _words("name character character_name char_name full_name")
NAME_COLUMNS = _words("name trait traits attribute attributes skill skills ability stat key field")
RATING_COLUMNS = _words("rating ratings value dots score level rank ranks points current total")
GROUP_COLUMNS = _words("category type group section kind")
IDLE_COLUMNS = _words("max maximum min minimum id no row")
"""Columns that say nothing about the character."""
NOTE_COLUMNS = _words("specialty specialties speciality specialities notes note base bonus xp")

_HEADINGS = _words(
    "attributes attribute skills abilities talents knowledges traits trait stats statistics "
    "characteristics character_sheet rating ratings"
)
_GROUPS = _words(
    "physical social mental combat primary secondary tertiary skill ability stat talent "
    "knowledge other custom additional unskilled value dots score category sheet"
)
_POWERS = _words("disciplines discipline powers gifts spheres arcana edges contracts")
_DETAILS = (
    _words(
        "player player_name chronicle campaign concept age gender sex pronouns height weight "
        "hair eyes born birthday nationality occupation clan sire generation predator "
        "predator_type ambition desire nature demeanor demeanour virtue vice faction tribe "
        "auspice breed covenant sect haven race class species alignment level willpower wp "
        "max_willpower health hp hit_points humanity hunger blood_potency blood_pool morality "
        "integrity size speed defense defence initiative armor armour experience xp exp beats "
        "total_xp total version id tier page session chapter"
    )
    | NAME_LABELS
    | {ANOTHER_CHARACTER}
)
_SECTIONS = _words(
    "merits flaws advantages backgrounds background virtues equipment gear inventory items "
    "possessions weapons notes note description biography bio backstory personality specialties "
    "specialities specialty speciality convictions touchstones aspirations conditions saved_pools"
)
_FAMILIAR = _words(
    "alertness animal_handling animal_ken appearance archery computer computers crafts dodge "
    "driving enigmas etiquette expression finance insight law leadership linguistics perception "
    "performance politics presence primal_urge rituals science security socialize weaponry "
    "computer_science social_science physical_science political_science close_combat "
    "combat_medicine combat_driving melee_weapons physical_education"
)
ROLES = {
    word: role
    for words, role in (
        (_HEADINGS, Role.HEADING),
        (_GROUPS, Role.GROUP),
        (_POWERS, Role.POWERS),
        (_DETAILS, Role.DETAIL),
        (_SECTIONS, Role.SECTION),
        (_FAMILIAR, Role.FAMILIAR),
    )
    for word in words
}

OTHER_ATTRIBUTES = ("Perception", "Appearance", "Presence", "Constitution", "Wisdom", "Agility")
"""Attributes of other games, which their sheets shorten just as Tenfold's are."""

COMPOUNDING = _words(
    "of the field first heavy light small big long ranged unarmed wilderness urban desert arctic "
    "street ancient modern alien folk herbal forensic emergency battlefield veterinary animal "
    "stunt high lore arts magic weapon engineering studies theory repair training"
)
"""Words that are seldom a name alone, so that Field Medicine is one Skill wherever it stands."""

PROSE = _words(
    "i he she we they you it his her my our their him me was were is are am has have had "
    "would who that this when but not about since"
)
"""Words of a sentence, and of no Skill's name."""
UNFINISHED = _words("a an the in on of for with from by or and than")
"""Words that no Skill's name ends with."""

SPELLED_RATINGS = {
    word: rating
    for rating, words in enumerate(("zero", "one i", "two ii", "three iii", "four iv", "five v"))
    for word in words.split()
}
