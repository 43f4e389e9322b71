"""Where a game stands: `/game show`, and what waits on one user."""

from collections.abc import Iterator, Sequence

from bot.features.calls.cards import call_title
from bot.features.games.cards import place_name
from bot.features.overview.play import Member, Overview, Standing, Turn, WaitingCall
from bot.features.tracks.cards import pipped, reading
from bot.request.visibility import SeenRoll
from bot.ui import paging, phrases
from bot.ui.markup import aside, clip, dotted, escape, heading, linked, shortened, user
from bot.ui.model import Card, Line
from bot.ui.presses import Press
from rules.text import counted
from storage.queries.message_links import MessageLink


def member_line(found: Member, *, with_player: bool = False) -> str:
    character = found.character
    held = [phrases.condition(condition, traits=False) for condition in found.conditions]
    whose = (
        user(character.user_id)
        if character.user_id
        else "NPC"
        if character.npc
        else "no player yet"
    )
    return "- " + dotted(
        phrases.name(character),
        phrases.willpower(character) if character.max_willpower else None,
        *map(reading, found.tracks),
        ", ".join(held),
        whose if with_player else None,
    )


def _call(waiting: WaitingCall) -> str:
    return "- " + linked(escape(clip(call_title(waiting.call), 50)), waiting.link)


def _awaited(waiting: WaitingCall) -> str:
    if waiting.call.awaits_stakes:
        return "waits for a Storyteller to set its stakes"
    return f"waits for {', '.join(shortened(list(map(user, waiting.awaited)), 100)) or 'anyone'}"


def open_things(standing: Standing, room: int) -> Iterator[Line]:
    if standing.calls:
        yield f"**{counted(standing.all_calls, 'open call')}**"
        lines = [f"{_call(waiting)} {_awaited(waiting)}" for waiting in standing.calls]
        yield from shortened(lines, room, standing.all_calls)
    if standing.complications or standing.uses.complications:
        yield f"**{counted(standing.complications, 'open complication')}**"


def game(found: Overview, number: int = 0) -> Card:
    standing = found.standing
    storytellers = ", ".join(shortened(list(map(user, found.storytellers)), 200))
    title = "Storytellers" if len(found.storytellers) > 1 else "Storyteller"
    nobody = "none. Anyone with Manage Server can add one, with `/game storyteller add`"
    roster = [member_line(each, with_player=True) for each in standing.roster]
    page = paging.page_of(roster, number, 1200, Press.GAME_PAGE.id)
    lines: list[Line] = [
        heading(escape(standing.game.name)),
        f"{title}: {storytellers or nobody}",
        f"Played in {', '.join(shortened(list(map(place_name, found.places)), 250))}",
        f"Bank: {standing.game.bank}" if standing.uses.bank else None,
        *map(pipped, shortened(list(map(reading, standing.tracks)))),
        *map(pipped, roster[page.shown] or [aside("No character has joined yet.")]),
        page.note,
    ]
    if not number:
        lines += [*open_things(standing, 900), *_turn(found.turn, 450)]
    return Card(lines, buttons=page.buttons, private=True)


def turn_card(turn: Turn) -> Card:
    return Card(list(_turn(turn, 750)) or ["Nothing is waiting on you."], private=True)


def _roll(roll: SeenRoll, link: MessageLink) -> str:
    number = f"{roll.tag} (secret)" if roll.secret else linked(roll.tag, link)
    what = escape(clip(roll.intent or "", 40))
    return "- " + dotted(f"{number} {phrases.roller(roll)}", what, escape(roll.outcome))


def _turn(turn: Turn, room: int) -> Iterator[Line]:
    sections: Sequence[tuple[str, list[str]]] = (
        ("Calls that you can answer", list(map(_call, turn.calls))),
        ("Proposals that need stakes", list(map(_call, turn.proposals))),
        ("Rolls that you can still push", [_roll(*each) for each in turn.pushes]),
        ("Talents that you have not chosen yet", [_roll(*each) for each in turn.talents]),
        (
            f"{counted(turn.all_complications, 'complication')} that you can use",
            [_roll(*each) for each in turn.complications],
        ),
    )
    if any(items for _, items in sections):
        yield heading("Waiting on you")
    for title, items in sections:
        if items:
            yield f"**{title}**"
            yield from shortened(items, room)
