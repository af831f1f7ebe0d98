"""The corners of HTTP, WebSocket, SQLite and the system's limits, where the libraries' own behaviour is not enough."""

import contextlib
import gzip
import json
import os
import re
import resource
import socket
import sqlite3
import subprocess
import threading
from pathlib import Path
from unittest import mock

from rig import BACKEND, TIMEOUT, Case, ModelHandler, eventually, token

NOTICE = '{"text":"hi"}'
CHUNKS = f"d\r\n{NOTICE}\r\n0\r\n\r\n"
LOGIN = f"Host: x\r\nAuthorization: Bearer {BACKEND}\r\n"
POST = "POST /world-npcs/notices HTTP/1.1\r\n" + LOGIN
LAST = "GET /healthz HTTP/1.1\r\nConnection: close\r\n\r\n"


class RawCase(Case):
    def begin(self, port, text=""):
        link = socket.create_connection(("127.0.0.1", port), TIMEOUT)
        self.addCleanup(link.close)
        link.sendall(text.encode("latin-1"))
        stream = link.makefile("rb")
        self.addCleanup(stream.close)
        return link, stream

    def statuses(self, service, text):
        """Of every answer until the service hangs up."""
        return [int(status) for status in re.findall(rb"HTTP/1.1 (\d+)", self.begin(service.port, text)[1].read())]


class Requests(RawCase):
    def test_a_request_whose_end_is_in_doubt_is_refused_and_is_the_last(self):
        service = self.serve()
        for rest in (
            f"Content-Length: 13\r\nContent-Length: {13 + len(LAST)}\r\n\r\n{NOTICE}",
            f"Content-Length: 0\r\nContent-Length: {len(LAST)}\r\n\r\n",
            f"Content-Length: 3\r\nTransfer-Encoding: chunked\r\n\r\n{CHUNKS}",
            f"Transfer-Encoding: gzip, chunked\r\n\r\n{CHUNKS}",
            f"Transfer-Encoding: chunked\r\n\r\nd\r\n{NOTICE}more\r\n",
            *(f"Content-Length: {length}\r\n\r\n{NOTICE}" for length in ("13x", "+13", "%313", "13, 13", "")),
            f"Content-Length : {len(LAST)}\r\n\r\n",
            f"Content-Length: {len(LAST)}\n\r\n",
            f"Content-Length:\r\n {len(LAST)}\r\n\r\n",
        ):
            with self.subTest(rest):
                self.assertEqual(self.statuses(service, POST + rest + LAST), [400])
        self.assertEqual(service.get("/notices")["notices"], [])

    def test_each_sound_kind_of_body_leaves_the_connection_usable(self):
        service = self.serve()
        packed = gzip.compress(NOTICE.encode()).decode("latin-1")
        for rest in (
            f"content-length:\t013 \r\nEmpty:\r\n\r\n{NOTICE}",
            f"Transfer-Encoding: Chunked\r\n\r\n{CHUNKS}",
            f"Transfer-Encoding: chunked\r\n\r\nc\r\n{NOTICE[:-1]}\r\n1\r\n}}\r\n0\r\n\r\n",
            f"Content-Encoding: gzip\r\nContent-Length: {len(packed)}\r\n\r\n{packed}",
        ):
            self.assertEqual(self.statuses(service, POST + rest + LAST), [200, 200], rest)

    def test_a_compressed_body_is_held_to_the_limit_once_unpacked(self):
        answer = self.serve().post("/notices", gzip.compress(b" " * 5_000_000), headers={"Content-Encoding": "gzip"})
        self.assertEqual(answer.refusal, (413, "too_large"))

    def test_a_client_that_waits_to_be_asked_for_its_body(self):
        link, stream = self.begin(self.serve().port, POST + "Expect: 100-continue\r\nContent-Length: 13\r\n\r\n")
        self.assertEqual(stream.readline() + stream.readline(), b"HTTP/1.1 100 Continue\r\n\r\n")
        link.sendall(NOTICE.encode())
        self.assertEqual(stream.readline(), b"HTTP/1.1 200 OK\r\n")

    def test_headers_are_not_percent_decoded(self):
        service = self.serve(TEST_CONTROL_TOKEN="100%41")
        for sent, status in (("100%41", 200), ("100A", 403)):
            answer = service.post("/test-time", {"advanceMs": 1}, headers={"x-world-npc-test-token": sent})
            self.assertEqual(answer.status, status)
        host = f"a%0d%0aPlanted:{service.port}"
        answer = service.get("/healthz", headers={"Host": host, "Origin": f"http://{host}"})
        self.assertNotIn("Planted", answer.headers)

    def test_a_query_may_hold_a_question_mark(self):
        answer = self.serve().get("/events?mapId=where?")
        self.assertEqual(answer.refusal, (404, "not_found"))
        self.assertIn("where?", answer.text)

    def test_a_stream_has_no_body_for_head_and_no_chunks_for_http_1_0(self):
        service = self.serve()
        headers = LOGIN + "Accept: text/event-stream\r\n\r\n"
        self.assertEqual(self.statuses(service, "HEAD /world-npcs/events HTTP/1.1\r\n" + headers + LAST), [200, 200])
        stream = self.begin(service.port, "GET /world-npcs/events HTTP/1.0\r\n" + headers)[1]
        self.assertNotIn(b"chunked", b"".join(iter(stream.readline, b"\r\n")))
        self.assertEqual(stream.readline(), b": open\n")


