"""Runs the real program as its users do: a process, sockets, and a model server on loopback.

Every response, event-stream item and gateway message that is read through it must be as the OpenAPI document says.
With TEST_DATABASE_URL (see scripts/scratch_postgres.py), each service is a node on PostgreSQL.
"""

import base64
import contextlib
import copy
import hashlib
import hmac
import http.client
import http.server
import json
import os
import re
import resource
import shutil
import socket
import struct
import subprocess
import sys
import tempfile
import threading
import time
import unittest
import urllib.parse
from pathlib import Path

import openapi
import postgres

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = os.environ.get("PROGRAM_UNDER_TEST", str(ROOT / "build" / "world-npc"))
HAMLET = ROOT / "tests" / "fixtures" / "world-format-1" / "world.json"
SECRET = "s" * 32
TIMEOUT = 30
MINUTE = 60_000
FILTERED = 451  # As a model's answer: the provider's content filter refuses the call.
GAME_CLOCK = ('"interactRadius"', '"clock": {"dayLengthMinutes": 20}, "interactRadius"')


def base64url(data):
    return base64.urlsafe_b64encode(data).rstrip(b"=").decode()


def sign(claims, secret=SECRET, header=None):
    text = ".".join(base64url(json.dumps(part).encode()) for part in (header or {"alg": "HS256"}, claims))
    return text + "." + base64url(hmac.digest(secret.encode(), text.encode(), hashlib.sha256))


def token(subject, role=None, **claims):
    if Case.only_world and not role:
        claims = {"npc_world": Case.only_world} | claims
    return sign({"sub": subject, "exp": time.time() + 3600, **({"npc_role": role} if role else {}), **claims})


BACKEND = sign({"sub": "game", "exp": time.time() + 86_400, "npc_role": "backend"})


def only_on_a_state_file(why):
    return unittest.skipIf(postgres.URL, why)


def environment(settings):
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("WORLD_NPC_")}
    return inherited | {f"WORLD_NPC_{name}": str(value) for name, value in settings.items()}


def eventually(condition, pause=0.01):
    """Waits for another process to reach a state, and returns what showed it."""
    deadline = time.monotonic() + TIMEOUT
    while not (found := condition()):
        if time.monotonic() > deadline:
            raise AssertionError("it never happened")
        time.sleep(pause)
    return found


class CheckedResponse(http.client.HTTPResponse):
    """`Service.open` gives it the service and what the document expects."""

    def read(self, amount=None):
        body = super().read(amount)
        if amount is not None:  # As `readline` calls it for a chunked body.
            return body
        with self.service.checking():
            self.expected.check_body(body)
        return body

    def readline(self, limit=-1):
        line = super().readline(limit)
        with self.service.checking():
            self.expected.check_line(line)
        return line


class Answer:
    def __init__(self, response):
        self.status, self.headers, self.text = response.status, response.headers, response.read().decode()
        self.json = json.loads(self.text) if self.headers.get("Content-Type") == "application/json" else None
        self.refusal = (self.status, self.json["error"]["code"]) if self.status >= 400 else None

    def __getitem__(self, key):
        assert self.status < 300, self.text
        return self.json[key]


