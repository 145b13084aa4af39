"""Playing cases at one game, and taking each back afterwards so that the next finds the game as it was."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from typing import TypeVar

from benchmarks import world
from benchmarks.bots import Bot
from benchmarks.cases.script import HERO, Case, Stage, Step
from benchmarks.plan import Plan, Scale
from benchmarks.replies import Failed, answer
from benchmarks.world.venues import Venue
from tests.loopback import Interaction

T = TypeVar("T")
Timed = Callable[[], Awaitable[float]]  # plays a case's last step, and gives its wait

_VETERAN = 0
_LOOKS, _BETWEEN_LOOKS = 50, 0.02


class Sitting:
    def __init__(self, bot: Bot, venues: list[Venue], scale: Scale) -> None:
        self.bot, self.scale = bot, scale
        self.venue, self.neighbour = venues[:2]

    async def measure(self, case: Case, repeats: int, meter: Callable[["Sitting", Timed], Awaitable[T]]) -> list[T]:
        # A new user each time, since one would soon meet the limit on commands a minute.
        cast = {"player": self.venue.newcomer(), "gm": self.venue.gm(), "veteran": self.venue.player(_VETERAN)}
        try:
            async with self._taken_back():
                await answer(cast["player"].slash("character create", name=HERO, faith=case.kit.faith))
                return [await self._once(case, Stage(self.venue, self.scale, cast), meter) for _ in range(repeats)]
        except Failed as failure:
            raise Failed(f"{case.name}, in {self.scale}: {failure}") from None

    async def _once(self, case: Case, stage: Stage, meter: Callable[["Sitting", Timed], Awaitable[T]]) -> T:
        for _ in range(case.tries - 1):
            with suppress(Failed):
                return await self._attempt(case, stage, meter)
        return await self._attempt(case, stage, meter)

    async def _attempt(self, case: Case, stage: Stage, meter: Callable[["Sitting", Timed], Awaitable[T]]) -> T:
        await self.bot.settle()
        self.bot.discord.forget()
        async with self._taken_back():
            for step in case.preparation:
                await answer(await _ready(step, stage), step.says)
            await self.bot.settle()
            move = await _ready(case.timed, stage)
            return await meter(self, lambda: answer(move, case.timed.says))

    @asynccontextmanager
    async def _taken_back(self) -> AsyncIterator[None]:
        mark = self.venue.last_entry(self.bot)
        try:
            yield
        finally:
            for number in self.venue.undoable_since(self.bot, mark):
                await answer(self.venue.gm().slash("undo", entry=number))


@asynccontextmanager
async def sitting(plan: Plan, scale: Scale) -> AsyncIterator[Sitting]:
    async with world.running(await world.built(plan, scale), scale.servers) as (bot, venues):
        yield Sitting(bot, venues, scale)


async def _ready(step: Step, stage: Stage) -> Interaction:
    """The button that a step needs may be on a follow-up that is still on its way."""
    for _ in range(_LOOKS):
        try:
            stage.played.append(move := step.make(stage))
        except LookupError as error:
            missing = str(error)
            await asyncio.sleep(_BETWEEN_LOOKS)
        else:
            return move
    raise Failed(missing)
