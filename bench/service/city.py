"""The rows on one great city: an open map, a million people, and what holds a request up."""

import contextlib
import http.client
import itertools
import json
import threading
import time
from collections.abc import Iterator
from pathlib import Path

from figures import ROUNDS, Figure, Towns, medians
from stand import AUTHORIZATION, DAY_MS, Service, made_town, output_of, scratch_folder, serving, simulate

MILLION = 1_000_000


def action_ns(summary: dict[str, float]) -> float:
    return summary["runMs"] * 1e6 / summary["actions"]


def open_map(towns: Towns) -> Iterator[Figure]:
    world = made_town(10_000, 100)
    ours, districts = medians([action_ns(simulate(each)) for each in (world, towns.small)] for _ in range(ROUNDS))
    detail = f"{ours:,.0f} ns, {districts:,.0f} ns"
    yield Figure("An action, open map to districts", ours / districts, detail, at_most=15)


def routes(_: Towns) -> Iterator[Figure]:
    world = made_town(1, 200)
    ours, boost, blocked, block_ms = medians(
        list(map(float, output_of("bench_routes", world).split())) for _ in range(ROUNDS)
    )
    yield Figure(
        "Boost's A*, to a route",
        boost / ours,
        f"{boost:,.0f} µs, {ours:,.0f} µs; {blocked:,.0f} µs past a block, which took {block_ms:.1f} ms",
        at_least=10,
    )


def million(towns: Towns) -> Iterator[Figure]:
    world = made_town(MILLION)
    rounds = []
    for _ in range(3):
        city, large = simulate(world), simulate(towns.large)
        rounds.append((action_ns(city), action_ns(large), city["loadMs"], large["loadMs"]))
    city_ns, large_ns, city_ms, large_ms = medians(rounds)
    yield Figure("An action, a million to 100,000", city_ns / large_ns, f"{city_ns:,.0f} ns, {large_ns:,.0f} ns", 1.5)
    yield Figure("Loading, a million to 100,000", city_ms / large_ms, f"{city_ms:,.0f} ms, {large_ms:,.0f} ms", 11)
    with serving(world, "2026-03-05T03:00", TIME_SCALE=0) as service:
        service.time(advanceMs=DAY_MS)
        running = service.process.memory_bytes("VmRSS")
        service.text("POST", "/reload")
        peak = service.process.memory_bytes("VmHWM")
    yield Figure("KB for each of a million", running / MILLION / 1000, "after a day", at_most=2)
    yield Figure("  At a reload's peak", peak / MILLION / 1000, "", at_most=3)


def longest_wait_ms(service: Service, path: str, body: object) -> tuple[float, float]:
    """Of the reads and presences that another client makes during the call and after it; and the call's own time."""
    view = service.get("/npcs/npc777")
    presence = json.dumps({key: view[key] for key in ("mapId", "x", "y")})
    calls = [("GET", "/npcs/npc777", None), ("PUT", "/residents/u1/presence", presence)]
    waits, done = [], threading.Event()

    def probe() -> None:
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", service.port)) as link:
            for method, target, text in itertools.takewhile(lambda _: not done.wait(0.0005), itertools.cycle(calls)):
                start = time.perf_counter()
                link.request(method, "/world-npcs" + target, text, {"Authorization": AUTHORIZATION})
                response = link.getresponse()
                response.read()
                waits.append((time.perf_counter() - start, response.status))

    prober = threading.Thread(target=probe)
    prober.start()
    start = time.perf_counter()
    service.text("POST", path, body)
    took = time.perf_counter() - start
    time.sleep(1.5)  # For whatever the call has left to do.
    done.set()
    prober.join()
    if any(status >= 300 for _, status in waits):
        raise RuntimeError(f"a request was refused during {path}")
    return max(waits)[0] * 1000, took * 1000


def two_editions(world: Path) -> list[str]:
    """The second has a node, a place and an NPC before all the others, so that every one of those is numbered anew."""
    town = json.loads(world.read_bytes()) | {"clock": {"dayLengthMinutes": 1440}}
    first = json.dumps(town)
    nodes = town["maps"][0]["nodes"]
    town["maps"][0]["edges"].append(["n_new", nodes[0]["id"]])
    nodes.insert(0, {"id": "n_new", "x": -200, "y": -200})
    town["locations"].insert(0, {"id": "p_new", "name": "New Place", "nodes": ["n_new"]})
    town["npcs"].insert(0, {"id": "npc_new", "name": "Newcomer", "home": "p_new", "maps": [town["maps"][0]["id"]]})
    return [first, json.dumps(town)]


def stalls(towns: Towns) -> Iterator[Figure]:
    editions, waits, times = two_editions(towns.large), [], []
    with scratch_folder() as folder:
        world = folder / "world.json"
        world.write_text(editions[0])
        with serving(world, "2026-03-05T06:00") as service:
            service.time(advanceMs=DAY_MS // 4)
            for turn in range(1, ROUNDS + 1):
                world.write_text(editions[turn % 2])
                calls = [
                    ("/notices", {"noticeId": f"rain{turn}", "text": "Heavy rain.", "tags": ["rain"]}),
                    ("/clock", {"paused": turn % 2 == 1}),
                    ("/clock", {"skipTo": f"2026-03-{5 + turn:02}T{10 + turn}:30"}),
                    ("/reload", None),
                ]
                waited, took = zip(*(longest_wait_ms(service, path, body) for path, body in calls))
                waits.append(waited)
                times.append(took)
    notice, *others = medians(waits)
    for name, wait, own in zip(("pause", "skip", "reload"), others, medians(times)[1:]):
        detail = f"{wait:.1f} ms, {notice:.1f} ms; the call took {own:,.0f} ms"
        yield Figure(f"Longest wait in a {name}, to a notice", wait / notice, detail, at_most=3)
