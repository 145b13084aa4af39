"""Point discord.py at the loopback. As a script: launch.py ADDRESS (orison | SCRIPT.py) [ARGUMENT ...]

It imports nothing else from this package, so a bot's measured memory is its own.
"""

import runpy
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module

from discord import Client
from discord.gateway import DiscordWebSocket
from discord.http import Route
from yarl import URL


@contextmanager
def pointed_at(address: str) -> Iterator[None]:
    """Send every discord.py client in this process to `address`. Close them before leaving."""
    before = Route.BASE, DiscordWebSocket.DEFAULT_GATEWAY, Client.before_identify_hook
    _point_at(address)
    try:
        yield
    finally:
        Route.BASE, DiscordWebSocket.DEFAULT_GATEWAY, Client.before_identify_hook = before


def _point_at(address: str) -> None:
    Route.BASE = f"http://{address}/api/v10"
    DiscordWebSocket.DEFAULT_GATEWAY = URL(f"ws://{address}/")
    Client.before_identify_hook = _identify_at_once


async def _identify_at_once(*_: object, **__: object) -> None:
    """Skip the 5 s that discord.py leaves between shards, for a limit that the loopback doesn't have."""


def main() -> None:
    _, address, program, *arguments = sys.argv
    sys.argv = [program, *arguments]
    _point_at(address)
    if program == "orison":
        sys.exit(import_module("bot.cli").main())
    runpy.run_path(program, run_name="__main__")


if __name__ == "__main__":
    main()
