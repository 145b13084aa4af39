"""What one run is to do, and at what sizes."""

from pathlib import Path
from typing import NamedTuple


class Scale(NamedTuple):
    """A database: one game of this size, among servers that each have a party of `ORDINARY_PARTY`."""

    servers: int
    characters: int
    miracles: int
    entries: int

    def __str__(self) -> str:
        game = f"{self.characters:,} characters, {self.miracles:,} miracles and {self.entries:,} entries"
        return f"a game of {game}, among {self.servers:,} servers"


class Sizes(NamedTuple):
    small: Scale
    medium: Scale
    large: Scale
    repeats: int  # of each case, and of the race's rounds
    restarts: int
    race_servers: int
    played: int  # the most commands that are really played to fill a ledger


class Plan(NamedTuple):
    sizes: Sizes
    cache: Path
    postgres: str | None
    only: str


ORDINARY_PARTY = 10
_SMALL, _TOY = Scale(2, 5, 10, 100), Scale(20, 10, 60, 400)
FULL = Sizes(_SMALL, Scale(2, 20, 200, 10_000), Scale(10_000, 200, 2000, 100_000), 5, 3, 256, 2000)
QUICK = Sizes(_TOY, _TOY, _TOY, repeats=1, restarts=1, race_servers=8, played=60)
