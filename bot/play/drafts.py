"""What somebody has sent and not yet confirmed. It outlasts a restart, and only they can take it up again."""

from hashlib import blake2s

from bot.play.turn import Turn
from bot.rules.refusal import Refusal
from bot.store.statements import Statement

KEPT_DAYS = 30


def digest(content: bytes | str) -> str:
    """Short enough for a button's id, and never mistaken there for a number."""
    return "x" + blake2s(content.encode() if isinstance(content, str) else content, digest_size=6).hexdigest()


def _key(turn: Turn, id_: int) -> str:
    return f"draft/{turn.game.id}/{id_}"


def keep(turn: Turn, body: bytes) -> int:
    actor = turn.actor
    id_ = actor.interaction or 0
    turn.extra.add(Statement.PUT_FILE, actor.server, _key(turn, id_), actor.user, body, actor.now + KEPT_DAYS * 86400)
    return id_


async def read(turn: Turn, id_: int) -> bytes:
    if (body := await turn.store.file(turn.actor.server, _key(turn, id_), turn.actor.user)) is None:
        raise Refusal(f"That has been used, cancelled or left for {KEPT_DAYS} days, or is not yours. Start it again.")
    return body


async def take(turn: Turn, id_: int) -> bytes:
    body = await read(turn, id_)
    turn.extra.add(Statement.DROP_FILE, turn.actor.server, _key(turn, id_))
    return body