class Service:
    """`world-npc serve`, with time held still. A setting of "" is unset."""

    def __init__(self, folder, settings, file_size_limit=None, flags=()):
        self.undocumented, self.prefix, self.database = [], "", settings.get("DATABASE_URL")
        self.log_file = Path(tempfile.mkstemp(".log", dir=folder)[1])
        with self.log_file.open("w") as log:
            limited = ["prlimit", f"--fsize={file_size_limit}:unlimited"] if file_size_limit else []
            self.process = subprocess.Popen(
                [*limited, PROGRAM, "serve", *flags], cwd=folder, env=environment(settings), stdout=log, stderr=log
            )
        eventually(lambda: "/world-npcs/ws" in self.log() or self.process.poll() is not None)
        ports = re.search(r"http://\S+:(\d+) and ws://\S+:(\d+)/", self.log())
        assert ports, self.log()
        self.port, self.gateway_port = int(ports[1]), int(ports[2])

    def world(self, world_id):
        """The same service, as a client sees it whose base URL is that world's."""
        inside = copy.copy(self)
        inside.prefix = "/worlds/" + urllib.parse.quote(world_id, safe="")
        return inside

    def create(self, world_id, **order):
        inside = self.world(world_id)
        made = self.call("PUT", inside.prefix, order if "from" in order else {"template": "hamlet"} | order)
        assert made.status == 201, made.text
        return inside

    def log(self):
        return self.log_file.read_text()

    def stop(self):
        self.process.terminate()
        return self.process.wait(TIMEOUT)

    def kill(self):
        self.process.kill()
        self.process.wait(TIMEOUT)
        if postgres.URL:
            postgres.end_lease(self.database, self.port)

    def fill_the_disk(self):
        if self.database:
            return postgres.refuse_writes(self.database, True)
        resource.prlimit(self.process.pid, resource.RLIMIT_FSIZE, (1, resource.RLIM_INFINITY))

    def clear_the_disk(self):
        if self.database:
            postgres.refuse_writes(self.database, False)
        resource.prlimit(self.process.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
        eventually(lambda: self.get("/status")["storage"]["ok"])

    @contextlib.contextmanager
    def checking(self):
        """Keeps a failure for the end of the test, since one raised on another thread would be lost."""
        try:
            yield
        except openapi.Undocumented as failure:
            self.undocumented.append(str(failure))
            raise

    def open(self, method, path, body=None, token=BACKEND, headers=None):
        link = http.client.HTTPConnection("127.0.0.1", self.port, timeout=TIMEOUT)
        link.response_class = CheckedResponse
        at_root = path.startswith(("/healthz", "/readyz", "/metrics", "/chat/", "/world-npcs/"))
        target = self.prefix + (path if at_root else "/world-npcs" + path)
        if path.startswith(("/worlds", "/templates")):
            target = path
        link.request(
            method,
            target,
            json.dumps(body) if isinstance(body, (dict, list)) else body.encode() if isinstance(body, str) else body,
            {"Connection": "close"} | ({"Authorization": f"Bearer {token}"} if token else {}) | (headers or {}),
        )
        try:
            response = link.getresponse()
        finally:
            link.sock and link.sock.close()  # The response keeps the socket for as long as it is read.
        response.service = self
        with self.checking():
            response.expected = openapi.Response(method, target, response.status, response.headers["Content-Type"])
        return response

    def call(self, method, path, body=None, **options):
        with self.open(method, path, body, **options) as response:
            return Answer(response)

    def get(self, path, **options):
        return self.call("GET", path, **options)

    def post(self, path, body=None, **options):
        return self.call("POST", path, body, **options)

    def time(self, **body):
        return self.post("/test-time", body, token=None, headers={"x-world-npc-test-token": "tick"})["now"]

    def action(self, npc):
        return self.get(f"/npcs/{npc}")["activeAction"]

    def cursor(self):
        return self.get("/events")["next"]

    def events(self, after, kind=None):
        found = []
        while (page := self.get(f"/events?after={after}"))["events"]:
            found += [event for event in page["events"] if kind in (None, event["type"])]
            after = page["next"]
        return found

    def beside(self, npc):
        view = self.get(f"/npcs/{npc}")
        return {key: view[key] for key in ("mapId", "x", "y")}

    def say(self, user, npc, message, **more):
        return self.post(
            f"/npcs/{npc}/interact", {"userId": user, "message": message, "presence": self.beside(npc), **more}
        )

    def stored(self):
        """Waits for what the town writes by itself. An answered write is stored after everything before it."""
        assert self.post("/residents/no-one/account", {"credits": 1}).status == 200

    def settled(self):
        """The status, once nothing is waiting for the model."""

        def idle():
            status = self.get("/status").json
            busy = status["pendingPlans"] or status["pendingConversations"] or status["model"]["inFlight"]
            return None if busy else status

        return eventually(idle)


class WebSocket:
    def __init__(self, service, login=None, headers="", path="/world-npcs/ws", receive_buffer=None):
        self.service, self.socket = service, socket.socket()
        if receive_buffer:
            self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, receive_buffer)
        self.socket.settimeout(TIMEOUT)
        self.socket.connect(("127.0.0.1", service.gateway_port))
        self.socket.sendall(
            (
                f"GET {service.prefix}{path} HTTP/1.1\r\nHost: 127.0.0.1:{service.gateway_port}\r\n{headers}"
                "Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
                f"Sec-WebSocket-Key: {base64.b64encode(bytes(16)).decode()}\r\n\r\n"
            ).encode()
        )
        self.stream = self.socket.makefile("rb")
        self.status = int(self.stream.readline().split()[1])
        while self.stream.readline().strip():
            pass
        self.seen, self.close_reason = [], None
        if login:
            self.send(type="login", token=login)
            self.until("login_ok")

    def close(self):
        self.stream.close()
        self.socket.close()

    def send(self, text=None, **message):
        data = (text or json.dumps(message)).encode()
        size = bytes([0x80 | len(data)]) if len(data) < 126 else b"\xfe" + struct.pack("!H", len(data))
        self.socket.sendall(b"\x81" + size + bytes(4) + data)

    def receive(self):
        """The next message, or None once the service has closed the socket."""
        kind, size = self.stream.read(2)
        if size >= 126:
            size = int.from_bytes(self.stream.read(2 if size == 126 else 8))
        data = self.stream.read(size)
        if kind == 0x88:
            self.close_reason = data[2:].decode()
            return None
        self.seen.append(json.loads(data))
        with self.service.checking():
            openapi.check_gateway_message(self.seen[-1])
        return self.seen[-1]

    def until(self, kind):
        while (message := self.receive())["type"] != kind:
            pass
        return message

    def drain(self):
        """All that it has been sent so far."""
        self.send(type="ping")
        self.until("pong")
        return self.seen


