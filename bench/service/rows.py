#!/usr/bin/env python3
"""Measures the real program, each row beside its baseline. docs/performance.md explains them."""

import argparse
import json
import math
import re
import resource
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median

from city import million, open_map, routes, stalls
from figures import ROUNDS, Figure, Towns, medians
from fleet import database, forwarding, takeover
from matches import begin_matches, check_work
from near import near
from rush import SECONDS, slow_model, talk
from society import party as hold_party
from society import Step, rumors, run_script
from stand import BUILD, DAY_MS, HERE, Service, made_town, output_of, running, serving, simulate, token, wrk
from talks import talks
from worlds import awake, edit, neighbours, sleepers, wake


def day(towns: Towns) -> Iterator[Figure]:
    npcs = len(json.loads(towns.large.read_bytes())["npcs"])
    rounds = []
    for _ in range(ROUNDS):
        small, large, social = simulate(towns.small), simulate(towns.large), simulate(towns.large, encounters=True)
        actions = int(large["actions"])
        rounds.append(
            (
                small["runMs"] * 1e6 / small["actions"],
                large["runMs"] * 1e6 / actions,
                social["runMs"] * 1e6 / actions,
                float(output_of("bench_bare_queue", npcs, actions)) * 1e6 / actions,
                large["loadMs"],
                float(output_of("bench_bare_parse", towns.large)),
            )
        )
    small_ns, large_ns, social_ns, timer_ns, load_ms, parse_ms = medians(rounds)
    yield Figure(
        "A day, to a bare queue",
        large_ns / timer_ns,
        f"{large_ns:,.0f} ns an action, {timer_ns:,.0f} ns a timer, {actions:,} actions",
        at_most=6,
    )
    yield Figure("An action, large town to small", large_ns / small_ns, f"{small_ns:,.0f} ns in the small", at_most=1.5)
    yield Figure("Encounters on, to off", social_ns / large_ns, f"{social_ns:,.0f} ns", at_most=2)
    yield Figure("Loading, to a bare parse", load_ms / parse_ms, f"{load_ms:,.0f} ms, {parse_ms:,.0f} ms", at_most=2)


def happenings(towns: Towns) -> Iterator[Figure]:
    npcs = len(json.loads(towns.large.read_bytes())["npcs"])
    scripts: list[list[Step]] = [[], rumors(towns.large, 1), rumors(towns.large, 100)]
    times = medians(
        [run_script(towns.large, "2026-03-05T00:00", 1, steps, "--quiet").run_ms for steps in scripts] for _ in range(3)
    )
    resident, beliefs = [], []
    for steps in scripts:
        with serving(towns.large, "2026-03-05T00:00", TIME_SCALE=0) as service:
            ids = [json.loads(service.text("POST", step["path"], step["body"]))["happeningId"] for step in steps]
            service.time(advanceMs=DAY_MS)
            resident.append(service.process.memory_bytes("VmRSS"))
            beliefs.append(sum(len(service.get(f"/happenings/{id}")["knowers"]) for id in ids))
    for row, name in ((1, "100 happenings, to none"), (2, "The same, known all over town")):
        yield Figure(name, times[row] / times[0], f"{times[row]:,.0f} ms, {times[0]:,.0f} ms", at_most=2)
        more_kb = (resident[row] - resident[0]) / npcs / 1000
        yield Figure("  KB more an NPC", more_kb, f"{beliefs[row]:,} beliefs", at_most=1)


def party(towns: Towns) -> Iterator[Figure]:
    if not towns.smallville:
        print("The party needs --smallville")
        return
    seeds = range(1, 22)
    runs = [hold_party(towns.smallville, seed, 8, True) for seed in seeds]
    heard, came, tied = medians(runs)
    idle = median(hold_party(towns.smallville, seed, 1, False)[0] for seed in seeds)

    def spread(column: int) -> str:
        return f"from {min(run[column] for run in runs)} to {max(run[column] for run in runs)}"

    yield Figure("Heard of the party", heard, f"{spread(0)}; {tied:.0%} of pairs have met or are tied", at_least=16)
    yield Figure("Came to it", came, spread(1), at_least=8)
    yield Figure("  Of those who heard", came / heard, "", at_most=0.99)
    yield Figure("Heard at importance 1, to 8", idle / heard, f"{idle} people", at_most=1 / 3)