class Messages(RawCase):
    """Their answers are sent by whichever thread has them."""

    def message(self, service, number, headers=""):
        fields = {"userId": "u", "message": "Hi", "requestId": f"r{number}", "presence": service.beside("npc_cy")}
        head = f"POST /world-npcs/npcs/npc_cy/interact HTTP/1.1\r\n{LOGIN}{headers}"
        return f"{head}Content-Length: {len(json.dumps(fields))}\r\n\r\n{json.dumps(fields)}"

    def answer(self, stream):
        self.assertEqual(stream.readline(), b"HTTP/1.1 200 OK\r\n")
        headers = dict(line.decode().strip().split(": ") for line in iter(stream.readline, b"\r\n"))
        return headers, json.loads(stream.read(int(headers["Content-Length"])))

    def test_they_are_answered_in_order_with_their_headers_whether_sent_together_or_in_turn(self):
        service = self.serve(ALLOWED_ORIGINS="https://game.example")
        messages = [self.message(service, number, "Origin: https://game.example\r\n") for number in range(8)]
        link, stream = self.begin(service.port, "".join(messages[:4]))
        for number, message in enumerate(messages):
            link.sendall(message.encode() if number >= 4 else b"")
            headers, spoke = self.answer(stream)
            self.assertEqual(spoke["requestId"], f"r{number}")
            self.assertEqual(headers["Access-Control-Allow-Origin"], "https://game.example")
        link.sendall(self.message(service, 8, "Connection: close\r\n").encode())
        self.assertEqual((self.answer(stream)[0]["Connection"], stream.read()), ("close", b""))

    def test_answers_that_do_not_fit_the_socket_come_whole_once_it_is_read(self):
        origin = f"https://{'a' * 7000}.example"  # Each answer repeats it.
        service, count = self.serve(ALLOWED_ORIGINS=origin), 1200
        link, stream = self.begin(service.port)
        message = self.message(service, 0, f"Origin: {origin}\r\n")
        link.settimeout(1)
        unsent = memoryview(message.encode() * count)
        with contextlib.suppress(TimeoutError):  # The service reads no more while its answer waits.
            while unsent:
                unsent = unsent[link.send(unsent) :]
        link.settimeout(TIMEOUT)
        sending = threading.Thread(target=link.sendall, args=(unsent,))
        sending.start()
        self.assertEqual([self.answer(stream)[1]["requestId"] for _ in range(count)], ["r0"] * count)
        sending.join()

    def test_one_whose_sender_has_gone_is_still_stored_and_one_that_is_cut_short_is_not(self):
        model = self.model(lambda call: "Hello." if call.purpose != "dialogue" or model.released.wait() else None)
        service = self.serve(model)
        link, stream = self.begin(service.port, self.message(service, 0)[:-1])
        link.shutdown(socket.SHUT_WR)
        self.assertIn(b"cut short", stream.read())
        link, stream = self.begin(service.port, self.message(service, 1))
        eventually(lambda: model.asked("dialogue"))
        stream.close()
        link.close()
        model.released.set()
        eventually(lambda: service.get("/status")["storage"]["turns"] == 2)


