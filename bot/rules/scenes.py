"""The GM's moves: combat and its rounds, scenes and their ground, and the clock. Each ends what is due."""

from collections.abc import Callable
from dataclasses import replace

from bot.rules import characters, effects, workings
from bot.rules.follower import AnyFollower
from bot.rules.names import listing, one_of
from bot.rules.records import SHIFTS, Clock, Effect, Ground, Scene
from bot.rules.refusal import Refusal
from bot.rules.report import Report
from bot.rules.table import Table
from bot.rules.traditions import follow

_MOST_ROUNDS, _MOST_DAYS = 100, 10_000


def fighters(table: Table, channel: int) -> list[AnyFollower]:
    return [follow(table, character) for character in table.party if character.combat == channel]


def _expire(table: Table, over: Callable[[Effect], bool]) -> None:
    for character in table.party:
        if not any(map(over, character.effects)):
            continue
        follower = follow(table, character)
        for effect in effects.remove(follower, over):
            if effect.secret:
                effects.confide_end(follower, effect)
            else:
                table.tell(f"{follower.name}'s {effects.title(effect)} ends.")


def _fight(table: Table) -> Scene:
    if not (scene := table.scene()).round:
        raise Refusal("There is no combat here. Start one with `/scene combat`.")
    return scene


def _offer_next_round(table: Table) -> None:
    table.offer("round", "Next round", table.scene().beat)


def start_combat(table: Table) -> None:
    scene = table.scene()
    if scene.round:
        raise Refusal(f"Combat is already in round {scene.round} here. Go on with `/scene round`.")
    table.put(replace(scene, round=1, round_began=table.now, beat=scene.beat + 1))
    with table.reporting(Report("Combat begins: round 1")):
        table.tell(
            "Whoever acts here joins it. There is no rest or ceremony until the GM ends it with `/scene combat`."
        )
        _offer_next_round(table)


def next_round(table: Table, count: int = 1, *, after_beat: int | None = None) -> None:
    scene = _fight(table)
    if after_beat not in (None, scene.beat):
        raise Refusal(f"That round is over, and this is round {scene.round}. Use the newest button.")
    if not 1 <= count <= _MOST_ROUNDS:
        raise Refusal(f"Go on by 1 to {_MOST_ROUNDS} rounds at a time.")
    with table.reporting(Report(f"Round {scene.round + count}", story=False)):
        for _ in range(count):
            scene = replace(scene, round=scene.round + 1, round_began=table.now, beat=scene.beat + 1)
            table.put(scene)
            _count_down(table, scene.channel)
            for follower in fighters(table, scene.channel):
                workings.carry_on(follower)
        table.tell(*under_way(table, scene.channel, private=False))
        _offer_next_round(table)


def _count_down(table: Table, channel: int) -> None:
    def counted(effect: Effect) -> bool:
        return effect.until == "rounds" and effect.channel == channel

    _expire(table, lambda effect: counted(effect) and effect.ends <= 1)
    for character in table.party:
        if any(map(counted, character.effects)):
            follower = follow(table, character)
            left = tuple(replace(one, ends=one.ends - 1) if counted(one) else one for one in character.effects)
            follower.character = replace(follower.character, effects=left)


def under_way(table: Table, channel: int, *, private: bool) -> list[str]:
    """Who is in the middle of what. A `private` list may hold the secrets that its reader is allowed."""
    return [
        f"{follower.name} is {workings.describe(working)}."
        for follower in fighters(table, channel)
        if (working := follower.character.working)
        and (not working.call.secret or (private and table.may_see(True, follower.character.owner)))
    ]


def _leave_combat(follower: AnyFollower) -> None:
    workings.carry_on(follower, to_the_end=True)
    follower.character = replace(follower.character, combat=None)


def _close_combat(table: Table) -> None:
    scene = table.scene()
    table.put(replace(scene, round=0, round_began=0, beat=scene.beat + 1))
    shift = table.clock.shift
    _expire(
        table,
        lambda effect: (
            effect.channel == scene.channel
            and (effect.until in ("rounds", "combat") or (effect.until == "time" and effect.ends <= shift))
        ),
    )
    # Last, so that what they finish, or fail at, falls outside the combat.
    for follower in fighters(table, scene.channel):
        _leave_combat(follower)


