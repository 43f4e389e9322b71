"""The log, open complications, and a scene's recap."""

from bot.cards import faces, phrases, rolls
from bot.cards.markup import ago, clip, dotted, escape, heading, how_many_fit, quoted, shortened
from bot.cards.model import Button, Card, Footnote, Press, Style, Tone
from bot.play.history import Complications, Page, Recap
from rules import Action
from rules.text import counted
from storage.records import Roll


def _link(roll: Roll) -> str | None:
    if roll.message_id is None:
        # Without `unshown`, the bot stopped before it could note whether its reply arrived.
        return "**not shown**" if roll.unshown else "may not have been shown"
    if roll.secret:
        return None
    server = "@me" if roll.server_id == roll.stamp.user_id else roll.server_id
    return (
        f"[card](https://discord.com/channels/{server}/{roll.stamp.channel_id}/{roll.message_id})"
    )


def _logged(roll: Roll) -> str:
    result = roll.result
    graded = dotted("**Void**" if roll.voided else None, phrases.graded(roll))
    lines = [graded, faces.dice_line(result).plain]
    # A Storyteller reads a secret roll here and nowhere else, so it is given in full.
    if (roll.secret or roll.unshown) and isinstance(result, Action):
        lines += rolls.matches(roll, result)
    details = dotted(
        f"#{roll.id}",
        phrases.stakes(roll.stakes, roll.price),
        counted(roll.complications, "complication") if roll.complications else None,
        counted(roll.points, "point") if roll.points else None,
        "amended" if roll.amended else None,
        "secret" if roll.secret else None,
        ago(roll.stamp.at),
        _link(roll),
    )
    return f"{phrases.headline(roll)}\n{quoted(*lines, details)}"


def log(page: Page) -> Card:
    entries = list(map(_logged, page.rolls))
    shown = page.rolls[: how_many_fit(entries, 1850)]
    buttons = [
        Button(f"Push #{roll.id}: 1 Willpower", Press.LOG_PUSH.id(roll.id, rolls.next_push(roll)))
        for roll in shown
        if roll in page.pushable
    ]
    if not page.first:
        buttons.append(Button("Newest", Press.LOG_PAGE.id(page.character_id, None), Style.QUIET))
    if page.more or len(shown) < len(page.rolls):
        older = Press.LOG_PAGE.id(page.character_id, shown[-1].id)
        buttons.append(Button("Older", older, Style.QUIET))
    title = f"Log of {escape(page.game.name)}" if page.game else "Your rolls"
    return Card(
        [heading(title), *(entries[: len(shown)] or ["No rolls yet."])],
        buttons=buttons,
        private=True,
    )


def _brief(roll: Roll) -> str:
    return dotted(f"**{phrases.roller(roll)}**", escape(clip(roll.intent or "", 60)))


def complications(found: Complications) -> Card:
    lines = [
        dotted(
            f"`#{roll.id}` {roll.open_complications} from {_brief(roll)}",
            "secret" if roll.secret else None,
            ago(roll.stamp.at),
        )
        for roll in found.rolls
    ]
    lines = lines[: how_many_fit(lines, 1700)]
    unlisted = found.total - sum(roll.open_complications for roll in found.rolls[: len(lines)])
    return Card(
        [
            heading(counted(found.total, "open complication")),
            *lines,
            f"and {unlisted:,} more" if unlisted else None,
            Footnote("Each 1 on a /roll allows one. Storytellers: /complication use."),
        ],
        Tone.PRESSURE,
        private=True,
    )


def recap(scene: Recap) -> Card:
    moments = [f"- {dotted(_brief(roll), escape(roll.outcome))}" for roll in scene.latest]
    lapsed = [
        counted(number, what)
        for number, what in ((scene.complications, "unused complication"), (scene.calls, "call"))
        if number
    ]
    lines = [
        heading("The scene ends"),
        *shortened(moments, total=scene.rolls),
        "" if moments else None,
        f"{counted(scene.rolls, 'roll')}, {counted(scene.pushes, 'push', 'pushes')}",
        f"{counted(scene.gained, 'point')} in, {scene.lost} out. Bank: {scene.game.bank}",
        Footnote(f"Now closed: {', '.join(['open pushes', *lapsed])}."),
    ]
    return Card(lines)


def suggestion(roll: Roll) -> str:
    """Not markdown. It starts with the roll's number, so it works when it is pasted."""
    secret = "secret" if roll.secret else None
    return clip(
        dotted(
            f"#{roll.id}", secret, roll.character_name, roll.outcome, roll.intent or str(roll.pool)
        ),
        100,
    )
