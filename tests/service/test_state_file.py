"""A state file that is damaged, misplaced, badly copied or restored."""

import resource
import shutil
import sqlite3
from contextlib import closing

from rig import SECRET, Case, eventually

PAGE = 4096


class WithState(Case):
    def setUp(self):
        super().setUp()
        self.state = self.folder / "state.db"

    def refusal(self, **settings):
        usual = {"WORLD": self.folder, "PORT": 0, "GATEWAY_PORT": 0, "STATE_PATH": "state.db", "JWT_SECRET": SECRET}
        done = self.run_program("serve", **usual | settings)
        self.assertEqual(done.returncode, 1, done.stderr)
        return done.stderr

    def credits(self, service, user):
        return service.get(f"/residents/{user}/account")["credits"]


class Damage(WithState):
    def fill(self, is_large=False):
        service = self.serve()
        service.post("/residents/u/account", {"credits": 1170})
        service.post("/residents/v/account", {"credits": 30})
        for number in range(60):
            service.say(f"p{number}", "npc_cy", f"Page {number} " + "of talk " * 100)
        service.stop()
        if is_large:
            with closing(sqlite3.connect(self.state)) as state:
                state.executescript("CREATE TABLE ballast AS SELECT zeroblob(20000000)")
            service = self.serve()
            for user in ["u", *range(300), "v"]:
                service.post(f"/residents/late{user}/account", {"credits": 1171 if user == 150 else 30, "requestId": 1})
            service.stop()

    def change(self, old, new):
        before = self.state.read_bytes()
        self.assertIn(old, before)
        self.state.write_bytes(before.replace(old, new))

    def rescue(self, *flags):
        done = self.run_program("rescue", "sound.db", "--state", "state.db", *flags)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout, self.serve(STATE_PATH="sound.db")

    def test_a_changed_byte_is_refused_and_the_rest_is_rescued(self):
        self.fill()
        self.change(b'"credits":1170', b'"credits":1970')
        self.assertRegex(self.refusal(), "state.db is damaged.*account.*world-npc rescue")
        report, service = self.rescue()
        self.assertRegex(report, 'Lost from records: .*"account" of "u"')
        self.assertEqual(self.credits(service, "v"), 30)

    def test_a_zeroed_page_is_refused_and_the_rest_is_rescued(self):
        self.fill()
        data = bytearray(self.state.read_bytes())
        start = data.index(b"Page 30 ") // PAGE * PAGE
        data[start : start + PAGE] = bytes(PAGE)
        self.state.write_bytes(data)
        self.assertIn("state.db is damaged", self.refusal())
        report, service = self.rescue()
        self.assertIn("Lost from turns", report)
        held = [number for number in range(60) if "of talk" in service.get(f"/residents/p{number}/memory").text]
        self.assertTrue(30 not in held and len(held) >= 55, held)
        self.assertEqual(self.credits(service, "u"), 1170)
        self.assertEqual(self.run_program("backup", "copy.db", "--state", "sound.db").returncode, 0)

    def test_rows_are_rescued_from_under_a_zeroed_root_page(self):
        self.fill()
        with closing(sqlite3.connect(f"file:{self.state}?immutable=1", uri=True)) as state:
            roots = [
                page for [page] in state.execute("SELECT rootpage FROM sqlite_master WHERE name IN ('turns', 'world')")
            ]
        data = bytearray(self.state.read_bytes())
        for page in roots:
            data[(page - 1) * PAGE : page * PAGE] = bytes(PAGE)
        self.state.write_bytes(data)
        self.assertIn("--world", self.run_program("rescue", "sound.db", "--state", "state.db").stderr)
        self.assertEqual(self.rescue("--world", ".")[1].get("/status")["storage"]["turns"], 120)

    def test_a_large_file_starts_unread_and_its_damage_is_found_and_never_served(self):
        self.fill(is_large=True)
        self.change(b'"credits":1171', b'"credits":1971')
        service = self.serve()
        self.assertEqual(service.get("/residents/late150/account").refusal, (503, "storage_failed"))
        self.assertFalse(service.get("/status")["storage"]["ok"])
        self.assertIn("is damaged", service.get("/status")["storage"]["lastError"])
        eventually(lambda: "state.db is damaged" in service.log())
        batch = [service.beside("npc_cy") | {"userId": user} for user in ("late150", "latev")]
        self.assertEqual([each["ok"] for each in service.post("/presence", batch)["results"]], [False, True])
        self.assertEqual(service.post("/residents/latev/account", {"credits": 1})["credits"], 31)
        self.assertIn("is damaged", self.run_program("backup", "copy.db", "--state", "state.db").stderr)


