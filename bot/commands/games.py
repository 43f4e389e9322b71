"""`/game`."""

from dataclasses import replace

import discord
from discord.app_commands import Choice, Group, Namespace, autocomplete, choices, describe

from bot.cards import boards as board_cards
from bot.cards import exports as export_cards
from bot.cards import games as cards
from bot.cards import notices
from bot.cards import overview as overview_cards
from bot.cards import roster as roster_cards
from bot.cards.model import Answer, Card, Reply
from bot.cards.presses import Press
from bot.commands import options, presses
from bot.commands.options import Choices, WhereOption, hints, matching, suggests
from bot.commands.wiring import SERVERS, command
from bot.play import boards, exports, games, imports, offers, overview, roster
from bot.play.character_lookup import Reach
from bot.play.context import Context
from bot.play.games import Link
from bot.play.places import Where
from rules import Refusal
from rules.house import RESET, SETTINGS, find_setting
from storage.records import PlaceKind

group = Group(name="game", description="Games, their places and their house rules", **SERVERS)
storyteller = Group(name="storyteller", description="Who runs a game", parent=group)

_running = options.games(ended_too=False)
_any = options.games(ended_too=True)


@command(group, "Start a game, with you as its Storyteller")
@describe(**hints("where"), name="The game's name. Default: this channel's name")
async def start(
    context: Context, name: str | None = None, where: WhereOption = Where.HERE
) -> Answer:
    card = cards.started(await games.start(context, name, where), context.actor.user_id)
    return Reply([card], needs_edits=True)


@command(group, "Show where the game stands, and what is waiting on you")
async def show(context: Context) -> Answer:
    return overview_cards.game(await overview.show(context))


@presses.on(Press.GAME_PAGE)
async def turn_page(context: Context, page: int) -> Answer:
    return Reply(update=overview_cards.game(await overview.show(context), page))


@command(group, "Storyteller: post a summary of the game that keeps itself current")
async def board(context: Context) -> Answer:
    return Reply([board_cards.card(await boards.post(context))], needs_edits=True)


@command(group, "Storyteller: give the game here another name")
@describe(name="The new name")
async def rename(context: Context, name: str) -> Answer:
    return cards.renamed(*await games.rename(context, name))


@command(group, "Take a character off its game's roster. For its player or a Storyteller")
@describe(character="Which character")
@autocomplete(character=options.characters(Reach.RULED))
async def dismiss(context: Context, character: str) -> Answer:
    return roster_cards.dismissed(*await roster.dismiss(context, character))


@command(group, "Storyteller: play a game in this place too")
@describe(**hints("where"), game="One of your games")
@autocomplete(game=_running)
async def link(context: Context, game: str, where: WhereOption = Where.HERE) -> Answer:
    return Reply([cards.linked(await games.link(context, game, where))], needs_edits=True)


@command(group, "Storyteller: take this place out of its game")
@describe(**hints("where"))
async def unlink(context: Context, where: WhereOption = Where.HERE) -> Answer:
    result = await games.unlink(context, where)
    return cards.unlinked(result) if isinstance(result, Link) else cards.confirm_unlink(result)


@presses.on(Press.UNLINK)
async def unlinked(context: Context, game_id: int, kind: int) -> Answer:
    where = Where.HERE if kind == PlaceKind.THREAD else Where[PlaceKind(kind).name]
    result = await games.unlink(context, where, game_id)
    assert isinstance(result, Link)
    return notices.settled("The place is unlinked.", cards.unlinked(result))


@command(group, "Storyteller: end a game and keep its records. Asks first")
@describe(**hints("game"))
@autocomplete(game=_running)
async def end(context: Context, game: str | None = None) -> Answer:
    return cards.confirm_end(await games.to_end(context, game))


@presses.on(Press.END_GAME)
async def ended(context: Context, game_id: int) -> Answer:
    return cards.ended(*await games.end(context, game_id))


@command(storyteller, "Storyteller: share the game and its bank with someone")
@describe(**hints("game"), user="The new Storyteller")
@autocomplete(game=_any)
async def add(context: Context, user: discord.User, game: str | None = None) -> Answer:
    if user.bot:
        raise Refusal("A bot cannot be a Storyteller. Choose a person.")
    return cards.storyteller_added(await games.add_storyteller(context, game, user.id), user.id)


@command(storyteller, "Storyteller: remove one of a game's Storytellers")
@describe(**hints("game"), user="The Storyteller to remove")
@autocomplete(game=_any)
async def remove(context: Context, user: discord.User, game: str | None = None) -> Answer:
    return cards.storyteller_removed(
        *await games.remove_storyteller(context, game, user.id), user.id
    )


@suggests
async def values(context: Context, typed: str, others: Namespace) -> Choices:
    setting = find_setting(others.setting or "")
    _, house = await games.rules_here(context)
    offered = [typed.strip(), house.shown(setting.name), *setting.examples, RESET]
    return matching(dict.fromkeys(offered), typed)


@command(group, "Show the house rules. A Storyteller can change one")
@describe(setting="The rule to show or change", value=f"Its new value. Write {RESET} to reset it")
@choices(setting=[Choice(name=name, value=name) for name in SETTINGS])
@autocomplete(value=values)
async def rules(context: Context, setting: str | None = None, value: str | None = None) -> Answer:
    if setting is None:
        if value is not None:
            raise Refusal("Choose the setting too.", "/game rules setting:pool_cap value:8")
        return cards.house_rules(*await games.rules_here(context))
    if value is None:
        _, house = await games.rules_here(context)
        return cards.house_rule(house, find_setting(setting))
    return cards.house_rule_changed(
        await games.change_rule(context, setting, value), find_setting(setting)
    )


@command(group, "Storyteller: download the whole game as JSON, and its rolls as CSV")
@describe(
    **hints("game"), history="False leaves the rolls out, and gives just what an import needs"
)
@autocomplete(game=_any)
async def export(context: Context, game: str | None = None, history: bool = True) -> Answer:
    return export_cards.game(
        *await exports.export_game(context, game, history=history), history=history
    )


@command(group, "Start a game here from a file that /game export gave you", name="import")
@describe(**hints("where"), file="The export's .json or .zip file")
async def import_game(
    context: Context, file: discord.Attachment, where: WhereOption = Where.HERE
) -> Answer:
    result = await imports.import_game(context, options.upload(file), where)
    return replace(export_cards.imported(result, context.actor.user_id), needs_edits=True)


@presses.on(Press.TAKE_CHARACTER)
async def take_character(context: Context, game_id: int) -> Answer:
    return Card(
        roster_cards.received(await offers.take_back(context, game_id), context.actor.user_id), None
    )
