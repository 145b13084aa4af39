"""Forms to fill in, and the few questions that need a second press."""

from collections.abc import Mapping

from bot.files import forms as lore_forms
from bot.play import queue
from bot.play.drafts import digest
from bot.play.turn import Turn, Who
from bot.rules import conduct, judgement, lookup, verdicts
from bot.rules.judgement import Reward
from bot.rules.limits import Limit
from bot.rules.names import clip, listing
from bot.rules.refusal import Refusal
from bot.rules.rulebook import Rulebook
from bot.rules.settings import SECTIONS
from bot.ui.posts import Button, Form, Input, Option, Post, control, notice

_BOXES = 5


def stats(turn: Turn, who: Who) -> Form:
    follower = turn.own(who)
    inputs = [
        Input(
            figure.key,
            figure.label,
            listing(figure.names, "or") or f"From {figure.low} to {figure.high}",
            figure.show(),
            most=20,
        )
        for figure in follower.figures()
        if not figure.pool
    ]
    return Form(f"{follower.name}'s stats", control("stats", turn.game.id, follower.number), inputs[:_BOXES])


def heresy(turn: Turn, who: Who) -> Form:
    conduct.require_apostate(follower := turn.own(who))
    box = Input(
        "heresy",
        "The heresy",
        "What they now hold true, and must keep to",
        long=True,
        required=True,
        most=Limit.LINE.most,
    )
    return Form(f"{follower.name} becomes a Heretic", control("heretic", turn.game.id, follower.number), [box])


def abandon(turn: Turn, who: Who) -> Post:
    conduct.require_apostate(follower := turn.own(who))
    sure = Button("Yes, abandon the faith", control("abandoned", turn.game.id, follower.number), "bad")
    return notice(f"{follower.name} will lose every miracle, until the GM admits them to a faith as a novice.", sure)


async def review(turn: Turn, number: int) -> Form:
    turn.require("gm")
    request = await queue.find(turn, number)
    title, opener = verdicts.title(turn.table, request), control("review", turn.game.id, number)
    if request.kind == "question":
        return Form(
            title,
            opener,
            [Input("note", "The god's answer", request.text, long=True, required=True, most=Limit.PROSE.most)],
        )
    verdict = [Option("Approve", "approve"), Option("Deny", "deny")]
    inputs = [
        Input("verdict", "Verdict", value="approve", required=True, options=verdict),
        Input("note", "A note for the player", clip(request.text, 100), long=True, most=Limit.PROSE.most),
    ]
    if request.kind in verdicts.REWARDED:
        outcomes = judgement.outcomes(verdicts.petitioner(turn.table, request), pleased=True)
        options = [Option(outcome.capitalize(), outcome) for outcome in outcomes]
        inputs.append(Input("outcome", "Reward", value=judgement.USUAL, options=options))
        inputs.append(
            Input("detail", "How much, or which miracle", "Leave it empty for the usual", most=Limit.NAME.most)
        )
    return Form(title, opener, inputs)


def reward_in(answers: Mapping[str, str]) -> Reward:
    outcome, detail = answers.get("outcome") or None, answers.get("detail", "").strip()
    outcome = None if outcome == judgement.USUAL else outcome
    return Reward(outcome, amount=int(detail)) if detail.isdecimal() else Reward(outcome, miracle=detail or None)


def rules_for(turn: Turn, *, house: bool) -> Rulebook:
    if house:
        turn.require("rules")
    return turn.table.house if house else turn.table.rules


def find_lore(turn: Turn, section: str, typed: str, *, house: bool) -> tuple[str, str]:
    """The part and key of what was named."""
    part, _, key = lookup.find_one(rules_for(turn, house=house), typed, section).rpartition(".")
    return part, key


def key_of(turn: Turn, part: str, sealed: str, *, house: bool) -> str | None:
    """A key can be too long for a form's id, so the id holds its digest."""
    if not sealed:
        return None
    if key := next(
        (key for key in rules_for(turn, house=house).catalog(SECTIONS[part]) if digest(key) == sealed), None
    ):
        return key
    raise Refusal(f"That {SECTIONS[part].noun} is no longer in the rules.")


def lore(turn: Turn, part: str, key: str | None, *, house: bool) -> Form:
    model, rules = SECTIONS[part], rules_for(turn, house=house)
    current = rules.catalog(model)[key] if key else None
    inputs = [Input(*box) for box in lore_forms.boxes(model, current, rules)]
    title = f"Edit {current.name}" if current else f"{'A new' if turn.gm or house else 'Propose a'} {model.noun}"
    return Form(title, control("lore", turn.game.id, part, digest(key) if key else "", int(house)), inputs)
