"""The registry of traditions."""

from typing import Any

from bot.rules.follower import AnyFollower, Tradition
from bot.rules.records import Character
from bot.rules.table import Table
from bot.rules.traditions.fate import Zealot
from bot.rules.traditions.grace import Priest
from bot.rules.traditions.mastery import Adept
from bot.rules.traditions.tenets import Devout
from bot.rules.traditions.theurgy import Theurgist

_ALL: tuple[Tradition, ...] = (Zealot, Devout, Adept, Theurgist, Priest)
TRADITIONS = {tradition.key: tradition for tradition in _ALL}


def follow(table: Table, character: Character[Any]) -> AnyFollower:
    """The one follower that stands for a character while a rule runs."""
    if character.number not in table.followers:
        current = table.get(Character, character.number) or character
        table.followers[character.number] = TRADITIONS[current.tradition](table, current)
    follower: AnyFollower = table.followers[character.number]
    return follower
