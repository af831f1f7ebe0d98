#!/usr/bin/env python3
"""Ticks a second for 200 directors in `world-npc serve`, against a bare handler that only parses the same bodies.

Needs wrk, and the target bench_director_baseline. Exits 1 if any request fails or the ticks do too little work.
"""

import argparse
import json
import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
MATCHES, PLAYERS, ENEMIES, POINTS, CORNERS = 200, 4, 60, 500, 20
LENGTH = 950
FRAMES = 10
DT = 0.5  # The default spawn interval, so every tick has a spawn pass, and every fourth a reclaim pass.
# Under the default rules, 60 enemies are over the target, and no tick would search the points.
RULES = {"buildUpPerPlayer": 40, "peakPerPlayer": 50, "relaxPerPlayer": 35, "absoluteCap": 200}
ENVIRONMENT = {name: value for name, value in os.environ.items() if not name.startswith("WORLD_NPC_")}
OPENER = urllib.request.build_opener(urllib.request.ProxyHandler({}))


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


def call(method: str, url: str, token: str, body: Any = None) -> Any:
    data = None if body is None else json.dumps(body).encode()
    with OPENER.open(urllib.request.Request(url, data, {"Authorization": f"Bearer {token}"}, method=method)) as answer:
        return json.load(answer)


@contextmanager
def serving(command: list[str], folder: Path) -> Iterator[str]:
    """Gives the server's address."""
    with tempfile.NamedTemporaryFile(dir=folder) as log:
        process = subprocess.Popen(command, cwd=folder, env=ENVIRONMENT, stdout=log, stderr=log)
        try:
            while not (address := re.search(r"at (http://127\.0\.0\.1:\d+)\s", Path(log.name).read_text())):
                if process.poll() is not None:
                    sys.exit(f"{command[0]} did not start: {Path(log.name).read_text()}")
                time.sleep(0.05)
            yield address[1]
        finally:
            process.terminate()
            process.wait()


def load(url: str, options: argparse.Namespace, script_arguments: list[str]) -> tuple[int, float, float]:
    """Gives the requests answered, their rate, and the 99th percentile of their time in milliseconds."""
    command = ["wrk", "-t1", f"-c{options.connections}", f"-d{options.seconds}s", "-s", str(HERE / "ticks.lua"), url]
    output = subprocess.run([*command, "--", *script_arguments], capture_output=True, text=True, check=True).stdout
    requests, microseconds, failed, slowest = map(int, output.partition("result ")[2].split())
    if failed:
        sys.exit(f"{failed} requests failed:\n{output}")
    return requests, requests / microseconds * 1e6, slowest / 1000


def check_work(url: str, token: str, answered: int) -> None:
    directors = [call("GET", f"{url}/world-npcs/directors/{match}", token) for match in range(MATCHES)]
    ticks = round(sum(director["time"] for director in directors) / DT)
    orders = sum(director["spawned"] for director in directors)
    print(f"The directors ran {ticks} ticks for {answered} answers, and gave {orders / ticks:.2f} orders a tick.")
    if ticks < answered or orders < 2 * ticks:
        sys.exit("that is too little work for the figures to count")


def measure(options: argparse.Namespace, folder: Path, stack: ExitStack) -> None:
    program, baseline = (str(options.build.resolve() / name) for name in ("world-npc", "bench_director_baseline"))
    service = stack.enter_context(serving([program, "serve", "--port", "0", "--gateway-port", "0"], folder))
    urls = {
        "world-npc serve": service,
        "bare, nlohmann::json::parse": stack.enter_context(serving([baseline], folder)),
        "bare, the service's parser": stack.enter_context(serving([baseline, "--own-parser"], folder)),
    }
    minting = [program, "token", "--subject", "bench", "--role", "backend"]
    token = subprocess.check_output(minting, cwd=folder, env=ENVIRONMENT, text=True).strip()
    dice = random.Random(1)
    for match in range(MATCHES):
        call("PUT", f"{service}/world-npcs/directors/{match}", token, setup(dice))
    with (folder / "ticks").open("w") as ticks:
        for turn in range(FRAMES * MATCHES):
            body = json.dumps(report(dice, turn // MATCHES), separators=(",", ":"))
            ticks.write(f"/world-npcs/directors/{turn % MATCHES}/tick {body}\n")

    results: dict[str, list[tuple[int, float, float]]] = {name: [] for name in urls}
    for round_number in range(options.rounds):
        for name, url in urls.items():
            results[name].append(load(url, options, [str(folder / "ticks"), token, str(round_number)]))
    print(f"{MATCHES} matches, bodies of {len(body)} bytes, {options.connections} connections; medians of the rounds.")
    ours = results["world-npc serve"]
    check_work(service, token, sum(result[0] for result in ours))
    for name, rounds in results.items():
        rate, slowest = (statistics.median(result[column] for result in rounds) for column in (1, 2))
        ratio = statistics.median(mine[1] / theirs[1] for mine, theirs in zip(ours, rounds))
        print(f"{name:28} {rate:7.0f}/s  p99 {slowest:5.1f} ms" + ("" if rounds is ours else f"  ratio {ratio:.2f}"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=HERE.parents[1] / "build")
    parser.add_argument("--seconds", type=int, default=4, help="for each server, in each round")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--connections", type=int, default=32)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        measure(options, Path(folder), stack)


if __name__ == "__main__":
    main()
