"""Towns as data: harbor, Smallville and a made one of any size.

Smallville, the town of Park et al.'s Generative Agents, is no part of this repository. SMALLVILLE names its world file.
"""

import json
import os
import random
import re
import shutil
from pathlib import Path

from rig import ROOT

TRADES = "Clerk Porter Weaver Cooper Carter Tailor Mason Potter Cook Gardener".split()
SYLLABLES = "ba ko ri tun vel mo sa dor ki lu zan pe".split()
SIDE, SPACING = 8, 250
TAGS = ("private", "private", "work", "food", "social", "leisure")


def load(name, folder):
    """The world, with its other files put into the folder. None if it is not at hand."""
    if name == "smallville":
        return json.loads(Path(os.environ["SMALLVILLE"]).read_text()) if "SMALLVILLE" in os.environ else None
    shutil.copytree(ROOT / "config" / "towns" / name, folder, dirs_exist_ok=True)
    return json.loads(re.sub(r"(?m)^\s*//.*$", "", (folder / "world.json").read_text()))


def two_maps(npc_count):
    maps, places = [], []
    for name in ("east", "west"):
        cells = [(x, y) for x in range(SIDE) for y in range(SIDE)]
        nodes = [{"id": f"{name}{x}{y}", "x": x * SPACING - 900 + y, "y": y * SPACING - 900} for x, y in cells]
        edges = [
            [f"{name}{x}{y}", f"{name}{a}{b}"] for x, y in cells for a, b in ((x - 1, y), (x, y - 1)) if min(a, b) >= 0
        ]
        maps.append({"id": name, "nodes": nodes, "edges": edges})
        for number, (x, y) in enumerate(cells[::5]):
            place = {"id": f"{name}_{number}", "name": f"The {name} {number}", "nodes": [f"{name}{x}{y}"]}
            places.append(place | {"tags": [TAGS[number % len(TAGS)]]})
    homes, works = ([place["id"] for place in places if place["tags"] == [tag]] for tag in ("private", "work"))
    npcs = [
        {
            "id": f"n{n}",
            "name": f"N{n}",
            "home": homes[n % len(homes)],
            "work": works[n % len(works)],
            "speed": 5 + n % 30,
        }
        for n in range(npc_count)
    ]
    portals = [{"from": "east33", "to": "west44", "seconds": 30}]
    return {"format": 1, "id": "two", "maps": maps, "portals": portals, "locations": places, "npcs": npcs}


def plan_only(world, names=()):
    for npc in world["npcs"]:
        npc["planning"] = "model" if npc["name"] in names else "routine"


def grow(world, count):
    """Adds people, with homes and shops of their own. Some have the first name of someone who was there before."""
    chance = random.Random(1)
    first_names = [npc["name"].split()[0] for npc in world["npcs"]]

    def word():
        return "".join(chance.choices(SYLLABLES, k=3)).title()

    for number in range(count // 10):
        is_shop = number % 2 == 1
        world["locations"].append(
            {
                "id": f"extra_{number}",
                "name": f"{word()} {'Shop' if is_shop else 'House'} {number}",
                "tags": ["work" if is_shop else "private"],
                "nodes": chance.choice(world["locations"])["nodes"],
            }
        )
    while len(world["npcs"]) < count:
        home = 2 * chance.randrange(count // 20)
        world["npcs"].append(
            {
                "id": f"extra_{len(world['npcs'])}",
                "name": f"{chance.choice(first_names) if chance.random() < 0.02 else word()} {word()}",
                "role": chance.choice(TRADES) if len(world["npcs"]) % 3 == 0 else world["npcs"][0]["role"],
                "home": f"extra_{home}",
                "work": f"extra_{home + 1}",
                "radius": 1,
            }
        )


def rows(name):
    """Of a table in questions/, whose columns are parted by " | "."""
    lines = (Path(__file__).parent / "questions" / name).read_text().splitlines()
    return [line.split(" | ") for line in lines if line and not line.startswith("#")]
