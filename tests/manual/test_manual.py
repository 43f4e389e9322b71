"""The manual says what the product does."""

import doctest
import re

from discord.app_commands import Group

from bot.features.commands import COMMANDS
from rules import DEFAULT_RULES
from rules.house.defaults import ATTRIBUTES, STOCK_SKILLS
from rules.house.settings import SETTINGS
from tests.manual import odds
from tests.paths import ROOT

PAGES = {
    path: path.read_text(encoding="utf-8") for path in (ROOT / "README.md", *ROOT.glob("docs/*.md"))
}


def test_the_odds_page_is_current():
    assert PAGES[odds.PAGE] == odds.page(), "run: make odds"


def test_every_command_is_in_the_manual():
    manual = "".join(PAGES.values())
    leaves = (
        c for top in COMMANDS for c in (top.walk_commands() if isinstance(top, Group) else [top])
    )
    names = [c.qualified_name for c in leaves if not isinstance(c, Group)]
    assert [
        name
        for name in names
        if f"`/{name}" not in manual
        and f"    /{name}" not in manual
        and f"**{name}**" not in manual
    ] == []


def test_the_rules_page_has_todays_defaults():
    page = PAGES[ROOT / "docs" / "rules.md"]
    wanted = [f"| `{name}` | `{DEFAULT_RULES.shown(name)}` |" for name in SETTINGS]
    assert [text for text in (*wanted, *ATTRIBUTES, *STOCK_SKILLS) if text not in page] == []


def test_links_and_pictures_lead_somewhere():
    for path, text in PAGES.items():
        for target in re.findall(r'(?:\]\(|src=")(?!https?:)([^)"#]+)', text):
            assert (path.parent / target).exists(), f"{path.name}: {target}"


def test_the_library_example_runs():
    failed, tried = doctest.testfile(
        str(ROOT / "docs" / "architecture.md"), module_relative=False, encoding="utf-8"
    )
    assert (failed, tried) == (0, 7)
