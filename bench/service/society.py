"""The party of Generative Agents, and a city's day with rumors in it."""

import json
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from stand import BUILD, environment

Step = dict[str, Any]
PARTY = {"start": "2026-02-14T17:00", "end": "2026-02-14T19:00"}


@dataclass
class Run:
    events: list[dict[str, Any]]
    run_ms: float


def run_script(world: Path, start: str, days: int, steps: Sequence[Step], *flags: str, seed: int = 1) -> Run:
    with tempfile.NamedTemporaryFile("w", dir=BUILD) as script:
        json.dump(steps, script)
        script.flush()
        words = ["simulate", "--start-time", start, "--days", str(days), "--script", script.name, *flags]
        done = subprocess.run(
            [BUILD / "world-npc", *words], env=environment(WORLD=world, SEED=seed), capture_output=True, check=True
        )
    summary = json.loads(done.stderr.splitlines()[-1])
    if summary["refusedSteps"]:
        raise RuntimeError("a step was refused")
    return Run([json.loads(line) for line in done.stdout.splitlines()], summary["runMs"])


def party(world: Path, seed: int, importance: int, invites: bool) -> tuple[int, int, float]:
    """How many have heard by the end of the second day and how many came, with the host, and the share of pairs who
    have met or are tied."""
    town = json.loads(world.read_bytes())
    host = next(npc for npc in town["npcs"] if npc["name"] == "Isabella Rodriguez")
    happening = {
        "happeningId": "party",
        "text": "There is a Valentine's Day party at Hobbs Cafe on the 14th, from five to seven.",
        "importance": importance,
        "witnesses": [host["id"]],
        "invites": PARTY | {"locationId": host["work"], "hostId": host["id"]} if invites else None,
    }
    steps = [{"at": "2026-02-13T08:30", "path": "/happenings", "body": happening}]
    events = run_script(world, "2026-02-13T00:00", 2, steps, seed=seed).events
    heard = {event["npcId"] for event in events if event["type"] == "npc_learned"}
    # One who merely happens to be at the cafe is no guest.
    came = {event["npcId"] for event in events if event.get("action", {}).get("title") == "At a gathering"}
    pairs = {frozenset(event["npcIds"]) for event in events if event["type"] == "npc_conversation"}
    pairs |= {frozenset((npc["id"], tie["npcId"])) for npc in town["npcs"] for tie in npc.get("relations", [])}
    people = len(town["npcs"])
    return len(heard), len(came), len(pairs) / (people * (people - 1) / 2)


def rumors(world: Path, witnesses: int) -> list[Step]:
    """100 happenings, with their witnesses spread evenly over the town."""
    ids = [npc["id"] for npc in json.loads(world.read_bytes())["npcs"]]
    apart = len(ids) // witnesses
    return [
        {
            "path": "/happenings",
            "body": {"text": f"News {n}.", "importance": n % 10 + 1, "witnesses": ids[n * apart // 100 :: apart]},
        }
        for n in range(100)
    ]
