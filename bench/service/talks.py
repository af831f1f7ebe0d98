"""The row of chat through a model, between those who have long known each other."""

import json
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from figures import ROUNDS, Figure, Towns, medians
from stand import BUILD, Service, output_of, running, scratch_folder, started, wrk

PAIRS, TURNS, CONNECTIONS, SECONDS = 1000, 2000, 32, 3
MESSAGES_IN_A_ROUND = 20 * PAIRS


def stand_residents(service: Service, prefix: str) -> list[tuple[str, str]]:
    """Gives the pairs: each resident stands by an NPC, as bench_long_talks has them."""
    views = service.get("/npcs?limit=1000")["npcs"]
    pairs = [(views[number % len(views)], f"{prefix}{number}") for number in range(PAIRS)]
    moves = [{"userId": user, **{key: view[key] for key in ("mapId", "x", "y")}} for view, user in pairs]
    service.text("POST", "/presence", {"residents": moves})
    return [(f"/npcs/{view['npcId']}/interact", user) for view, user in pairs]


def one_message_each(service: Service, prefix: str, messages: list[str]) -> float:
    """The CPU seconds of each."""

    def say(pair: tuple[str, str], message: str) -> None:
        service.text("POST", pair[0], {"userId": pair[1], "message": message})

    pairs, before = stand_residents(service, prefix), service.process.cpu_seconds()
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(say, pairs, messages))
    return (service.process.cpu_seconds() - before) / PAIRS


def a_round(service: Service, prefix: str, messages: list[str]) -> tuple[float, float]:
    """Messages a second, from each pair in turn, and the CPU seconds of each."""
    pairs, posts = stand_residents(service, prefix), service.folder / "messages"
    posts.write_text(
        "".join(
            f"/world-npcs{path}\t{json.dumps({'userId': user, 'message': message})}\n"
            for (path, user), message in zip(pairs * (len(messages) // PAIRS), messages)
        )
    )
    before = service.process.cpu_seconds()
    load = wrk(service.url, CONNECTIONS, SECONDS, posts)
    return load.rate, (service.process.cpu_seconds() - before) / load.requests


def compare(world: Path, old_folder: Path, new_folder: Path, messages: list[str]) -> Iterator[Figure]:
    with running(BUILD / "bench_instant_model") as model:
        settings = {
            "WORLD": world,
            "START_TIME": "2026-03-05T10:30",
            "TIME_SCALE": 0,
            "SOCIAL_ENABLED": False,
            "PLANNER_URL": f"http://127.0.0.1:{model.number()}/v1",
            "PLANNER_API_KEY": "bench",
            "PLANNER_MODEL": "stand-in",
            "MODEL_CONCURRENCY": 2 * CONNECTIONS,
            "DAILY_TOKEN_BUDGET": 0,
            "RESIDENT_DAILY_TOKENS": 0,
        }
        with started(old_folder, **settings) as old, started(new_folder, **settings) as new:
            first, new_first = one_message_each(old, "u", messages), one_message_each(new, "first", messages)
            rounds = []
            for number in range(1, ROUNDS + 1):
                some = messages[number * MESSAGES_IN_A_ROUND :][:MESSAGES_IN_A_ROUND]
                rounds.append(a_round(old, "u", some) + a_round(new, f"round{number}_", some))
            more_bytes = old.process.memory_bytes("VmRSS") - new.process.memory_bytes("VmRSS")
            for status in (old.get("/status"), new.get("/status")):
                if sum(each["count"] for each in status["fallbacks"]) > status["model"]["calls"] / 100:
                    raise RuntimeError(f"the model did not write the replies: {status['fallbacks']}")
    rate, cpu, new_rate, new_cpu = medians(rounds)
    yield Figure(
        "Chat of long standing, to new",
        rate / new_rate,
        f"{rate:,.0f}/s, {new_rate:,.0f}/s; {cpu * 1e6:,.0f} µs of CPU, {new_cpu * 1e6:,.0f} µs",
        at_least=0.5,
    )
    detail = f"{first * 1e3:.1f} ms, {new_first * 1e3:.1f} ms"
    yield Figure("  CPU for a pair's first after a start", first / new_first, detail)
    yield Figure("  MB more memory", more_bytes / 1e6, f"for {PAIRS * TURNS:,} turns", at_most=300)


def talks(towns: Towns) -> Iterator[Figure]:
    town = json.loads(towns.one_map.read_bytes())
    town["npcs"] = [npc | {"planning": "routine"} for npc in town["npcs"]]
    with scratch_folder() as old, scratch_folder() as new:
        (old / "world.json").write_text(json.dumps(town))
        sizes = len(town["npcs"]), PAIRS, TURNS, (ROUNDS + 1) * MESSAGES_IN_A_ROUND
        messages = output_of("bench_long_talks", old / "state.db", town["id"], *sizes).splitlines()
        yield from compare(old / "world.json", old, new, messages)
