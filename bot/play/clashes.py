"""What an undo must not bring about. No entry records a reliance on a name being free, or on another game."""

from collections import Counter
from collections.abc import Hashable, Iterable

from bot.play.turn import Turn
from bot.rules.names import fold
from bot.rules.records import Character, Patch
from bot.rules.refusal import Refusal
from bot.rules.rulebook import standard
from bot.rules.settings import CHAPTERS, settings
from bot.rules.table import layer_of
from bot.store.directory import FIRST_GAME, Game, Ruleset


async def refuse_any(turn: Turn) -> None:
    """Judges the books as the turn would leave them."""
    _refuse_in_party(turn)
    _refuse_unsound_settings(turn)
    if turn.home.writes:
        _refuse_among_games(turn)
        await _refuse_stranding(turn)


def _repeats(things: Iterable[Hashable]) -> bool:
    return any(count > 1 for count in Counter(things).values())


def _refuse_in_party(turn: Turn) -> None:
    table = turn.table.fork()
    if _repeats(fold(character.name) for character in table.party):
        raise Refusal("Another character has that name now. Rename them with `/character edit` first.")
    for (shelf, _), character in table.writes.items():
        if shelf == Character.shelf and character and character.combat and not table.scene(character.combat).round:
            raise Refusal(f"That would put {character.name} back in a combat that has ended. Undo its end first.")


def _refuse_unsound_settings(turn: Turn) -> None:
    for book in turn.books.values():
        if any(shelf == Patch.shelf and key in settings() for shelf, key in book.writes):
            rules = standard().under(layer_of(book))
            for model in CHAPTERS.values():
                rules.settings(model).check()


def _refuse_among_games(turn: Turn) -> None:
    games = turn.games
    if _repeats(fold(game.name) for game in games):
        raise Refusal("Another game has that name now. Rename it with `/game settings` first.")
    if _repeats(fold(ruleset.name) for ruleset in turn.home.all(Ruleset)):
        raise Refusal("Another ruleset has that name now. Remove it with `/ruleset delete` first.")
    if _repeats(channel for game in games for channel in game.channels):
        raise Refusal("That channel belongs to another game now. Move it with `/game bind` instead.")
    if sum(game.default for game in games) > 1:
        raise Refusal("Another game is the default now. Change that with `/game settings` instead.")
    if any(game.ruleset and not turn.home.get(Ruleset, game.ruleset) for game in games):
        raise Refusal("That would leave a game on a ruleset that is gone. Choose another with `/ruleset use` first.")


async def _refuse_stranding(turn: Turn) -> None:
    for (shelf, key), game in turn.home.writes.items():
        if shelf == Game.shelf and not game and int(key) != FIRST_GAME:
            await turn.open(int(key))
            if turn.server.numbers[int(key)]:
                raise Refusal("That game has been played since. Close it with `/game archive` instead.")
