"""`/log`, `/complication` and `/scene`."""

from discord.app_commands import Group, autocomplete, describe

from bot.cards import history as cards
from bot.cards import rulings as ruling_cards
from bot.cards.model import Answer, Press, Reply
from bot.commands import options, presses
from bot.commands.wiring import ANYWHERE, SERVERS, answers, command
from bot.play import history, rulings
from bot.play.character_lookup import Reach
from bot.play.context import Context

complication = Group(name="complication", description="What the 1s allow", **SERVERS)
scene = Group(name="scene", description="The scene in this channel or thread", **SERVERS)


@command(ANYWHERE, "The latest rolls, for your eyes only")
@describe(character="Only this character's rolls")
@autocomplete(character=options.characters(Reach.SEEN))
@answers
async def log(context: Context, character: str | None = None) -> Answer:
    return cards.log(await history.log(context, character))


@presses.on(Press.LOG_PAGE)
async def turn_page(context: Context, character_id: int, before: int) -> Answer:
    return Reply(
        update=cards.log(await history.turn_page(context, character_id or None, before or None))
    )


@complication.command(name="list", description="List the 1s that have not been cashed in")
@answers
async def list_all(context: Context) -> Answer:
    return cards.complications(await history.complications(context))


@complication.command(description="Storyteller: bring in a complication")
@describe(text="What happens", roll="Default: the latest public roll here that has one")
@autocomplete(roll=options.rolls(with_complications=True))
@answers
async def use(context: Context, text: str, roll: str | None = None) -> Answer:
    return ruling_cards.complication(await rulings.use_complication(context, roll, text))


@scene.command(description="Storyteller: close pushes, calls and complications here, with a recap")
@answers
async def end(context: Context) -> Answer:
    return cards.recap(await history.end_scene(context))
