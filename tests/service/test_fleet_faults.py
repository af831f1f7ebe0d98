"""Three nodes behind nginx, under chat and payments, through faults drawn by seed.

FLEET_FAULTS, FLEET_WORLDS and FLEET_SEED set the run.
"""

import collections
import contextlib
import http.client
import itertools
import json
import os
import random
import re
import shutil
import signal
import subprocess
import threading
import time

import postgres
from fleet_rig import FleetCase
from rig import BACKEND, ROOT, TIMEOUT, eventually

FAULTS = int(os.environ.get("FLEET_FAULTS", 6))
WORLDS = int(os.environ.get("FLEET_WORLDS", 24))
SEED = int(os.environ.get("FLEET_SEED", 1))
CLIENTS = 12
GONE = (OSError, http.client.HTTPException)

# At each commit, the database itself notes a write by anyone but the state's latest claimant.
AUDIT = """
CREATE TABLE claims(state bigint PRIMARY KEY, writer text);
CREATE TABLE stale_writes(state bigint, writer text);
CREATE FUNCTION note_claim() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
  INSERT INTO claims VALUES(NEW.id, current_setting('test.writer'))
    ON CONFLICT(state) DO UPDATE SET writer = excluded.writer;
  RETURN NULL; END $$;
CREATE TRIGGER claimed AFTER INSERT OR UPDATE OF epoch ON world_npc.states FOR EACH ROW EXECUTE FUNCTION note_claim();
CREATE FUNCTION check_writer() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
  INSERT INTO stale_writes SELECT state, current_setting('test.writer') FROM claims
    WHERE state = NEW.state AND writer <> current_setting('test.writer');
  RETURN NULL; END $$;
""" + "".join(
    f"CREATE CONSTRAINT TRIGGER written AFTER INSERT OR UPDATE ON world_npc.{table} INITIALLY DEFERRED "
    "FOR EACH ROW EXECUTE FUNCTION check_writer();"
    for table in ("records", "turns", "receipts")
)


class Players:
    """Each repeats its call, with the same requestId, until it is answered."""

    def __init__(self, port, presence):
        self.port, self.presence, self.is_over = port, presence, False
        self.paid, self.said = collections.Counter(), collections.defaultdict(list)
        self.events, self.surprises = collections.defaultdict(set), []
        self.answers, self.retries = [0] * CLIENTS, 0
        self.threads = [threading.Thread(target=self.play, args=(n,), daemon=True) for n in range(CLIENTS)]
        for thread in self.threads:
            thread.start()
        for world in range(3):
            threading.Thread(target=self.watch, args=(world,), daemon=True).start()

    @contextlib.contextmanager
    def open(self, method, world, path, body=None, timeout=TIMEOUT, **headers):
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=timeout)) as link:
            headers["Authorization"] = f"Bearer {BACKEND}"
            link.request(method, f"/worlds/w{world}/world-npcs{path}", body and json.dumps(body), headers)
            yield link.getresponse()

    def call(self, method, world, path, body=None):
        for _ in range(600):
            # So short a patience leaves calls waiting in a frozen node, to be carried out when it thaws.
            with contextlib.suppress(*GONE), self.open(method, world, path, body, timeout=0.5) as response:
                if response.status < 500:
                    text = response.read()
                    assert response.status == 200, text
                    return json.loads(text)
            self.retries += 1
            time.sleep(0.1)
        raise AssertionError(f"w{world} never answered")

    def note(self, world, event):
        self.events[world, event["seq"]].add(json.dumps(event, sort_keys=True))

    def play(self, number):
        draw, user = random.Random(f"{SEED} {number}"), f"u{number}"
        try:
            for step in itertools.takewhile(lambda _: not self.is_over, itertools.count()):
                world, text = draw.randrange(WORLDS), f"{user} {step}"
                if draw.random() < 0.5:
                    self.call("POST", world, f"/residents/{user}/account", {"credits": 1, "requestId": text})
                    self.paid[world, user] += 1
                else:
                    body = {"userId": user, "message": text, "presence": self.presence, "requestId": text}
                    self.note(world, self.call("POST", world, "/npcs/npc_cy/interact", body))
                    self.said[world, user].append(text)
                self.answers[number] += 1
        except AssertionError as surprise:
            self.surprises.append(str(surprise))

    def watch(self, world):
        while not self.is_over:
            with contextlib.suppress(*GONE), self.open("GET", world, "/events", Accept="text/event-stream") as stream:
                for line in stream:
                    if line.startswith(b"data:") and line.endswith(b"\n") and "seq" in (event := json.loads(line[5:])):
                        self.note(world, event)
            time.sleep(0.1)

    def wait_for_all(self, more=3):
        goal = [count + more for count in self.answers]
        eventually(lambda: self.surprises or all(count >= each for count, each in zip(self.answers, goal)))

    def stop(self):
        self.is_over = True
        for thread in self.threads:
            thread.join()


