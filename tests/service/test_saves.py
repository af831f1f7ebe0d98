"""Saves, their files, a frozen clock, and that a load or a sleep carries on exactly. SAVE_SEEDS sets how many runs."""

import json
import os
import random

import postgres
import towns
from rig import GAME_CLOCK, MINUTE, ROOT, Case, eventually

SEEDS = int(os.environ.get("SAVE_SEEDS", 4))
FIXTURE = ROOT / "tests" / "fixtures" / "save-format-1.json"


def said(service, user="kim"):
    sessions = service.get(f"/residents/{user}/memory")["sessions"]
    return [turn["text"] for session in sessions for turn in session["turns"] if turn["role"] == "user"]


def credits_of(service, user="kim"):
    return service.get(f"/residents/{user}/account")["credits"]


def without_numbers(value):
    if isinstance(value, dict):
        return {key: without_numbers(part) for key, part in value.items() if key not in ("seq", "version", "worldId")}
    return list(map(without_numbers, value)) if isinstance(value, list) else value


class Saving(Case):
    def test_a_load_goes_back_live_and_outlasts_a_crash(self):
        self.edit_world(GAME_CLOCK)
        service = self.serve()
        service.say("kim", "npc_cy", "Before")
        service.post("/residents/lee/account", {"credits": 5, "requestId": "early"})
        saved = service.call("PUT", "/saves/slot%201%2F..").json
        self.assertEqual((saved["name"], saved["date"], saved["time"]), ("slot 1/..", "2026-03-05", "09:00"))
        self.assertEqual(service.get("/saves")["saves"], [saved])

        service.say("kim", "npc_cy", "After")
        service.post("/residents/lee/account", {"credits": 7, "requestId": "late"})
        service.post("/notices", {"text": "Rain", "tags": ["rain"]})
        service.call("PUT", "/npcs/npc_eve", {"name": "Eve", "home": "loc_hut"})
        service.time(advanceMs=30 * MINUTE)
        cursor = service.cursor()
        self.assertEqual(service.post("/saves/slot%201%2F../load", {"requestId": "back"}).json, saved)
        self.assertGreater(service.events(cursor, "npc_snapshot")[0]["seq"], cursor)
        self.assertEqual(service.get("/status")["residentCount"], 1)
        # What was paid before the save is not paid again, and what was paid after it is.
        for request_id, amount in (("early", 5), ("late", 7)):
            service.post("/residents/lee/account", {"credits": amount, "requestId": request_id})
        service.post("/saves/slot%201%2F../load", {"requestId": "back"})
        for _ in range(2):
            self.assertEqual((said(service), credits_of(service, "lee")), (["Before"], 12))
            self.assertEqual((service.get("/notices")["notices"], service.get("/npcs/npc_eve").status), ([], 404))
            self.assertEqual(service.get("/status")["time"], "09:00")
            service.kill()
            service = self.serve(at="")

        self.assertEqual(service.call("DELETE", "/saves/slot%201%2F..").status, 204)
        for method, path in (("DELETE", ""), ("POST", "/load"), ("GET", "/file")):
            self.assertEqual(service.call(method, "/saves/slot%201%2F.." + path).refusal, (404, "not_found"))

    def test_a_reply_that_is_on_its_way_does_not_land_in_the_loaded_world(self):
        model = self.model(lambda call: call.purpose == "dialogue" and model.released.wait() and "Late.")
        service = self.serve(model)
        service.call("PUT", "/saves/s")
        self.assertEqual(service.say("kim", "npc_cy", "Hello", wait=False).status, 202)
        eventually(lambda: model.asked("dialogue"))
        service.post("/saves/s/load")
        model.released.set()
        service.settled()
        self.assertEqual(said(service), [])

    def test_a_load_that_cannot_be_stored_changes_nothing(self):
        self.edit_world(GAME_CLOCK)
        service = self.serve()
        service.post("/residents/kim/account", {"credits": 5})
        service.call("PUT", "/saves/s")
        service.post("/residents/kim/account", {"credits": 7})
        service.call("PUT", "/npcs/npc_eve", {"name": "Eve", "home": "loc_hut"})
        service.time(advanceMs=MINUTE)
        before = without_numbers(service.get("/npcs").json), service.get("/status")["now"]

        service.fill_the_disk()
        self.assertEqual(service.post("/saves/s/load").refusal, (503, "storage_failed"))
        self.assertEqual((without_numbers(service.get("/npcs").json), service.get("/status")["now"]), before)
        service.clear_the_disk()
        service.kill()
        service = self.serve(at="")
        self.assertEqual((credits_of(service), service.get("/npcs/npc_eve").status), (12, 200))

    def test_there_is_a_limit_to_saves_but_not_to_saving_over_one(self):
        service = self.serve()
        self.assertEqual({service.call("PUT", f"/saves/{number}").status for number in range(100)}, {200})
        self.assertEqual([service.call("PUT", f"/saves/{name}").status for name in ("more", "7")], [409, 200])

    def test_a_frozen_clock_stops_walks_and_outlasts_a_restart(self):
        service = self.serve(at="07:59")
        service.time(advanceMs=MINUTE + 59_999)
        service.post("/npcs/npc_ada/errands", {"title": "Out", "locationId": "loc_inn"})
        service.time(advanceMs=1000)
        self.assertEqual(service.action("npc_ada")["kind"], "walk")
        cursor = service.cursor()
        frozen = service.post("/clock", {"frozen": True}).json
        self.assertEqual(service.events(cursor, "npc_snapshot")[0]["frozen"], True)
        walker = without_numbers(service.get("/npcs/npc_ada").json)
        service.stop()
        service = self.serve(at="", TIME_SCALE=1000)
        self.assertEqual(service.say("kim", "npc_cy", "Still there?").status, 200)
        self.assertEqual(service.post("/clock", {"frozen": True}).json, frozen)
        self.assertEqual(without_numbers(service.get("/npcs/npc_ada").json), walker)
        self.assertEqual(service.post("/clock", {"frozen": False}).json, frozen | {"frozen": False, "timeScale": 1000})
        eventually(lambda: service.action("npc_ada").get("locationId") == "loc_inn")


