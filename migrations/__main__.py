"""Run by the bot at start-up. The database's address comes on standard input, where `ps` can't show it."""

import asyncio
import sys

from sqlalchemy import make_url
from sqlalchemy.exc import DBAPIError

from migrations.upgrade import upgrade

try:
    asyncio.run(upgrade(make_url(sys.stdin.buffer.read().decode())))
except DBAPIError as error:
    sys.exit(str(error.orig).partition("\n")[0])
