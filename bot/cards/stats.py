"""What the dice have done, set against a fair die."""

from bot.cards import notices
from bot.cards.markup import clip, escape, folded, grid, heading, shortened
from bot.cards.model import Bars, Card, Chart, Footnote, Line
from bot.play.odds import STATS_ROLLS, Tally
from rules import System
from rules.dice import FACES
from rules.fairness import FEWEST_DICE, chance_of_spread
from rules.text import counted


def verdict(chance: float | None) -> str:
    if chance is None:
        return f"These are too few dice to judge: it takes {FEWEST_DICE}."
    if chance >= 0.05:
        return (
            f"This spread is ordinary: fair dice are at least this uneven {chance:.0%} of the time."
        )
    if chance >= 0.001:
        return (
            "This spread is uncommon, but fair dice give one as uneven about 1 time in "
            f"{1 / chance:.0f}. Look again after more rolls."
        )
    return "This spread is very unusual: fair dice give one as uneven less than 1 time in 1,000."


def card(tally: Tally) -> Card:
    if not tally.rolls:
        return notices.note("There are no public rolls to count yet. Try `/roll 6`.")
    dice = tally.faces.total()
    fair = dice / len(FACES)
    faces, counts = [str(face) for face in FACES], [tally.faces[face] for face in FACES]
    sentence = verdict(chance_of_spread(tally.faces))
    rolls = counted(tally.rolls, "public roll")
    lines: list[Line] = [
        heading(f"Dice of {escape(tally.subject)}" if tally.subject else "Your dice"),
        sentence,
        grid(folded([["Face", "Times"], *([str(f), str(tally.faces[f])] for f in FACES)])),
    ]
    panels = [
        Bars("Faces rolled", faces, [("", counts)], percent=False, level=("A fair die", fair))
    ]
    for system in System:
        if common := tally.outcomes[system].most_common():
            listed = shortened([f"{escape(name)} {number}" for name, number in common], 400)
            lines.append(f"**/{system}** {' · '.join(listed)}")
            names, numbers = [clip(name, 24) for name, _ in common[:5]], [n for _, n in common[:5]]
            panels.append(Bars(f"Outcomes of /{system}", names, [("", numbers)], percent=False))
    scope = f"the latest {rolls}" if tally.rolls >= STATS_ROLLS else rolls
    lines.append(
        Footnote(
            f"{counted(dice, 'die', 'dice')} in {scope}. A fair die averages {fair:,.1f} of each."
        )
    )
    alt = f"Bar charts of the faces rolled against a fair die, and of outcomes. {sentence}"
    return Card(lines, chart=Chart(alt, panels))
