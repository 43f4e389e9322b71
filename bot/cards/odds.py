"""Odds, as figures and as a chart. The tables are narrow enough for a phone."""

from collections.abc import Iterable, Sequence
from fractions import Fraction

from bot.cards import phrases
from bot.cards.markup import aside, clip, dotted, escape, folded, grid, heading
from bot.cards.model import Bars, Card, Chart, Footnote, Line
from rules import ActionOdds, Outcome, Pool, Quality, RollOdds, Row
from rules.odds import decimals, percent
from rules.resolution import as_rolled
from rules.stakes import DIFFICULTIES
from rules.text import counted

Rows = list[list[str]]

_OUTCOMES = [outcome.name.title() for outcome in Outcome]
_ROWS = {Row.PAIR: "Pair", Row.TRIPLE: "Triple", Row.FOUR: "Four+"}


def _bars(chances: Iterable[Fraction]) -> list[float]:
    return [float(chance * 100) for chance in chances]


def _said(labels: Iterable[str], chances: Iterable[Fraction]) -> str:
    return ", ".join(f"{name} {percent(p)}%" for name, p in zip(labels, chances, strict=True))


def roll(pool: Pool, odds: Sequence[RollOdds]) -> Card:
    """`odds` holds the pool as it is, then with each point of Willpower."""
    plain, pushed = odds[0], odds[1]
    lines: list[Line] = [
        dotted(_sized(pool, plain.dice), f"Difficulty {plain.difficulty}"),
        heading(f"{percent(1 - plain.outcomes[Outcome.FAILURE])}% to succeed"),
        grid(
            [
                ["%", "As is", "Pushed"],
                *(
                    [label, percent(plain.outcomes[o]), percent(pushed.outcomes[o])]
                    for label, o in zip(_OUTCOMES, Outcome, strict=True)
                ),
                ["Complication", percent(plain.complication), percent(pushed.complication)],
            ]
        ),
        *(
            f"With {points} Willpower: {percent(1 - more.outcomes[Outcome.FAILURE])}% to succeed"
            for points, more in enumerate(odds[1:], 1)
        ),
        Footnote(
            f"Complications to expect: {decimals(plain.mean_complications)}, "
            f"or {decimals(pushed.mean_complications)} pushed."
        ),
    ]
    series = [
        ("As is", _bars(plain.outcomes.values())),
        ("With 1 Willpower", _bars(pushed.outcomes.values())),
    ]
    title = f"{counted(plain.dice, 'die', 'dice')} against difficulty {plain.difficulty}"
    alt = f"Bar chart. {title}: {_said(_OUTCOMES, plain.outcomes.values())}."
    return Card(lines, private=True, chart=Chart(alt, [Bars(title, _OUTCOMES, series)]))


def _sized(pool: Pool, dice: int) -> str:
    is_plain = pool.is_count and pool.size == dice
    return dotted(phrases.pool(pool), None if is_plain else as_rolled(pool.size, dice))


def action(pool: Pool, odds: ActionOdds) -> Card:
    strongest = [
        [label, *(percent(odds.strongest[row, quality]) for quality in Quality)]
        for row, label in _ROWS.items()
    ]
    lines: list[Line] = [
        heading(_sized(pool, odds.dice)),
        *(f"**{percent(chance)}%** {escape(band.name)}" for band, chance in odds.bands.items()),
        f"High match {percent(odds.high_match)}% · Low match {percent(odds.low_match)}% · "
        f"Both {percent(odds.both_matches)}%",
        f"Storyteller gains points {percent(odds.any_points)}% of the time, "
        f"{decimals(odds.mean_points)} a roll on average",
    ]
    if odds.high_match:
        qualities = [quality.label.title() for quality in Quality]
        lines += [aside("The strongest high match"), grid([["%", *qualities], *strongest])]
    names = _band_labels(odds)
    title = as_rolled(pool.size, odds.dice)
    events = [odds.high_match, odds.low_match, odds.any_points]
    panels = [
        Bars(title, names, [("", _bars(odds.bands.values()))]),
        Bars(
            "Matches and points", ["High match", "Low match", "Any points"], [("", _bars(events))]
        ),
    ]
    alt = f"Bar chart. {title}: {_said(names, odds.bands.values())}."
    return Card(lines, private=True, chart=Chart(alt, panels))


