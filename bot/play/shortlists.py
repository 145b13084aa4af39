"""The choice in a picker of miracles, which is kept across its pages until it is confirmed."""

from collections.abc import Collection, Sequence

from bot.play.drafts import digest
from bot.play.turn import Turn, Who, move
from bot.rules import casting
from bot.rules.follower import AnyFollower
from bot.rules.refusal import Refusal
from bot.store.directory import Shortlist


def seal(chosen: Sequence[str]) -> str:
    """Goes in a picker's buttons, so that what is confirmed is what that picker shows."""
    return digest(" ".join(chosen))


def chosen(follower: AnyFollower, sealed: str = "") -> Sequence[str]:
    """What the picker with this seal shows as ticked. A new picker starts from what the character has."""
    menu, kept = casting.menu(follower), follower.table.get(Shortlist, follower.number)
    if not sealed or sealed == seal(menu.chosen):
        return menu.chosen
    if kept and sealed == seal(kept.miracles) and all(key in menu.offered for key in kept.miracles):
        return kept.miracles
    raise Refusal("The choice has changed since this picker was drawn. Open a fresh one with `/prepare`.")


def tick(follower: AnyFollower, sealed: str, page: Collection[str], ticked: Collection[str]) -> str:
    """Replace one page's share of the choice, and give the new seal."""
    kept = [key for key in chosen(follower, sealed) if key not in page or key in ticked]
    miracles = tuple(dict.fromkeys([*kept, *(key for key in page if key in ticked)]))
    follower.table.put(Shortlist(follower.number, miracles))
    return seal(miracles)


@move("character")
def confirm(turn: Turn, who: Who, sealed: str) -> None:
    follower = turn.own(who)
    casting.prepare(follower, follower.miracles.names(chosen(follower, sealed)))
    turn.table.drop(Shortlist(follower.number, ()))
