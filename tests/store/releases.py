"""The databases that releases have made, kept as SQL."""

import sqlite3
from contextlib import closing
from pathlib import Path

FOLDER = Path(__file__).parents[1] / "fixtures" / "releases"
DUMPS = sorted(FOLDER.glob("*.sql"), key=lambda dump: [int(part) for part in dump.stem.split(".")])


def made_from(dump, file):
    """The address of a new SQLite database with a dump's contents."""
    with closing(sqlite3.connect(file)) as database:
        database.executescript(dump.read_text("utf-8"))
    return f"sqlite:///{file}"