class Erasing(Case):
    def test_an_erase_reaches_every_save_and_a_file_that_comes_back(self):
        service = self.serve()
        for user in ("kim", "lee", "max", "ned"):
            service.say(user, "npc_cy", f"{user}-first")
            service.post(f"/residents/{user}/account", {"credits": 5})
        since = service.time(advanceMs=MINUTE)
        service.say("max", "npc_cy", "max-second")
        service.call("PUT", "/saves/s")
        file = service.get("/saves/s/file").text
        self.assertIn("kim-first", json.dumps(service.get("/residents/kim/memory")["saves"]))
        self.assertNotIn("lee", json.dumps(service.get("/residents/kim/memory")["saves"]))

        for path in ("kim/memory?scope=all", "lee/memory", f"max/memory?since={since}"):
            self.assertEqual(service.call("DELETE", "/residents/" + path).status, 204)
        self.assertEqual(service.call("PUT", "/saves/old/file", file).status, 200)
        stored = self.stored_bytes()
        self.assertEqual([word for word in (b"kim", b"lee-first", b"max-second") if word in stored], [])
        for name in ("s", "old"):
            service.post(f"/saves/{name}/load")
            left = [(said(service, user), credits_of(service, user)) for user in ("kim", "lee", "max", "ned")]
            self.assertEqual(left, [([], 0), ([], 5), (["max-first"], 5), (["ned-first"], 5)])

        service.say("lee", "npc_cy", "lee-again")
        service.call("PUT", "/saves/new")
        service.call("PUT", "/saves/new/file", service.get("/saves/new/file").text)
        service.post("/saves/new/load")
        self.assertEqual(said(service, "lee"), ["lee-again"])


class Files(Case):
    def test_format_1_loads_whole_however_it_is_spaced(self):
        self.edit_world(GAME_CLOCK)
        service = self.serve(at="12:00")
        text = json.dumps(json.loads(FIXTURE.read_text()), indent=2, sort_keys=True).replace("\n", "\r\n")
        self.assertEqual(service.call("PUT", "/saves/old/file", text)["time"], "10:12")
        service.post("/saves/old/load")
        self.assertEqual((said(service), credits_of(service)), (["Hello", "A secret"], 5))
        self.assertEqual(
            [npc["npcId"] for npc in service.get("/npcs")["npcs"]], ["npc_ada", "npc_cy", "npc_di", "npc_eve"]
        )
        self.assertEqual([block["id"] for block in service.get("/maps/map_green/blocks")["blocks"]], ["cart"])
        self.assertEqual(service.action("npc_ada")["kind"], "walk")

    def test_a_damaged_oversized_or_foreign_file_changes_nothing(self):
        service = self.host()
        world, harbor = service.create("a"), service.create("h", template="harbor")
        world.say("kim", "npc_cy", "Hello")
        for each in (world, harbor):
            each.call("PUT", "/saves/s")
        file = world.get("/saves/s/file").text
        for body, status, cause in [
            (file.replace("Hello", "Jello"), 400, "damaged"),
            (file[:-100], 400, "JSON"),
            (file.replace('"format":1', '"format":2'), 400, "newer"),
            ((self.folder / "world.json").read_text().partition("\n")[2], 400, "not a world-npc save"),
            ("", 400, "not a world-npc save"),
            (harbor.get("/saves/s/file").text, 409, '"harbor"'),
        ]:
            answer = world.call("PUT", "/saves/s/file", body)
            self.assertEqual(answer.status, status, answer.text)
            self.assertIn(cause, answer.json["error"]["message"])
        answer = world.call("PUT", "/saves/s/file", "{}", headers={"Content-Length": str(257 << 20)})
        self.assertEqual(answer.refusal, (413, "too_large"))
        self.assertEqual(world.get("/saves/s/file").text, file)

    def test_a_large_save_moves_to_another_world_and_forks_into_a_third(self):
        service = self.host(MESSAGE_CHARACTERS=10_000)
        first, second = service.create("a", seed=9), service.create("b")
        messages = [f"{number} " + "word " * 1900 + "end" for number in range(120)]
        for message in messages:
            first.say("kim", "npc_cy", message)
        first.call("PUT", "/saves/s")
        file = first.get("/saves/s/file").text
        self.assertGreater(len(file), 1 << 20)
        second.call("PUT", "/saves/theirs/file", file)
        second.post("/saves/theirs/load")
        fork = service.create("c", **{"from": {"worldId": "a", "save": "s"}})
        service.call("DELETE", "/worlds/a")
        self.assertEqual((said(second), said(fork), service.get("/worlds/c")["seed"]), (messages, messages, 9))
        self.assertEqual(service.call("PUT", "/worlds/c", {"from": {"worldId": "a", "save": "s"}}).status, 200)


