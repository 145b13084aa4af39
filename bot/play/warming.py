"""A rehearsal at start-up, so that no player's first command pays for building schemas, grammars and queries."""

from random import Random

from bot.play.referee import Referee
from bot.play.turn import Actor
from bot.rules import characters, dice, lookup
from bot.store import codec


async def warm(referee: Referee) -> None:
    turn = await referee.look(Actor(server=0, now=0))
    await turn.ledger.page(1)
    for tradition in characters.played(turn.table.rules):
        table = turn.table.fork()
        faiths = table.rules.catalog(tradition.Faith)
        follower = characters.create(table, tradition.role, faiths.path(next(iter(faiths))))
        follower.quote(next(iter(follower.repertoire())))
        codec.dump(follower.character)
    for shelf in codec.KINDS:
        codec.adapter(shelf)
    lookup.topics(turn.table.rules)
    dice.roll("1d6", Random(), {})
