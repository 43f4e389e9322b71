"""`/log`, `/complication` and `/scene`."""

from discord.app_commands import Group, autocomplete, describe

from bot.cards import history as cards
from bot.cards import rulings as ruling_cards
from bot.cards.model import Answer, Reply
from bot.cards.presses import Press
from bot.commands import options, presses
from bot.commands.wiring import ANYWHERE, SERVERS, command
from bot.play import history, rulings
from bot.play.character_lookup import Reach
from bot.play.context import Context
from bot.play.history import Position

complication = Group(
    name="complication",
    description="The small troubles that each 1 on a /roll lets a Storyteller add",
    **SERVERS,
)
scene = Group(name="scene", description="The scene in this channel or thread", **SERVERS)


@command(ANYWHERE, "Show yourself the latest rolls, calls, spends and Conditions")
@describe(character="Show only this character")
@autocomplete(character=options.characters(Reach.SEEN))
async def log(context: Context, character: str | None = None) -> Answer:
    return cards.log(await history.log(context, character))


@presses.on(Press.LOG_PAGE)
async def turn_page(context: Context, character_id: int, roll: int, event: int = 0) -> Answer:
    before = Position(roll, event) if roll or event else None
    return Reply(update=cards.log(await history.turn_page(context, character_id, before)))


@command(complication, "List the complications that have not been used yet", name="list")
async def list_all(context: Context) -> Answer:
    return cards.complications(await history.complications(context))


@presses.on(Press.COMPLICATIONS_PAGE)
async def older_complications(context: Context, before: int) -> Answer:
    return Reply(update=cards.complications(await history.complications(context, before or None)))


@command(complication, "Storyteller: bring in a complication")
@describe(text="What happens", roll="Which roll's 1. Default: the latest public one in this scene")
@autocomplete(roll=options.rolls(with_complications=True))
async def use(context: Context, text: str, roll: str | None = None) -> Answer:
    return ruling_cards.complication(await rulings.use_complication(context, roll, text))


@command(scene, "Storyteller: end the scene, close what is open here and post a recap")
async def end(context: Context) -> Answer:
    return cards.recap(await history.end_scene(context))
