"""The rows of a service that hosts many worlds, each of them harbor."""

import contextlib
import http.client
import json
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median

from figures import ROUNDS, Figure, Towns, medians
from stand import AUTHORIZATION, Service, scratch_folder, serving, started, wrk

AT_THE_PORT = {"mapId": "port", "x": 840, "y": 220}


def timed_ms(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - began)


def hosting(folder: Path, **settings: object) -> contextlib.AbstractContextManager[Service]:
    return started(folder, DATA=folder / "data", **settings)


def for_each_world(service: Service, count: int, method: str, path: str, body: object) -> None:
    """On 32 connections, so that many share a commit."""

    def send(first: int) -> None:
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", service.port)) as link:
            for number in range(first, count, 32):
                link.request(method, f"/worlds/w{number}{path}", json.dumps(body), {"Authorization": AUTHORIZATION})
                response = link.getresponse()
                if (text := response.read()) and response.status >= 300:
                    raise RuntimeError(text.decode())

    with ThreadPoolExecutor(32) as pool:
        list(pool.map(send, range(32)))


def create(service: Service, count: int) -> None:
    for_each_world(service, count, "PUT", "", {"template": "harbor"})


def awake(_: Towns) -> Iterator[Figure]:
    worlds, processes, settling_seconds = 2000, 50, 40
    with contextlib.ExitStack() as stack:
        alone = [stack.enter_context(started(stack.enter_context(scratch_folder()))) for _ in range(processes)]
        for service in alone:
            service.text("PUT", "/residents/kim/presence", AT_THE_PORT)
        time.sleep(settling_seconds)
        each = median(service.process.proportional_bytes() for service in alone)
    with scratch_folder() as folder, hosting(folder) as service:
        create(service, worlds)
        for_each_world(service, worlds, "PUT", "/world-npcs/residents/kim/presence", AT_THE_PORT)
        cpu_before = service.process.cpu_seconds()
        time.sleep(settling_seconds)
        cores = (service.process.cpu_seconds() - cpu_before) / settling_seconds
        ours, threads = service.process.proportional_bytes() / worlds, service.process.threads()
    detail = f"{ours / 1000:,.0f} KB, {each / 1000:,.0f} KB; {cores:.2f} cores in all"
    yield Figure("An awake world's memory, to a process", ours / each, detail, at_most=0.2)
    yield Figure("  Threads for 2,000", threads, "", at_most=40)


def start_and_call_ms(folder: Path) -> tuple[float, float]:
    began = time.perf_counter()
    with hosting(folder) as service:
        start_ms = 1000 * (time.perf_counter() - began)
        return start_ms, timed_ms(lambda: service.get("/worlds/w0/world-npcs/npcs/ines"))


def sleepers(_: Towns) -> Iterator[Figure]:
    with scratch_folder() as few, scratch_folder() as many:
        for folder, count in ((few, 1), (many, 100_000)):
            with hosting(folder) as service:
                create(service, count)
                service.get("/worlds/w0/world-npcs/status")
        rounds = [start_and_call_ms(many) + start_and_call_ms(few) for _ in range(3 * ROUNDS)]
    start, call, bare_start, bare_call = medians(rounds)
    yield Figure(
        "A start with 100,000 asleep, to one", start / bare_start, f"{start:.1f} ms, {bare_start:.1f} ms", at_most=2
    )
    yield Figure("  A call that wakes one", call / bare_call, f"{call:.1f} ms, {bare_call:.1f} ms", at_most=2)


def start_alone_ms(folder: Path) -> float:
    began = time.perf_counter()
    with started(folder) as service:
        service.get("/npcs/ines")
        return 1000 * (time.perf_counter() - began)


def wake(_: Towns) -> Iterator[Figure]:
    rounds = []
    with scratch_folder() as alone, scratch_folder() as folder, hosting(folder, WORLD_IDLE_MS=20) as service:
        create(service, 1)
        for _round in range(4 * ROUNDS):
            while service.get("/worlds/w0")["awake"]:
                time.sleep(0.01)
            baseline = start_alone_ms(alone)
            rounds.append((timed_ms(lambda: service.get("/worlds/w0/world-npcs/npcs/ines")), baseline))
    ours, theirs = medians(rounds[1:])
    yield Figure("Waking, to starting serve", ours / theirs, f"{ours:.1f} ms, {theirs:.1f} ms", at_most=0.2)


def neighbours(_: Towns) -> Iterator[Figure]:
    with scratch_folder() as folder, hosting(folder) as service:
        create(service, 3)
        service.text("PUT", "/worlds/w2/world-npcs/saves/s")
        posts = folder / "posts"
        posts.write_text(
            "".join(
                "/worlds/w1/world-npcs/npcs/simao/interact\t"
                f"{json.dumps({'userId': f'u{number}', 'message': 'Hello', 'presence': AT_THE_PORT})}\n"
                for number in range(64)
            )
        )

        def p99_ms() -> float:
            return wrk(service.url + "/worlds/w0/world-npcs/npcs/ines", 8, 3).p99_ms

        def disturbed_p99_ms() -> float:
            done = threading.Event()

            def keep_loading() -> None:
                while not done.wait(0.05):
                    service.text("POST", "/worlds/w2/world-npcs/saves/s/load")

            with ThreadPoolExecutor(2) as pool:
                flood, loads = pool.submit(wrk, service.url, 64, 4, posts), pool.submit(keep_loading)
                time.sleep(0.5)
                found = p99_ms()
                done.set()
                flood.result()
                loads.result()
            return found

        ours, quiet = medians((disturbed_p99_ms(), p99_ms()) for _ in range(ROUNDS))
    yield Figure("p99 beside a flood and loads, to quiet", ours / quiet, f"{ours:.2f} ms, {quiet:.2f} ms", at_most=5)


def edit(towns: Towns) -> Iterator[Figure]:
    home = json.loads(towns.large.read_bytes())["npcs"][0]["home"]
    with serving(towns.large, "2026-03-05T10:30", TIME_SCALE=0) as service:
        rounds = []
        for number in range(ROUNDS):
            reload_ms = timed_ms(lambda: service.text("POST", "/reload"))
            service.time(advanceMs=0)
            npc = {"name": "Newcomer", "home": home}
            rounds.append((timed_ms(lambda: service.text("PUT", f"/npcs/new{number}", npc)), reload_ms))
    ours, theirs = medians(rounds)
    yield Figure("Adding an NPC, to a reload, in %", 100 * ours / theirs, f"{ours:.1f} ms, {theirs:,.0f} ms", at_most=1)
