"""Records, the ledger and files."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "record",
        sa.Column("server", sa.BigInteger, primary_key=True),
        sa.Column("book", sa.BigInteger, primary_key=True),
        sa.Column("shelf", sa.Text, primary_key=True),
        sa.Column("key", sa.Text, primary_key=True),
        sa.Column("data", sa.Text, nullable=False),
        sa.Column("alarm", sa.Double),
        sqlite_with_rowid=False,
    )
    for name, column, only in (
        ("record_alarm", "alarm", "alarm IS NOT NULL"),
        ("record_member", "key", "shelf = 'member'"),
    ):
        op.create_index(name, "record", [column], sqlite_where=sa.text(only), postgresql_where=sa.text(only))

    op.create_table(
        "entry",
        sa.Column("server", sa.BigInteger, primary_key=True),
        sa.Column("game", sa.BigInteger, primary_key=True),
        sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("revision", sa.Integer),
        sa.Column("interaction", sa.BigInteger),
        sa.Column("at", sa.Double, nullable=False),
        sa.Column("shift", sa.Integer, nullable=False),
        sa.Column("actor", sa.BigInteger),
        sa.Column("channel", sa.BigInteger, nullable=False),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("post", "kind", "power", "subject")),
        sa.Column("edition", sa.Integer, nullable=False),
        *(sa.Column(name, sa.Boolean, nullable=False) for name in ("rolled", "undone")),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("reads", "writes", "reverses", "reports", "changes")),
    )
    op.create_index("entry_revision", "entry", ["server", "revision"], unique=True)
    op.create_index("entry_interaction", "entry", ["interaction"], unique=True)
    op.create_index("entry_subject", "entry", ["server", "subject", "game", "number"])
    op.create_index("entry_kind", "entry", ["server", "game", "kind", "number"])

    op.create_table(
        "file",
        sa.Column("server", sa.BigInteger, primary_key=True),
        sa.Column("key", sa.Text, primary_key=True),
        sa.Column("owner", sa.BigInteger, nullable=False),
        sa.Column("body", sa.LargeBinary, nullable=False),
        sa.Column("expires", sa.Double),
    )
    op.create_index("file_expires", "file", ["expires"])
