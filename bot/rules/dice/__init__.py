"""Dice as people type them, and formulas in the text of a miracle."""

from bot.rules.dice.formulas import check_text, reads, work_in
from bot.rules.dice.rolls import Rolled, roll

__all__ = ["Rolled", "check_text", "reads", "roll", "work_in"]
