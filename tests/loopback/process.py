"""A bot in a process of its own, connected to the loopback and working in a scratch folder."""

import asyncio
import os
import shutil
import signal
import sys
import tempfile
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Self

import psutil

from tests.loopback.gateway import Session
from tests.loopback.payloads import snowflake
from tests.loopback.service import Discord

LAUNCHER = Path(__file__).resolve().with_name("launch.py")
CHECKOUT = LAUNCHER.parents[2]


class BotProcess:
    """Runs `orison run`, or `command`: a script's path or "orison", and then its arguments.

    The database is `self.database` unless there is a `database_url`. For a bot that `env` tells to take only some
    shards, name them in `shards`, or `start` waits for them all.
    """

    def __init__(
        self,
        discord: Discord,
        *command: str | Path,
        database_url: str | None = None,
        env: Mapping[str, str] | None = None,
        shards: Iterable[int] = (),
    ) -> None:
        self.discord, self.env, self.shards = discord, dict(env or {}), set(shards)
        program, *arguments = command or ("orison", "run")
        self.command = [program if program == "orison" else Path(program).resolve(), *arguments]
        self.folder = Path(tempfile.mkdtemp(prefix="orison-"))
        self.database = self.folder / "bot.db"
        self.database_url = database_url or f"sqlite+aiosqlite:///{self.database}"
        self.token = ""
        self._process: asyncio.subprocess.Process | None = None

    async def __aenter__(self) -> Self:
        try:
            await self.start()
        except BaseException:
            await self.close()
            raise
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    @property
    def running(self) -> bool:
        return self._process is not None and self._process.returncode is None

    @property
    def sessions(self) -> list[Session]:
        return [session for session in self.discord.gateway.sessions if session.token == self.token]

    @property
    def log(self) -> str:
        """All that every run has printed."""
        return (self.folder / "log").read_text(encoding="utf-8", errors="replace")

    @property
    def cpu_seconds(self) -> float:
        times = psutil.Process(self._process.pid).cpu_times()
        return times.user + times.system

    @property
    def resident_mb(self) -> float:
        return psutil.Process(self._process.pid).memory_info().rss / 1e6

    async def spawn(self) -> None:
        """Start the process and don't wait, for a run that should fail or be cut short."""
        if self.running:
            raise RuntimeError("the bot is running already")
        # A token for each run tells its sessions from those of every other.
        self.token = f"loopback.{snowflake()}.not-secret"
        settings = {"DATABASE_URL": self.database_url, "PYTHONPATH": str(CHECKOUT), "PYTHONUNBUFFERED": "1"}
        with (self.folder / "log").open("a") as log:
            self._process = await asyncio.create_subprocess_exec(
                sys.executable, "-P", LAUNCHER, self.discord.address, *self.command,
                cwd=self.folder, env=os.environ | settings | self.env | {"DISCORD_TOKEN": self.token},
                stdin=asyncio.subprocess.DEVNULL, stdout=log, stderr=log,
            )  # fmt: skip

    async def start(self, seconds: float = 60) -> None:
        """Start the process, and wait until each of its shards has read its servers."""
        await self.spawn()
        with suppress(TimeoutError):
            await self.discord.until(lambda: self._ready or not self.running, seconds)
        if not (self.running and self._ready):
            await self.kill()
            raise RuntimeError(f"the bot did not get ready:\n{self.log[-2000:]}")

    async def wait(self, seconds: float = 30) -> int:
        """Wait for the process to end, and give its exit status."""
        status = await asyncio.wait_for(self._process.wait(), seconds)
        for session in self.sessions:  # one that was dropped would wait for ever to be resumed
            self.discord.gateway.sessions.remove(session)
        return status

    async def stop(self, how: signal.Signals = signal.SIGTERM) -> int:
        with suppress(ProcessLookupError):
            self._process.send_signal(how)
        return await self.wait()

    async def kill(self) -> int:
        return await self.stop(signal.SIGKILL)

    async def close(self) -> None:
        if self._process:
            await self.kill()
        shutil.rmtree(self.folder, ignore_errors=True)

    @property
    def _ready(self) -> bool:
        ready = [session for session in self.sessions if session.ready]
        if not ready:
            return False
        wanted = self.shards or set(range(ready[0].shard_count))
        # Commands alone prove nothing, since they outlast the process that synced them. Shard 0 must bring some.
        return wanted <= {session.shard for session in ready} and bool(self.discord.commands or 0 not in wanted)
