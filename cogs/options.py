"""Declaring a command's options: each with its help and, where it has them, its suggestions."""

from collections.abc import Callable
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple, TypeVar

from discord import Interaction, app_commands

from bot.play.referee import Referee
from bot.play.turn import Turn
from bot.rules.names import clip
from bot.rules.refusal import Refusal
from bot.store.writer import READ_FAILURES
from bot.ui import suggestions
from bot.ui.gate import actor_of
from bot.ui.herald import Soon, report_fault, soon
from bot.ui.posts import MOST_CHOICES
from bot.ui.suggestions import Options, Suggestions

T = TypeVar("T")
Suggest = Callable[[Turn, str, Options], Soon[Suggestions]]


class Suggested(NamedTuple):
    help: str
    suggest: Suggest


def _autocomplete(suggest: Suggest) -> Any:
    async def complete(interaction: Interaction[Any], typed: str) -> list[app_commands.Choice[Any]]:
        referee: Referee = interaction.client.referee
        try:
            # With no character yet, or a half-typed name, there is simply nothing to suggest.
            with suppress(Refusal, *READ_FAILURES):
                turn = await referee.look(actor_of(interaction))
                found = await soon(suggest(turn, str(typed)[:200], dict(iter(interaction.namespace))))
                usable = ((label, value) for label, value in found if 0 < len(str(value)) <= 100)
                return [
                    app_commands.Choice(name=clip(label, 100), value=value)
                    for label, value in islice(usable, MOST_CHOICES)
                ]
        except Exception as error:
            report_fault(interaction, error)
        return []

    return complete


def options(**declared: str | Suggested) -> Callable[[T], T]:
    helps = {name: one if isinstance(one, str) else one.help for name, one in declared.items()}
    completers = {name: _autocomplete(one.suggest) for name, one in declared.items() if isinstance(one, Suggested)}
    return lambda command: app_commands.describe(**helps)(app_commands.autocomplete(**completers)(command))


OWN = Suggested("Your active character, unless you name another. A GM may name anybody", suggestions.own_characters)
ANYONE = Suggested("Your active character, unless you name another", suggestions.party)
WHOM = Suggested("Which character", suggestions.party)
CULT = Suggested("Which cult, for a theurgist who has several", suggestions.own_cults)
EDGE = Suggested("Advantage, a grade or a modifier, as your tradition has", suggestions.edges)
FAITH = Suggested("A deity, order, cult or patron. Type a tradition to list its faiths", suggestions.faiths)
GAME = Suggested("This channel's game, unless you name another", suggestions.games)
SAY = "Your prose, shown with the result"
SECRET = "Only you and the GMs will see it"
SHOW = "Post it for everybody to see"