class ModelCall:
    def __init__(self, headers, body):
        self.purpose, self.headers, self.body = headers["X-World-Npc-Purpose"], headers, json.loads(body)
        self.messages = self.body["messages"]
        self.prompt = "\n".join(message["content"] for message in self.messages)

    def choices(self, key):
        """The values that the request's schema allows for a key."""

        def search(part):
            if isinstance(part, dict):
                if isinstance(part.get(key), dict) and "enum" in part[key]:
                    yield part[key]["enum"]
                part = list(part.values())
            for child in part if isinstance(part, list) else []:
                yield from search(child)

        return next(search(self.body["response_format"]))


def cooperate(call):
    if call.purpose in ("plan", "replan"):
        places = call.choices("locationName")
        place = "Stone Well" if "Stone Well" in places else places[-1]
        return {
            "goal": f"A {call.purpose}",
            "activities": [
                {
                    "start": "00:00",
                    "end": "22:00",
                    "locationName": place,
                    "kind": "leisure",
                    "title": f"By the {call.purpose}",
                }
            ],
        }
    if call.purpose == "encounter":
        return {"lines": [{"speaker": name, "text": f"{name} speaks."} for name in call.choices("speaker")]}
    return "They talked." if call.purpose == "summary" else "Good day to you. It is a fine one."


class Model(http.server.ThreadingHTTPServer):
    """An OpenAI-compatible server. `answer` gives text, JSON or an HTTP status, and may wait for `released`."""

    def __init__(self, answer=cooperate):
        super().__init__(("127.0.0.1", 0), ModelHandler, bind_and_activate=False)
        self.answer, self.calls, self.released = answer, [], threading.Event()
        self.lock, self.in_flight, self.peak, self.tokens = threading.Lock(), 0, 0, 0
        self.request_queue_size, self.listening = 64, False
        self.server_bind()
        self.settings = {
            "PLANNER_URL": f"http://127.0.0.1:{self.server_port}/v1",
            "PLANNER_API_KEY": "sk-hush",
            "PLANNER_MODEL": "stand-in",
        }

    def start(self):
        self.server_activate()
        self.listening = True
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def stop(self):
        self.released.set()
        if self.listening:
            self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        if not self.released.is_set() and not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)

    def asked(self, purpose):
        return [call for call in self.calls if call.purpose == purpose]


