"""The work for the row of overload: a slow stand-in for a model, and more players than it can answer."""

import contextlib
import http.server
import json
import threading
import time
import uuid
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

from stand import Service

SLOTS, CALL_SECONDS, SECONDS = 4, 2.0, 120


class SlowModel(http.server.ThreadingHTTPServer):
    """Takes the same time over every call, and queues those that it has no slot for."""

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), SlowHandler)
        self.slots = threading.Semaphore(SLOTS)
        self.purposes: list[str] = []
        self.call_seconds: list[float] = []
        self.settings = {
            "PLANNER_URL": f"http://127.0.0.1:{self.server_port}/v1",
            "PLANNER_API_KEY": "bench",
            "PLANNER_MODEL": "stand-in",
        }

    def replies_a_second(self) -> float:
        """Its capacity, by the time that its calls really took."""
        return SLOTS * len(self.call_seconds) / sum(self.call_seconds)


class SlowHandler(http.server.BaseHTTPRequestHandler):
    server: SlowModel

    def log_message(self, *_: Any) -> None:
        pass

    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["Content-Length"]))
        self.server.purposes.append(self.headers["X-World-Npc-Purpose"])
        with self.server.slots:
            began = time.monotonic()
            time.sleep(CALL_SECONDS)
            self.server.call_seconds.append(time.monotonic() - began)
        # An NPC may not repeat itself. As a plan this is refused and asked for again, which keeps plans waiting.
        choice = {"message": {"content": f"Try {uuid.uuid4().hex}."}, "finish_reason": "stop"}
        with contextlib.suppress(ConnectionError):
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps({"choices": [choice]}).encode())


@contextlib.contextmanager
def slow_model() -> Iterator[SlowModel]:
    with SlowModel() as model:
        threading.Thread(target=model.serve_forever, daemon=True).start()
        try:
            yield model
        finally:
            model.shutdown()


@dataclass
class Reply:
    by_model: bool
    took: float
    came_at: float  # Seconds from the first message.


def talk(service: Service, players: int, period: float) -> list[Reply]:
    """Each player speaks to an NPC once in each `period` seconds, whether or not they have had their reply."""
    views = [view for view in service.get("/npcs?limit=200")["npcs"] if view["activeAction"]["kind"] == "perform"]
    began = time.monotonic()

    def say(player: int) -> Reply:
        view, sent = views[player % len(views)], time.monotonic()
        presence = {key: view[key] for key in ("mapId", "x", "y")}
        body = {"userId": f"u{player}", "message": "Is there any news today?", "presence": presence}
        spoke = json.loads(service.text("POST", f"/npcs/{view['npcId']}/interact", body))
        return Reply(spoke["source"] == "model", time.monotonic() - sent, time.monotonic() - began)

    with ThreadPoolExecutor(512) as pool:
        waiting = []
        for turn in range(int(players * SECONDS / period)):
            time.sleep(max(0, began + turn * period / players - time.monotonic()))
            waiting.append(pool.submit(say, turn % players))
        return [reply.result() for reply in waiting]
