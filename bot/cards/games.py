"""Games and their house rules."""

from bot.cards import notices, phrases
from bot.cards.markup import aside, code, dotted, escape, heading, quoted, shortened, user
from bot.cards.model import Card, Footnote, Press, Reply
from bot.play.games import Link, Overview
from rules import HouseRules
from rules.house import RESET, SETTINGS, Setting
from rules.text import counted
from storage.records import Game, Place, PlaceKind


def _name(game: Game) -> str:
    return f"**{escape(game.name)}**"


def _place(place: Place) -> str:
    if place.kind is PlaceKind.SERVER:
        return "the whole server"
    return f"the category <#{place.id}>" if place.kind is PlaceKind.CATEGORY else f"<#{place.id}>"


def started_line(game: Game, storyteller_id: int, where: str) -> str:
    return f"{_name(game)} begins {where}, with {user(storyteller_id)} as Storyteller."


def started(link: Link, storyteller_id: int) -> Card:
    return Card(
        [
            started_line(link.game, storyteller_id, f"in {_place(link.place)}"),
            f"Bank: {link.game.bank}",
            Footnote("Players: /character create, or just /roll 6. Storyteller: /help."),
        ]
    )


def linked(link: Link) -> Card:
    instead = f", in place of {_name(link.other)}" if link.other else ""
    return Card([f"{_name(link.game)} is now played in {_place(link.place)}{instead}."])


def unlinked(link: Link) -> Card:
    now = f"Rolls here count for {_name(link.other)}." if link.other else "No game is linked here."
    return Card([f"{_name(link.game)} is unlinked from {_place(link.place)}. {now}"])


def overview(found: Overview) -> Card:
    roster = [
        dotted(
            f"**{escape(character.name)}**",
            phrases.willpower(character) if character.max_willpower else None,
            "NPC" if character.npc else None,
            user(character.user_id),
        )
        for character in found.roster
    ]
    storytellers = ", ".join(shortened(list(map(user, found.storytellers)), 200))
    title = "Storytellers" if len(found.storytellers) > 1 else "Storyteller"
    still_open = (
        counted(found.open_calls, "call"),
        counted(found.open_complications, "complication"),
    )
    lines = [
        heading(escape(found.game.name)),
        f"{title}: {storytellers or 'none. A manager can use `/game storyteller add`'}",
        f"Played in {', '.join(shortened(list(map(_place, found.places)), 250))}",
        f"Bank: {found.game.bank}",
        f"Open: {', '.join(still_open)}",
        *(shortened([f"- {line}" for line in roster], 1200) or [aside("No characters yet.")]),
    ]
    return Card(lines, private=True)


def confirm_end(game: Game) -> Card:
    question = (
        f"End {_name(game)}? Its pushes, calls and complications close, and its places and "
        "characters are freed. `/game export` still gives its records."
    )
    return notices.confirm(question, "End the game", Press.END_GAME.id(game.id))


def ended(game: Game) -> Reply:
    return notices.settled("The game has ended.", Card([f"{_name(game)} has ended."]))


def staffed(game: Game, user_id: int, *, added: bool) -> Card:
    return Card(
        [f"{user(user_id)} is {'now' if added else 'no longer'} a Storyteller of {_name(game)}."]
    )


def _setting(rules: HouseRules, setting: Setting) -> str:
    changed = "" if rules.is_default(setting.name) else " (changed)"
    return f"`{setting.name}`: **{escape(rules.shown(setting.name))}**{changed}"


def house_rules(game: Game | None, rules: HouseRules) -> Card:
    lines = [heading(f"House rules of {escape(game.name)}" if game else "House rules")]
    for setting in SETTINGS.values():
        lines += [_setting(rules, setting), quoted(setting.meaning)]
    note = Footnote(
        "Unless changed, these are Tenfold's defaults, not the rule texts' own. "
        "A Storyteller changes one with the setting and value options."
    )
    return Card([*lines, note], private=True)


def house_rule(rules: HouseRules, setting: Setting) -> Card:
    examples = [code(example) for example in setting.examples]
    lines = [_setting(rules, setting), setting.meaning, "For example:", *examples]
    return Card([*lines, Footnote(f"The value {RESET} resets it.")], private=True)


def house_rule_changed(game: Game, setting: Setting) -> Card:
    return Card(
        [
            f"House rule in {_name(game)}",
            _setting(game.rules, setting),
            Footnote(
                f"{setting.meaning}. Earlier rolls and calls keep the rules they were made under."
            ),
        ]
    )
