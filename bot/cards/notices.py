"""Refusals, failures and confirmations."""

from bot.cards.markup import aside, clip, code, escape
from bot.cards.model import Button, Card, Line, Press, Reply, Style, Tone
from rules import Refusal


def refusal(refused: Refusal) -> Card:
    examples = " or ".join(code(clip(example, 320)) for example in refused.examples)
    lines = [escape(clip(refused.message, 600)), f"Try {examples}" if examples else None]
    return Card(lines, Tone.MUTED, private=True)


def refusal_keeping(refused: Refusal, typed: str) -> Card:
    """Discord closes a form whatever the answer, so what was typed into it is handed back."""
    kept = [escape(line) for line in typed.splitlines()]
    return Card(
        [*refusal(refused).lines, aside("What you wrote:"), *kept], Tone.MUTED, private=True
    )


def note(*lines: Line) -> Card:
    return Card(lines, None, private=True)


def confirm(question: str, label: str, press: str) -> Card:
    buttons = [Button(label, press, Style.DANGER), Button("Keep", Press.CANCEL.id(), Style.QUIET)]
    return Card([question], Tone.BAD, buttons, private=True)


def settled(outcome: str, *announcements: Card) -> Reply:
    """Replace a confirmation with what came of it."""
    return Reply(announcements, update=note(outcome))


STORAGE_FAILED = note(
    "Tenfold could not reach its storage, so nothing was rolled or changed. Try again shortly. "
    "If this keeps happening, tell whoever hosts the bot."
)
FAILED = note("Something went wrong in Tenfold. Nothing was rolled or changed.")
FAILED_AFTER_SAVING = note(
    "That was saved, but Tenfold could not show it. Do not repeat it: see `/log`, `/game show` "
    "or `/character show`."
)
RESTARTING = note("Tenfold is restarting. Nothing was rolled or changed: try again in a moment.")
FORM_TOO_LATE = note("The form took too long to open. Please try again.")
RESULT_FOLLOWS = note("That took a moment. The result follows.")
UPLOAD_FAILED = note("Discord refused a file, so this is incomplete. Please try again.")
