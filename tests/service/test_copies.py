"""Recordings and backups."""

import json
import sqlite3
import threading
from contextlib import closing

from rig import MINUTE, ROOT, Case, eventually, token

RECORDING = ROOT / "tests" / "fixtures" / "recording-format-1.jsonl"


def event_lines(text):
    return [line for line in text.splitlines() if line.startswith('{"type":')]


class Recording(Case):
    def replay(self, file="run.jsonl"):
        done = self.run_program("replay", file)
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        return done.stdout.splitlines()

    def feed_text(self, service):
        return service.get("/events?after=0").text

    def test_a_run_replays_though_a_residents_view_took_numbers_of_its_own(self):
        service = self.serve(RECORD="run.jsonl")
        link = self.connect(service, token("u"))
        for npc in ("npc_cy", "npc_ada", "npc_cy"):
            link.send(type="presence", **service.beside(npc), viewRadius=10)
            link.drain()
            service.time(advanceMs=100 * MINUTE)
        self.assertIn("view", [seen.get("reason") for seen in link.seen])
        feed = self.feed_text(service)
        service.stop()
        self.assertIn("[" + ",".join(self.replay()) + "]", feed)

    def test_a_run_with_a_model_replays_byte_for_byte_without_it_or_the_world(self):
        model = self.model()
        service = self.serve(model, at="16:30", RECORD="run.jsonl")
        service.settled()
        self.assertEqual(service.say("u", "npc_ada", "Any fish?")["source"], "model")
        service.post("/notices", {"text": "Rain", "tags": ["rain"]})
        self.edit_world(("Old Mill", "New Mill"))
        self.assertTrue(service.post("/reload")["ok"])
        service.time(advanceMs=9 * 3_600_000)
        service.time(now="2026-03-08T11:59")
        service.settled()
        feed = self.feed_text(service)
        service.kill()
        (self.folder / "world.json").unlink()
        calls = len(model.calls)
        events = self.replay()
        self.assertIn('"events":[' + ",".join(events) + "]", feed)
        self.assertEqual(len(model.calls), calls)
        self.assertNotIn("Any fish?", (self.folder / "run.jsonl").read_text())
        self.assertEqual((self.folder / "run.jsonl").stat().st_mode & 0o777, 0o600)

    def test_a_restart_adds_its_run_even_after_a_cut_line(self):
        first = self.serve(RECORD="run.jsonl")
        first.post("/npcs/npc_ada/errands", {"locationId": "loc_inn", "title": "Ale"})
        first.kill()
        before = self.replay()
        with (self.folder / "run.jsonl").open("a") as file:
            file.write('{"command":"post_no')
        second = self.serve(at="", RECORD="run.jsonl")
        second.time(advanceMs=3_600_000)
        self.assertEqual(second.stop(), 0)
        after = self.replay()
        self.assertEqual(after[: len(before)], before)
        self.assertIn("Ale", json.dumps([json.loads(line) for line in after[len(before) :]][:2]))

    def test_simulate_records_too(self):
        ran = self.run_program("simulate", "--start-time", "2026-03-05T06:00", "--days", 1, "--record", "run.jsonl")
        self.assertEqual(self.replay(), ran.stdout.splitlines())

    def test_format_1_replays_whole_even_as_windows_saves_it(self):
        text = RECORDING.read_text()
        (self.folder / "run.jsonl").write_bytes(b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode())
        done = self.run_program("replay", "run.jsonl")
        self.assertEqual((done.returncode, done.stdout.splitlines()), (0, event_lines(text)))
        # Its days had other goals than today's have.
        self.assertRegex(done.stderr, r"^run.jsonl:\d+: warning: .*does not do what was recorded\n  hint: .*\n$")

    def test_a_run_that_goes_another_way_is_named_and_still_printed_whole(self):
        for lost in ('{"command":"send_on_errand"', '{"type":"npc_action_completed"'):
            lines = RECORDING.read_text().splitlines()
            del lines[next(at for at, line in enumerate(lines) if line.startswith(lost))]
            (self.folder / "run.jsonl").write_text("\n".join(lines))
            done = self.run_program("replay", "run.jsonl")
            self.assertRegex(done.stderr, r"run.jsonl:\d+.*does not do what was recorded")
            self.assertEqual((done.returncode, done.stdout.splitlines()), (0, event_lines("\n".join(lines))))

    def test_edited_foreign_and_newer_files_are_refused(self):
        text = RECORDING.read_text()
        for changed, cause in [
            (text.replace('"command":"send_on_errand"', '"command":"cancel_errand"'), "damaged, or was edited"),
            (text.replace('"format":1,"start"', '"format":2,"start"'), "format 2 recording"),
            (text.replace('"outcome":', "", 1), "the line is damaged"),
            ("", "not a recording"),
        ]:
            (self.folder / "run.jsonl").write_text(changed)
            done = self.run_program("replay", "run.jsonl")
            self.assertEqual(done.returncode, 1)
            self.assertIn(cause, done.stderr)

    def test_recording_overwrites_nothing_and_is_not_for_production(self):
        world = (self.folder / "world.json").read_text()
        done = self.run_program("serve", "--record", "world.json", PORT=0, GATEWAY_PORT=0)
        self.assertIn("something other than a recording", done.stderr)
        self.assertEqual((done.returncode, (self.folder / "world.json").read_text()), (1, world))
        done = self.run_program("serve", "--record", "run.jsonl", PORT=0, GATEWAY_PORT=0, JWT_SECRET="s" * 32)
        self.assertIn("production refuses to record", done.stderr)


