"""packaging/nginx.conf under nginx, in front of stand-in nodes on loopback."""

import http.client
import os
import shutil
import socket
import subprocess
import tempfile
import threading
import time
import unittest
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

from project import ROOT

NGINX = shutil.which("nginx") or "/usr/sbin/nginx"
ADDRESSES = [f"node{number}:{port}" for number in (1, 2, 3) for port in (8080, 8081)]
WRITES = ("PUT", "DELETE", "POST")
WORLD = "/worlds/a%2Fb%20c/world-npcs"


class StandIn(BaseHTTPRequestHandler):
    """Notes each request, and does as the end of its path says."""

    protocol_version = "HTTP/1.1"

    def answer(self):
        size = len(self.rfile.read(int(self.headers.get("Content-Length", 0))))
        self.server.seen.append(
            SimpleNamespace(at=self.server.name, path=self.path, headers=self.headers, size=size, by=self.connection)
        )
        self.close_connection = self.path.endswith(("/crash", "/events", "/ws"))
        if self.path.endswith("/ws") and self.headers["Upgrade"] and self.headers["Connection"] == "upgrade":
            self.wfile.write(b"HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: upgrade\r\n\r\n")
            self.wfile.write(self.rfile.readline())
        elif self.path.endswith("/events"):
            self.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\n\r\n: open\n\n")
            self.rfile.read()
        elif not self.path.endswith("/crash"):
            self.send_response(503 if self.path.endswith("/busy") else 200)
            self.send_header("Content-Length", "0")
            self.end_headers()

    do_GET = do_PUT = do_DELETE = do_POST = answer

    def log_message(self, *_):
        pass


class Proxy(unittest.TestCase):
    def start(self, refusing=(), silent=()):
        """Starts nginx anew, so that it has not yet marked any node as failed."""
        self.doCleanups()
        self.seen = []
        text = (ROOT / "packaging/nginx.conf").read_text()
        for name in ADDRESSES:
            node = ThreadingHTTPServer(("127.0.0.1", 0), StandIn, bind_and_activate=False)
            self.addCleanup(node.server_close)
            node.name, node.seen = name, self.seen
            node.server_bind()
            if name.startswith(silent):
                # With its queue full, a port drops new connections, as a machine that has gone does.
                node.socket.listen(0)
                self.addCleanup(socket.create_connection(node.server_address).close)
            elif not name.startswith(refusing):
                node.server_activate()
                threading.Thread(target=node.serve_forever, args=[0.02], daemon=True).start()
                self.addCleanup(node.shutdown)
            text = text.replace(f"server {name} ", f"server 127.0.0.1:{node.server_port} ")
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, folder)
        (folder / "nginx.conf").write_text(text.replace("listen 8080;", f"listen 127.0.0.1:{self.port};"))
        user = "nobody" if os.geteuid() == 0 else None
        if user:
            shutil.chown(folder, user)
        command = [NGINX, "-p", folder, "-c", "nginx.conf", "-e", "stderr", "-g", "daemon off; pid nginx.pid;"]
        checked = subprocess.run([*command, "-t"], user=user, capture_output=True, text=True)
        self.assertEqual(checked.returncode, 0, checked.stderr)
        nginx = subprocess.Popen(command, user=user, stderr=subprocess.DEVNULL)
        self.addCleanup(nginx.wait)
        self.addCleanup(nginx.terminate)
        for _ in range(1000):
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", self.port)) == 0:
                    break
            time.sleep(0.01)
        self.client = http.client.HTTPConnection("127.0.0.1", self.port, timeout=30)
        self.addCleanup(self.client.close)

    def call(self, method, path, body=None, **headers):
        self.client.request(method, WORLD + path, body, headers)
        with self.client.getresponse() as response:
            response.read()
            return response.status

    def test_calls_are_shared_out_unchanged_over_kept_connections(self):
        self.start()
        self.assertEqual({self.call("GET", "/status?a=%26") for _ in range(9)}, {200})
        self.assertEqual({each.at for each in self.seen}, {"node1:8080", "node2:8080", "node3:8080"})
        self.assertEqual(len({each.by for each in self.seen}), 3)
        self.assertEqual(
            {(each.path, each.headers["Host"], each.headers["X-Forwarded-For"]) for each in self.seen},
            {(WORLD + "/status?a=%26", f"127.0.0.1:{self.port}", "127.0.0.1")},
        )

    def test_a_socket_reaches_a_gateway_that_is_up(self):
        self.start(refusing=("node1", "node2"))
        self.assertEqual(self.call("GET", "/ws", Upgrade="websocket", Connection="Upgrade"), 101)
        self.client.sock.sendall(b"hello\n")
        self.assertEqual(self.client.sock.recv(6), b"hello\n")
        self.assertEqual([each.at for each in self.seen], ["node3:8081"])

    def test_an_event_arrives_while_its_stream_is_open(self):
        self.start()
        self.client.request("GET", WORLD + "/events")
        with self.client.getresponse() as response:
            self.assertEqual(response.readline(), b": open\n")

    def test_only_a_save_file_may_be_large(self):
        self.start(refusing=("node1",))
        self.assertEqual(self.call("PUT", "/saves/a/file", bytes(256 << 20)), 200)
        self.assertEqual([each.size for each in self.seen], [256 << 20])
        self.assertEqual(self.call("PUT", "/saves/a", **{"Content-Length": 3 << 20}), 413)

    def test_a_503_is_passed_on_and_costs_no_node_its_place(self):
        self.start()
        self.assertEqual([self.call("GET", "/busy") for _ in range(6)], [503] * 6)
        self.assertEqual(len(self.seen), 6)

    def test_what_reached_no_node_goes_to_another(self):
        for method in ("GET", *WRITES):
            with self.subTest(method):
                self.start(refusing=("node1",), silent=("node2",))
                self.assertEqual(self.call(method, "/saves/a?b=%26", b"{}"), 200)
                self.assertEqual(
                    [(each.at, each.path, each.size) for each in self.seen],
                    [("node3:8080", WORLD + "/saves/a?b=%26", 2)],
                )

    def test_a_write_that_reached_a_node_is_not_sent_again(self):
        # On a new connection, on a kept one, and after a node that was down.
        for method in WRITES:
            for earlier_calls, refusing in ((0, ()), (3, ()), (0, ("node1",))):
                with self.subTest(method=method, earlier_calls=earlier_calls, refusing=refusing):
                    self.start(refusing)
                    for _ in range(earlier_calls):
                        self.call("GET", "/status")
                    self.assertEqual(self.call(method, "/crash"), 502)
                    self.assertEqual(len(self.seen), earlier_calls + 1)

    def test_a_read_is_tried_on_each_node(self):
        self.start()
        self.assertEqual(self.call("GET", "/crash"), 502)
        self.assertCountEqual([each.at for each in self.seen], ["node1:8080", "node2:8080", "node3:8080"])

    def test_with_no_node_up_the_answer_is_502(self):
        self.start(refusing=("node",))
        self.assertEqual([self.call(method, "/saves/a") for method in ("GET", *WRITES)], [502] * 4)
