"""Opening the database, and bringing its schema up to date."""

import asyncio
import logging
import sys
from asyncio.subprocess import PIPE
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, event, inspect, make_url, text
from sqlalchemy.exc import SQLAlchemyError
from sqlalchemy.ext.asyncio import AsyncEngine, create_async_engine

from migrations import REVISIONS

log = logging.getLogger(__name__)

PATIENCE = 10  # seconds to wait for a lock, a connection or a statement
_DRIVERS = {"sqlite": "sqlite+aiosqlite", "postgres": "postgresql+asyncpg", "postgresql": "postgresql+asyncpg"}


class Unusable(Exception):
    """The database can't be used, for a reason that an operator can read in one line."""


def locate(address: str) -> URL:
    """Takes the plain `sqlite:` and `postgres:` addresses that hosts hand out."""
    try:
        url = make_url(address)
        url = url.set(drivername=_DRIVERS[url.get_backend_name()])
    except (SQLAlchemyError, KeyError, ValueError):
        raise Unusable("DATABASE_URL must look like sqlite:///orison.db or postgresql://user@host/name.") from None
    if is_sqlite(url) and url.database in (None, "", ":memory:"):
        raise Unusable("DATABASE_URL must name a file, as in sqlite:///orison.db, or nothing would be kept.")
    if "sslmode" in url.query:
        url = url.difference_update_query(["sslmode"]).update_query_dict({"ssl": str(url.query["sslmode"])})
    return url


def is_sqlite(url: URL) -> bool:
    return url.get_backend_name() == "sqlite"


def engine_for(url: URL) -> AsyncEngine:
    # Parameters are hidden because they hold secrets and the deck's order, and errors are logged.
    shared: dict[str, Any] = {"hide_parameters": True, "pool_size": 4, "max_overflow": 0, "pool_timeout": PATIENCE}
    if is_sqlite(url):
        engine = create_async_engine(url, connect_args={"timeout": PATIENCE}, **shared)
        event.listen(engine.sync_engine, "connect", _be_durable)
        return engine
    try:
        patience = {"timeout": PATIENCE, "command_timeout": 3 * PATIENCE}
        return create_async_engine(url, connect_args=patience, pool_pre_ping=True, **shared)
    except ImportError:
        raise Unusable("PostgreSQL needs the postgres extra: install the project with [postgres].") from None


def _be_durable(connection: Any, _: object) -> None:
    for pragma in "synchronous=FULL", "secure_delete=ON":
        connection.execute(f"PRAGMA {pragma}")


async def connect(address: str) -> AsyncEngine:
    url = locate(address)
    engine = engine_for(url)
    try:
        await _prepare(engine)
    except Unusable:
        await engine.dispose()
        raise
    except Exception as error:
        await engine.dispose()
        cause = str(getattr(error, "orig", error)).partition("\n")[0] or type(error).__name__
        raise Unusable(f"Can't open the database {url}: {cause}. Check DATABASE_URL.") from None
    return engine


def _revision(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    revision: str | None = connection.scalar(text("SELECT version_num FROM alembic_version"))
    if revision and revision not in REVISIONS:
        raise Unusable(f"The database is from a newer Orison (schema {revision}), and is untouched. Upgrade Orison.")
    return revision


async def _prepare(engine: AsyncEngine) -> None:
    sqlite = is_sqlite(engine.url)
    async with engine.connect() as connection:
        revision = await connection.run_sync(_revision)
        if sqlite:
            await connection.exec_driver_sql("PRAGMA journal_mode=WAL")
    if revision == REVISIONS[-1]:
        return
    if sqlite and revision and not (copy := Path(f"{engine.url.database}.before-{REVISIONS[-1]}.bak")).exists():
        await snapshot(engine, copy)
        log.info("Backed the database up to %s before upgrading it", copy)
    await _migrate(engine.url)


async def _migrate(url: URL) -> None:
    """In a process of its own, so that a bot that then runs for months doesn't keep Alembic in memory."""
    child = await asyncio.create_subprocess_exec(sys.executable, "-P", "-m", "migrations", stdin=PIPE, stderr=PIPE)
    _, complaint = await child.communicate(url.render_as_string(hide_password=False).encode())
    if child.returncode:
        cause = complaint.decode(errors="replace").strip().rpartition("\n")[2]
        raise Unusable(f"Can't upgrade the database {url}, which is unchanged: {cause}")
    log.info("The database's schema is now %s", REVISIONS[-1])


async def snapshot(engine: AsyncEngine, target: Path) -> None:
    """A consistent copy of a SQLite database, even while it is being written. It appears whole or not at all."""
    partial = target.with_name(f"{target.name}.partial")
    partial.unlink(missing_ok=True)
    async with engine.connect() as connection:
        await connection.exec_driver_sql("VACUUM INTO ?", (str(partial),))
    partial.replace(target)
