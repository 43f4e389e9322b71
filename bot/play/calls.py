"""A Storyteller calls for a roll; players answer it, or help."""

from dataclasses import dataclass, replace

from bot.play import views
from bot.play.context import Context, Scope
from bot.play.rolling import Request, roll_line
from bot.play.views import WHY_CLOSED, CallView, RollView
from rules import Line, Pool, Refusal, System, Term, parse_line
from rules.core_roll import check_pool
from rules.house import DICE_PER_HELPER
from rules.text import checked_note
from storage import calls, characters, rolls
from storage.records import UNSAVED, Call, Helper


@dataclass(frozen=True)
class Answered:
    view: RollView
    call: CallView


async def call(context: Context, request: Request, player_id: int | None) -> CallView:
    """An empty pool is left for the player to name."""
    async with context.write() as scope:
        game = scope.own_game_here()
        line = parse_line(request.pool or "0", skills=await skills_in_play(scope, player_id))
        line = line.with_options(request.system, request.stakes, request.intent)
        for term in line.pool.terms:
            if term.name and term.dice:
                raise Refusal(
                    f"Leave the rating off {term.name}: each player rolls their own.",
                    "dex + firearms vs 2",
                )
        if request.system is System.ROLL and not any(term.name for term in line.pool.terms):
            check_pool(line.pool.size)
        unsaved = Call(
            id=UNSAVED,
            game_id=game.id,
            stamp=scope.actor.stamp,
            system=request.system,
            pool=line.pool.unrated() if request.pool else None,
            stakes=line.stakes,
            rules=game.rules,
            intent=line.intent,
            price=checked_note(request.price, "A price"),
            player_id=player_id,
        )
        return CallView(await calls.add(scope.tx, unsaved), [], [])


async def skills_in_play(scope: Scope, player_id: int | None) -> list[str]:
    """Every trait that a called player might have, so that a typo is caught before anyone rolls."""
    sheets = await characters.at_home_in(scope.tx, [scope.game_here().id])
    if player_id:
        sheets += await characters.owned(scope.tx, player_id, scope.actor.server_id)
    return sorted({name for character in sheets for name in character.sheet.traits})


async def answer(context: Context, call_id: int, pool: str | None = None) -> Answered | Call:
    """Roll for a call. If it needs a pool and none is given, return the call, to ask for one."""
    async with context.write() as scope:
        called = await _open(scope, call_id)
        user_id, character = scope.actor.user_id, scope.situation.active
        if called.player_id not in (None, user_id):
            raise Refusal("This call is for another player.")
        if await _has_answered(scope, called, user_id):
            raise Refusal("You have already rolled for this call.")
        if called.pool is None and pool is None:
            return called

        request = Request(called.system, pool or "", called.stakes, called.intent, called.price)
        line = (
            Line(called.pool, called.stakes, called.intent)
            if called.pool
            else request.line(character)
        )
        helpers = await calls.helpers_of(scope.tx, called.id)
        if helpers:
            teamwork = Term(len(helpers) * DICE_PER_HELPER, reason="help")
            line = replace(line, pool=Pool((*line.pool.terms, teamwork)))
        view = await roll_line(scope, request, line, character, called)
        return Answered(replace(view, helpers=helpers), await views.of_call(scope, called))


async def help_with(context: Context, call_id: int) -> CallView:
    async with context.write() as scope:
        called = await _open(scope, call_id)
        user_id, character = scope.actor.user_id, scope.situation.active
        if called.player_id is None or called.system is not System.ACTION:
            raise Refusal("Only an action that one player was called for can be helped.")
        if called.player_id == user_id:
            raise Refusal("You cannot help yourself. Press Roll when the others are ready.")
        if await _has_answered(scope, called, called.player_id):
            raise Refusal("It is too late to help: the dice have been rolled.")
        if any(helper.user_id == user_id for helper in await calls.helpers_of(scope.tx, called.id)):
            raise Refusal("You are already helping.")
        helper = Helper(user_id, character.name if character else None)
        await calls.add_helper(scope.tx, called.id, helper)
        return await views.of_call(scope, called)


async def _open(scope: Scope, call_id: int) -> Call:
    called = await calls.get(scope.tx, call_id)
    if called is None or called.stamp.channel_id != scope.actor.channel_id:
        raise Refusal("That call is no longer stored. Ask your Storyteller for a new one.")
    if called.closed:
        raise Refusal(f"This call is closed. {WHY_CLOSED[called.closed]}")
    await calls.set_message(scope.tx, called, scope.actor.message_id)
    return called


async def _has_answered(scope: Scope, called: Call, user_id: int) -> bool:
    return bool(
        await rolls.count(scope.tx, rolls.Search(call_id=called.id, user_id=user_id, voided=False))
    )
