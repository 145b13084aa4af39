"""What the command tests share: a faith of each tradition, and files to send."""

import json
from io import BytesIO

from PIL import Image

FATE, TENETS, MASTERY = "The Lantern Wardens", "Ilvane the Dawnbringer", "Aurex the Magistrate"
THEURGY, GRACE = "Temple of the Risen Flame", "Solenne the Unclouded"
PARTY = {"Mirel": FATE, "Tamsin": TENETS, "Oren": MASTERY, "Kallia": THEURGY, "Bram": GRACE}


async def party(server):
    return [await server.player(name, faith) for name, faith in PARTY.items()]


async def always_granted(server):
    """No two cards sum to less than 4."""
    await server.admin.does("ruleset set", key="fate.min_difficulty", value="0")
    await server.admin.does("ruleset set", key="fate.start_difficulty", value="1")


def picture():
    Image.new("RGB", (40, 30), "teal").save(file := BytesIO(), "PNG")
    return "face.png", file.getvalue()


def as_file(document):
    return "file.json", json.dumps(document).encode()


async def download(person, command, **options):
    return await (await person(command, **options)).message.file()


async def document(person, command, **options):
    return json.loads(await download(person, command, **options))
