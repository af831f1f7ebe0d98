"""Several nodes on one PostgreSQL."""

import collections
import functools
import json
import shutil
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor

import postgres
import test_scripts
from fleet_rig import FleetCase, until_taken
from rig import BACKEND, GAME_CLOCK, MINUTE, eventually, token
from test_saves import credits_of, said, without_numbers

STREAM = {"Accept": "text/event-stream"}


def pay(world, request_id, credits=1):
    return world.post("/residents/kim/account", {"credits": credits, "requestId": request_id})


class OneAddress(FleetCase):
    def test_any_node_takes_a_call_a_stream_or_a_socket_with_the_callers_own_token(self):
        model = self.model()
        a, b = self.node(model), self.node(model)
        own, far = self.world_on(a, "w/1"), b.world("w/1")
        self.assertEqual(far.get("/npcs/npc_cy").json, own.get("/npcs/npc_cy").json)
        self.assertIn("world_npc_residents", far.get("/metrics").text)
        self.assertEqual(far.get("/npcs/nobody").refusal, (404, "not_found"))
        self.assertEqual(far.get("/residents/kim/account", token=token("kim")).refusal, (403, "forbidden"))
        b.call("PUT", far.prefix + "/members/kim")
        self.assertEqual(far.get("/residents/lee/account", token=token("kim")).refusal, (403, "forbidden"))

        link = self.connect(far, token("kim"))
        link.send(type="presence", **far.beside("npc_cy"))
        link.until("npc_snapshot")
        with far.open("GET", f"/events?after={far.cursor()}", headers=STREAM) as stream:
            with far.open("POST", "/npcs/npc_cy/interact", {"message": "Hi"}, token("kim"), STREAM) as reply:
                parts = [json.loads(line[5:]) for line in reply if line.startswith(b"data:")]
            self.assertGreater(len(parts), 1)
            events = (json.loads(line[5:]) for line in stream if line.startswith(b"data:"))
            self.assertEqual(next(event for event in events if event["type"] == "npc_spoke"), parts[-1])
        self.assertEqual(link.until("npc_spoke")["text"], parts[-1]["text"])
        self.assertEqual((self.owner(b, "w/1"), b.get("/metrics").text.count("worlds_awake 0")), (a.url, 1))
        b.call("DELETE", far.prefix + "/members/kim")
        self.assertEqual(link.until("npc_interaction_error")["code"], "forbidden")

    def test_a_view_is_kept_through_another_node(self):
        self.world_on(self.node(), "w")
        far = self.node().world("w")
        far.call("PUT", far.prefix + "/members/kim")
        far.call("PUT", "/residents/kim/presence", far.beside("npc_cy") | {"viewRadius": 10})
        link = self.connect(far, token("kim"))
        for snapshot in (link.until("npc_snapshot"), far.get("/maps/map_green/snapshot", token=token("kim"))):
            self.assertEqual([view["npcId"] for view in snapshot["npcs"]], ["npc_cy"])
        link.send(type="presence", **far.beside("npc_ada"))
        self.assertEqual([link.until(kind)["npcId"] for kind in ("npc_left", "npc_entered")], ["npc_cy", "npc_ada"])

    def test_a_world_is_forked_and_deleted_through_any_node_and_leaves_no_row(self):
        a, b = self.node(), self.node()
        self.world_on(a, "w").say("kim", "npc_cy", "xyzzy")
        b.world("w").call("PUT", "/saves/s")
        b.world("w").call("PUT", "/saves/t/file", b.world("w").get("/saves/s/file").text)
        self.assertEqual(said(b.create("f", **{"from": {"worldId": "w", "save": "t"}})), ["xyzzy"])
        link = self.connect(b.world("w"), BACKEND)
        self.assertEqual([b.call("DELETE", f"/worlds/{name}").status for name in "wfw"], [204, 204, 404])
        self.assertEqual(link.until("npc_interaction_error")["code"], "not_found")
        self.assertNotIn(b"xyzzy", postgres.all_rows(self.url))
        self.assertEqual(said(b.create("w")), [])

    def test_a_world_that_several_nodes_are_asked_for_at_once_is_made_once_and_has_one_owner(self):
        nodes = [self.node() for _ in range(3)]
        with ThreadPoolExecutor(9) as pool:
            for name in map(str, range(8)):
                made = pool.map(lambda node: node.call("PUT", f"/worlds/{name}", {"template": "hamlet"}).status, nodes)
                self.assertEqual(sorted(made), [200, 200, 201])
                list(pool.map(lambda n: until_taken(lambda: pay(nodes[n % 3].world(name), f"r{n}")), range(9)))
                self.assertEqual({credits_of(node.world(name)) for node in nodes}, {9})
        self.assertEqual(postgres.sql(self.url, "SELECT count(*) FROM world_npc.states"), str(8 + 2))

    def test_worlds_wake_on_the_less_loaded_nodes_and_sleep_with_no_owner(self):
        a = self.node()
        for number in range(12):
            self.world_on(a, f"old{number}")
        b, c = self.node(WORLD_IDLE_MS=3000), self.node(WORLD_IDLE_MS=3000)
        load = "SELECT sum(awake_worlds) FROM world_npc.nodes"
        eventually(lambda: postgres.sql(self.url, load) == "12")
        d = self.node(MAX_AWAKE_WORLDS=1)
        self.world_on(d, "only")
        eventually(lambda: postgres.sql(self.url, load) == "13")
        owners = collections.Counter()
        for number in range(14):
            until_taken(functools.partial(d.create(f"new{number}").get, "/status"))
            owners[self.owner(d, f"new{number}")] += 1
        self.assertEqual(set(owners), {b.url, c.url})
        eventually(lambda: (a.get("/worlds/new0")["awake"], self.owner(a, "new0")) == (False, None), pause=0.2)

    def test_a_reload_reaches_the_worlds_of_every_node(self):
        a, b = self.node(), self.node()
        first, second = self.world_on(a, "first"), self.world_on(b, "second")
        file = self.folder / "templates" / "hamlet" / "world.json"
        file.write_text(file.read_text().replace('"name": "Cy"', '"name": "Cyrus"'))
        self.assertTrue(first.post("/reload")["ok"])
        eventually(lambda: second.get("/npcs/npc_cy")["name"] == "Cyrus")

    def test_matches_have_one_owner_and_outlast_it(self):
        nodes = [self.node(), self.node()]
        self.assertEqual(nodes[0].call("PUT", "/waves/m", {}).status, 200)
        for node in nodes * 2:
            self.assertEqual(node.post("/waves/m/tick", {"dt": 0.25}).status, 200)
        self.assertEqual(*(node.get("/waves/m").json for node in nodes))
        before = nodes[0].get("/waves/m").json
        for leaving in list(nodes):
            nodes.append(self.node())
            self.assertEqual(leaving.stop(), 0)
            self.assertEqual(until_taken(lambda: nodes[-1].get("/waves/m")).json, before)


