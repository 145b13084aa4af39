"""The party, its effects, the scene and the deck."""

from fractions import Fraction
from functools import partial
from typing import Any

from bot.play.reminders import is_away
from bot.play.turn import Turn, Who
from bot.rules import commune, conduct, deck, effects, scenes
from bot.rules.names import DOT, clip, plural, present
from bot.rules.records import Character, Effect
from bot.rules.traditions import follow
from bot.ui import text
from bot.ui.posts import Button, Menu, Option, Post, control, paged
from bot.ui.views.sheet import doings

_A_PAGE = 8


def _member(turn: Turn, character: Character[Any], *, private: bool) -> str:
    follower = follow(turn.table, character)
    marks = present(is_away(turn, character.owner) and "away", character.combat and "in combat")
    standing = "Dormant under these rules" if follower.dormant else follower.standing()
    lines = [
        DOT.join(present(f"\n{text.bold(character.name)}", *marks)),
        *(text.pool(pool).replace("**", "") for pool in follower.pools()[:3]),
        text.escape(standing),
        *(f"• {text.escape(clip(line, 90))}" for line in doings(turn, follower, private=private, most=2)),
    ]
    return "\n".join(filter(None, lines))


def party(turn: Turn, page: int = 0, *, private: bool = True) -> Post:
    members = turn.table.party
    post = Post(f"The party{DOT}{turn.game.name}", footer=str(turn.table.clock), private=private)
    if not members:
        post.lines.append("Nobody yet. Join with `/character create`.")
    show = partial(_member, turn, private=private)
    return paged(post, members, show, each=_A_PAGE, page=page, turning=control("party", turn.game.id))


def board(turn: Turn) -> Post:
    post = party(turn, private=False)
    post.footer += " · Keeps itself current"
    post.buttons = [Button("The rest of the party", control("party", turn.game.id, 1))] if post.buttons else []
    return post


def active_effects(turn: Turn, who: Who = None, page: int = 0) -> Post:
    """`who` is 0 in a button that pages through everybody's."""
    table = turn.table
    characters = [turn.anyone(who).character] if who else table.party
    characters.sort(key=lambda character: character.owner != turn.actor.user)
    active = [(one, effect) for one in characters for effect in one.effects if table.may_see(effect.secret, one.owner)]

    def show(pair: tuple[Character[Any], Effect]) -> str:
        return f"\n{text.bold(pair[0].name)}: {text.escape(effects.describe(pair[1]))}\n{text.escape(pair[1].text)}"

    post = Post("Active effects", [] if active else ["Nothing is active."], footer=str(table.clock))
    about = characters[0].number if who else 0
    page = min(page, max(0, (len(active) - 1) // _A_PAGE))
    endable = [
        Option(effects.title(effect), f"{one.number}:{effect.number}", one.name)
        for one, effect in active[page * _A_PAGE : (page + 1) * _A_PAGE]
        if turn.gm or one.owner == turn.actor.user
    ]
    if endable:
        post.menu = Menu("End an effect, or mark it as used", control("ends", turn.game.id, about), endable)
    return paged(post, active, show, each=_A_PAGE, page=page, turning=control("effects", turn.game.id, about))


def scene(turn: Turn) -> Post:
    lines = next(text.chunks(map(text.escape, scenes.status(turn.table)), most=45))
    return Post(f"{turn.table.clock}{DOT}{turn.game.name}", lines)


def deck_status(turn: Turn) -> Post:
    table, held = turn.table, deck.of(turn.table)
    lines = [f"{text.bold(plural(len(held.unseen), 'card'))} unseen, and {len(held.discards)} in the discards."]
    for suit in deck.SUITS:
        if seen := [face[:-1] for card, face in deck.FACES.items() if card in held.discards and face[-1] == suit]:
            lines.append(f"{suit} {' '.join(seen)}")
    if turn.gm and held.hidden:
        lines.append(
            text.escape(
                f"Of the unseen, these were drawn in secret: {' '.join(map(deck.FACES.__getitem__, held.hidden))}"
            )
        )
    character = turn.active()
    follower = follow(table, character) if character else None
    if follower and follower.communes and not conduct.lapsed(follower):
        dr, whose = commune.rating(follower, 1), f"{follower.name}'s"
    else:
        dr, whose = table.rules.settings(conduct.Ladder).start_difficulty, "A novice's"
    chance: Fraction = commune.chance(table, dr)
    lines.append(text.escape(f"{whose} next commune, at DR {dr}, is granted {float(chance):.1%} of the time."))
    return Post("The Fate Deck", lines)
