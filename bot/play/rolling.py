"""Rolling in either system."""

from dataclasses import dataclass, field, replace

import rules
from bot.play import cast
from bot.play.views import RollView
from bot.play.visit import Table, Visit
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


async def roll(visit: Visit, request: Request) -> RollView:
    async with visit.change() as table:
        character = await cast.optional(table, request.character)
        return await throw(table, request, request.line(character), character)


async def throw(
    table: Table,
    request: Request,
    line: Line,
    character: Character | None,
    call: Call | None = None,
) -> RollView:
    """Roll a line, store it and settle its accounts. A call's game and rules replace those here."""
    tx, actor = table.tx, table.actor
    game = await table.game(call.game_id) if call else table.seat.game
    game_id = game.id if game else None
    house = call.rules if call else table.rules
    pool = rules.rate(line.pool, character.sheet if character else None)
    price = checked_note(request.price, "A price")
    npc = bool(character and character.npc and await table.runs(game_id))
    if request.willpower and character and character.max_willpower and not character.willpower:
        raise Refusal(f"{character.name} has no Willpower left. Roll without the willpower option.")

    result: CoreRoll | Action
    stakes, complications = line.stakes, 0
    talents: tuple[Talent, ...] = ()
    if request.system is System.ROLL:
        result = rules.roll(pool.size, stakes.difficulty or STANDARD, table.venue.dice)
        result = result.pushed(table.venue.dice) if request.willpower else result
        stakes, complications = Stakes(result.difficulty), 0 if npc else result.complications
    else:
        result = rules.act(pool.size, house, table.venue.dice)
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
    return await _settle(table, view)


async def _settle(table: Table, view: RollView) -> RollView:
    roll = view.roll
    if roll.declared:
        return await pay_for_push(table, view)
    if view.game and roll.points:
        entry = Entry(roll.game_id, roll.stamp, roll.points, Cause.ROLL, roll_id=roll.id)
        return replace(view, game=await ledgers.move_bank(table.tx, view.game, entry))
    return view


async def pay_for_push(table: Table, view: RollView) -> RollView:
    """Store the roll's newest push, and charge the character who rolled."""
    roll = view.roll
    assert isinstance(roll.result, CoreRoll)
    await rolls.add_push(table.tx, roll.id, len(roll.result.pushes), roll.result.pushes[-1])
    if view.payer is None:
        return view
    entry = Entry(roll.game_id, table.actor.stamp, -1, Cause.PUSH, roll_id=roll.id)
    return replace(view, character=await ledgers.move_willpower(table.tx, view.payer, entry))
