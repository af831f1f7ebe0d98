"""Clients that take too much. Status must still answer, and others still be served."""

import http.client
import json
import re
import resource
import socket
import threading

from rig import BACKEND, HAMLET, TIMEOUT, Case, eventually, token


class Overload(Case):
    def setUp(self):
        super().setUp()
        most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
        resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))

    def begin(self, port, first_bytes=b""):
        link = socket.create_connection(("127.0.0.1", port), TIMEOUT)
        self.addCleanup(link.close)
        link.sendall(first_bytes)
        return link

    def begin_request(self, service, line, login, headers=""):
        return self.begin(service.port, f"{line} HTTP/1.1\r\nAuthorization: Bearer {login}\r\n{headers}\r\n".encode())

    def test_more_idle_and_trickling_connections_than_the_port_takes(self):
        service = self.serve()
        for number in range(1200):
            self.begin(service.port, b"GET /healthz HT"[: number % 16])
            self.begin(service.gateway_port, b"GET /world-npcs"[: number % 16])
        self.assertEqual(service.get("/status").status, 200)
        self.assertEqual(service.say("u", "npc_cy", "Hello").status, 200)
        self.connect(service, token("u"))
        self.assertEqual(service.stop(), 0)

    def test_streams_that_take_every_place_leave_status_one_and_give_theirs_back(self):
        service = self.serve()
        streams = [
            self.begin_request(service, "GET /world-npcs/events", BACKEND, "Accept: text/event-stream\r\n")
            for _ in range(768)
        ]
        self.assertEqual({stream.recv(12) for stream in streams}, {b"HTTP/1.1 200"})
        refused = service.get("/npcs")
        self.assertEqual((refused.refusal, refused.headers["Retry-After"]), ((503, "overloaded"), "1"))
        self.assertEqual(service.get("/status").status, 200)
        for stream in streams:
            stream.close()
        eventually(lambda: service.get("/npcs").status == 200)

    def test_one_resident_cannot_take_the_places_of_others(self):
        service = self.serve()
        greedy, path = token("greedy"), "/residents/greedy/account"
        unfinished = [
            self.begin_request(
                service, "PUT /world-npcs/residents/greedy/presence", greedy, "Content-Length: 100000\r\n"
            )
            for _ in range(800)
        ]
        eventually(lambda: service.get(path, token=greedy).refusal == (429, "throttled"))
        self.assertEqual(service.get("/residents/u/account", token=token("u")).status, 200)
        self.assertEqual(service.get(path).status, 200)
        for link in unfinished:
            link.close()
        eventually(lambda: service.get(path, token=greedy).status == 200)

    def test_huge_and_deep_bodies_are_refused(self):
        service = self.serve()
        for login, body, status in 5 * [
            (BACKEND, "[" * 1_000_000, 400),
            (BACKEND, '{"a":' * 200_000, 400),
            (token("u"), json.dumps({"message": "x" * 140_000}), 413),
        ]:
            self.assertEqual(service.post("/npcs/npc_cy/interact", body, token=login).status, status)
        claim = self.begin_request(service, "POST /world-npcs/notices", BACKEND, "Content-Length: 99999999999\r\n")
        self.assertEqual(claim.recv(12), b"HTTP/1.1 413")
        endless = self.begin(service.port, b"GET /healthz HTTP/1.1\r\n" + b"A: b\r\n" * 20_000)
        self.assertEqual(endless.recv(12), b"HTTP/1.1 400")
        player = self.connect(service, token("u"))
        player.socket.sendall(b"\x81\xff" + (1 << 40).to_bytes(8) + bytes(4))
        self.assertIsNone(player.receive())
        self.assertEqual(service.get("/status").status, 200)

    def test_large_bodies_at_once_are_bounded_and_residents_cannot_take_the_backends_room(self):
        model = self.model(lambda call: "Hello." if call.purpose != "dialogue" or model.released.wait() else None)
        service = self.serve(model, MODEL_CONCURRENCY=20, DIALOGUE_TIMEOUT_MS=600_000)
        path = "/npcs/npc_cy/interact"
        body = json.dumps({"message": "Hi", "presence": service.beside("npc_cy")}).ljust(128 << 10)
        for number in range(16):
            headers = f"Content-Length: {len(body)}\r\n"
            self.begin_request(service, "POST /world-npcs" + path, token(number), headers).sendall(body.encode())
        eventually(lambda: len(model.asked("dialogue")) == 16)
        self.assertEqual(service.post(path, body, token=token("u")).refusal, (503, "overloaded"))
        self.assertEqual(service.post("/notices", '{"text": "Rain"}'.ljust(1 << 20)).status, 200)
        model.released.set()
        eventually(lambda: service.post(path, body, token=token("u")).status == 200)

    def test_a_flood_from_one_resident_is_throttled_while_another_is_answered(self):
        service = self.serve(INTERACT_COOLDOWN_MS=3_600_000)
        here, stop, statuses = service.beside("npc_cy"), threading.Event(), []

        def flood():
            link = http.client.HTTPConnection("127.0.0.1", service.port, timeout=TIMEOUT)
            body = json.dumps({"message": "Me!", "presence": here})
            while not stop.is_set():
                link.request(
                    "POST", "/world-npcs/npcs/npc_cy/interact", body, {"Authorization": "Bearer " + token("f")}
                )
                with link.getresponse() as response:
                    statuses.append(response.read() and response.status)
            link.close()

        threads = [threading.Thread(target=flood) for _ in range(8)]
        for thread in threads:
            thread.start()
        try:
            eventually(lambda: len(statuses) > 200)
            self.assertEqual(service.say("u", "npc_cy", "Hello").status, 200)
            flooder = self.connect(service, token("f"))
            for _ in range(5000):
                flooder.send(type="ping")
            self.assertEqual(flooder.until("npc_interaction_error")["code"], "throttled")
            self.connect(service, token("u")).drain()
        finally:
            stop.set()
            for thread in threads:
                thread.join()
        self.assertEqual((statuses.count(200), set(statuses)), (1, {200, 429}))

    def test_a_socket_that_pings_and_never_reads_is_dropped(self):
        service = self.serve()
        pinger = self.connect(service, token("u"), receive_buffer=4096)
        with self.assertRaises(ConnectionError):
            for _ in range(1000):
                pinger.socket.sendall((b"\x89\xfd" + bytes(4 + 125)) * 1000)
        self.connect(service, token("u")).drain()

    def test_a_residents_sockets_and_messages_are_counted_together(self):
        service = self.serve()
        links = [self.connect(service, token("u")) for _ in range(16)]
        extra = self.connect(service)
        extra.send(type="login", token=token("u"))
        self.assertEqual((extra.receive()["code"], extra.receive()), ("throttled", None))
        for link in links:
            for _ in range(250):
                link.send(type="ping")
        answers = [link.receive()["type"] for link in links for _ in range(250)]
        self.assertIn("npc_interaction_error", answers)
        self.connect(service, token("v")).drain()

    def test_commerce_has_a_rate_for_each_resident(self):
        service = self.serve()

        def eat(user):
            return service.post(f"/residents/{user}/commerce", {"action": "eat"}, token=token(user)).status

        eventually(lambda: eat("u") == 429)
        self.assertNotEqual(eat("v"), 429)


