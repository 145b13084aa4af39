"""A server's games: their GMs, channels and settings."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from bot.play import rulesets
from bot.play.referee import Referee
from bot.play.turn import Actor, Turn, default_game, move
from bot.rules.limits import Limit
from bot.rules.names import fold, plural, present, proper
from bot.rules.refusal import UNCHANGED, Refusal
from bot.store.directory import Game, Member


def _save(turn: Turn, game: Game) -> None:
    if game == turn.game:
        raise Refusal(UNCHANGED)
    turn.home.put(game)


def _free_name(turn: Turn, name: str, but: int = 0) -> str:
    name = proper(name)
    if any(fold(game.name) == fold(name) and game.id != but for game in turn.games):
        raise Refusal(f"This server already has a game called {name}. Choose another name.")
    return name


def _release(turn: Turn, channel: int, keeper: int) -> list[str]:
    """A channel belongs to one game at most."""
    losers = [game for game in turn.games if channel in game.channels and game.id != keeper]
    for game in losers:
        turn.home.put(replace(game, channels=tuple(one for one in game.channels if one != channel)))
    return [f"That channel no longer belongs to {game.name}." for game in losers]


def _make_default(turn: Turn, chosen: int) -> None:
    for game in turn.games:
        if game.default != (game.id == chosen):
            turn.home.put(replace(game, default=game.id == chosen))


def found(turn: Turn, game: Game) -> list[str]:
    Limit.GAMES.check(len(turn.games) + 1)
    turn.home.put(replace(game, name=_free_name(turn, game.name)))
    for user in game.gms:
        turn.home.put(Member(user))
    return [line for channel in game.channels for line in _release(turn, channel, game.id)]


@move("game", "admin")
async def create(turn: Turn, name: str, channel: int | None, gm: int | None, ruleset: str | None) -> None:
    id_ = turn.actor.interaction or 0
    rules = await rulesets.resolve(turn, ruleset, id_ + 1) if ruleset else 0
    game = Game(id_, proper(name), rules, gms=(gm,) if gm else (), channels=(channel,) if channel else ())
    released = found(turn, game)
    report = turn.table.announce(f"New game: {game.name}", f"It plays by {rulesets.name_of(turn, rules)}.", *released)
    steps = present(not channel and "Give it a channel with `/game bind`.", not gm and "Name its GM with `/game gm`.")
    report.hint = " ".join(steps) or "Players there can start with `/character create`."


def _toggled(held: Iterable[int], one: int | None, *, remove: bool) -> tuple[int, ...]:
    kept = dict.fromkeys([*held, *([one] if one else [])])
    return tuple(other for other in kept if not (remove and other == one))


@move("game", "admin")
def set_gm(turn: Turn, member: int | None, role: int | None, *, remove: bool) -> None:
    game = turn.game
    gms = _toggled(game.gms, member, remove=remove)
    roles = _toggled(game.gm_roles, role, remove=remove)
    Limit.GMS.check(len(gms) + len(roles))
    _save(turn, replace(game, gms=gms, gm_roles=roles))
    if member:
        turn.home.put(Member(member))
    turn.table.announce(
        f"The GMs of {game.name} change", f"It has {plural(len(gms), 'GM')} and {plural(len(roles), 'GM role')}."
    )


async def forget_roles(referee: Referee, actor: Actor, deleted: Callable[[int], bool]) -> None:
    """The bot's own move. A game whose only GM role has been deleted would otherwise have no GM at all."""
    for game in (await referee.look(actor)).games:
        if any(map(deleted, game.gm_roles)):
            await referee.act(actor._replace(game=game.id), _forget_roles(deleted))


@move("game")
def _forget_roles(turn: Turn, deleted: Callable[[int], bool]) -> None:
    turn.home.put(replace(turn.game, gm_roles=tuple(role for role in turn.game.gm_roles if not deleted(role))))
    turn.power = "sealed"
    turn.table.announce(f"A GM role of {turn.game.name} was deleted")


@move("game", "admin")
def bind(turn: Turn, channel: int, *, remove: bool) -> None:
    game = turn.game
    channels = _toggled(game.channels, channel, remove=remove)
    Limit.CHANNELS.check(len(channels))
    _save(turn, replace(game, channels=channels))
    turn.table.announce(f"{game.name} {'loses' if remove else 'gains'} a channel", *_release(turn, channel, game.id))


@move("game", "admin")
def configure(turn: Turn, changes: dict[str, Any]) -> None:
    if "name" in changes:
        changes = {**changes, "name": _free_name(turn, changes["name"], but=turn.game.id)}
    if changes.get("default") is False:
        raise Refusal("A server always has a default game. Make another one the default instead.")
    _save(turn, replace(turn.game, **changes))
    if changes.get("default"):
        _make_default(turn, turn.game.id)
    turn.table.announce(f"The settings of {turn.game.name} change")


@move("game", "admin")
def archive(turn: Turn, *, restore: bool) -> None:
    game = turn.game
    _save(turn, replace(game, archived=not restore))
    if restore:
        turn.table.announce(f"{game.name} is in play again")
        return
    report = turn.table.announce(
        f"{game.name} is archived", "Nothing is lost: it can be read and exported, but not played."
    )
    if default_game(turn.games).id == game.id:
        report.hint = "It is still the default game. Start another with `/game create`."