def messages_to(service: Service) -> Path:
    """Stands 64 residents, each beside an NPC of their own."""
    lines = []
    views = [view for view in service.get("/npcs?limit=200")["npcs"] if view["activeAction"]["kind"] == "perform"]
    for number, view in enumerate(views[:64]):
        service.text("PUT", f"/residents/u{number}/presence", {key: view[key] for key in ("mapId", "x", "y")})
        body = json.dumps({"userId": f"u{number}", "message": "Is there any news today?"})
        lines.append(f"/world-npcs/npcs/{view['npcId']}/interact\t{body}\n")
    (service.folder / "messages").write_text("".join(lines))
    return service.folder / "messages"


def memory(towns: Towns) -> Iterator[Figure]:
    with serving(towns.large, "2026-03-05T03:00", TIME_SCALE=0, STORED_TURNS=5000) as service:
        npcs = service.get("/status")["npcCount"]
        resident, stored = [], []
        for _ in range(30):
            wrk(service.url, 64, 1, messages_to(service))
            service.time(advanceMs=DAY_MS)
            resident.append(service.process.memory_bytes("VmRSS"))
            stored.append(sum(file.stat().st_size for file in service.folder.glob("state.db*")))
        peak = service.process.memory_bytes("VmHWM")
    yield Figure("KB an NPC, running", max(resident) / npcs / 1000, f"{max(resident) / 1e6:.0f} MB at most", at_most=4)
    yield Figure("KB an NPC, at the peak", peak / npcs / 1000, f"{peak / 1e6:.0f} MB", at_most=8)
    for name, sizes in (("Memory", resident), ("State file", stored)):
        yield Figure(
            f"{name}, day 30 to day 10",
            sizes[29] / sizes[9],
            ", ".join(f"{sizes[day - 1] / 1e6:.1f}" for day in (1, 10, 20, 30)) + " MB",
            at_most=1.05,
        )


def reads(towns: Towns) -> Iterator[Figure]:
    with serving(towns.large, "2026-03-05T10:30") as service:
        path = "/npcs/" + service.get("/npcs?limit=1")["npcs"][0]["npcId"]
        with running(BUILD / "bench_bare_http", service.text("GET", path)) as bare:
            urls = (f"{service.url}/world-npcs{path}", f"http://127.0.0.1:{bare.number()}/")
            ours, theirs = medians([wrk(url, 64, 3).rate for url in urls] for _ in range(ROUNDS))
    yield Figure("GET /npcs/{id}, to fixed bytes", ours / theirs, f"{ours:,.0f}/s, {theirs:,.0f}/s", at_least=0.6)


def chat(towns: Towns) -> Iterator[Figure]:
    with serving(towns.one_map, "2026-03-05T10:30") as service:
        messages = messages_to(service)
        rounds = []
        for _ in range(ROUNDS):
            before = service.process.cpu_seconds()
            load = wrk(service.url, 64, 3, messages)
            used = (service.process.cpu_seconds() - before) / load.requests
            rounds.append((load.rate, used, float(output_of("bench_bare_commits", service.folder / "bare.db", 3))))
    ours, cpu, theirs = medians(rounds)
    detail = f"{ours:,.0f}/s, {theirs:,.0f}/s; {cpu * 1e6:.0f} µs of CPU a message"
    yield Figure("Stored chat, to a commit each", ours / theirs, detail, at_least=1.5)


