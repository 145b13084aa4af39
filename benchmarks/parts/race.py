"""Orison against the baseline, in alternating rounds of offerings and casts, so that both meet the same noise."""

import time
from collections.abc import AsyncIterator, Iterator
from contextlib import AsyncExitStack
from pathlib import Path
from statistics import median, quantiles

from benchmarks import report
from benchmarks.bots import Bot
from benchmarks.plan import Plan
from benchmarks.replies import AT_ONCE, answer_all
from benchmarks.world.kits import TENETS
from tests.loopback import Discord, Interaction, Member

Round = dict[str, float]

_BASELINE = Path(__file__).parents[1] / "baseline.py"
_PLAYERS_EACH, _LONE_PLAYERS = 2, 60
_TARGETS = {  # each is a ratio to the baseline
    "Commands a second": (report.at_least, 4.0),
    "CPU for a command, ms": (report.at_most, 0.25),
    "99th percentile of the wait, ms": (report.at_most, 0.15),
    "Median wait alone, ms": (report.at_most, 0.5),
    "Resident MB": (report.at_most, 1.5),
}


class _Runner:
    def __init__(self, bots: list[Bot]) -> None:
        self._bots, self._discord = bots, bots[0].discord
        self._players = [server.member("player") for _ in range(_PLAYERS_EACH) for server in self._discord.servers]
        self.rounds: list[Round] = []

    async def seat(self) -> None:
        for one in self._players:  # the baseline answers this in plain words, and loses races to make a server
            await one.slash("character create", name=f"Devout {one.id}", faith=TENETS.faith)

    async def run_round(self) -> None:
        cpu, began = self._cpu_seconds, time.perf_counter()
        waits = await answer_all(map(_hand, self._players))
        rate, cpu = len(waits) / (time.perf_counter() - began), (self._cpu_seconds - cpu) / len(waits) * 1000
        alone = await answer_all(map(_hand, self._players[:_LONE_PLAYERS]), at_once=1)
        figures = rate, cpu, quantiles(waits, n=100)[-1], median(alone), sum(bot.resident_mb for bot in self._bots)
        self.rounds.append(dict(zip(_TARGETS, figures, strict=True)))
        self._discord.forget()

    @property
    def _cpu_seconds(self) -> float:
        return sum(bot.cpu_seconds for bot in self._bots)


async def run(plan: Plan) -> AsyncIterator[str]:
    async with AsyncExitStack() as stack:

        async def enter(*command: Path, url: str | None = None, processes: int = 1) -> _Runner:
            discord = await stack.enter_async_context(Discord(plan.sizes.race_servers, strict=False))
            shares = [({"SHARD_COUNT": str(processes), "SHARD_IDS": str(n)}, [n]) for n in range(processes)]
            bots = [
                await stack.enter_async_context(Bot(discord, *command, database_url=url, env=env, shards=shards))
                for env, shards in shares
            ]
            await (runner := _Runner(bots)).seat()
            return runner

        baseline, runners = await enter(_BASELINE), {"SQLite": await enter()}
        if plan.postgres:
            runners["PostgreSQL, one process"] = await enter(url=plan.postgres)
            runners["PostgreSQL, two processes"] = await enter(url=plan.postgres, processes=2)
        for _ in range(plan.sizes.repeats):
            for runner in (*runners.values(), baseline):
                await runner.run_round()

    yield (
        f"{AT_ONCE} commands at once over {plan.sizes.race_servers} servers; medians of {plan.sizes.repeats} rounds. "
        "The baseline is on SQLite throughout. CPU and memory are those of the bot's processes alone."
    )
    for name, runner in runners.items():
        yield report.table([name, "Orison", "Baseline", "Ratio", "Target"], _rows(runner.rounds, baseline.rounds))


def _hand(player: Member) -> list[Interaction]:
    return [
        player.slash("worship", **TENETS.worship),
        player.slash("cast", miracle=TENETS.miracle, target="the ferryman"),
    ]


def _rows(ours: list[Round], theirs: list[Round]) -> Iterator[list[report.Cell]]:
    for name, (judge, target) in _TARGETS.items():
        ratio = median(one[name] / other[name] for one, other in zip(ours, theirs, strict=True))
        yield [name, *(median(one[name] for one in side) for side in (ours, theirs)), ratio, judge(ratio, target)]
