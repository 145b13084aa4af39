import pytest

from tests.browser import CHROMIUM, expect, visiting


@pytest.mark.skipif(not CHROMIUM, reason="Chromium is not on the PATH")
def test_a_visitor_can_follow_the_welcome_message():
    with visiting() as visitor:
        visitor.begin("cast")
        visitor.give("miracle", "em", pick=True)
        visitor.send()
        visitor.sees("Mirel casts Ember")
        visitor.sees("DR 14")
        expect(visitor.timeline.get_by_role("figure").get_by_role("img")).to_be_visible()

        visitor.run("deed submit", description="Held the bridge")
        visitor.become("GM")
        visitor.press("Approve")
        visitor.sees("Difficulty 12")
