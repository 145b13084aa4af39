"""/gm"""

from typing import Literal

from discord import Interaction, app_commands

from bot.play import rulings
from bot.rules.judgement import Reward
from bot.ui import suggestions
from bot.ui.views import queue
from cogs.base import Cog, group
from cogs.options import CULT, FAITH, WHOM, Suggested, options

_AMOUNT = "How far the outcome moves it"


class GameMaster(Cog):
    gm = group("gm", "For the GM")

    @gm.command(name="queue", description="Decide everything that waits for you, oldest first")
    async def show_queue(self, interaction: Interaction) -> None:
        await self.show(interaction, queue.gm_queue)

    @gm.command(description="A character has pleased their god")
    @options(
        character=WHOM,
        reason=Suggested("Why", suggestions.vows),
        outcome=Suggested("Something other than the tradition's usual reward", suggestions.rewards),
        amount=_AMOUNT,
        miracle=Suggested("A miracle to teach as the reward", suggestions.learnable),
        cult=CULT,
    )
    async def favour(
        self,
        interaction: Interaction,
        character: str,
        reason: str = "",
        outcome: str | None = None,
        amount: int | None = None,
        miracle: str | None = None,
        cult: str | None = None,
    ) -> None:
        await self.play(interaction, rulings.favour(character, reason, Reward(outcome, amount, miracle, cult)))

    @gm.command(description="A character has offended their god")
    @options(
        character=WHOM,
        reason=Suggested("The taboo or commandment that was broken", suggestions.vows),
        outcome=Suggested("Something other than the tradition's usual penalty", suggestions.penalties),
        amount=_AMOUNT,
        cult=CULT,
    )
    async def transgression(
        self,
        interaction: Interaction,
        character: str,
        reason: str = "",
        outcome: str | None = None,
        amount: int | None = None,
        cult: str | None = None,
    ) -> None:
        await self.play(interaction, rulings.transgression(character, reason, Reward(outcome, amount, cult=cult)))

    @gm.command(description="Set any stat or pool")
    @options(
        character=WHOM,
        field=Suggested("Which stat or pool", suggestions.figures),
        value=Suggested("Its new value", suggestions.figure_values),
        cult=CULT,
    )
    async def adjust(
        self, interaction: Interaction, character: str, field: str, value: str, cult: str | None = None
    ) -> None:
        await self.play(interaction, rulings.adjust(character, field, value, cult))

    @gm.command(description="Grant zeal, which lowers difficulty for a time")
    @options(character=WHOM, duration=Suggested("How long. The scene unless you say", suggestions.durations))
    async def zeal(self, interaction: Interaction, character: str, duration: str = "scene") -> None:
        await self.play(interaction, rulings.zeal(character, duration))

    @gm.command(description="A Heretic has prevailed, and the heresy becomes doctrine")
    @options(character=WHOM)
    async def vindicate(self, interaction: Interaction, character: str) -> None:
        await self.play(interaction, rulings.vindicate(character))

    @gm.command(description="Admit a character to a faith, as a novice")
    @options(character=WHOM, faith=FAITH)
    async def convert(self, interaction: Interaction, character: str, faith: str) -> None:
        await self.play(interaction, rulings.convert(character, faith))

    @gm.command(description="Break a character's channelling, exhortation or prayer")
    @options(character=WHOM)
    async def interrupt(self, interaction: Interaction, character: str) -> None:
        await self.play(interaction, rulings.interrupt(character))

    @gm.command(description="Let a character ask again for an unanswered miracle, or leave a combat")
    @options(character=WHOM, to="What to allow. Asking again unless you say")
    async def allow(
        self, interaction: Interaction, character: str, to: Literal["ask again", "leave combat"] = "ask again"
    ) -> None:
        await self.play(interaction, rulings.allow(character, leave=to == "leave combat"))

    @gm.command(description="The party sleeps, and it is the next morning")
    @app_commands.rename(left_out="except")
    @options(left_out=Suggested("Who doesn't sleep, with commas between", suggestions.several_of_party))
    async def rest(self, interaction: Interaction, left_out: str = "") -> None:
        await self.play(interaction, rulings.party_rest(left_out))