class CarryingOn(Case):
    def steer(self, world, dice):
        """A random morning, so that the save falls among walks, errands, notices, gossip, edits and blocks."""
        town = world.get("/world").json
        places = [place["id"] for place in town["locations"]]
        for step in range(dice.randrange(12)):
            npc = dice.choice(world.get("/npcs")["npcs"])
            x, y = npc.get("x", 0), npc.get("y", 0)
            block = {"polygon": [[x + 30, y - 60], [x + 60, y], [x + 30, y + 60]]}
            news = {"text": f"News {step}.", "witnesses": [npc["npcId"]], "importance": 9}
            errand = {"title": "Out", "locationId": dice.choice(places), "minutes": 90}
            calls = [
                ("POST", f"/npcs/{npc['npcId']}/errands", errand),
                ("POST", "/notices", {"text": "Rain", "tags": ["rain"], "closes": [dice.choice(places)]}),
                ("POST", "/happenings", news),
                ("PUT", f"/npcs/new{step}", {"name": f"Newcomer {step}", "home": dice.choice(places)}),
                ("PUT", f"/maps/{npc['mapId']}/blocks/b{step}", block),
            ]
            self.assertIn(world.call(*dice.choice(calls)).status, (200, 201, 204, 409))
            world.time(advanceMs=dice.randrange(90_000))
        world.time(advanceMs=dice.randrange(20 * MINUTE))

    def run_on(self, world):
        world.time(advanceMs=0)
        cursor = world.cursor()
        seen = [world.get("/npcs").json]
        world.time(advanceMs=25 * MINUTE)
        return without_numbers(seen + world.events(cursor))

    def test_a_load_a_fork_and_a_sleep_each_give_the_events_that_running_on_does(self):
        harbor = towns.load("harbor", self.folder / "towns" / "quick") | {"clock": {"dayLengthMinutes": 20}}
        (self.folder / "towns" / "quick" / "world.json").write_text(json.dumps(harbor))
        for seed in range(SEEDS):
            with self.subTest(seed=seed):
                settings = {"WORLD_EVENT_BACKLOG": 100_000, "TEMPLATES": "towns", "SEED": seed}
                settings |= {"DATABASE_URL": self.database(seed)} if postgres.URL else {"DATA": f"data-{seed}"}
                service = self.launch(**settings)
                world, sleeper = (service.create(each, template="quick") for each in "ab")
                for each in (world, sleeper):
                    self.steer(each, random.Random(seed))
                world.call("PUT", "/saves/s")
                expected = self.run_on(world)
                self.assertGreater(len(expected), 500)

                world.post("/saves/s/load")
                self.assert_same(self.run_on(world), expected)
                fork = service.create("c", **{"from": {"worldId": "a", "save": "s"}})
                self.assert_same(self.run_on(fork), expected)
                service.stop()
                service = self.launch(**settings, WORLD_IDLE_MS=1)
                service.world("b").get("/status")
                eventually(lambda: not service.get("/worlds/b")["awake"])
                service.stop()
                service = self.launch(**settings)
                self.assert_same(self.run_on(service.world("b")), expected)
                service.stop()

    def assert_same(self, events, expected):
        for number, (event, wanted) in enumerate(zip(events, expected)):
            self.assertEqual(event, wanted, f"event {number}")
        self.assertEqual(len(events), len(expected))
