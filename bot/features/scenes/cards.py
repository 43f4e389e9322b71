"""A scene's recap."""

from bot.features.closing.cards import what_lapsed
from bot.features.history.cards import event_told
from bot.features.scenes.play import Recap
from bot.request.visibility import SeenRoll
from bot.ui import phrases
from bot.ui.markup import aside, clip, dotted, escape, heading
from bot.ui.model import Card, Footnote
from rules.text import counted
from storage.queries.events import Event


def _moment(item: SeenRoll | Event) -> str:
    if isinstance(item, Event):
        return f"- {event_told(item)}"
    used = item.used_opening
    return "- " + dotted(
        phrases.headline(item, 80),
        escape(item.outcome),
        f"paid the price: {escape(clip(item.price, 80))}"
        if item.price and item.price_applies
        else None,
        f"used {escape(used.talent.name)}" if used else None,
    )


def recap(scene: Recap) -> Card:
    earlier, points = scene.all_moments - len(scene.moments), scene.points
    closed = what_lapsed(scene.lapsed)
    lines = [
        heading("The scene ends"),
        aside(f"/log also has {counted(earlier, 'earlier moment')}.") if earlier else None,
        *map(_moment, scene.moments),
        "" if scene.moments else None,
        f"{counted(scene.rolls, 'roll')} and {counted(scene.pushes, 'push', 'pushes')}.",
        f"The bank gained {counted(points.gained, 'point')}, and {points.spent} "
        f"{'was' if points.spent == 1 else 'were'} spent. Bank: {scene.game.bank}",
        Footnote(closed) if closed else None,
    ]
    return Card(lines)
