"""Rolling in either system."""

from dataclasses import dataclass, field, replace

import rules
from bot.play import character_lookup
from bot.play.context import Context, Scope
from bot.play.views import RollView
from rules import Action, CoreRoll, Line, Refusal, Stakes, System, Talent
from rules.stakes import STANDARD
from rules.text import checked_note
from storage import characters, ledgers, rolls
from storage.records import UNSAVED, Call, Cause, Character, Entry, Roll


@dataclass(frozen=True)
class Request:
    """A roll as it was asked for."""

    system: System
    pool: str
    stakes: Stakes = field(default_factory=Stakes)
    intent: str | None = None
    price: str | None = None
    character: str | None = None
    willpower: bool = False
    secret: bool = False

    def line(self, character: Character | None) -> Line:
        line = rules.parse_line(self.pool, character.sheet if character else None)
        return line.with_options(self.system, self.stakes, self.intent)


async def roll(context: Context, request: Request) -> RollView:
    async with context.write() as scope:
        character = await character_lookup.optional(scope, request.character)
        return await roll_line(scope, request, request.line(character), character)


async def roll_line(
    scope: Scope,
    request: Request,
    line: Line,
    character: Character | None,
    call: Call | None = None,
) -> RollView:
    """Roll a line, store it and settle its accounts. A call's game and rules replace those here."""
    tx, actor = scope.tx, scope.actor
    game = await scope.game(call.game_id) if call else scope.situation.game
    game_id = game.id if game else None
    house = call.rules if call else scope.rules
    pool = rules.rate(line.pool, character.sheet if character else None)
    price = checked_note(request.price, "A price")
    npc = bool(character and character.npc and await scope.runs(game_id))
    if request.willpower and character and character.max_willpower and not character.willpower:
        raise Refusal(f"{character.name} has no Willpower left. Roll without the willpower option.")

    result: CoreRoll | Action
    stakes, complications = line.stakes, 0
    talents: tuple[Talent, ...] = ()
    if request.system is System.ROLL:
        result = rules.roll(pool.size, stakes.difficulty or STANDARD, scope.services.dice)
        result = result.pushed(scope.services.dice) if request.willpower else result
        stakes, complications = Stakes(result.difficulty), 0 if npc else result.complications
    else:
        result = rules.act(pool.size, house, scope.services.dice)
        talents = character.sheet.talents if character and result.high_matches else ()

    unsaved = Roll(
        id=UNSAVED,
        server_id=actor.server_id,
        game_id=game_id,
        stamp=actor.stamp,
        character_id=character.id if character else None,
        character_name=character.name if character else None,
        pool=pool,
        result=result,
        stakes=stakes,
        rules=house,
        intent=line.intent,
        price=price,
        talents=talents,
        call_id=call.id if call else None,
        secret=request.secret,
        npc=npc,
        declared=request.willpower,
        open_complications=complications,
    )
    stored = await rolls.add(tx, unsaved)
    if character and game and character.home_id is None:
        character = await characters.move_home(tx, character, game.id)
    view = RollView(stored, character, game, actor.at, can_start_game=bool(actor.around))
    return await _settle(scope, view)


async def _settle(scope: Scope, view: RollView) -> RollView:
    roll = view.roll
    if roll.declared:
        return await pay_for_push(scope, view)
    if view.game and roll.points:
        entry = Entry(roll.game_id, roll.stamp, roll.points, Cause.ROLL, roll_id=roll.id)
        return replace(view, game=await ledgers.move_bank(scope.tx, view.game, entry))
    return view


async def pay_for_push(scope: Scope, view: RollView) -> RollView:
    """Store the roll's newest push, and charge the character who rolled."""
    roll = view.roll
    assert isinstance(roll.result, CoreRoll)
    await rolls.add_push(scope.tx, roll.id, len(roll.result.pushes), roll.result.pushes[-1])
    if view.payer is None:
        return view
    entry = Entry(roll.game_id, scope.actor.stamp, -1, Cause.PUSH, roll_id=roll.id)
    return replace(view, character=await ledgers.move_willpower(scope.tx, view.payer, entry))
