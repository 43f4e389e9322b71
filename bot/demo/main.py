"""`tenfold demo`: plays the opening scene, then serves the page."""

import simcord

from bot.demo import scene
from bot.demo.server import demo_server
from bot.settings import StartError


async def run(*, serve: bool, port: int | None) -> None:
    async with demo_server() as server:
        print("An opening scene, played through the real commands with scripted dice.\n")
        await scene.play(server)
        if not serve:
            return
        try:
            async with await server.preview(port) as preview:
                print("Your turn, with fair dice. Open this page, and type /roll 6:")
                print(f"\n    {preview.url}\n")
                print("The arrow sends a command. Scroll down if its reply is out of sight.")
                print(
                    "“Viewing as” switches between the players and the Storyteller. Ctrl-C ends it."
                )
                await preview.wait_closed()
        except (OSError, simcord.SetupError) as error:
            raise StartError(f"the demo's page cannot be served: {error}") from None