class LargeTown(Case):
    def grow(self, count):
        world = json.loads(re.sub(r"(?m)^\s*//.*$", "", HAMLET.read_text()))
        world["npcs"] = [world["npcs"][0] | {"id": f"n{number}", "name": f"N{number}"} for number in range(count)]
        world["clock"] = {"dayLengthMinutes": 20}
        (self.folder / "world.json").write_text(json.dumps(world))

    def test_a_stream_that_is_being_read_outlasts_a_pause_of_more_events_than_the_backlog(self):
        self.grow(3000)
        service = self.serve(EVENT_BACKLOG=1000, SOCIAL_ENABLED="off")
        with service.open("GET", "/events", headers={"Accept": "text/event-stream"}) as stream:
            for paused in (True, False):
                service.post("/clock", {"paused": paused})
            last = f"id: {service.cursor()}\n".encode()
            self.assertEqual(next(line for line in stream if line in (last, b"event: error\n")), last)

    def test_many_logins_at_once_all_get_their_map(self):
        self.grow(2000)
        service = self.serve(SOCIAL_ENABLED="off")
        here = service.beside("n0")
        service.post("/presence", {"residents": [here | {"userId": number} for number in range(200)]})
        links = [self.connect(service) for _ in range(200)]
        for number, link in enumerate(links):
            link.send(type="login", token=token(number))
        self.assertEqual({len(link.until("npc_snapshot")["npcs"]) for link in links}, {2000})