class Misplaced(WithState):
    def test_production_does_not_begin_a_new_town_in_another_folder(self):
        self.assertRegex(self.refusal(STATE_PATH=""), "no state file .*data/hamlet.db.*another folder")
        self.assertFalse((self.folder / "data").exists())
        self.assertIn(f"a new town, and its state is in {self.state}", self.serve().log())

    def test_a_cp_of_a_live_file_is_refused(self):
        service = self.serve()
        service.post("/residents/u/account", {"credits": 5})
        shutil.copy(self.state, self.folder / "cp.db")
        self.assertIn("copied while it was being served", self.refusal(STATE_PATH="cp.db"))

    def test_a_log_that_a_restore_by_hand_left_behind_is_refused(self):
        service = self.serve()
        self.run_program("backup", "copy.db", "--state", "state.db")
        service.post("/residents/u/account", {"credits": 5})
        service.kill()
        shutil.copy(self.folder / "copy.db", self.state)
        self.assertIn("-wal file beside it from another state", self.refusal())

    def test_a_full_disk_still_serves_reads_after_a_restart_and_then_recovers(self):
        service = self.serve()
        service.post("/residents/u/account", {"credits": 5})
        seq = service.cursor()
        service.stop()
        for _ in range(2):
            service = self.serve(file_size_limit=PAGE)
            self.assertEqual((self.credits(service, "u"), service.get("/status")["storage"]["ok"]), (5, False))
            self.assertEqual(service.post("/residents/u/account", {"credits": 1}).refusal, (503, "storage_failed"))
            self.assertGreater(service.cursor(), seq)
            seq = service.cursor()
            service.stop()
        service = self.serve(file_size_limit=PAGE)
        resource.prlimit(service.process.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
        eventually(lambda: service.get("/status")["storage"]["ok"])
        self.assertEqual(service.post("/residents/u/account", {"credits": 1})["credits"], 6)


class Restore(WithState):
    def restore(self, copy="copy.db"):
        return self.run_program("restore", copy, "--state", "state.db")

    def test_spending_erasures_and_seq_do_not_go_back(self):
        model = self.model()
        service = self.serve(model, at="23:59", SOCIAL_ENABLED="off")
        for user in "uvw":
            service.say(user, "npc_cy", f"The heron of {user}")
            service.post(f"/residents/{user}/account", {"credits": 5})
        self.run_program("backup", "copy.db", "--state", "state.db")
        service.call("DELETE", "/residents/u/memory")
        service.call("DELETE", "/residents/v/memory?scope=all")
        service.say("w", "npc_cy", "Too late")
        spent, seq = service.settled()["model"]["tokensToday"], service.cursor()
        self.assertIn("in use", self.restore().stderr)
        service.kill()
        self.assertIn("2 residents were erased again", self.restore().stdout)
        self.assertEqual([f"heron of {user}".encode() in self.state.read_bytes() for user in "uvw"], [0, 0, 1])
        service = self.serve(model, at="23:59", SOCIAL_ENABLED="off")
        self.assertGreaterEqual(service.get("/status")["model"]["tokensToday"], spent)
        self.assertGreater(service.cursor(), seq)
        self.assertEqual([self.credits(service, user) for user in "uvw"], [5, 0, 5])
        self.assertNotIn("Too late", service.get("/residents/w/memory").text)
        self.assertIn("Too late", self.serve(STATE_PATH="state.db.replaced").get("/residents/w/memory").text)

    def test_it_replaces_a_ruined_state_and_nothing_that_is_not_this_worlds(self):
        self.serve().stop()
        self.run_program("backup", "copy.db", "--state", "state.db")
        self.serve(STATE_PATH="harbor.db", WORLD="harbor").stop()
        before = self.state.read_bytes()
        for copy, cause in (("harbor.db", "belongs to the world"), ("world.json", "not a world-npc"), ("x", "exist")):
            self.assertIn(cause, self.restore(copy).stderr)
            self.assertEqual(self.state.read_bytes(), before)
        self.state.write_bytes(before[:PAGE] + bytes(len(before) - PAGE))
        self.assertIn("No old state could be read", self.restore().stdout)
        self.assertTrue(self.serve().get("/status")["storage"]["ok"])


class Full(Case):
    def test_one_talker_makes_no_one_else_forgotten(self):
        service = self.serve(self.model(), at="23:59", STORED_TURNS=100)
        for number in range(21):
            service.say(f"p{number}", "npc_cy", "I keep bees")
        for number in range(60):
            service.say("talker", "npc_cy", f"Message {number}")
        for number in range(21):
            self.assertIn("I keep bees", service.get(f"/residents/p{number}/memory").text)
        storage = service.get("/status")["storage"]
        self.assertEqual((storage["turns"], storage["turnLimit"]), (100, 100))
