"""The rows of several nodes on one PostgreSQL, which shares the machine with them."""

import contextlib
import functools
import json
import os
import re
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from figures import ROUNDS, Figure, Towns, medians
from stand import HERE, Service, scratch_folder, started, wrk
from worlds import AT_THE_PORT, create, for_each_world

sys.path.append(str(HERE.parents[1] / "scripts"))
from scratch_postgres import Postgres, program  # noqa: E402

CONNECTIONS = 8
RESIDENTS = 64


@contextlib.contextmanager
def node(url: str) -> Iterator[Service]:
    with scratch_folder() as folder, started(folder, DATABASE_URL=url, DATABASE_CONNECTIONS=CONNECTIONS) as service:
        yield service


def messages_to(service: Service, worlds: int) -> Path:
    lines = []
    for number in range(RESIDENTS):
        world = f"/worlds/w{number % worlds}/world-npcs"
        service.text("PUT", f"{world}/residents/u{number}/presence", AT_THE_PORT)
        body = json.dumps({"userId": f"u{number}", "message": "Is there any news today?"})
        lines.append(f"{world}/npcs/simao/interact\t{body}\n")
    (service.folder / "messages").write_text("".join(lines))
    return service.folder / "messages"


def pgbench(url: str, connections: int) -> float:
    command = [program("pgbench"), "-n", "-Mprepared", f"-c{connections}", "-T3", f"-f{HERE / 'message.sql'}", url]
    text = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
    return float(re.findall(r"tps = ([\d.]+)", text)[0])


def database(_: Towns) -> Iterator[Figure]:
    for worlds in (1, CONNECTIONS, RESIDENTS):
        with Postgres(is_durable=True) as server, node(url := server.new_database()) as service:
            create(service, worlds)
            messages = messages_to(service, worlds)
            # A world uses one connection at a time.
            ours, theirs = medians(
                (wrk(service.url, RESIDENTS, 3, messages).rate, pgbench(url, min(worlds, CONNECTIONS)))
                for _ in range(ROUNDS)
            )
        detail = f"{ours:,.0f}/s, {theirs:,.0f}/s"
        yield Figure(f"Stored chat in {worlds}, to pgbench", ours / theirs, detail, at_least=1.5)


def forwarding(_: Towns) -> Iterator[Figure]:
    with Postgres(is_durable=True) as server, node(url := server.new_database()) as owner:
        create(owner, 1)
        messages = messages_to(owner, 1)
        with node(url) as other:
            for name, path, posts in (("A read", "/worlds/w0/world-npcs/npcs/ines", None), ("A message", "", messages)):
                direct, passed = medians(
                    [1e6 / wrk(each.url + path, 1, 2, posts).rate for each in (owner, other)] for _ in range(ROUNDS)
                )
                detail = f"{passed:.0f} µs, {direct:.0f} µs"
                yield Figure(f"{name} through another node", passed / direct, detail, at_most=2.5)


def seconds_until_moved(service: Service, old_owner: str, since: float, world: str) -> float:
    while True:
        with contextlib.suppress(RuntimeError):
            service.text("POST", f"/worlds/{world}/world-npcs/residents/kim/account", {"credits": 1})
            if json.loads(service.text("GET", f"/worlds/{world}"))["node"] not in (old_owner, None):
                return time.monotonic() - since
        time.sleep(0.02)


def takeover(_: Towns) -> Iterator[Figure]:
    for name, stop, most in (("killed", signal.SIGKILL, 12), ("drained", signal.SIGTERM, 1)):
        with Postgres(is_durable=True) as server, contextlib.ExitStack() as stack:
            url = server.new_database()
            leaving, staying, _third = (stack.enter_context(node(url)) for _ in range(3))
            time.sleep(1.5)  # For each to learn of the others.
            create(staying, 200)
            for_each_world(staying, 200, "PUT", "/world-npcs/residents/kim/presence", AT_THE_PORT)
            listed = json.loads(staying.text("GET", "/worlds?limit=200"))["worlds"]
            worlds = [world["worldId"] for world in listed if world["node"] == leaving.url]
            since = time.monotonic()
            os.kill(leaving.process.pid, stop)
            with ThreadPoolExecutor(16) as pool:
                seconds = max(pool.map(functools.partial(seconds_until_moved, staying, leaving.url, since), worlds))
        yield Figure(f"Seconds for a {name} node's worlds", seconds, f"the last of {len(worlds)}", at_most=most)