def gateway(towns: Towns) -> Iterator[Figure]:
    clients, bursts, sent = 5000, [], 0
    with serving(towns.one_map, "2026-03-05T07:59:59", TIME_SCALE=0) as service:
        presence = json.dumps({"type": "presence", "mapId": service.get("/npcs")["npcs"][0]["mapId"], "x": 0, "y": 0})
        logins = service.folder / "logins"
        logins.write_text(
            "".join(
                json.dumps({"type": "login", "token": token(f"u{number}")}) + f"\t{presence}\n"
                for number in range(clients)
            )
        )
        with running(BUILD / "bench_audience", service.gateway_port, logins) as audience:
            audience.tell(2 * clients)  # Each one's login_ok and snapshot.
            before, cursor, cpu = audience.number(), service.get("/events")["next"], service.process.cpu_seconds()
            # In steps this short, and with each delivered before the next, no more pile up than in real time.
            for _ in range(1200):
                service.time(advanceMs=50)
                page = service.get(f"/events?after={cursor}")
                cursor, sent = page["next"], sent + len(page["events"])
                bursts.append(
                    [json.dumps(event, separators=(",", ":"), ensure_ascii=False) for event in page["events"]]
                )
                audience.tell(before + sent * clients)
                audience.number()
            ours = sent * clients / (service.process.cpu_seconds() - cpu)
        logins.write_text("\n" * clients)
        with (
            running("node", HERE / "bare_ws.js") as node,
            running(BUILD / "bench_audience", node.number(), logins) as audience,
        ):
            audience.tell(0)
            delivered, cpu = audience.number(), node.cpu_seconds()
            for burst in filter(None, bursts):
                node.tell("\n".join(burst))
                audience.tell(delivered + len(burst) * clients)
                delivered = audience.number()
            theirs = delivered / (node.cpu_seconds() - cpu)
    yield Figure(
        "Gateway deliveries, to Node's ws",
        ours / theirs,
        f"{ours:,.0f}, {theirs:,.0f} a CPU second; {sent} events in {sum(map(bool, bursts))} bursts",
        at_least=1.5,
    )


def latency(towns: Towns) -> Iterator[Figure]:
    with serving(towns.large, "2026-03-05T03:00", TIME_SCALE=60) as service:
        url = f"{service.url}/world-npcs/npcs/" + service.get("/npcs?limit=1")["npcs"][0]["npcId"]
        loads = {}
        for start in ("03:00", "07:59", "23:59"):
            runs = []
            for date in range(5, 5 + ROUNDS):
                service.time(now=f"2026-03-{date:02}T{start}", timeScale=0)
                service.time(advanceMs=1)
                service.time(timeScale=60)
                runs.append(wrk(url, 8, 3))
            loads[start] = median(run.p99_ms for run in runs), max(run.longest_ms for run in runs)
    for name, start in (("midnight", "23:59"), ("08:00", "07:59")):
        (p99, longest), quiet = loads[start], loads["03:00"][0]
        yield Figure(
            f"p99 across {name}, to 03:00",
            p99 / quiet,
            f"{p99:.2f} ms, {quiet:.2f} ms; the longest {longest:.0f} ms",
            at_most=20,
        )


def directors(towns: Towns) -> Iterator[Figure]:
    with serving(towns.one_map, "2026-03-05T10:30") as service, running(BUILD / "bench_bare_http", "{}") as bare:
        ticks, urls = begin_matches(service), (service.url, f"http://127.0.0.1:{bare.number()}")
        served, parsed = zip(*([wrk(url, 32, 3, ticks) for url in urls] for _ in range(ROUNDS)))
        check_work(service, sum(load.requests for load in served))
    ours, theirs = (median(load.rate for load in loads) for loads in (served, parsed))
    yield Figure("Director ticks, to a bare parse", ours / theirs, f"{ours:,.0f}/s, {theirs:,.0f}/s", at_least=0.5)


def walking_cpu(world: Path, are_followed: bool) -> float:
    """The CPU seconds of half a minute in which 1,000 residents walk about, and each is placed ten times a second."""
    with serving(world, "2026-03-05T10:30", TIME_SCALE=0, SOCIAL_ENABLED=False) as service:
        views = service.get("/npcs?limit=1000")["npcs"]

        def place(second: float) -> None:
            x, y = 200 * math.sin(second / 2), 200 - 200 * math.cos(second / 2)
            moves = [
                {"userId": f"u{number}", "mapId": view["mapId"], "x": round(view["x"] + x), "y": round(view["y"] + y)}
                for number, view in enumerate(views)
            ]
            service.text("POST", "/presence", {"residents": moves})

        place(0)
        for number, view in enumerate(views if are_followed else []):
            service.text("POST", f"/npcs/{view['npcId']}/errands", {"follow": f"u{number}", "title": "Following"})
        before = service.process.cpu_seconds()
        for step in range(300):
            place(step / 10)
            service.time(advanceMs=100)
        used = service.process.cpu_seconds() - before
        walking = sum(view["activeAction"]["kind"] == "walk" for view in service.get("/npcs?limit=1000")["npcs"])
        if are_followed and walking < len(views) / 2:
            raise RuntimeError(f"only {walking} followers are walking")
        return used


