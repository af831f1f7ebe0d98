"""Nodes on one PostgreSQL, each through a link that a test can spoil."""

import contextlib
import socket
import threading
import urllib.parse

import postgres
from rig import Case, eventually

FENCE = b"AND epoch = $2 FOR NO KEY UPDATE"


class Link:
    """Carries one node's connections to the database."""

    def __init__(self, port, has_fence=True):
        self.target, self.has_fence = ("127.0.0.1", port), has_fence
        self.is_open, self.commits_to_lose = threading.Event(), threading.Semaphore(0)
        self.is_open.set()
        self.lost_commits, self.lose_only_with = 0, b""
        self.server = socket.create_server(("127.0.0.1", 0))
        self.port = self.server.getsockname()[1]
        threading.Thread(target=self.accept, daemon=True).start()

    def close(self):
        self.is_open.set()
        self.server.shutdown(socket.SHUT_RDWR)
        self.server.close()

    def lose_the_reply_to_a_commit(self, of=b""):
        """To the next whose transaction has sent these bytes."""
        self.lose_only_with = of
        self.commits_to_lose.release()

    def accept(self):
        with contextlib.suppress(OSError):
            while True:
                threading.Thread(target=self.carry, args=(self.server.accept()[0],), daemon=True).start()

    def carry(self, node):
        sent = bytearray()

        def upward(data):
            sent.extend(data)
            return data if self.has_fence else data.replace(FENCE, b"AND $2 = $2".ljust(len(FENCE)))

        def downward(data):
            if b"COMMIT\0" in data:
                is_meant = self.lose_only_with in sent
                sent.clear()
                if is_meant and self.commits_to_lose.acquire(blocking=False):
                    self.lost_commits += 1
                    raise ConnectionError
            return data

        def pump(source, sink, change):
            with contextlib.suppress(OSError):
                sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                # What is held back while it is cut arrives late, as on a real network.
                while (data := source.recv(1 << 16), self.is_open.wait())[0]:
                    sink.sendall(change(data))
            with contextlib.suppress(OSError):
                sink.shutdown(socket.SHUT_RDWR)

        with node, contextlib.suppress(OSError), socket.create_connection(self.target) as database:
            other = threading.Thread(target=pump, args=(node, database, upward), daemon=True)
            other.start()
            pump(database, node, downward)
            other.join()


class FleetCase(Case):
    @classmethod
    def setUpClass(cls):
        cls.server = cls.enterClassContext(postgres.Postgres())

    def setUp(self):
        super().setUp()
        self.url = self.server.new_database()

    def node(self, model=None, has_fence=True, **settings):
        link = Link(self.server.port, has_fence)
        self.addCleanup(link.close)
        # The mark tells the database's triggers who is writing.
        mark = urllib.parse.quote(f"-c test.writer={link.port}")
        url = self.url.replace(f":{self.server.port}/", f":{link.port}/") + f"?sslmode=disable&options={mark}"
        node = self.host(model, **{"DATABASE_URL": url, "LEASE_MS": 2000} | settings)
        node.link, node.url = link, f"http://127.0.0.1:{node.port}"
        return node

    def owner(self, node, world_id):
        return node.get(node.world(world_id).prefix)["node"]

    def world_on(self, node, world_id):
        """Wakes it there, as a call does that may be passed on no further."""
        node.create(world_id).get("/status", headers={"X-World-Npc-Hops": "2"})
        self.assertEqual(self.owner(node, world_id), node.url)
        return node.world(world_id)


def until_taken(call):
    """Repeats a call for as long as it gets a 503."""
    return eventually(lambda: (answer := call()).status != 503 and answer, pause=0.05)