class Shortages(RawCase):
    def assert_idlers_make_way(self, service):
        for _ in range(40):
            self.begin(service.port)
        self.assertEqual(service.get("/healthz").status, 200)
        self.assertEqual(service.stop(), 0)

    def test_of_descriptors(self):
        service = self.serve()
        if "libubsan" in Path(f"/proc/{service.process.pid}/maps").read_text():
            self.skipTest("UBSan needs a pipe to check a virtual call, and reports a fault if it cannot open one")
        most = len(os.listdir(f"/proc/{service.process.pid}/fd")) + 10
        resource.prlimit(service.process.pid, resource.RLIMIT_NOFILE, (most, most))
        self.assert_idlers_make_way(service)

    def test_of_threads(self):
        service = self.serve()
        self.assertEqual(service.get("/healthz").status, 200)
        used = int(Path(f"/proc/{service.process.pid}/statm").read_text().split()[0]) * resource.getpagesize()
        if used > 1 << 40:
            self.skipTest("a sanitizer cannot work within a limit on address space")
        # Room for a few stacks. The limit on processes would not bind root.
        resource.prlimit(service.process.pid, resource.RLIMIT_AS, (used + (28 << 20),) * 2)
        self.assert_idlers_make_way(service)


class Sockets(RawCase):
    def test_a_handshake_that_is_too_large_is_told_so(self):
        self.assertEqual(self.connect(self.serve(), headers=f"Cookie: {'a' * 9000}\r\n").status, 413)

    def test_a_ping_and_a_close_are_answered_in_order_and_then_the_socket_ends(self):
        player = self.connect(self.serve(), token("u"))
        player.socket.sendall(b"\x89\x82" + bytes(4) + b"hi" + b"\x88\x82" + bytes(4) + (1000).to_bytes(2))
        self.assertEqual(player.stream.read(), b"\x8a\x02hi\x88\x02" + (1000).to_bytes(2))


class Peers(Case):
    def test_a_key_on_another_256_bit_curve_is_refused(self):
        for words in ("ecparam -genkey -name secp256k1 -out key.pem", "pkey -in key.pem -pubout -out public.pem"):
            subprocess.run(["openssl", *words.split()], cwd=self.folder, check=True, capture_output=True)
        result = self.run_program("serve", WORLD=".", PORT=0, GATEWAY_PORT=0, JWT_PUBLIC_KEY="public.pem")
        self.assertEqual(result.returncode, 1)
        self.assertIn("or P-256", result.stderr)

    def test_a_state_file_that_another_program_has_locked_is_not_called_damaged(self):
        self.serve().kill()
        holder = sqlite3.connect(self.folder / "state.db")
        self.addCleanup(holder.close)
        holder.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE")
        for words in (["serve"], ["backup", "copy.db"]):
            result = self.run_program(*words, "--state", "state.db", WORLD=".", PORT=0, GATEWAY_PORT=0)
            self.assertEqual(result.returncode, 1)
            self.assertIn("locked by another program", result.stderr)
            self.assertNotIn("damaged", result.stderr)

    def test_a_call_that_a_proxy_never_passed_on_costs_no_tokens(self):
        proxy = self.model()  # It answers CONNECT with 501.
        variables = {"https_proxy": f"http://127.0.0.1:{proxy.server_port}", "no_proxy": "", "NO_PROXY": ""}
        self.enterContext(mock.patch.dict(os.environ, variables))
        service = self.serve(proxy, PLANNER_URL="https://model.invalid/v1")
        eventually(lambda: service.get("/status")["fallbacks"])
        self.assertEqual(service.settled()["model"]["tokensToday"], 0)

    def test_a_call_that_is_dropped_unanswered_is_never_sent_again_uncounted(self):
        class DropsAllButItsFirst(ModelHandler):
            protocol_version, is_first = "HTTP/1.1", True

            def do_POST(self):
                self.server.calls.append(self.rfile.read(int(self.headers["Content-Length"])))
                self.close_connection, self.is_first = not self.is_first, False
                if not self.close_connection:
                    self.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\n{}")

        model = self.model(started=False)
        model.RequestHandlerClass = DropsAllButItsFirst
        model.start()
        service = self.serve(model)
        self.assertEqual(service.settled()["model"]["calls"], len(model.calls))
