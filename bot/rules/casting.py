"""The acts that every tradition shares the verbs for: casting, worship, choosing miracles and rolling."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from bot.rules import conduct, dice, effects, petitions, silences
from bot.rules.follower import AnyFollower, Menu
from bot.rules.limits import Limit
from bot.rules.names import listing, one_of, tidy
from bot.rules.records import Act, Call, Effect
from bot.rules.refusal import Refusal
from bot.rules.report import Report
from bot.rules.table import Table

_ONESELF = ("me", "self", "myself")


def require_devout(follower: AnyFollower) -> None:
    if reason := follower.unheard:
        raise Refusal(reason)


def _step_in(follower: AnyFollower) -> None:
    """A character who acts is in play from then on, and in whatever combat is here."""
    require_devout(follower)
    if follower.communes and not follower.character.conduct:
        follower.character = replace(follower.character, conduct=conduct.of(follower))
    scene, character = follower.scene, follower.character
    if scene.round:
        # What was waiting for the next combat has found it, wherever it was cast.
        held = tuple(
            replace(one, channel=scene.channel) if _awaits_combat(follower, one) else one for one in character.effects
        )
        follower.character = replace(character, acted=True, combat=scene.channel, acted_beat=scene.beat, effects=held)
    elif not character.acted:
        follower.character = replace(character, acted=True)


def _awaits_combat(follower: AnyFollower, effect: Effect) -> bool:
    return effect.until in ("combat", "rounds") and not follower.table.scene(effect.channel).round


def _refuse_strays(given: object, options: Collection[str], allowed: Collection[str], whose: str) -> None:
    if strays := [option for option in options if getattr(given, option) is not None and option not in allowed]:
        raise Refusal(f"{whose} has no use for {listing(strays, 'or')}. Leave that out and try again.")


def check_options(follower: AnyFollower, call: Call) -> None:
    allowed = (*follower.cast_options, "edge") if follower.edges() else follower.cast_options
    _refuse_strays(call, ("dice", "times", "intensity", "edge", "cult", "ground"), allowed, follower.title)


def cast(follower: AnyFollower, call: Call, say: str = "") -> None:
    _step_in(follower)
    check_options(follower, call)
    repertoire = follower.repertoire()
    key = follower.miracles.find(call.miracle, repertoire)
    name, target = follower.miracles.name(key), tidy(call.target, Limit.LINE)
    if key not in repertoire:
        raise Refusal(follower.lacks(key))
    if silences.silent(follower, key):
        raise Refusal(f"{name} went unanswered, and must wait until {silences.until(follower)}. Try another miracle.")
    effects.require_room(follower, key)
    target = follower.name if target.lower() in _ONESELF else target
    title = f"{follower.name} casts {name}{f' on {target}' if target else ''}"
    with follower.reporting(title, say=tidy(say, Limit.PROSE), secret=call.secret):
        follower.cast(replace(call, miracle=key, target=target))


def worship(follower: AnyFollower, act: Act, say: str = "") -> None:
    _step_in(follower)
    if not follower.acts:
        raise Refusal(f"{follower.title} has no acts of worship. {follower.refill}")
    act, say = replace(act, name=one_of(act.name, follower.acts, "act")), tidy(say, Limit.PROSE)
    _refuse_strays(act, ("amount", "sacrifice", "cult"), follower.acts[act.name], f"That act ({act.name})")
    Limit.NUMBER.check(max(act.amount or 0, act.sacrifice or 0))
    if min(act.amount or 0, act.sacrifice or 0) < 0:
        raise Refusal("An amount can't be negative.")
    if follower.scene.round and act.name not in follower.combat_acts:
        raise Refusal(f"There is no {act.name} in combat. Wait until the GM ends it.")
    if follower.needs_approval(act.name) and not follower.table.gm:
        petitions.ask_to_worship(follower, act, say)
        return
    with follower.reporting(f"{follower.name}'s {act.name}", say=say):
        follower.worship(act)


def menu(follower: AnyFollower) -> Menu:
    require_devout(follower)
    if not (offered := follower.menu()):
        if follower.learnable():
            raise Refusal(
                f"{follower.name} has acted, so their miracles are set. Ask for more with `/character learn`."
            )
        raise Refusal(f"{follower.name} has no miracles to swap or prepare. `/cast` lists them all.")
    if offered.ceremony and follower.scene.round:
        raise Refusal("There is no ceremony in combat. Wait until the GM ends it.")
    return offered


def prepare(follower: AnyFollower, typed: Sequence[str]) -> None:
    offered = menu(follower)
    chosen = list(dict.fromkeys(follower.miracles.find(name, offered.offered) for name in typed))
    if strays := [key for key in chosen if key not in offered.offered]:
        raise Refusal(follower.lacks(strays[0]))
    budget, fits = follower.budget(chosen)
    if not fits:
        raise Refusal(f"That doesn't fit. {budget}. Change the choice and try again.")
    with follower.reporting(f"{follower.name}'s {offered.title}"):
        follower.table.tell(f"{listing(follower.miracles.names(chosen), most=60) or 'Nothing'}.")
        if not any(effect.secret and effect.holds for effect in follower.character.effects):
            follower.table.tell(f"{budget}.")
        follower.choose(chosen)


def roll(
    table: Table,
    follower: AnyFollower | None,
    typed: str,
    *,
    reason: str,
    edge: str | None,
    cult: str | None,
    secret: bool,
) -> None:
    typed, reason = tidy(typed, Limit.FORMULA), tidy(reason, Limit.LINE)
    title = f"{follower.name} rolls" if follower else "A roll"
    report = Report(
        f"{title}: {reason}" if reason else title, secret=secret, player=table.user, by_gm=table.standing_in
    )
    report.story = bool(reason)
    if follower:
        report.character, report.player = follower.number, follower.character.owner
    with table.reporting(report):
        if follower and follower.test(typed, edge, cult):
            return
        if edge or cult:
            raise Refusal("Only a roll of a skill, such as devotion, takes edge or cult. For dice, write 1d20 adv.")
        rolls = dice.roll(typed, table.rng, _stats(follower) if follower else {})
        table.rolled = True
        table.judge(", ".join(f"{rolled.total:,}" for rolled in rolls), "plain")
        table.tell(*(f"{rolled.working} = {rolled.total:,}" for rolled in rolls))


def _stats(follower: AnyFollower) -> dict[str, int]:
    """A stat kept for each domain or cult also answers to its bare name, when there is only one."""
    stats = {figure.key.replace("-", "_"): int(figure.value) for figure in follower.all_figures()}
    stems = [key.partition(".")[0] for key in stats]
    return {stem: value for stem, value in zip(stems, stats.values(), strict=True) if stems.count(stem) == 1} | stats
