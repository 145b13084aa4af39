"""A server that removes the bot has its data erased, after long enough to undo a mistake."""

from bot.play.referee import Referee
from bot.play.turn import Actor
from bot.store.directory import Departure

GRACE_DAYS = 30


async def depart(referee: Referee, actor: Actor) -> None:
    async with referee.hold(actor) as turn:
        if turn.server.revision and not turn.home.get(Departure):
            turn.home.put(Departure(actor.now + GRACE_DAYS * 86400))


async def come_back(referee: Referee, actor: Actor) -> None:
    async with referee.hold(actor) as turn:
        turn.home.drop(Departure(0))
