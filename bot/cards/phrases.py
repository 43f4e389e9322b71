"""Wording that several cards share."""

from collections.abc import Sequence

from bot.cards.markup import dotted, escape, shortened, user
from bot.cards.model import Art
from rules import CoreRoll, Pool, Stakes
from rules.text import counted
from storage.records import Character, Helper, Roll


def willpower(character: Character) -> str:
    return f"Willpower {character.willpower}/{character.max_willpower}"


def willpower_track(character: Character) -> Art:
    track = "●" * character.willpower + "○" * (character.max_willpower - character.willpower)
    return Art(willpower(character), f"{willpower(character)} {track}")


def pool(pool: Pool) -> str:
    return counted(pool.size, "die", "dice") if pool.is_count else escape(str(pool))


def roller(roll: Roll) -> str:
    return escape(roll.character_name) if roll.character_name else user(roll.stamp.user_id)


def headline(roll: Roll) -> str:
    return dotted(f"**{roller(roll)}**", pool(roll.pool), escape(roll.intent or ""))


def margin(result: CoreRoll) -> str:
    return f"margin {result.margin:+}" if result.margin else "margin 0"


def graded(roll: Roll) -> str:
    """The outcome in a few words, for a list."""
    result = roll.result
    detail = margin(result) if isinstance(result, CoreRoll) else f"highest die {result.highest}"
    return f"{escape(roll.outcome)}, {detail}"


def stakes(stated: Stakes, price: str | None) -> str:
    """`Dire · Serious: you may lose the relic`."""
    consequence = stated.consequence.title() if stated.consequence else None
    if price:
        consequence = f"{consequence or 'Price'}: {escape(price)}"
    difficulty = f"Difficulty {stated.difficulty}" if stated.difficulty else None
    return dotted(difficulty, stated.risk.title() if stated.risk else None, consequence)


def helped_by(helpers: Sequence[Helper]) -> str | None:
    names = [escape(helper.name) if helper.name else user(helper.user_id) for helper in helpers]
    return f"Helped by {', '.join(shortened(names, 400))}" if names else None