class ChangingHands(FleetCase, test_scripts.WithExamples):
    def buy(self, world, user):
        def call(path, **body):
            return until_taken(lambda: world.post(f"/npcs/npc_cy/{path}", body | {"userId": user}))

        place = until_taken(lambda: world.get("/npcs/npc_cy"))
        entered = call("interact", presence={key: place[key] for key in ("mapId", "x", "y")})["entered"]
        call("choose", choice=1, entered=entered)

    def test_a_drained_nodes_world_goes_on_where_it_was_with_no_wait_for_the_lease(self):
        self.edit_world(GAME_CLOCK)
        a, b = self.node(LEASE_MS=600_000), self.node(LEASE_MS=600_000)
        own = self.world_on(a, "w")
        own.post("/npcs/npc_ada/errands", {"title": "Out", "locationId": "loc_inn"})
        own.time(advanceMs=1000)
        before = without_numbers(own.get("/npcs").json)
        links = [self.connect(node.world("w"), BACKEND) for node in (a, b)]
        self.assertEqual((a.get("/readyz").status, a.stop()), (200, 0))
        self.assertEqual([link.until("npc_interaction_error")["code"] for link in links], ["overloaded"] * 2)
        self.assertEqual(without_numbers(until_taken(lambda: b.world("w").get("/npcs")).json), before)
        self.assertEqual(self.owner(b, "w"), b.url)

    def test_a_stream_and_a_socket_end_with_a_frozen_owner_and_no_kept_event_is_missed(self):
        a, b = self.node(), self.node()
        own, far = self.world_on(a, "w"), b.world("w")
        link = self.connect(far, BACKEND)
        self.buy(far, "first")
        with far.open("GET", "/events?kept=true&after=0", headers=STREAM) as stream:
            seen = json.loads(next(line for line in stream if line.startswith(b"data:"))[5:])
            a.process.send_signal(signal.SIGSTOP)
            self.addCleanup(a.process.send_signal, signal.SIGCONT)
            self.assertEqual(pay(far, "r").refusal, (503, "overloaded"))
            stream.read()
        link.stream.read()
        self.buy(far, "second")
        self.assertEqual(until_taken(lambda: pay(far, "r"))["credits"], 6)
        a.process.send_signal(signal.SIGCONT)
        missed = until_taken(lambda: own.get(f"/events?kept=true&after={seen['seq']}"))["events"]
        self.assertEqual([event["userId"] for event in (seen, *missed)], ["first", "second"])
        self.assertEqual((credits_of(own), self.owner(a, "w")), (6, b.url))

    def test_a_payment_whose_commit_got_no_reply_is_made_once(self):
        a = self.node()
        world = self.world_on(a, "w")
        a.link.lose_the_reply_to_a_commit(of=b"doubtful")
        refused = pay(world, "doubtful", 10)
        self.assertEqual(refused.refusal, (503, "overloaded"))
        self.assertIn("same requestId", refused.text)
        self.assertEqual(until_taken(lambda: pay(world, "doubtful", 10))["credits"], 15)
        self.assertEqual(credits_of(world), 15)

    def test_a_sockets_message_whose_commit_got_no_reply_is_left_for_the_client_to_send_again(self):
        a = self.node()
        world = self.world_on(a, "w")
        message = {"npcId": "npc_ada", "userId": "kim", "message": "doubtful", "presence": world.beside("npc_ada")}
        link = self.connect(world, BACKEND)
        a.link.lose_the_reply_to_a_commit(of=b"doubtful")
        link.send(type="npc_interact", requestId="r", **message)
        self.assertIsNone(link.until("npc_interaction_error")["requestId"])
        self.assertEqual((link.receive(), link.close_reason), (None, "overloaded"))
        until_taken(lambda: world.get("/status"))
        link = self.connect(world, BACKEND)
        link.send(type="npc_interact", requestId="r", **message)
        link.until("npc_spoke")
        self.assertEqual(said(world), ["doubtful"])

    def test_a_delete_whose_commit_got_no_reply_leaves_no_world_awake(self):
        a = self.node()
        world = self.world_on(a, "w")
        a.link.lose_the_reply_to_a_commit(of=b"members\nw")
        self.assertEqual(a.call("DELETE", world.prefix).status, 503)
        self.assertEqual(until_taken(lambda: pay(world, "r")).refusal, (404, "not_found"))

    def test_with_the_database_away_writes_are_refused_and_no_model_is_called(self):
        model = self.model()
        a = self.node(model, LEASE_MS=600_000)
        world = self.world_on(a, "w")
        world.settled()
        world.stored()  # A commit that the crash left in doubt would make the node drop the world.
        calls = len(model.calls)
        self.server.crash()
        self.assertEqual(pay(world, "r").refusal, (503, "storage_failed"))
        self.assertEqual(world.say("kim", "npc_cy", "Hello").refusal, (503, "storage_failed"))
        world.time(advanceMs=1440 * MINUTE)
        world.settled()
        self.assertEqual((len(model.calls), a.get("/readyz").status, a.get("/healthz").status), (calls, 503, 200))
        self.server.start()
        self.assertEqual(until_taken(lambda: pay(world, "r"))["credits"], 6)
        eventually(lambda: a.get("/readyz").status == 200)
        self.assertEqual(world.say("kim", "npc_cy", "Hello")["source"], "model")
        self.assertNotIn(postgres.PASSWORD, a.log() + world.get("/status").text)

    def test_a_node_that_is_cut_off_stops_serving_and_comes_back_by_itself(self):
        a, b = self.node(), self.node()
        own = self.world_on(a, "w")
        link = self.connect(own, BACKEND)
        a.link.is_open.clear()
        self.assertEqual(until_taken(lambda: pay(b.world("w"), "r"))["credits"], 6)
        self.assertEqual((own.get("/npcs").status, a.get("/readyz").status), (503, 503))
        self.assertEqual(link.until("npc_interaction_error")["code"], "overloaded")
        a.link.is_open.set()
        self.assertEqual(until_taken(lambda: own.get("/residents/kim/account"))["credits"], 6)