class Backup(Case):
    def test_a_copy_made_under_load_opens_with_all_that_was_answered_before_it(self):
        service = self.serve()
        answered, stop = [], threading.Event()

        def chat(user):
            while not stop.is_set():
                message = f"{user} {len(answered)}"
                if service.say(user, "npc_cy", message).status == 200:
                    answered.append((user, message))

        chatters = [threading.Thread(target=chat, args=(user,)) for user in ("u", "v", "w")]
        for chatter in chatters:
            chatter.start()
        try:
            for _ in range(3):
                count = len(answered)
                eventually(lambda: len(answered) > count + 10)
                before = list(answered)
                done = self.run_program("backup", "copies/monday.db", "--state", "state.db")
                self.assertEqual(done.returncode, 0, done.stderr)
        finally:
            stop.set()
            for chatter in chatters:
                chatter.join()
        self.assertEqual([file.name for file in (self.folder / "copies").iterdir()], ["monday.db"])
        self.assertEqual((self.folder / "copies" / "monday.db").stat().st_mode & 0o777, 0o600)
        restored = self.serve(STATE_PATH="copies/monday.db")
        held = {user: restored.get(f"/residents/{user}/memory").text for user in ("u", "v", "w")}
        for user, message in before:
            self.assertEqual(held[user].count(f'"{message}"'), 1)

    def test_an_erase_that_a_long_copy_holds_up_says_so_stops_no_other_write_and_finishes_by_itself(self):
        service = self.serve()
        service.say("u", "npc_cy", "Remember the heron")
        with closing(sqlite3.connect(self.folder / "state.db")) as reader:
            reader.execute("BEGIN")
            reader.execute("SELECT count(*) FROM turns")
            self.assertEqual(service.call("DELETE", "/residents/u/memory").refusal, (503, "storage_failed"))
            self.assertEqual(service.say("v", "npc_cy", "Hello").status, 200)
        eventually(lambda: all(b"heron" not in file.read_bytes() for file in self.folder.glob("state.db*")))

    def test_a_copy_after_a_crash_has_what_was_still_in_the_log(self):
        service = self.serve()
        service.say("u", "npc_cy", "Remember the heron")
        service.kill()
        self.assertEqual(self.run_program("backup", "copy.db", STATE_PATH="state.db").returncode, 0)
        self.assertIn("heron", self.serve(STATE_PATH="copy.db").get("/residents/u/memory").text)

    def test_it_replaces_nothing_but_an_idle_copy_of_the_same_world(self):
        self.serve()
        self.serve(STATE_PATH="served.db")
        self.serve(STATE_PATH="stopped.db").stop()
        self.serve(STATE_PATH="harbor.db", WORLD="harbor").stop()
        with closing(sqlite3.connect(self.folder / "other.db")) as other:
            other.execute("CREATE TABLE scores(name)")
        for copy, state, cause in [
            ("state.db", "state.db", "the state file itself"),
            ("served.db", "state.db", "in use"),
            ("stopped.db", "state.db", "has been served"),
            ("harbor.db", "state.db", 'belongs to the world "harbor"'),
            ("world.json", "state.db", "not a world-npc state file"),
            ("new.db", "other.db", "not a world-npc state file"),
            ("new.db", "world.json", "not a world-npc state file"),
            ("new.db", "missing.db", "does not exist"),
        ]:
            with self.subTest(copy=copy, state=state):
                target = self.folder / copy
                before = target.exists() and target.read_bytes()
                done = self.run_program("backup", copy, "--state", state)
                self.assertIn(cause, done.stderr)
                self.assertEqual((done.returncode, target.exists() and target.read_bytes()), (1, before))
