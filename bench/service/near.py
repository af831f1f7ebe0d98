"""The row of what a player is sent who sees only the NPCs near them."""

import cmath
import contextlib
import json
import random
import socket
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from figures import Figure, Towns
from stand import Service, scratch_folder, serving, token

SIDE, SPACING, PITCH, NPCS_EACH = 6, 150, 1500, 100
TAGS = ("private",) * 4 + ("work", "work", "food", "social", "leisure")
CENTER = (SIDE - 1) * SPACING / 2
# From anywhere on the player's round it takes in their whole quarter, and nothing of the next.
VIEW_RADIUS, ROUND = 800, 150


def open_town(across: int) -> dict[str, Any]:
    """One map of quarters in a square, which roads join. Each has 100 NPCs who live and work in it."""
    nodes: list[dict[str, object]] = []
    edges, places, npcs = [], [], []
    for quarter in range(across * across):
        chance = random.Random(quarter)
        for x, y in ((x, y) for x in range(SIDE) for y in range(SIDE)):
            at = {"x": quarter % across * PITCH + x * SPACING, "y": quarter // across * PITCH + y * SPACING}
            nodes.append({"id": f"n{quarter}_{x}_{y}", **at})
            edges += [
                [f"n{quarter}_{x}_{y}", f"n{quarter}_{a}_{b}"] for a, b in ((x - 1, y), (x, y - 1)) if a >= 0 <= b
            ]
        if quarter % across:
            edges.append([f"n{quarter}_0_0", f"n{quarter - 1}_{SIDE - 1}_0"])
        if quarter >= across:
            edges.append([f"n{quarter}_0_0", f"n{quarter - across}_0_{SIDE - 1}"])
        for number, tag in enumerate(TAGS):
            spots = [f"n{quarter}_{number % 3 * 2 + x}_{number // 3 * 2 + y}" for x in (0, 1) for y in (0, 1)]
            places.append(
                {"id": f"p{quarter}_{number}", "name": f"Place {quarter} {number}", "tags": [tag], "nodes": spots}
            )
        for number in range(NPCS_EACH):
            home, work = chance.randrange(4), chance.choice((4, 5))
            stops = [(0, home, "sleep"), (7, 6, "eat"), (8, work, "work"), (12, 6, "eat"), (13, work, "work")]
            stops += [(17, 7, "social"), (19, 8, "leisure"), (22, home, "sleep")]
            ends = [hour for hour, _, _ in stops[1:]] + [24]
            routine = [
                {"start": f"{hour:02}:00", "end": f"{end:02}:00", "location": f"p{quarter}_{place}", "kind": kind}
                for (hour, place, kind), end in zip(stops, ends)
            ]
            who = {"id": f"npc{quarter}_{number}", "name": f"Citizen {quarter} {number}", "routine": routine}
            npcs.append(who | {"home": f"p{quarter}_{home}", "work": f"p{quarter}_{work}"})
    maps = [{"id": "city", "nodes": nodes, "edges": edges}]
    return {"format": 1, "id": "open", "maps": maps, "locations": places, "npcs": npcs}


class Player:
    """A WebSocket that counts what it is sent."""

    def __init__(self, service: Service) -> None:
        self.socket = socket.create_connection(("127.0.0.1", service.gateway_port))
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.socket.sendall(
            b"GET /world-npcs/ws HTTP/1.1\r\nHost: bench\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
            b"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
        )
        self.stream, self.bytes, self.most_npcs = self.socket.makefile("rb"), 0, 0
        while self.stream.readline().strip():
            pass
        self.send(json.dumps({"type": "login", "token": token("player")}))

    def close(self) -> None:
        self.stream.close()
        self.socket.close()

    def send(self, text: str) -> None:
        size = bytes([0x80 | len(text)]) if len(text) < 126 else b"\xfe" + struct.pack("!H", len(text))
        self.socket.sendall(b"\x81" + size + bytes(4) + text.encode())

    def read_all(self) -> None:
        self.send('{"type": "ping"}')
        while True:
            size = self.stream.read(2)[1]
            if size >= 126:
                size = int.from_bytes(self.stream.read(2 if size == 126 else 8))
            message = json.loads(self.stream.read(size))
            if message["type"] == "pong":
                return
            if message["type"] == "npc_interaction_error":
                raise RuntimeError(message["message"])
            self.bytes += size
            self.most_npcs = max(self.most_npcs, len(message.get("npcs", ())))


def place(step: int, **more: int) -> dict[str, Any]:
    at = complex(CENTER, CENTER) + cmath.rect(ROUND, step / 10)
    return {"mapId": "city", "x": round(at.real), "y": round(at.imag), **more}


def a_day(world: Path, **view: int) -> tuple[int, float]:
    """The bytes that a player is sent from noon to noon, and the service's CPU seconds for one of their presences."""
    with serving(world, "2026-03-05T12:00", TIME_SCALE=0) as service, contextlib.closing(Player(service)) as player:
        for step in range(24 * 12):
            service.text("PUT", "/residents/player/presence", place(step, **view))
            service.time(advanceMs=300_000)
            player.read_all()
        if player.most_npcs != NPCS_EACH:
            raise RuntimeError(f"the player saw {player.most_npcs} NPCs")
        sent, before = player.bytes, service.process.cpu_seconds()
        steps = [{"userId": "player", **place(step, viewRadius=VIEW_RADIUS)} for step in range(5000)]
        for _ in range(8):
            service.text("POST", "/presence", {"residents": steps})
            player.read_all()
        return sent, (service.process.cpu_seconds() - before) / (8 * len(steps))


def near(_: Towns) -> Iterator[Figure]:
    with scratch_folder() as folder:
        for across in (1, 10):
            (folder / f"{across}.json").write_text(json.dumps(open_town(across)))
        (ours, our_cpu), (alone, its_cpu) = a_day(folder / "10.json", viewRadius=VIEW_RADIUS), a_day(folder / "1.json")
    yield Figure("Bytes for 100 of 10,000, to 100 alone", ours / alone, f"{ours:,}, {alone:,} in a day", at_most=1.5)
    yield Figure(
        "  CPU for a presence", our_cpu / its_cpu, f"{our_cpu * 1e6:.1f} µs, {its_cpu * 1e6:.1f} µs", at_most=2
    )
