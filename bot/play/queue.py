"""The GM's queue: deciding and withdrawing requests."""

from bot.play.turn import Turn, move
from bot.rules import verdicts
from bot.rules.judgement import Reward
from bot.rules.records import Request
from bot.rules.refusal import Refusal
from bot.store.ledger import mark


def waiting(turn: Turn) -> list[Request]:
    """Oldest first: all of them for a GM, and their own for a player."""
    requests = (one for one in turn.table.all(Request) if turn.gm or one.user == turn.actor.user)
    return sorted(requests, key=lambda request: request.number)


async def find(turn: Turn, number: int) -> Request:
    """The request, or a refusal that says what has become of it."""
    if request := turn.table.get(Request, number):
        return request
    if 0 < number < turn.table.number and (
        closing := await turn.ledger.closing(mark(None, Request.shelf, number), number)
    ):
        first = closing.told()[0]
        verdict = first.verdict.lower() if first.visible_to(turn.actor.user, turn.gm) and first.verdict else "settled"
        raise Refusal(f"That request has already been {verdict}, in entry #{closing.number}. Nothing more was done.")
    raise Refusal("That request is no longer waiting: it was taken back. `/deed list` shows what is.")


@move("verdict", "gm")
async def decide(turn: Turn, number: int, *, approve: bool, note: str = "", reward: Reward | None = None) -> None:
    verdicts.decide(turn.table, await find(turn, number), approve=approve, note=note, reward=reward)


@move("request")
def withdraw(turn: Turn, number: int | None) -> None:
    own = [request for request in waiting(turn) if request.user == turn.actor.user]
    if number is None and len(own) != 1:
        raise Refusal("Say which request: the option suggests yours." if own else "You have no request waiting.")
    request = own[0] if number is None else turn.table.get(Request, number)
    if not request or (request.user != turn.actor.user and not turn.gm):
        raise Refusal(f"You have no request #{number} waiting. `/deed list` shows those you have.")
    verdicts.withdraw(turn.table, request)
