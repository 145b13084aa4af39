"""A character's sheet."""

from itertools import islice

from bot.play.referee import Outcome
from bot.play.turn import Turn, Who
from bot.rules import conduct, effects, silences, workings
from bot.rules.follower import AnyFollower, Quote
from bot.rules.names import DOT, clip, listing
from bot.ui import reports, text
from bot.ui.posts import Button, Post, control

_MIRACLES, _EFFECTS, _VOWS = 10, 6, 8


def terms(quote: Quote) -> str:
    return quote.cost if quote.chance is None else f"{quote.cost}{DOT}{float(quote.chance):.0%}"


def doings(turn: Turn, follower: AnyFollower, *, private: bool, most: int) -> list[str]:
    """The working and the effects, with only the secrets that this reader may see in a private message."""
    character = follower.character
    secrets = private and turn.table.may_see(True, character.owner)
    shown = [effect for effect in character.effects if secrets or not effect.secret]
    lines = [effects.describe(effect) for effect in shown[:most]]
    if len(shown) > most:
        lines.append(f"…and {len(shown) - most} more: `/effects`")
    if (working := character.working) and (secrets or not working.call.secret):
        lines.insert(0, f"Now {workings.describe(working)}")
    return lines


def _section(heading: str, lines: list[str]) -> list[str]:
    return [f"\n{text.bold(heading)}", *(f"• {text.escape(clip(line, 220))}" for line in lines)] if lines else []


def _miracles(follower: AnyFollower, *, secrets: bool) -> list[str]:
    repertoire, ready, waiting = follower.repertoire(), [], []
    for key in islice(repertoire, _MIRACLES + 6):
        quote, name = follower.quote(key), follower.miracles.name(key)
        if quote.affordable and not (secrets and silences.silent(follower, key)):
            ready.append(f"{name}{DOT}{terms(quote)}")
        else:
            waiting.append(name)
    lines = _section("Can cast now", ready[:_MIRACLES])
    if waiting:
        lines.append(f"\n**Not just now:** {text.escape(listing(waiting, most=6))}.")
    if len(ready) > _MIRACLES or len(repertoire) > _MIRACLES + 6:
        lines.append(f"`/cast` suggests all {len(repertoire):,}.")
    return lines


def _vows(turn: Turn, follower: AnyFollower) -> list[str]:
    heresy = conduct.of(follower).heresy if follower.communes else ""
    vows = [vow for key in follower.worships() for vow in follower.faiths[key].vows(turn.table.rules)]
    more = [f"…and {len(vows) - _VOWS} more: `/lookup`"] * (len(vows) > _VOWS)
    return _section("Heresy", [heresy]) if heresy else _section("Must keep", [*vows[:_VOWS], *more])


async def _sheet(turn: Turn, follower: AnyFollower, *, private: bool) -> Post:
    character, game = follower.character, turn.game.id
    faiths = listing(follower.faiths.names(follower.worships())) or "a forgotten faith"
    stats = DOT.join(f"{figure.label} {figure.show()}" for figure in follower.figures() if not figure.pool)
    barred = follower.dormant or conduct.lapsed(follower)
    lines = [
        text.escape(f"{follower.role} of {faiths}"),
        *map(text.pool, follower.pools()),
        *(
            text.escape(line)
            for line in (follower.standing(), stats, *follower.notes(), barred or follower.hint())
            if line
        ),
        *([] if barred else _miracles(follower, secrets=private and turn.table.may_see(True, character.owner))),
        *_section("Active", doings(turn, follower, private=private, most=_EFFECTS)),
        *_vows(turn, follower),
    ]
    post = Post(character.name, next(text.chunks(lines, most=60)), footer=f"{follower.title} · {turn.table.clock}")
    post.private, post.portrait = private, await reports.portrait(turn, character.number)
    if character.owner != turn.actor.user and not turn.gm:
        return post
    post.buttons.append(Button("Edit stats", control("stats", game, character.number)))
    if conduct.standing(follower) == "apostate":
        post.buttons += [reports.button(offer, game) for offer in conduct.paths(follower)]
    elif not barred and follower.menu():
        label = "Prepare miracles" if character.acted else "Swap miracles"
        post.buttons.append(Button(label, control("picker", game, character.number)))
    return post


async def sheet(turn: Turn, who: Who, *, show: bool = False) -> Post:
    return await _sheet(turn, turn.anyone(who), private=not show)


async def new_sheet(outcome: Outcome) -> Post:
    post = await _sheet(outcome.turn, outcome.turn.anyone(outcome.entry.number), private=False)
    post.title, post.footer = outcome.reports[0].title, reports.footer(outcome.entry, outcome.reports[0])
    return post
