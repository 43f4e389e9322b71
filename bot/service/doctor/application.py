"""The checks on Discord's side. They only read, and never connect to the gateway."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress
from email.utils import parsedate_to_datetime
from time import time
from types import SimpleNamespace

import aiohttp
import discord
from discord import app_commands

from bot import emojis, registration
from bot.gateway.failures import REFUSED
from bot.gateway.invite import PERMISSIONS, SCOPES
from bot.service.doctor.findings import Finding, failed, passed, skipped
from bot.service.reaching_discord import BAD_TOKEN, why_unreachable

_PATIENCE = 20
_CLOCK_TOLERANCE = 2
_ON_THE_PAGE = "On the portal's Installation page"


async def examine(token: str | None) -> AsyncIterator[Finding]:
    not_asked = skipped("The rest", "they need Discord to accept the token")
    if token is None:
        yield failed("Token", "DISCORD_TOKEN is not set. Run `tenfold` for the steps to get one")
        yield not_asked
        return
    clock = _Clock()
    async with discord.Client(
        intents=discord.Intents(guilds=True), http_trace=clock.trace
    ) as client:
        try:
            await asyncio.wait_for(client.login(token), _PATIENCE)
        except (discord.LoginFailure, *REFUSED) as error:
            is_refused = isinstance(error, discord.LoginFailure)
            yield failed("Token", BAD_TOKEN if is_refused else why_unreachable(error))
            yield not_asked
            return
        application = client.application
        assert application is not None
        yield passed("Token", f"Discord knows it as {application.name} ({application.id})")
        yield _guild_install(application)
        yield _user_install(application)
        yield _endpoint(application)
        for subject, check in (("Commands", _commands), ("Emojis", _emojis)):
            try:
                yield await asyncio.wait_for(check(client), _PATIENCE)
            except REFUSED as error:
                yield failed(subject, why_unreachable(error))
        yield clock.finding()


def _guild_install(application: discord.AppInfo) -> Finding:
    if application.bot_require_code_grant:
        return failed(
            "Guild Install",
            "the invite link cannot add the bot. On the portal's Bot page, turn off Requires "
            "OAuth2 Code Grant",
        )
    return _install("Guild Install", application.guild_integration_config, SCOPES, PERMISSIONS)


def _user_install(application: discord.AppInfo) -> Finding:
    config = application.user_integration_config
    return _install("User Install", config, ("applications.commands",), discord.Permissions())


def _install(
    subject: str,
    config: discord.IntegrationTypeConfig | None,
    scopes: tuple[str, ...],
    permissions: discord.Permissions,
) -> Finding:
    if config is None:
        return failed(subject, f"it is off. {_ON_THE_PAGE}, tick {subject}")
    defaults = config.oauth2_install_params
    if defaults is None:  # there is then no Add App button that could install too little
        return passed(subject, "it is on, with no default settings, so use the invite link")
    lacking = [f"the scope {scope}" for scope in scopes if scope not in defaults.scopes]
    if not defaults.permissions.administrator:
        missing = permissions & ~defaults.permissions
        lacking += [_permission(name) for name, is_missing in missing if is_missing]
    if lacking:
        return failed(
            subject,
            f"the Add App button would install too little. {_ON_THE_PAGE}, under Default Install "
            f"Settings, add {', '.join(lacking)}",
        )
    return passed(subject, f"it is on, and installs {' and '.join(scopes)} by default")


def _permission(name: str) -> str:
    """As the portal names it."""
    name = "view_channels" if name == "read_messages" else name
    return name.replace("_", " ").title().replace(" In ", " in ")


def _endpoint(application: discord.AppInfo) -> Finding:
    if application.interactions_endpoint_url:
        return failed(
            "Interactions endpoint",
            "Discord sends every command to a web address, so Tenfold gets none. On the portal's "
            "General Information page, empty the Interactions Endpoint URL",
        )
    return passed("Interactions endpoint", "none is set, so commands reach Tenfold")


async def _commands(client: discord.Client) -> Finding:
    names = await registration.differences(app_commands.CommandTree(client))
    if not names:
        return passed("Commands", "Discord has exactly this release's")
    listed = ", ".join(names[:5]) + (f" and {len(names) - 5} more" if len(names) > 5 else "")
    return failed(
        "Commands",
        f"Discord's differ from Tenfold's ({listed}). Start or restart Tenfold, which sends them. "
        "If they change again, another program is using this token",
    )


async def _emojis(client: discord.Client) -> Finding:
    wanted = emojis.pictures().keys()
    if missing := wanted - {emoji.name for emoji in await client.fetch_application_emojis()}:
        return failed(
            "Emojis",
            f"Discord lacks {len(missing)} of the {len(wanted)} dice, so some dice are text. "
            "Start or restart Tenfold, which uploads them, and give it a minute",
        )
    return passed("Emojis", f"Discord has all {len(wanted)} dice")


class _Clock:
    """Compares this machine's clock with the Date header of Discord's answers."""

    def __init__(self) -> None:
        self._ahead: float | None = None
        self.trace = aiohttp.TraceConfig()
        self.trace.on_request_start.append(self._asked)
        self.trace.on_request_end.append(self._answered)

    async def _asked(self, _session: object, request: SimpleNamespace, _details: object) -> None:
        request.asked_at = time()

    async def _answered(
        self, _session: object, request: SimpleNamespace, details: aiohttp.TraceRequestEndParams
    ) -> None:
        with suppress(KeyError, ValueError):
            stamped = parsedate_to_datetime(details.response.headers["Date"]).timestamp()
            # The header drops fractions and the network takes time. Count only what is certain.
            ahead, behind = request.asked_at - (stamped + 1), stamped - time()
            self._ahead = max(ahead, 0) - max(behind, 0)

    def finding(self) -> Finding:
        if self._ahead is None:
            return skipped("Clock", "Discord's answers did not give the time")
        if abs(self._ahead) <= _CLOCK_TOLERANCE:
            return passed("Clock", "it agrees with Discord's")
        return failed(
            "Clock",
            f"it is about {abs(self._ahead):,.0f} seconds "
            f"{'ahead of' if self._ahead > 0 else 'behind'} Discord's. "
            "Turn on the system's automatic time setting",
        )