class ModelHandler(http.server.BaseHTTPRequestHandler):
    def log_message(self, *args):
        pass

    def do_POST(self):
        model = self.server
        call = ModelCall(self.headers, self.rfile.read(int(self.headers["Content-Length"])))
        with model.lock:
            model.calls.append(call)
            model.in_flight += 1
            model.peak = max(model.peak, model.in_flight)
        answer = model.answer(call)
        text = answer if isinstance(answer, str) else json.dumps(answer)
        usage = {"prompt_tokens": len(call.prompt) // 4, "completion_tokens": len(text) // 4}
        with model.lock:
            model.in_flight -= 1
            model.tokens += 0 if isinstance(answer, int) else sum(usage.values())
        streams = call.body.get("stream") and not isinstance(answer, int)
        self.send_response(answer if isinstance(answer, int) else 200)
        self.send_header("Content-Type", "text/event-stream" if streams else "application/json")
        self.end_headers()
        if isinstance(answer, int):
            error = {"message": "Not now", "code": "content_filter" if answer == FILTERED else None}
            self.wfile.write(json.dumps({"error": error}).encode())
        elif streams:
            chunks = [{"choices": [{"delta": {"content": text[at : at + 5]}}]} for at in range(0, len(text), 5)]
            for chunk in [*chunks, {"choices": [{"delta": {}, "finish_reason": "stop"}], "usage": usage}]:
                self.wfile.write(f"data: {json.dumps(chunk)}\n\n".encode())
        else:
            reply = {"choices": [{"message": {"content": text}, "finish_reason": "stop"}], "usage": usage}
            self.wfile.write(json.dumps(reply).encode())


class Case(unittest.TestCase):
    """Each test has a folder of its own, holding the hamlet as world.json."""

    only_world = None  # On PostgreSQL, the one that stands in for `serve --world`.

    def setUp(self):
        Case.only_world, self.databases = None, {}
        self.folder = Path(tempfile.mkdtemp(prefix="world-npc café "))
        self.addCleanup(shutil.rmtree, self.folder)
        self.edit_world()

    def edit_world(self, *edits):
        text = HAMLET.read_text()
        for old, new in edits:
            self.assertIn(old, text)
            text = text.replace(old, new, 1)
        (self.folder / "world.json").write_text(text)

    def database(self, name="state.db"):
        if name not in self.databases:
            self.databases[name] = postgres.new_database()
        return self.databases[name]

    def stored_bytes(self):
        """The state's files, or on PostgreSQL its rows."""
        if postgres.URL:
            return postgres.all_rows(self.database())
        return b"".join(file.read_bytes() for file in self.folder.glob("state.db*"))

    def serve(self, model=None, **settings):
        if not postgres.URL:
            return self.launch(model, **settings)
        template = settings.get("WORLD", "hamlet")
        (self.folder / "linked").mkdir(exist_ok=True)
        with contextlib.suppress(FileExistsError):
            (self.folder / "linked" / template).symlink_to(self.folder / settings.get("WORLD", "."))
        has_none = settings.pop("PERSISTENCE", None) == "off"
        database = postgres.new_database() if has_none else self.database(settings.get("STATE_PATH", "state.db"))
        service = self.launch(model, DATABASE_URL=database, TEMPLATES="linked", WORLD_EVENT_BACKLOG=50_000, **settings)
        Case.only_world = template.removesuffix(".dream")
        world = service.world(Case.only_world)
        self.assertLess(service.call("PUT", world.prefix, {"template": template}).status, 300)
        world.get("/status")
        return world

    def launch(self, model=None, at="09:00", file_size_limit=None, flags=(), **settings):
        defaults = {
            "WORLD": ".",
            "PORT": 0,
            "GATEWAY_PORT": 0,
            "STATE_PATH": "state.db",
            "ENV": "development",
            "JWT_SECRET": SECRET,
            "TIME_SCALE": 0,
            "START_TIME": at and f"2026-03-05T{at}",
            "TEST_CONTROLS": "on",
            "TEST_CONTROL_TOKEN": "tick",
            "INTERACT_COOLDOWN_MS": 0,
        }
        service = Service(self.folder, defaults | (model.settings if model else {}) | settings, file_size_limit, flags)
        self.addCleanup(lambda: self.assertEqual(service.undocumented, []))
        self.addCleanup(
            lambda: service.process.poll() is not None or self.assertEqual(service.stop(), 0, service.log())
        )
        return service

    def host(self, model=None, **settings):
        """Many worlds. The folder's world.json, as it is now, is the template `hamlet`."""
        (self.folder / "templates" / "hamlet").mkdir(parents=True, exist_ok=True)
        for file in [*self.folder.glob("*.json"), *self.folder.glob("*.dream")]:
            shutil.copy(file, self.folder / "templates" / "hamlet")
        if postgres.URL:
            settings = {"DATABASE_URL": self.database("data")} | settings
        place = () if "DATABASE_URL" in settings else ("--data", "data")
        return self.launch(model, flags=("--templates", "templates", *place), **settings)

    def model(self, answer=cooperate, started=True):
        model = Model(answer)
        self.addCleanup(model.stop)
        if started:
            model.start()
        return model

    def connect(self, service, login=None, **options):
        link = WebSocket(service, login, **options)
        self.addCleanup(link.close)
        return link

    def run_program(self, *words, **settings):
        return subprocess.run(
            [PROGRAM, *map(str, words)],
            cwd=self.folder,
            env=environment(settings),
            capture_output=True,
            text=True,
            timeout=4 * TIMEOUT,
            check=False,
        )
