"""Exports, and being forgotten."""

from collections.abc import Sequence

from bot.cards import notices
from bot.cards.markup import escape
from bot.cards.model import Card, Press, Reply
from bot.export.files import File
from storage.records import Game


def _handed_over(intro: str, files: Sequence[File]) -> Reply:
    """One file a message, since Discord also limits a whole message's size."""
    if files[0].name.endswith(".001"):
        intro += (
            f" It is a zip in {len(files)} parts. Save them all, then open the first with 7-Zip, "
            "or join them with `cat *.zip.0* > export.zip`."
        )
    lines = [[intro], *([] for _ in files[1:])]
    return Reply(
        [Card(text, None, private=True, file=f) for text, f in zip(lines, files, strict=True)]
    )


def game_export(game: Game, files: Sequence[File]) -> Reply:
    intro = (
        f"All of **{escape(game.name)}** as JSON, and its log as CSV. Secret rolls are included."
    )
    return _handed_over(intro, files)


def user_export(files: Sequence[File]) -> Reply:
    return _handed_over("What Tenfold stores about you, on every server.", files)


def confirm_forget(user_id: int) -> Card:
    question = (
        "Forget you, on every server? Your characters, Storyteller seats, intents, prices and "
        "reasons are deleted. Your dice and amounts stay in each game's records, without your id, "
        "and games keep their names. This cannot be undone: `/privacy export` gives a copy first."
    )
    return notices.confirm(question, "Forget me", Press.FORGET.id(user_id))


FORGOTTEN = notices.settled(
    "Tenfold has forgotten you. Messages that are already in Discord stay there, and the host's "
    "backups hold your data until they are replaced."
)
