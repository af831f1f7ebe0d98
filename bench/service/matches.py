"""The work for the row of directors: 200 matches and their ticks."""

import json
import random
from pathlib import Path
from typing import Any

from stand import Service

MATCHES, PLAYERS, ENEMIES, POINTS, CORNERS = 200, 4, 60, 500, 20
LENGTH = 950
FRAMES = 10
DT = 0.5  # The default spawn interval, so every tick has a spawn pass, and every fourth a reclaim pass.
# Under the default rules, 60 enemies are over the target, and no tick would search the points.
RULES = {"buildUpPerPlayer": 40, "peakPerPlayer": 50, "relaxPerPlayer": 35, "absoluteCap": 200}


def near(dice: random.Random, x: float, spread: float) -> list[float]:
    return [round(axis, 2) for axis in (x + dice.uniform(-spread, spread), dice.uniform(0, 3), dice.uniform(-20, 20))]


def setup(dice: random.Random) -> dict[str, Any]:
    return {
        "rules": RULES,
        "population": ["walker", "walker", "runner"],
        "spawnPoints": [near(dice, LENGTH / 2, LENGTH / 2) for _ in range(POINTS)],
        "route": [near(dice, corner * LENGTH / (CORNERS - 1), 0) for corner in range(CORNERS)],
    }


def report(dice: random.Random, frame: int) -> dict[str, Any]:
    x = 300 + 5 * frame
    players = [
        {"id": f"player-{one}", "position": near(dice, x, 8), "health": round(dice.uniform(0.8, 1), 2)}
        for one in range(PLAYERS)
    ]
    enemies = [
        {"id": f"enemy-{one}", "position": near(dice, x, 80), "targeting": dice.random() < 0.3, "orderId": str(one + 1)}
        for one in range(ENEMIES)
    ]
    return {"dt": DT, "players": players, "enemies": enemies, "seen": dice.sample(range(POINTS), 20)}


def begin_matches(service: Service) -> Path:
    """Gives a file of their ticks."""
    dice = random.Random(1)
    for match in range(MATCHES):
        service.text("PUT", f"/directors/{match}", setup(dice))
    with (service.folder / "ticks").open("w") as ticks:
        for turn in range(FRAMES * MATCHES):
            body = json.dumps({"requestId": "#" * 10} | report(dice, turn // MATCHES), separators=(",", ":"))
            ticks.write(f"/world-npcs/directors/{turn % MATCHES}/tick\t{body}\n")
    return service.folder / "ticks"


def check_work(service: Service, answered: int) -> None:
    directors = [service.get(f"/directors/{match}") for match in range(MATCHES)]
    ticks = round(sum(director["time"] for director in directors) / DT)
    orders = sum(director["spawned"] for director in directors)
    if ticks < answered or orders < 2 * ticks:
        raise RuntimeError(f"{answered} answers, {ticks} ticks and {orders} orders are too little work to count")
