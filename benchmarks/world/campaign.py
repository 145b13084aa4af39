"""A campaign, played through the bot's own commands."""

from contextlib import suppress
from random import Random

from benchmarks.replies import Failed, answer
from benchmarks.world import lore
from benchmarks.world.kits import MASTERY
from benchmarks.world.venues import Venue, kit_of, name_of
from tests.loopback import Interaction

_MIX = {"cast": 40, "worship": 15, "roll": 20, "rest": 6, "deed": 7, "favour": 5, "time": 5, "party rest": 2}


async def found(venue: Venue, characters: int, miracles: int = 0) -> None:
    gm = venue.gm()
    await answer(gm.slash("game gm", role=venue.gm_role))
    if miracles:
        await answer(preview := gm.slash("miracle import", file=lore.spreadsheet(miracles), house=True))
        await answer(gm.click(preview.messages[-1], "Confirm"))
    for seat in range(characters):
        await answer(venue.player(seat).slash("character create", name=name_of(seat), faith=kit_of(seat).faith))


async def play(venue: Venue, characters: int, commands: int) -> None:
    """Everyday play, until that many moves have counted. As at a real table, others are refused on the way."""
    rng, counted = Random(0), 0
    for kind in rng.choices(list(_MIX), list(_MIX.values()), k=3 * commands):
        with suppress(Failed):
            await answer(_move(venue, kind, rng.randrange(characters), rng))
            counted += 1
            if kind == "deed":
                await _approve(venue)
                counted += 1
        if counted >= commands:
            return
    raise Failed(f"only {counted} of {commands} everyday moves were accepted")


async def leave_unfinished(venue: Venue, characters: int) -> None:
    """Leave pools spent, effects running, requests waiting and a combat on."""
    rng = Random(0)
    await answer(venue.gm().slash("gm rest"))
    await answer(venue.gm().at(venue.battle).slash("scene combat"))
    for seat in range(characters):
        player, kit = venue.player(seat), kit_of(seat)
        if kit is MASTERY:
            for _ in range(3):
                await answer(player.slash("cast", miracle=lore.LASTING, target=lore.prose(rng, 2)))
        if seat % 4 == 0:
            await answer(player.slash("deed submit", description=lore.prose(rng, 25)))
        with suppress(Failed):  # some pools are empty
            await answer(
                player.at(venue.battle if seat % 4 == 3 else player.channel).slash("cast", miracle=kit.miracle)
            )


def _move(venue: Venue, kind: str, seat: int, rng: Random) -> Interaction:
    player, kit = venue.player(seat), kit_of(seat)
    say = {"say": lore.prose(rng, 30)} if rng.random() < 0.5 else {}
    match kind:
        case "cast":
            return player.slash("cast", miracle=kit.miracle, target="the ferryman", **say)
        case "worship" if kit.worship:
            return player.slash("worship", **kit.worship, **say)
        case "rest":
            return player.slash("rest")
        case "deed":
            return player.slash("deed submit", description=lore.prose(rng, 25))
        case "favour":
            return venue.gm().slash("gm favour", character=name_of(seat), reason=lore.prose(rng, 6))
        case "time":
            return venue.gm().slash("scene time")
        case "party rest":
            return venue.gm().slash("gm rest")
        case _:
            return player.slash("roll", dice="2d6 + 3", reason=lore.prose(rng, 4))


async def _approve(venue: Venue) -> None:
    gm = venue.gm()
    await answer(queue := gm.slash("gm queue"))
    await answer(gm.click(queue.messages[0], "Approve"))
