"""The servers in play, held in memory. What is here changes only once the disk has it."""

import asyncio
from collections import OrderedDict
from dataclasses import dataclass, field
from time import monotonic
from typing import Any
from weakref import WeakValueDictionary

import orjson
from sqlalchemy import bindparam, func, select
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine

from bot.store import codec
from bot.store.directory import HOME
from bot.store.tables import entry, record

TRUSTED_FOR = 30  # seconds before asking whether another process has written
CAPACITY = 12_000_000  # bytes of stored JSON, which take about four times as much once loaded
_OVERHEAD = 1_500  # what an open book weighs with nothing in it

_Locks = WeakValueDictionary[int, asyncio.Lock]

_REVISION = select(func.max(entry.c.revision)).where(entry.c.server == bindparam("server"))
_NUMBER = select(func.max(entry.c.number)).where(
    entry.c.server == bindparam("server"), entry.c.game == bindparam("book")
)
_RECORDS = select(record.c.shelf, record.c.key, record.c.data).where(
    record.c.server == bindparam("server"), record.c.book == bindparam("book")
)


@dataclass(slots=True)
class Server:
    id: int
    revision: int
    checked: float
    books: dict[int, dict[str, dict[str, Any]]] = field(default_factory=dict)
    numbers: dict[int, int] = field(default_factory=dict)  # each open game's last entry
    rulebooks: dict[Any, Any] = field(default_factory=dict)  # worked out from the books; emptied when a patch changes
    weight: int = 0


class Servers:
    def __init__(self, engine: AsyncEngine, capacity: int = CAPACITY) -> None:
        self._engine, self._capacity, self._weight = engine, capacity, 0
        self._held: OrderedDict[int, Server] = OrderedDict()
        self._locks: _Locks = WeakValueDictionary()
        self._loading: _Locks = WeakValueDictionary()
        self._undisturbed: set[int] = set()  # being loaded, with no commit since the load began

    def lock(self, server: int) -> asyncio.Lock:
        return _lock_in(self._locks, server)

    async def get(self, id_: int) -> Server:
        server = self._held.get(id_)
        if server and (monotonic() - server.checked < TRUSTED_FOR or await self.is_current(server)):
            if id_ in self._held:
                self._held.move_to_end(id_)
            return server
        async with _lock_in(self._loading, id_):
            while id_ not in self._held:
                await self._load(id_)
            return self._held[id_]

    async def _load(self, id_: int) -> None:
        self._undisturbed.add(id_)
        try:
            async with self._engine.connect() as connection:
                # The revision is read first. If another process writes after it, ours will conflict and be run again.
                server = Server(id_, await connection.scalar(_REVISION, {"server": id_}) or 0, monotonic())
                await self._read(connection, server, HOME)
            if id_ in self._undisturbed:
                self._held[id_] = server
                self._weight += server.weight
                self.weigh(server, 0)
        finally:
            self._undisturbed.discard(id_)

    async def is_current(self, server: Server) -> bool:
        async with self._engine.connect() as connection:
            stored = await connection.scalar(_REVISION, {"server": server.id}) or 0
        if stored != server.revision:
            self.forget(server.id)
            return False
        server.checked = monotonic()
        return True

    async def open(self, server: Server, *books: int) -> None:
        if closed := [book for book in books if book not in server.books]:
            async with self._engine.connect() as connection:
                for book in closed:
                    await self._read(connection, server, book)

    async def _read(self, connection: AsyncConnection, server: Server, book: int) -> None:
        place = {"server": server.id, "book": book}
        number = 0 if book == HOME else await connection.scalar(_NUMBER, place) or 0
        rows = (await connection.execute(_RECORDS, place)).all()
        if book in server.books:  # somebody else opened it meanwhile, and may have written since
            return
        shelves: dict[str, dict[str, Any]] = {}
        for shelf, key, data in rows:
            shelves.setdefault(shelf, {})[key] = codec.load(shelf, orjson.loads(data))
        server.books[book], server.numbers[book] = {shelf: _in_order(held) for shelf, held in shelves.items()}, number
        self.weigh(server, _OVERHEAD + sum(len(row[2]) for row in rows))

    def weigh(self, server: Server, more: int) -> None:
        server.weight += more
        if self._held.get(server.id) is not server:
            return
        self._weight += more
        while self._weight > self._capacity and (oldest := next(iter(self._held))) != server.id:
            self.forget(oldest)

    def forget(self, id_: int) -> None:
        self._undisturbed.discard(id_)
        if server := self._held.pop(id_, None):
            self._weight -= server.weight

    def settle(self, server: Server) -> None:
        """After a commit: any other copy, loaded or loading, is out of date."""
        if self._held.get(server.id) is not server:
            self.forget(server.id)


def _lock_in(locks: _Locks, server: int) -> asyncio.Lock:
    if (lock := locks.get(server)) is None:
        lock = locks[server] = asyncio.Lock()
    return lock


def _in_order(shelf: dict[str, Any]) -> dict[str, Any]:
    """Numbers in the order that they were given, whatever order the database likes."""
    return dict(sorted(shelf.items(), key=lambda item: item[1].key))