def _band_labels(odds: ActionOdds) -> list[str]:
    return [f"{band.span} {clip(band.name, 24)}" for band in odds.bands]


def roll_rows(odds: Sequence[RollOdds]) -> Rows:
    body = ([str(one.dice), *map(percent, one.outcomes.values())] for one in odds)
    return [["Dice", "Fail", "Bare", "Comf.", "Exc."], *body]


def complication_rows(odds: Sequence[RollOdds]) -> Rows:
    return [["Dice", "Any 1"], *([str(one.dice), percent(one.complication)] for one in odds)]


def roll_table(by_difficulty: Sequence[Sequence[RollOdds]]) -> Card:
    lines: list[Line] = [heading("Core Roll odds, in percent")]
    panels = []
    for word, odds in zip(DIFFICULTIES, by_difficulty, strict=True):
        title = f"Difficulty {odds[0].difficulty}, {word}"
        lines += [f"**{title}**", grid(roll_rows(odds))]
        series = [
            (label, _bars(one.outcomes[outcome] for one in odds))
            for label, outcome in zip(_OUTCOMES, Outcome, strict=True)
        ]
        panels.append(Bars(title, [str(one.dice) for one in odds], series, stacked=True))
    lines += [
        "**Complications**",
        grid(folded(complication_rows(by_difficulty[0]))),
        Footnote("Failure, then bare, comfortable and exceptional success. Willpower adds 3 dice."),
    ]
    alt = "Stacked bar charts of the four outcomes for 1 to 10 dice, at difficulties 1, 2 and 3."
    return Card(lines, private=True, chart=Chart(alt, panels))


def action_rows(odds: Sequence[ActionOdds]) -> dict[str, Rows]:
    """Each table by its title. `odds` starts at a pool of 1."""

    def table(header: Iterable[str], cells: Iterable[Iterable[str]]) -> Rows:
        return [["Pool", *header], *([str(n), *row] for n, row in enumerate(cells, 1))]

    return {
        "Outcome, by highest die": table(
            (band.span for band in odds[0].bands), (map(percent, o.bands.values()) for o in odds)
        ),
        "Strongest high match, by row": table(
            [*_ROWS.values(), "Any"],
            ([*(percent(o.with_row(row)) for row in Row), percent(o.high_match)] for o in odds),
        ),
        "Strongest high match, by quality": table(
            (quality.label.title() for quality in Quality),
            ((percent(o.with_quality(quality)) for quality in Quality) for o in odds),
        ),
        "Low matches, and mean points": table(
            ["Low", "Both", "Points"],
            (
                [percent(o.low_match), percent(o.both_matches), decimals(o.mean_points)]
                for o in odds
            ),
        ),
    }


def action_table(odds: Sequence[ActionOdds], strained: ActionOdds) -> Card:
    bands = list(odds[0].bands)
    lines: list[Line] = [
        heading("Core Resolution odds, in percent"),
        dotted(*(f"`{band.span}` {escape(band.name)}" for band in bands)),
    ]
    for title, rows in action_rows(odds).items():
        lines += [f"**{title}**", grid(rows)]
    cap = f" Pools are capped at {odds[-1].dice}." if odds[-1].dice < len(odds) else ""
    lines.append(
        Footnote(
            f"Under strain, one die gives a point {percent(strained.any_points)}% of the time.{cap}"
        )
    )
    pools = [str(n) for n, _ in enumerate(odds, 1)]
    outcomes = [
        (label, _bars(o.bands[band] for o in odds))
        for label, band in zip(_band_labels(odds[0]), bands, strict=True)
    ]
    matches = [(label, _bars(o.with_row(row) for o in odds)) for row, label in _ROWS.items()]
    panels = [
        Bars("Outcome, by pool", pools, outcomes, stacked=True),
        Bars("Strongest high match, by pool", pools, matches, stacked=True),
    ]
    alt = "Stacked bar charts of the outcomes and of the strongest high match, for pools 1 to 10."
    return Card(lines, private=True, chart=Chart(alt, panels))
