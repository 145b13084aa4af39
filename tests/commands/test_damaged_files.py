"""Whatever is done to a file, it is either refused or gives a game in which every command still works."""

import json
from contextlib import suppress
from itertools import count
from random import Random

import pytest

from bot.files import characters as character_files
from bot.play import archives, characters, devotions, lore, privacy, queue, rulesets, rulings
from bot.play.referee import Referee
from bot.play.turn import Actor
from bot.rules.judgement import Reward
from bot.rules.records import Act, Call, Request
from bot.rules.refusal import Refusal
from bot.ui.views import exports, history, party, sheet
from bot.ui.views import queue as queue_views
from bot.ui.views import rulesets as ruleset_views
from tests.commands.common import FATE, PARTY

TRIES = 120
NUMBERS = [-1, 0, 1, 3, 999, 10**9, 10**12, 2**70, 0.5, float("nan")]
WORDS = ["nan", "", " ", "x", "\0", "\ud800", "é" * 300, "grace", "act", "proposal", "time", "removed", "1d0 + [NO]"]
JUNK = [None, True, *NUMBERS, *WORDS, [], ["x"], [[]], {}, {"x": 1}]


class Bench:
    """The use cases with no Discord around them, for speed."""

    def __init__(self, store):
        self.referee, self._ids, self.server = Referee(store, Random(1)), count(1000, 2), 1

    def actor(self, *, admin=True):
        return Actor(self.server, 1e9, 7 if admin else 8, next(self._ids), (5,), admin=admin)

    async def look(self):
        return await self.referee.look(self.actor())

    async def play(self, *moves, admin=True):
        for move in moves:
            await self.referee.act(self.actor(admin=admin), move)

    async def set_up(self):
        await self.play(
            rulesets.set_setting("tenets.needs_approval", "offering"),
            lore.write("mastery.miracles", None, {"name": "Hush", "domain": "sun", "text": "1d6"}, house=False),
            lore.write("fate.faiths", "the-lantern-wardens", {"prayers": ["Ember"]}, house=True),
        )
        await self.play(
            *(characters.create(name, faith) for name, faith in PARTY.items()),
            devotions.worship("Tamsin", Act("offering", 100), ""),
            devotions.submit_deed("Mirel", "deed", "Held the bridge"),
            characters.learn("Kallia", "Heart of Brass", None),
            lore.write("fate.miracles", None, {"name": "Spark"}, house=False),
            characters.arrive({"name": "Isk", "faith": FATE, "state": {"difficulty": 9}}, None),
            devotions.cast("Oren", Call("Raised Palm"), ""),
            characters.set_stats("Oren", {"will": "5"}),
            devotions.cast("Bram", Call("Mantle of Faith", "Oren"), ""),
            admin=False,
        )
        await self.play(
            rulings.combat(start=True),
            devotions.cast("Mirel", Call("Ember", dice=2), ""),
            devotions.cast("Oren", Call("Sunlance"), ""),
            devotions.cast("Kallia", Call("Cauterise", times=3), ""),
        )

    async def play_everything(self):
        turn = await self.look()
        moves = [rulings.next_round(3), rulings.end_scene(), rulings.party_rest("")]
        moves += [queue.decide(one.number, approve=True, note="Yes") for one in turn.table.all(Request)]
        for view in party.party, party.active_effects, party.scene, queue_views.deeds, ruleset_views.show:
            view(turn)
        for request in turn.table.all(Request):
            queue_views.gm_queue(turn, request.number)
        for character in turn.table.party:
            await sheet.sheet(turn, who := character.number)
            moves += [devotions.cast(who, Call(key), "") for key in list(turn.anyone(who).repertoire())[:1]]
            moves += [rulings.favour(who, "", Reward())]
        for move in moves:
            with suppress(Refusal):
                await self.play(move)
        self.referee.store.servers.forget(self.server)
        turn = await self.look()
        for view in history.history, exports.chronicle, exports.game, ruleset_views.export:
            await view(turn)
        await history.entry(turn, 1)


def places(value):
    for key, item in value.items() if isinstance(value, dict) else enumerate(value):
        yield value, key
        if isinstance(item, dict | list):
            yield from places(item)


def damage(rng, part):
    holder, key = rng.choice(list(places(part)))
    if rng.random() < 0.15:
        del holder[key]
        return f"without {key}"
    holder[key] = rng.choice(JUNK)
    return f"{key} = {holder[key]!r}"


@pytest.fixture
async def bench(store):
    await (bench := Bench(store)).set_up()
    return bench


async def test_a_damaged_game_file_is_refused_whole_or_can_be_played(bench, store):
    rng, (_, content), restored = Random(1), await archives.export(await bench.look()), 0
    for bench.server in range(2, 2 + TRIES):
        document = json.loads(content)
        harm = damage(rng, rng.choice([document, *[document["records"]] * 3, [document["ruleset"], document["rules"]]]))
        print(bench.server, harm)
        try:
            await archives.restore(bench.referee, bench.actor(), "game.json", json.dumps(document).encode(), None)
        except Refusal:
            assert await store.ledger(bench.server).page(1) == []
        else:
            restored += 1
            await bench.play_everything()
    assert 0 < restored < TRIES
    assert len((await privacy.gather(bench.referee, bench.actor(admin=False)))["servers"]) == restored + 1


async def test_a_damaged_character_file_is_refused_or_can_be_played(bench):
    turn, rng, arrived = await bench.look(), Random(1), 0
    files = [(await exports.character(turn, name)).file.content for name in PARTY]
    for bench.server in range(2, 2 + TRIES):
        document = json.loads(rng.choice(files))
        print(bench.server, damage(rng, document))
        try:
            await bench.play(characters.arrive(*character_files.read(json.dumps(document).encode())), admin=False)
        except Refusal:
            continue
        arrived += 1
        await bench.play_everything()
    assert 0 < arrived < TRIES