class OneCeiling(FleetCase):
    def talk_until_refused(self, worlds, user=None):
        def talk(number):
            world = worlds[number % len(worlds)]
            while (reply := world.say(user or f"u{number}", "npc_cy", f"Hello {model_calls()}"))["source"] == "model":
                pass
            return reply["fallbackReason"]

        def model_calls():
            return len(self.stand_in.calls)

        with ThreadPoolExecutor(len(worlds) * 3) as pool:
            return set(pool.map(talk, range(len(worlds) * 3)))

    def test_the_nodes_spend_one_budget_between_them_and_a_new_node_gets_none_afresh(self):
        self.stand_in = self.model(lambda call: f"Reply number {len(self.stand_in.calls)}.")
        settings = {"DAILY_TOKEN_BUDGET": 30_000, "DIALOGUE_BUDGET_SHARE": 1, "SOCIAL_ENABLED": "off"}
        nodes = [self.node(self.stand_in, **settings) for _ in range(3)]
        worlds = [self.world_on(node, f"w{node.port}") for node in nodes]
        self.assertEqual(self.talk_until_refused(worlds), {"budget"})
        self.assertGreater(self.stand_in.tokens, 15_000)
        for _ in range(2):
            late = self.node(self.stand_in, **settings)
            self.talk_until_refused([self.world_on(late, f"w{late.port}")])
        self.assertLessEqual(self.stand_in.tokens, 30_000)
        eventually(lambda: worlds[0].get("/status")["model"]["tokensToday"] == self.stand_in.tokens)

    def test_a_worlds_cap_follows_it_to_another_node(self):
        self.stand_in = self.model(lambda call: f"Reply number {len(self.stand_in.calls)}.")
        settings = {"DIALOGUE_BUDGET_SHARE": 1, "SOCIAL_ENABLED": "off"}
        for _ in range(3):
            node = self.node(self.stand_in, **settings)
            node.call("PUT", "/worlds/w", {"template": "hamlet", "dailyTokenBudget": 5000})
            self.talk_until_refused([node.world("w")])
            self.assertEqual(node.get("/worlds/w")["tokensToday"], self.stand_in.tokens)
            node.stop()
        self.assertTrue(2500 < self.stand_in.tokens <= 5000, self.stand_in.tokens)


