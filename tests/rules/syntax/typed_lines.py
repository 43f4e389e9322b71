"""Seeded generators of what people type: valid lines whose meaning is known, and slips in them."""

import re
from random import Random

from rules import Consequence, Line, Pool, Risk, Stakes, System, Term
from tests.rules.syntax.contexts import EVERYWHERE

NAMES = {
    "Dexterity": ["dex", "DEXTERITY", "Dext"],
    "Firearms": ["firearms", "Fire"],
    "Composure": ["com", "Composure"],
    "Larceny": ["larc", "Larceny"],
}
OWN_NAMES = {
    "Animal Handling": ["animal handling", "anim"],
    "Sleight-of-Hand": ["sleight-of-hand", "sleight"],
}
SAVED_NAMES = {"Shoot": ["shoot"], "attack2": ["Attack2"], "attack 3": ["attack  3"]}
BARE_REASONS = ["rain", "hidden blade", "smoke and fire", "l'épée", "暗闇", "help from @Bea"]
NOTES = [*BARE_REASONS, "off-hand", "a + b # c", "2nd floor (wet)", "hard cover", "dex"]
INTENTS = ["Run", "Find the secret door", "Hit 2 guards + run (fast", "Go # now!", "Hit it hard"]
STAKES = {
    None: {"": Stakes()},
    System.ROLL: {" vs 3": Stakes(3), " DC2": Stakes(2), " vs. extreme": Stakes(3)},
    System.ACTION: {
        " vs dire": Stakes(None, Risk.DIRE),
        " vs minor/risky": Stakes(None, Risk.RISKY, Consequence.MINOR),
    },
}
NOISE = re.split(
    r"\s+",
    """0 1 2 5 10 40 99 ５ ² + + - - – ( ) [ ] # ! : / . , " ` d d10 d6 dice vs dc hard dire dıre
    serious desperate dex fire in firarms falconry shoot attack2 attack sleight-of-hand rain wp
    soaked wanted hidden off-balance wound secret private pool: /roll /action intent: risk: x3 -p
    plus and two 9-again against (-2) (vs 2) rapid-fire \0 ß İ 🎲""",
)


def valid_line(random: Random, context) -> tuple[str, Line]:
    """A line that the grammar must read, and what it says. Its size may be anything."""
    text, terms = "", []
    for index in range(random.choice([1, 2, 2, 3, 4, 6])):
        sign = random.choice([1, 1, -1]) if index else 1
        signs = [" + ", "+", " ＋ "] if sign > 0 else [" - ", " − ", " + -"]
        typed, term = _term(random, context, sign)
        text += random.choice(signs) + typed if index else typed
        terms.append(term)
    stakes, intent = Stakes(), None
    if random.random() < 0.5:
        typed, stakes = random.choice(list(STAKES[context.system].items()))
        text += typed
    if context.system and random.random() < 0.4:
        intent = random.choice(INTENTS)
        text += random.choice([" # ", " #", " ! "]) + intent
    return text, Line(Pool(tuple(terms)), stakes, intent)


def _term(random, context, sign):
    names = NAMES | (OWN_NAMES if context.sheet else {})
    names |= SAVED_NAMES if context.sheet and context.system else {}
    if (context.sheet or context.for_others) and random.random() < 0.5:
        name = random.choice(list(names))
        return random.choice(names[name]), Term(None, name, None, sign)
    dice = random.randint(1, 6)
    count = random.choice(["{}", "{}", "{}d10", "{} dice"]).format(dice)
    form, reasons = random.choice(
        [("{}", [None]), ("{} {}", BARE_REASONS), ("{} ({})", NOTES), ("{}[{}]", NOTES)]
    )
    reason = random.choice(reasons)
    return form.format(count, reason), Term(dice, None, reason, sign)


def any_line(random: Random, context) -> str:
    """A valid line, one with a slip or two, or noise made of the grammar's own words."""
    if random.random() < 0.25:
        words = random.choices(NOISE, k=random.randint(1, 7))
        return "".join(word + random.choice(["", " ", " "]) for word in words)
    if random.random() < 0.1:  # a line that was meant for another command or character
        context = random.choice(EVERYWHERE)
    words = valid_line(random, context)[0].split(" ")
    for _ in range(random.choice([0, 1, 1, 1, 2])):
        at = random.randint(0, len(words))
        words[at : at + random.randint(0, 1)] = random.choices(NOISE, k=random.randint(0, 2))
    return " ".join(words)
