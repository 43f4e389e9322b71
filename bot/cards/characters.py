"""Sheets and their changes."""

from collections.abc import Iterable

from bot.cards import notices, phrases
from bot.cards.markup import clip, dotted, escape, heading, shortened
from bot.cards.model import Card, Field, Footnote, Form, Line, Press, Reply
from bot.play.characters import OwnCharacters, Profile
from bot.play.sheets import SheetChange, version_of
from rules import Preference, Talent, limits
from rules.house import ATTRIBUTES
from rules.sheet_text import EXAMPLE, format_traits, sheet_order
from storage.records import Character


def _name(character: Character) -> str:
    return f"**{escape(character.name)}**"


def _willpower(character: Character) -> Line:
    if character.max_willpower:
        return phrases.willpower_track(character)
    return Footnote("No Willpower yet: it is Composure + Resolve. Add them with /character set.")


def _listed(label: str, items: Iterable[str]) -> str | None:
    text = ", ".join(items)
    return f"**{label}** {text}" if text else None


def _rated(character: Character, names: Iterable[str]) -> list[str]:
    return [f"{escape(n)} {character.sheet.traits[n]}" for n in sorted(names, key=sheet_order)]


def sheet(profile: Profile, *, private: bool = True, footer: str | None = None) -> Card:
    character, traits = profile.character, profile.character.sheet.traits
    home = f"At home in {profile.home.name}" if profile.home else None
    about = dotted("NPC" if character.npc else None, home, footer)
    lines = [
        heading(escape(character.name)),
        _listed("Attributes", _rated(character, traits.keys() & ATTRIBUTES)),
        _listed("Skills", _rated(character, traits.keys() - ATTRIBUTES)),
        _listed("Talents", shortened([escape(t.name) for t in character.sheet.talents], 300)),
        _listed("Saved pools", shortened(list(map(escape, character.sheet.saved)), 300)),
        _willpower(character),
        Footnote(about) if about else None,
    ]
    return Card(lines, private=private)


def created(profile: Profile) -> Card:
    if profile.character.npc:  # the players should not meet an NPC by its sheet
        return sheet(profile, footer="Roll it with the character option")
    return sheet(profile, private=False, footer="Now active")


def in_use(profile: Profile) -> Card:
    home = f", at home in {escape(profile.home.name)}" if profile.home else ""
    return notices.note(f"{_name(profile.character)} is now your active character{home}.")


def own_characters(found: OwnCharacters) -> Card:
    if not found.characters:
        return notices.note("You have no characters here yet. `/character create` makes one.")
    lines = [
        dotted(
            _name(character),
            phrases.willpower(character) if character.max_willpower else None,
            "NPC" if character.npc else None,
            "active" if character == found.active else None,
        )
        for character in sorted(found.characters, key=lambda c: c != found.active)
    ]
    return Card([heading("Your characters"), *shortened(lines, 1900)], private=True)


def renamed(before: Character, after: Character) -> Card:
    return notices.note(f"{_name(before)} is now {_name(after)}.")


def confirm_delete(character: Character) -> Card:
    question = f"Delete {_name(character)}, with their sheet and Willpower? This cannot be undone."
    return notices.confirm(question, "Delete", Press.DELETE.id(character.id))


def deleted(character: Character) -> Reply:
    return notices.settled(f"{_name(character)} has been deleted. Their rolls stay in the log.")


def edit_form(character: Character) -> Form:
    field = Field(
        "traits",
        "Traits, one a line",
        EXAMPLE,
        format_traits(character.sheet.traits),
        required=False,
        long=True,
        max_length=limits.SHEET_TEXT,
    )
    press = Press.EDIT_FORM.id(character.id, version_of(character.sheet))
    return Form(clip(character.name, 45), press, [field])


def traits_changed(change: SheetChange) -> Reply:
    before, after = change.before, change.after
    old, new = before.sheet.traits, after.sheet.traits
    changed = _rated(after, (name for name in new if old.get(name) != new[name]))
    removed = [escape(name) for name in old if name not in new]
    lines = [
        f"{_name(after)}: {'sheet saved' if changed or removed else 'nothing changed'}.",
        _listed("Set", shortened(changed, 900)),
        _listed("Removed", shortened(removed, 600)),
    ]
    cards = [Card(lines, private=True)]
    if before.max_willpower != after.max_willpower:
        said = f"{_name(after)}'s sheet has changed. {phrases.willpower(after)}"
        cards.append(Card([said], None, private=change.npc))
    return Reply(cards)


def _talent(talent: Talent) -> str:
    prefers = "prefers quality" if talent.prefers is Preference.QUALITY else None
    name, tier = f"**{escape(talent.name)}**", f"{talent.tier.label} tier"
    line = dotted(name, tier, escape(talent.effect), prefers)
    return f"{line}\n{escape(talent.text)}" if talent.text else line


def talents(character: Character) -> Card:
    lines = list(map(_talent, character.sheet.talents)) or ["None yet. `/talent add` adds one."]
    return Card([heading(f"Talents of {escape(character.name)}"), *lines], private=True)


def talent_added(change: SheetChange) -> Card:
    verb = (
        "gains" if len(change.after.sheet.talents) > len(change.before.sheet.talents) else "changes"
    )
    lines = [f"{_name(change.after)} {verb} a Talent.", _talent(change.after.sheet.talents[-1])]
    return Card(lines, private=True)


def _saved(character: Character, name: str) -> str:
    return f"**{escape(name)}** = {escape(str(character.sheet.saved[name]))}"


def saved_pools(character: Character) -> Card:
    lines = [_saved(character, name) for name in character.sheet.saved]
    title = heading(f"Saved pools of {escape(character.name)}")
    return Card(
        [title, *(shortened(lines, 3800) or ["None yet. `/saved add` saves one."])], private=True
    )


def pool_saved(change: SheetChange) -> Card:
    *_, name = change.after.sheet.saved
    hint = Footnote(f"Use it in any pool, as in /roll {name} + 1.")
    return Card([f"{_name(change.after)}: {_saved(change.after, name)}", hint], private=True)


def removed(change: SheetChange, name: str) -> Card:
    return notices.note(f"Removed {escape(name)} from {_name(change.after)}.")
