import aiosqlite

from bot.store.statements import Statement
from bot.store.writer import Write


async def test_commits_leave_no_cursor_for_another_thread_to_collect(store, monkeypatch):
    """Collecting one resets its statement, which fails a commit that is running the same statement."""

    def keep(key):
        return store.writer.commit(Write({Statement.PUT_FILE: [(1, key, 1, b"kept", None)]}))

    await keep("first")
    made, make = [], aiosqlite.Cursor.__init__
    monkeypatch.setattr(aiosqlite.Cursor, "__init__", lambda self, *given: made.append(make(self, *given)))
    await keep("second")
    assert made == []
    assert await store.file(1, "second") == b"kept"