def followers(towns: Towns) -> Iterator[Figure]:
    alone, followed = medians([walking_cpu(towns.small, each) for each in (False, True)] for _ in range(ROUNDS))
    yield Figure(
        "1,000 followers, to the presences",
        (followed - alone) / alone,
        f"{followed:.2f} CPU seconds with them, {alone:.2f} without",
        at_most=3,
    )


def overload(towns: Towns) -> Iterator[Figure]:
    settings = {"TIME_SCALE": 0, "DAILY_TOKEN_BUDGET": 0, "RESIDENT_DAILY_TOKENS": 0}
    for players, period in ((500, 60), (4, 1)):
        with slow_model() as model, serving(towns.one_map, "2026-03-05T10:30", **settings, **model.settings) as service:
            replies = talk(service, players, period)
        answered, calls = [reply for reply in replies if reply.by_model], model.purposes.count("dialogue")
        ours, capacity = sum(reply.came_at <= SECONDS for reply in answered), model.replies_a_second() * SECONDS
        stock = [reply.took for reply in replies if not reply.by_model]
        yield Figure(
            f"Replies to {players} players, to capacity",
            ours / capacity,
            f"{ours}, {capacity:.0f}; {len(model.purposes) - calls} background calls",
            at_least=0.85,
        )
        yield Figure("  Their calls wasted", 1 - len(answered) / calls, f"{calls} calls", at_most=0.05)
        yield Figure(
            "  Their stock lines within 0.25 s",
            sum(took <= 0.25 for took in stock) / len(stock),
            f"{len(stock)} lines, in a median of {median(stock) * 1000:.0f} ms",
            at_least=0.95,
        )


def recall(_: Towns) -> Iterator[Figure]:
    for name, detail, ratio in re.findall(r"(\w+) recall: (.*), ([\d.]+)x", output_of("bench_recall_speed")):
        yield Figure(f"A {name} recall, crowded to alone", float(ratio), detail, at_most=2)


def dream(_: Towns) -> Iterator[Figure]:
    scenes = output_of("bench_scenes")
    alone, littered = map(int, re.findall(r"(\d+) timers", scenes))
    yield Figure("Timers with props at rest, to none", littered / alone, f"{littered:,} in a day", at_most=1)
    detail, ratio = re.findall(r"120 Hz +(.*), ratio ([\d.]+)", scenes)[0]
    yield Figure("An economy at 120 Hz, to asleep", float(ratio), detail, at_least=20)
    for detail, ratio in re.findall(r"(.*?) +120 Hz.*ratio (\d+)", output_of("bench_dream")):
        yield Figure("Programs at 120 Hz, to asleep", float(ratio), detail, at_least=20)


ROWS: dict[str, Callable[[Towns], Iterator[Figure]]] = {
    row.__name__: row
    for row in (
        day,
        open_map,
        routes,
        million,
        stalls,
        happenings,
        party,
        memory,
        reads,
        chat,
        talks,
        followers,
        overload,
        gateway,
        near,
        latency,
        recall,
        directors,
        dream,
        awake,
        sleepers,
        wake,
        neighbours,
        edit,
        database,
        forwarding,
        takeover,
    )
}


def main() -> int:
    parser = argparse.ArgumentParser("scripts/bench", description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"any of {', '.join(ROWS)} (default: all)")
    parser.add_argument("--small", type=Path, help="a world file in place of the town of 10,000")
    parser.add_argument("--large", type=Path, help="a world file in place of the town of 100,000")
    parser.add_argument("--smallville", type=Path, help="the town of Generative Agents with its ties, for the party")
    arguments = parser.parse_args()
    if unknown := set(arguments.rows) - ROWS.keys():
        parser.error(f"there is no row {unknown.pop()}")
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    towns = Towns(
        made_town(250),
        arguments.small or made_town(10_000),
        arguments.large or made_town(100_000),
        arguments.smallville,
    )
    all_met = True
    for name in arguments.rows or ROWS:
        for figure in ROWS[name](towns):
            print(figure, flush=True)
            all_met &= figure.is_met()
    return 0 if all_met else 1


if __name__ == "__main__":
    sys.exit(main())
