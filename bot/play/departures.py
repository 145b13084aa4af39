"""A server that removes the bot has its data erased, after long enough to undo a mistake."""

from bot.play.referee import Referee
from bot.play.turn import Actor
from bot.store.directory import Departure

GRACE_DAYS = 30


async def depart(referee: Referee, actor: Actor, *, witnessed: bool) -> None:
    """A removal that is `witnessed` starts the count afresh. One that is only noticed leaves a count running."""
    async with referee.hold(actor) as turn:
        has_data = turn.server.revision or any(turn.home.shelves.values())
        if has_data and (witnessed or not turn.home.get(Departure)):
            turn.home.put(Departure(actor.now + GRACE_DAYS * 86400))


async def come_back(referee: Referee, actor: Actor) -> None:
    async with referee.hold(actor) as turn:
        turn.home.drop(Departure(0))