class Starting(FleetCase):
    def test_a_folder_and_a_state_file_move_in_whole_and_only_once(self):
        model = self.model()
        before = self.host(model)
        before.create("asleep")
        before.call("PUT", "/waves/m", {})
        for world in (before.create("w", seed=7), self.serve()):
            world.say("kim", "npc_cy", "Hello")
            world.say("lee", "npc_cy", "Erased")
            pay(world, "r", 3)
            world.call("PUT", "/saves/s")
            file = world.get("/saves/s/file").text
            world.call("DELETE", "/residents/lee/memory")
            world.call("PUT", "/worlds/w/members/kim")
            self.assertIn("in use", self.import_state("state.db" if not world.prefix else "data").stderr)
            world.settled()
            world.stop()
            if world.prefix:
                folders_file = file
        for _ in range(2):
            self.assertIn("Copied 2 worlds", self.import_state("data").stdout)
            self.assertIn("Copied 1 world", self.import_state("state.db", "--world-id", "single").stdout)
        self.assertIn("another world with this id", self.import_state("state.db", "--world-id", "w").stderr)

        after = self.node()
        self.assertEqual([world["seed"] for world in after.get("/worlds")["worlds"]], [1, 1, 7])
        self.assertEqual(after.get("/waves/m").status, 200)
        self.assertEqual(after.world("w").get("/residents/kim/account", token=token("kim")).status, 200)
        for world, old in ((after.world("w"), folders_file), (after.world("single"), file)):
            self.assertEqual((said(world), pay(world, "r", 3)["credits"]), (["Hello"], 3))
            self.assertEqual([save["name"] for save in world.get("/saves")["saves"]], ["s"])
            world.call("PUT", "/saves/old/file", old)
            world.post("/saves/old/load")
            self.assertEqual((said(world), said(world, "lee")), (["Hello"], []))
        spent = "SELECT sum(tokens) FROM world_npc.spending WHERE key LIKE 'purpose:%'"
        self.assertEqual(postgres.sql(self.url, spent), str(model.tokens))

    def import_state(self, *words):
        return self.run_program("import-state", *words, DATABASE_URL=self.url, TEMPLATES="templates")

    def test_format_1_of_the_database_opens_whole(self):
        postgres.sql(self.url, (test_scripts.ROOT / "tests" / "fixtures" / "database-format-1.sql").read_text())
        world = self.node().world("w")
        self.assertEqual((said(world), pay(world, "r", 3)["credits"]), (["Hello", "Again"], 3))
        world.post("/saves/s/load")
        self.assertEqual(said(world), ["Hello"])

    def test_a_wrong_setting_is_named_and_the_password_is_not(self):
        for words, settings, error in (
            (["serve"], {"DATABASE_URL": self.url.replace(postgres.PASSWORD, "xyzzy")}, "password authentication"),
            (["serve"], {"DATABASE_URL": self.url.replace(postgres.PASSWORD, "a@xyzzy")}, "Percent-encode"),
            (["serve"], {"DATABASE_URL": self.url + "?sslmode=require"}, "SSL"),
            (["serve", "--data", "data"], {"DATABASE_URL": self.url}, "import-state"),
            (["serve"], {"DATABASE_URL": self.url, "NODE_URL": "node1:8080"}, "must be like http://"),
            (["backup", "copy"], {"DATABASE_URL": self.url}, "pg_dump"),
        ):
            done = self.run_program(*words, PORT=0, GATEWAY_PORT=0, **settings)
            self.assertIn(error, done.stderr)
            self.assertNotRegex(done.stdout + done.stderr, f"xyzzy|{postgres.PASSWORD}")
            self.assertNotEqual(done.returncode, 0)

    def test_libpqs_own_settings_give_a_verified_connection(self):
        with postgres.Postgres() as server:
            key, certificate = (server.folder / "data" / f"server.{kind}" for kind in ("key", "crt"))
            subject = ("-subj", "/CN=db", "-addext", "subjectAltName=IP:127.0.0.1")
            command = ["openssl", "req", "-x509", "-nodes", *subject, "-keyout", key, "-out", certificate]
            subprocess.run(command, user=server.user, capture_output=True, check=True)
            shutil.copy(certificate, self.folder / "root.crt")
            server.configure(ssl="on")
            server.crash()
            server.start()
            url = server.new_database()
            node = self.host(DATABASE_URL=url + "?sslmode=verify-full&sslrootcert=root.crt")
            self.assertEqual(pay(node.create("w"), "r")["credits"], 1)
            ours = "FROM pg_stat_ssl JOIN pg_stat_activity USING (pid) WHERE application_name = 'world-npc'"
            self.assertEqual(postgres.sql(url, "SELECT bool_and(ssl) " + ours), "t")
            node.stop()
