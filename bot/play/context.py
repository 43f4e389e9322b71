"""One user's one request, and the transaction in which it is handled."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

from bot.play.message_links import MessageLinks
from rules import DEFAULT_RULES, Dice, HouseRules, Refusal, fair_dice, limits
from storage import bot_state, games, situations
from storage.database import Database
from storage.records import Cause, Entry, Game, Place, Situation, Stamp
from storage.transaction import Tx


@dataclass(frozen=True)
class Actor:
    """Who is asking, where and when."""

    interaction_id: int
    user_id: int
    server_id: int
    """In a DM this is the user's id: their own private server."""
    channel_id: int
    at: int
    around: tuple[Place, ...] = ()
    """The places that a game could be linked to, nearest first. Empty where games cannot run."""
    channel_name: str = ""
    manager: bool = False
    manages_category: bool = False
    message_id: int | None = None
    """The message whose button was pressed."""
    upload_limit: int = 0
    """In bytes; 0 where the bot may not attach files."""

    @property
    def stamp(self) -> Stamp:
        return Stamp(self.user_id, self.channel_id, self.at)


class Services:
    """What lasts from one visit to the next."""

    def __init__(self, database: Database, dice: Dice = fair_dice) -> None:
        self.database = database
        self.dice = dice
        self.message_links = MessageLinks(database)


@dataclass(frozen=True)
class Scope:
    """An open transaction, with what is true where the actor sits."""

    tx: Tx
    actor: Actor
    situation: Situation
    services: Services

    @property
    def game_id(self) -> int | None:
        return self.situation.game.id if self.situation.game else None

    @property
    def rules(self) -> HouseRules:
        return self.situation.game.rules if self.situation.game else DEFAULT_RULES

    def game_here(self) -> Game:
        if self.situation.game is None:
            raise Refusal("No game is linked here. A Storyteller can start one.", "/game start")
        return self.situation.game

    def own_game_here(self) -> Game:
        game = self.game_here()
        if not self.situation.storyteller:
            raise not_storyteller(game)
        return game

    async def game(self, game_id: int | None) -> Game | None:
        return self.situation.game if game_id == self.game_id else await games.get(self.tx, game_id)

    async def runs(self, game_id: int | None) -> bool:
        """Whether the actor is a Storyteller of that game."""
        if game_id == self.game_id:
            return self.situation.storyteller
        return bool(game_id and self.actor.user_id in await games.storytellers_of(self.tx, game_id))

    def entry(self, amount: int, cause: Cause, reason: str | None = None) -> Entry:
        return Entry(self.game_id, self.actor.stamp, amount, cause, reason)


class Context:
    def __init__(self, services: Services, actor: Actor) -> None:
        self.services = services
        self.actor = actor
        self.plain = False
        """Whether the game here wants plain cards. Known once a table has been opened."""
        self.saved = False

    @asynccontextmanager
    async def read(self) -> AsyncIterator[Scope]:
        async with self.services.database.read() as tx:
            yield await self._open(tx)

    @asynccontextmanager
    async def write(self, *, everywhere: bool = False) -> AsyncIterator[Scope]:
        """Rights and balances are read under the lock, so no two changes can race."""
        async with self.services.database.write(None if everywhere else self.actor.server_id) as tx:
            await bot_state.record_interaction(tx, self.actor.interaction_id)
            yield await self._open(tx)
        self.saved = True

    async def _open(self, tx: Tx) -> Scope:
        actor = self.actor
        situation = await situations.find(tx, actor.server_id, actor.user_id, actor.around)
        scope = Scope(tx, actor, situation, self.services)
        self.plain = scope.rules.cards == "plain"
        return scope


def not_storyteller(game: Game) -> Refusal:
    return Refusal(f"Only a Storyteller of {game.name} can do that.", "/game show")


def check_amount(amount: int) -> None:
    if not 1 <= amount <= limits.AMOUNT:
        raise Refusal(f"An amount runs from 1 to {limits.AMOUNT:,}.")
