"""The words that sheets use for things other than Tenfold's own traits."""


def _words(text: str) -> tuple[str, ...]:
    return tuple(word.replace("_", " ") for word in text.split())


HEADINGS = _words(
    "attributes attribute skills abilities talents knowledges traits trait stats statistics "
    "characteristics character_sheet rating ratings atributos habilidades pericias attributs "
    "competences fertigkeiten fahigkeiten"
)
GROUPS = _words(
    "physical social mental combat primary secondary tertiary skill ability stat talent "
    "knowledge other custom additional unskilled value dots score category sheet name fisicos "
    "sociales mentales sociais mentais physique physiques sociaux mentaux korperlich "
    "gesellschaftlich geistig"
)
"""Headings that can also begin a Skill's name, as in Social Engineering."""

FAMILIAR = _words(
    "alertness animal_handling animal_ken appearance archery computer computers dodge enigmas "
    "etiquette expression finance insight law leadership linguistics perception performance "
    "politics presence primal_urge rituals science security socialize weaponry computer_science "
    "social_science physical_science political_science combat_medicine"
)
"""Other games' traits. They are unknown names, but show where two names meet on one line."""
COUNTERS = _words("xp exp experience total_xp beats health hp hit_points wounds stress hunger")
"""What a table keeps on a track."""
WILLPOWER = _words("willpower wp fuerza_de_voluntad voluntad forca_de_vontade volonte willenskraft")
OTHER_FORMS = {
    form: trait
    for trait, forms in {
        "Athletics": "athlete athleticism",
        "Brawl": "brawling brawler",
        "Craft": "crafts crafting",
        "Drive": "driving driver",
        "Intimidation": "intimidate intimidating",
        "Investigation": "investigate investigating",
        "Manipulation": "manipulate",
        "Medicine": "medical",
        "Occult": "occultism",
        "Persuasion": "persuade",
        "Survival": "survive",
    }.items()
    for form in forms.split()
}

NAME_LABELS = _words("name character character_name char_name full_name")
NAME_COLUMNS = _words("name trait traits attribute attributes skill skills ability stat key field")
RATING_COLUMNS = _words(
    "rating ratings value dots score level rank ranks base points current total"
)
"""The likeliest first: a total may include a bonus that passes."""
IDLE_COLUMNS = _words("max maximum min minimum id no row # category type group section kind")

SPELLED_RATINGS = {
    word: rating
    for rating, words in enumerate(("zero", "one i", "two ii", "three iii", "four iv", "five v"))
    for word in words.split()
}
