"""Storing an imported game in steps, each short enough to hold up no other table."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TypeAlias, TypeVar

from bot.formats.reading import GameCharacter, GameFile, conditions_in, tracks_in
from rules import Condition
from storage.engine.transaction import Tx
from storage.queries import characters, conditions, games, ledgers, staged_games, tracks
from storage.queries.conditions import CharacterCondition
from storage.queries.ledgers import Cause, Entry
from storage.queries.tracks import Track, TrackCause, TrackEntry
from storage.records import UNSAVED, Character, Game, Stamp

T = TypeVar("T")

AT_ONCE = 10


@dataclass(frozen=True)
class Staged:
    """A game that is on no server yet."""

    game: Game
    stamp: Stamp
    character_ids: dict[int, int] = field(default_factory=dict)
    """The ids of the characters that are stored so far, by their position in the file."""


Step: TypeAlias = Callable[[Staged, Tx], None]


def in_steps(items: Iterable[T], store: Callable[[Tx, Staged, int, T], None]) -> list[Step]:
    """`store` gets each item with its position."""

    def step(some: Sequence[tuple[int, T]], staged: Staged, tx: Tx) -> None:
        for position, item in some:
            store(tx, staged, position, item)

    numbered = list(enumerate(items))
    return [partial(step, numbered[n : n + AT_ONCE]) for n in range(0, len(numbered), AT_ONCE)]


def stage_game(file: GameFile, stamp: Stamp, tx: Tx) -> Game:
    game = games.create(tx, staged_games.NO_SERVER, file.name, stamp.at)
    opening = Entry(game.id, stamp, file.bank, Cause.OPENING)
    return ledgers.move_bank(tx, games.set_rules(tx, game, file.rules), opening)


def character_steps(file: GameFile) -> list[Step]:
    def store(tx: Tx, staged: Staged, position: int, each: GameCharacter) -> None:
        game = staged.game
        held = Character(
            UNSAVED,
            game.server_id,
            None,
            each.name,
            each.npc,
            game.id,
            each.sheet,
            former_user_id=None if each.npc else each.user_id,
        )
        character = characters.add(tx, held)
        opening = Entry(game.id, staged.stamp, 0, Cause.OPENING)
        ledgers.open_sheet(tx, character, each.sheet, each.willpower, opening)
        staged.character_ids[position] = character.id

    return in_steps(file.characters, store)


def condition_steps(file: GameFile) -> list[Step]:
    def store(tx: Tx, staged: Staged, position: int, held: Sequence[Condition]) -> None:
        on = partial(CharacterCondition, staged.character_ids[position], staged.game.id)
        conditions.add(tx, *(on(staged.stamp, condition) for condition in held))

    return in_steps(conditions_in(file), store)


def track_steps(file: GameFile) -> list[Step]:
    def store(tx: Tx, staged: Staged, _position: int, item: tuple[int | None, Track]) -> None:
        owner, given = item
        character = None if owner is None else characters.get(tx, staged.character_ids[owner])
        track = tracks.add(tx, replace(given, game_id=staged.game.id, character=character))
        tracks.move(tx, TrackEntry(track, staged.stamp, given.marks, TrackCause.OPENING))

    return in_steps(tracks_in(file), store)