def end_combat(table: Table) -> None:
    with table.reporting(Report(f"Combat ends in round {_fight(table).round}")):
        _close_combat(table)


def end_scene(table: Table) -> None:
    with table.reporting(Report("The scene ends")):
        if table.scene().round:
            table.tell("Its combat ends with it.")
            _close_combat(table)
        scene = table.scene()
        if scene.ground != "ordinary":
            table.tell("The next scene here starts on ordinary ground.")
        table.put(Scene(scene.channel, beat=scene.beat + 1))
        _expire(table, lambda effect: effect.channel == scene.channel and effect.until in ("rounds", "combat", "scene"))


def set_ground(table: Table, ground: Ground, faith: str | None) -> None:
    if faith and ground != "sacred":
        raise Refusal("Only sacred ground belongs to a faith. Leave the faith option out.")
    sacred_to = ""
    if faith:
        tradition, key = characters.find_faith(table.rules, faith)
        sacred_to = table.rules.catalog(tradition.Faith).path(key)
    table.put(replace(table.scene(), ground=ground, sacred_to=sacred_to))
    table.announce(f"The ground here is {describe_ground(table)}")


def describe_ground(table: Table) -> str:
    scene = table.scene()
    if scene.ground != "sacred":
        return scene.ground
    name = (
        characters.faiths(table.rules).get(scene.sacred_to, "a forgotten faith") if scene.sacred_to else "every faith"
    )
    return f"sacred to {name}"


def move_clock(table: Table, shifts: int) -> None:
    table.put(clock := Clock(table.clock.shift + shifts))

    def over(effect: Effect) -> bool:
        due = effect.until == "rounds" or (effect.until == "time" and effect.ends <= clock.shift)
        return due and not table.scene(effect.channel).round

    _expire(table, over)


def pass_time(table: Table, *, shifts: int | None = None, days: int | None = None, until: str | None = None) -> None:
    """One shift, unless told more. `until` then goes on to the next shift of that name."""
    now, ahead = table.clock.shift, (shifts or 0) + (days or 0) * len(SHIFTS)
    if min(shifts or 0, days or 0) < 0 or ahead > _MOST_DAYS * len(SHIFTS):
        raise Refusal(f"The clock only goes forward, by up to {_MOST_DAYS:,} days. `/undo` takes a move back.")
    if until:
        ahead += (SHIFTS.index(one_of(until, SHIFTS, "shift")) - now - ahead) % len(SHIFTS)
    ahead = ahead or (len(SHIFTS) if until else 1)
    with table.reporting(Report(str(Clock(now + ahead)))):
        move_clock(table, ahead)


def allow(follower: AnyFollower, *, leave: bool) -> None:
    """Let a character ask again for what went unanswered, or else leave their combat."""
    character = follower.character
    if leave and not character.combat:
        raise Refusal(f"{follower.name} is not in a combat. `/scene status` shows who is.")
    if not leave and not character.silences:
        raise Refusal(f"{follower.name} has no unanswered miracle. To let them out of a fight, add to: leave combat.")
    title = f"{follower.name} {'leaves the combat' if leave else 'may ask again'}"
    secret = not leave and all(silence.secret for silence in character.silences)
    with follower.reporting(title, secret=secret, story=leave) as report:
        report.address = "mention"
        if leave:
            _leave_combat(follower)
        else:
            follower.character = replace(character, silences=())


def status(table: Table) -> list[str]:
    scene = table.scene()
    lines = [f"The ground is {describe_ground(table)}."]
    if not scene.round:
        return [*lines, "There is no combat."]
    names = listing((follower.name for follower in fighters(table, scene.channel)), most=40)
    lines.append(f"Combat, round {scene.round}, with {names or 'nobody in it yet'}.")
    return [*lines, *under_way(table, scene.channel, private=True)]
