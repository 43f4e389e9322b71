"""Files that go out and come in."""

from collections.abc import Sequence

from bot.features.data.imports import Imported
from bot.features.games.cards import handover_lines, place_name, started_line
from bot.formats.files import File
from bot.ui import phrases
from bot.ui.markup import escape, shortened
from bot.ui.model import Button, Card, Footnote, Reply
from bot.ui.presses import Press
from rules.text import counted
from storage.records import Character, Game


def handed_over(intro: str, files: Sequence[File]) -> Reply:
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


def game(exported: Game, files: Sequence[File], *, history: bool) -> Reply:
    name = phrases.name(exported)
    if history:
        intro = f"Here is all of {name} as JSON, and its rolls as CSV. Secret rolls are included."
    else:
        intro = f"Here is {name} without its history, ready for `/game import`."
    if exported.ended_at:
        intro += " The game has ended, so the players' sheets are not in it."
    return handed_over(intro, files)


def character(exported: Character, file: File) -> Reply:
    return handed_over(f"Here is {phrases.name(exported)}, ready for `/character import`.", [file])


def imported(result: Imported, storyteller_id: int) -> Reply:
    link, everyone = result.link, result.file.characters
    players = [escape(each.name) for each in everyone if not each.npc]
    lines = [
        started_line(link.game, storyteller_id, f"in {place_name(link.place)}"),
        f"Bank: {link.game.bank}",
        f"Characters: {', '.join(shortened(players))}" if players else None,
        *handover_lines(link.handover),
        "It keeps its house rules, sheets, Willpower and Conditions. Old rolls stay in the file.",
    ]
    if players:
        how = "If you played one, press the button. A Storyteller can also use /character give."
        lines.append(Footnote(f"The game holds these characters for now. {how}"))
    take = [Button("Take my character", Press.TAKE_CHARACTER.id(link.game.id))] * bool(players)
    cards = [Card(lines, buttons=take)]
    if npcs := len(everyone) - len(players):
        said = f"{counted(npcs, 'NPC')} came with it. `/game show` lists them for Storytellers."
        cards.append(Card([said], None, private=True))
    return Reply(cards)
