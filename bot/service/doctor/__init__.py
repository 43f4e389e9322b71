"""`tenfold doctor`: a line for each thing that a working bot needs. It changes nothing."""

from collections.abc import AsyncIterator

from bot import settings
from bot.service.doctor import application, machine
from bot.service.doctor.findings import Finding, Verdict, failed, passed, skipped
from bot.settings import StartError


async def run() -> bool:
    """Print each finding as it is made. Returns whether all is well."""
    failures = 0
    async for finding in _findings():
        print(finding)
        failures += finding.verdict is Verdict.FAILED
    print(f"\n{failures} of the checks failed." if failures else "\nNo check failed.")
    return not failures


async def _findings() -> AsyncIterator[Finding]:
    try:
        configured = settings.load()
    except StartError as error:
        yield failed("Settings", str(error))
        yield skipped("The rest", "they depend on the settings")
        return
    yield passed("Settings", f"read from {settings.source()}")
    async for finding in machine.examine(configured):
        yield finding
    async for finding in application.examine(configured.token):
        yield finding
