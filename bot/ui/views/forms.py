"""Forms to fill in, and the few questions that need a second press."""

from collections.abc import Mapping
from itertools import zip_longest

from bot.play import queue
from bot.play.turn import Turn, Who
from bot.rules import conduct, judgement, verdicts
from bot.rules.judgement import Reward
from bot.rules.limits import Limit
from bot.rules.names import clip, listing
from bot.ui.posts import Button, Form, Input, Option, Post, control, notice

_BOXES = 5


def stats(turn: Turn, who: Who, shown: str = "") -> Form:
    """The id keeps what the boxes first held, so that one left alone can't undo a change made meanwhile."""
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
    shown = shown or ",".join(box.value for box in inputs[:_BOXES])
    return Form(f"{follower.name}'s stats", control("stats", turn.game.id, follower.number, shown), inputs[:_BOXES])


def changed_stats(answers: Mapping[str, str], shown: str) -> dict[str, str]:
    boxes = zip_longest(answers.items(), shown.split(",")[: len(answers)])
    return {stat: value for (stat, value), was in boxes if value.strip() not in ("", was)}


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
