"""Folding SQLite's write-ahead log into the database, on a connection that no commit is waiting for."""

import asyncio
from contextlib import suppress

from sqlalchemy.exc import SQLAlchemyError
from sqlalchemy.ext.asyncio import AsyncEngine

from bot.store.database import is_sqlite

_ROWS_BETWEEN = 1000


class Checkpoints:
    def __init__(self, engine: AsyncEngine) -> None:
        self._engine, self._needed, self._rows = engine, is_sqlite(engine.url), 0
        self._running: asyncio.Task[None] | None = None
        self._turn = asyncio.Lock()  # SQLite gives up on a checkpoint that meets another

    def note(self, rows: int) -> None:
        self._rows += rows
        if self._needed and self._rows >= _ROWS_BETWEEN and (not self._running or self._running.done()):
            self._rows, self._running = 0, asyncio.create_task(self._in_passing())

    async def _in_passing(self) -> None:
        with suppress(SQLAlchemyError):  # the log still holds it all, and a failing disk shows in the next commit
            await self._checkpoint("PASSIVE")

    async def scrub(self) -> None:
        """Empty the log, where erased text would otherwise linger."""
        if self._needed:
            await self._checkpoint("TRUNCATE")

    async def _checkpoint(self, mode: str) -> None:
        async with self._turn, self._engine.connect() as connection:
            await connection.exec_driver_sql(f"PRAGMA wal_checkpoint({mode})")

    async def finish(self) -> None:
        if self._running:
            await self._running
