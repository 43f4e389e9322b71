"""`/game`."""

import discord
from discord.app_commands import Choice, Group, Namespace, autocomplete, choices, describe

from bot.cards import data as data_cards
from bot.cards import games as cards
from bot.cards.model import Answer, Press
from bot.commands import options, presses
from bot.commands.options import Choices, WhereOption, hints, matching, suggests
from bot.commands.wiring import SERVERS, answers
from bot.play import data, games
from bot.play.context import Context
from bot.play.places import Where
from rules import Refusal
from rules.house import RESET, SETTINGS, find_setting

group = Group(name="game", description="Games, their places and their house rules", **SERVERS)
storyteller = Group(name="storyteller", description="Who runs a game", parent=group)

_running = options.games(ended_too=False)
_any = options.games(ended_too=True)


@group.command(description="Start a game, with you as its Storyteller")
@describe(**hints("where"), name="Default: this channel's name")
@answers
async def start(
    context: Context, name: str | None = None, where: WhereOption = Where.HERE
) -> Answer:
    return cards.started(await games.start(context, name, where), context.actor.user_id)


@group.command(description="The table at a glance")
@answers
async def show(context: Context) -> Answer:
    return cards.overview(await games.show(context))


@group.command(description="Storyteller: play a game in this place too")
@describe(**hints("where"), game="One of your games")
@autocomplete(game=_running)
@answers
async def link(context: Context, game: str, where: WhereOption = Where.HERE) -> Answer:
    return cards.linked(await games.link(context, game, where))


@group.command(description="Storyteller: take this place out of its game")
@describe(**hints("where"))
@answers
async def unlink(context: Context, where: WhereOption = Where.HERE) -> Answer:
    return cards.unlinked(await games.unlink(context, where))


@group.command(description="Storyteller: end a game and keep its records. Asks first")
@describe(**hints("game"))
@autocomplete(game=_running)
@answers
async def end(context: Context, game: str | None = None) -> Answer:
    return cards.confirm_end(await games.to_end(context, game))


@presses.on(Press.END_GAME)
async def ended(context: Context, game_id: int) -> Answer:
    return cards.ended(await games.end(context, game_id))


@storyteller.command(description="Storyteller: share the game and its bank with someone")
@describe(**hints("game"), user="The new Storyteller")
@autocomplete(game=_any)
@answers
async def add(context: Context, user: discord.User, game: str | None = None) -> Answer:
    if user.bot:
        raise Refusal("A bot cannot be a Storyteller. Choose a person.")
    return cards.staffed(await games.add_storyteller(context, game, user.id), user.id, added=True)


@storyteller.command(description="Storyteller: remove one of a game's Storytellers")
@describe(**hints("game"), user="The Storyteller to remove")
@autocomplete(game=_any)
@answers
async def remove(context: Context, user: discord.User, game: str | None = None) -> Answer:
    return cards.staffed(
        await games.remove_storyteller(context, game, user.id), user.id, added=False
    )


@suggests
async def values(context: Context, typed: str, others: Namespace) -> Choices:
    setting = find_setting(others.setting or "")
    _, house = await games.rules_here(context)
    offered = [typed.strip(), house.shown(setting.name), *setting.examples, RESET]
    return matching(dict.fromkeys(offered), typed)


@group.command(description="Show the house rules. A Storyteller can change one")
@describe(setting="The rule to show or change", value=f"Its new value, or: {RESET}")
@choices(setting=[Choice(name=name, value=name) for name in SETTINGS])
@autocomplete(value=values)
@answers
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


@group.command(description="Storyteller: download the whole game as JSON, and its log as CSV")
@describe(**hints("game"))
@autocomplete(game=_any)
@answers
async def export(context: Context, game: str | None = None) -> Answer:
    return data_cards.game_export(*await data.export_game(context, game))
