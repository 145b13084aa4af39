"""What a character of each tradition plays with, from the starter content."""

from collections.abc import Mapping
from typing import NamedTuple


class Kit(NamedTuple):
    tradition: str
    name: str
    faith: str
    miracle: str
    stat: str
    higher: int  # a value of the stat above a novice's
    pool: str
    worship: Mapping[str, str | int] = {}


FATE = Kit("fate", "Mirel", "The Lantern Wardens", "Ember", "spirit", 3, "dice_left")
TENETS = Kit(
    "tenets", "Tamsin", "Ilvane the Dawnbringer", "Minor Heal", "will", 4, "favour", {"act": "offering", "amount": 100}
)
MASTERY = Kit("mastery", "Oren", "Aurex the Magistrate", "Raised Palm", "will", 4, "favour")
THEURGY = Kit(
    "theurgy", "Kallia", "Temple of the Risen Flame", "Cauterise", "pow", 14, "pool",
    {"act": "donation", "amount": 3, "ground": "sacred"},
)  # fmt: skip
GRACE = Kit("grace", "Bram", "Solenne the Unclouded", "Sunbolt", "skill", 15, "grace", {"act": "prayer"})
KITS = (FATE, TENETS, MASTERY, THEURGY, GRACE)
UNLEARNED = {FATE.tradition: "Watchfire", THEURGY.tradition: "Heart of Brass"}