class Faults(FleetCase):
    def start_nginx(self):
        port = postgres.free_port()
        text = (ROOT / "packaging" / "nginx.conf").read_text()
        for number, node in enumerate(self.nodes, 1):
            text = text.replace(f"node{number}:8080", f"127.0.0.1:{node.port}")
            text = text.replace(f"node{number}:8081", f"127.0.0.1:{node.gateway_port}")
        text = re.sub(r"listen 8081\b", f"listen 127.0.0.1:{postgres.free_port()}", text)
        folder = self.server.folder / f"nginx-{port}"
        folder.mkdir()
        (folder / "nginx.conf").write_text(re.sub(r"listen 8080\b", f"listen 127.0.0.1:{port}", text))
        if self.server.user:
            shutil.chown(folder, self.server.user)
        program = shutil.which("nginx") or "/usr/sbin/nginx"
        command = [program, "-p", folder, "-c", "nginx.conf", "-e", "stderr", "-g", "daemon off; pid nginx.pid;"]
        with (folder / "log").open("w") as log:
            nginx = self.enterContext(subprocess.Popen(command, user=self.server.user, stdout=log, stderr=log))
        self.addCleanup(nginx.terminate)
        return port

    def has_lease(self, node):
        return postgres.sql(self.url, f"SELECT 1 FROM world_npc.nodes WHERE url = '{node.url}' AND lease_until > now()")

    def owned_by(self, node):
        return postgres.sql(self.url, f"SELECT count(*) FROM claims WHERE writer = '{node.link.port}'")

    def kill(self, node):
        node.kill()
        if self.draw.random() < 0.5:
            self.players.wait_for_all()
        self.nodes[self.nodes.index(node)] = self.start_node(PORT=node.port, GATEWAY_PORT=node.gateway_port)

    def freeze(self, node):
        node.process.send_signal(signal.SIGSTOP)
        self.addCleanup(node.process.send_signal, signal.SIGCONT)
        eventually(lambda: not self.has_lease(node), pause=0.1)
        self.players.wait_for_all(1)
        node.process.send_signal(signal.SIGCONT)

    def pause_the_machine(self, node):
        """Its own clock stands still too, so it thaws believing that it has its lease."""
        retries, owned = self.players.retries, self.owned_by(node)
        node.process.send_signal(signal.SIGSTOP)
        self.addCleanup(node.process.send_signal, signal.SIGCONT)
        postgres.end_lease(self.url, node.port)
        eventually(lambda: owned == "0" or (self.players.retries > retries + 3 and self.owned_by(node) != owned))
        node.process.send_signal(signal.SIGCONT)

    def cut_off(self, node):
        node.link.is_open.clear()
        eventually(lambda: not self.has_lease(node), pause=0.1)
        self.players.wait_for_all(1)
        node.link.is_open.set()

    def lose_a_reply(self, _):
        lost = sum(node.link.lost_commits for node in self.nodes)
        for node in self.nodes:
            node.link.lose_the_reply_to_a_commit()
        eventually(lambda: sum(node.link.lost_commits for node in self.nodes) > lost)

    def restart_the_database(self, _):
        self.server.crash()
        if self.draw.random() < 0.5:
            eventually(lambda: all("lease" in node.log() for node in self.nodes))
            retries = self.players.retries
            eventually(lambda: self.players.retries > retries + 40 * CLIENTS)
        self.server.start()

    def play_through(self, faults, has_fence=True):
        """Gives what went wrong."""
        budget = 3000 * WORLDS + 6000 * FAULTS
        model = self.model(lambda call: f"Reply {len(model.calls)}.")
        settings = {"DAILY_TOKEN_BUDGET": budget, "LEASE_MS": 3000, "has_fence": has_fence}
        self.start_node = lambda **ports: self.node(model, **settings, **ports)
        self.nodes, self.draw = [self.start_node() for _ in range(3)], random.Random(SEED)
        postgres.sql(self.url, AUDIT)
        worlds = [self.nodes[0].create(f"w{number}") for number in range(WORLDS)]
        players = self.players = Players(self.start_nginx(), worlds[0].beside("npc_cy"))
        self.addCleanup(players.stop)
        met = collections.Counter()
        for fault in faults():
            players.wait_for_all(6)
            fault(self.draw.choices(self.nodes, [int(self.owned_by(node)) + 0.1 for node in self.nodes])[0])
            met[fault.__name__] += 1
        players.wait_for_all()
        players.stop()

        wrong = list(players.surprises)
        for world, user in sorted({*players.paid, *players.said}):
            held = players.call("GET", world, f"/residents/{user}/memory")
            turns = [turn["text"] for talk in held["sessions"] for turn in talk["turns"] if turn["role"] == "user"]
            credits = players.call("GET", world, f"/residents/{user}/account")["credits"]
            if (credits, turns) != (players.paid[world, user], players.said[world, user]):
                wrong.append(f"{user} in w{world} has {credits} credits and {len(turns)} messages")
        wrong += [f"seq {seq} repeats in w{world}" for (world, seq), seen in players.events.items() if len(seen) > 1]
        if self.stale_writes():
            wrong.append(f"{self.stale_writes()} rows were written by an old owner")
        if not budget / 2 < model.tokens <= budget:
            wrong.append(f"{model.tokens} tokens were spent of {budget}")
        print(
            f"\n{dict(met)}: {sum(players.answers)} writes, {players.retries} retries, {len(players.events)} events, "
            f"{model.tokens} of {budget} tokens; {len(wrong)} wrong: {wrong[-3:]}"
        )
        return wrong

    def stale_writes(self):
        return int(postgres.sql(self.url, "SELECT count(*) FROM stale_writes"))

    def test_every_answered_write_is_there_once(self):
        def faults():
            kinds = [self.kill, self.freeze, self.pause_the_machine]
            kinds += [self.cut_off, self.lose_a_reply, self.restart_the_database]
            rounds = (self.draw.sample(kinds, len(kinds)) for _ in itertools.count())
            return itertools.islice(itertools.chain.from_iterable(rounds), FAULTS)

        self.assertEqual(self.play_through(faults), [])

    def test_without_the_fence_an_old_owners_write_lands(self):
        def faults():
            return itertools.takewhile(lambda _: not self.stale_writes(), [self.pause_the_machine] * 40)

        self.assertIn("written by an old owner", " ".join(self.play_through(faults, has_fence=False)))
