"""A city takes a pause, a skip or a block one NPC at a time. Whoever asked for it is answered when it is done."""

import json
from concurrent.futures import ThreadPoolExecutor

from rig import MINUTE, Case, eventually, token
from towns import two_maps

NPCS = 2100
LAST = f"n{NPCS - 1}"


def write_city(folder, npc_count):
    city = two_maps(npc_count) | {"clock": {"dayLengthMinutes": 1440}}
    (folder / "world.json").write_text(json.dumps(city))
    return city


class City(Case):
    def setUp(self):
        super().setUp()
        self.city = write_city(self.folder, NPCS)
        self.service = self.serve(SOCIAL_ENABLED="off")
        self.service.time(advanceMs=0)  # Its first plans are announced one by one too.

    def events_of(self, method, path, body=None):
        """All that has gone out by the time of the answer, and nothing follows it."""
        before = self.service.cursor()
        self.assertLess(self.service.call(method, path, body).status, 300)
        answered = self.service.cursor()
        self.service.time(advanceMs=0)
        self.assertEqual(self.service.cursor(), answered)
        return self.service.events(before)

    def test_a_pause_has_reached_every_npc_and_map(self):
        events = self.events_of("POST", "/clock", {"paused": True})
        snapshots = [(event["mapId"], event["paused"]) for event in events if event["type"] == "npc_snapshot"]
        self.assertEqual(snapshots, [("east", True), ("west", True)])

    def test_a_skip_has_given_everyone_the_new_day(self):
        events = self.events_of("POST", "/clock", {"skipTo": "2026-03-07T15:00"})
        plans = {event["npcId"]: event["date"] for event in events if event["type"] == "npc_plan_changed"}
        self.assertEqual((len(plans), set(plans.values())), (NPCS, {"2026-03-07"}))

    def test_a_block_has_turned_those_who_were_walking_into_it(self):
        self.service.time(advanceMs=3 * 60 * MINUTE + MINUTE)
        wall = [[-280, -2000], [-270, -2000], [-270, 2000], [-280, 2000]]
        events = self.events_of("PUT", "/maps/east/blocks/wall", {"polygon": wall})
        self.assertIn("interrupted", {event.get("outcome") for event in events})

    def test_a_reload_that_numbers_everyone_anew_disturbs_no_one(self):
        self.service.time(advanceMs=3 * 60 * MINUTE + MINUTE)
        before = self.service.get(f"/npcs/{LAST}").json
        self.city["npcs"].insert(0, self.city["npcs"][0] | {"id": "new", "name": "Newcomer"})
        (self.folder / "world.json").write_text(json.dumps(self.city))
        self.assertEqual({event["npcId"] for event in self.events_of("POST", "/reload")}, {"new"})
        self.assertEqual(self.service.get(f"/npcs/{LAST}").json, before)


class DuringASkip(Case):
    """So many NPCs that the next call nearly always finds the skip under way."""

    def setUp(self):
        super().setUp()
        self.city = write_city(self.folder, 30_000)
        self.pool = self.enterContext(ThreadPoolExecutor())

    def begin_skip(self, service, to="2026-03-06T03:00"):
        skip = self.pool.submit(service.post, "/clock", {"skipTo": to})
        eventually(lambda: service.get("/status")["date"] == to[:10], pause=0)
        return skip

    def test_a_stop_lets_it_end(self):
        service = self.serve()
        skip = self.begin_skip(service)
        self.assertEqual((service.stop(), skip.result()["date"]), (0, "2026-03-06"))

    def test_its_world_can_be_deleted(self):
        host = self.host()
        skip = self.begin_skip(host.create("w"))
        self.assertEqual((host.call("DELETE", "/worlds/w").status, skip.result()["date"]), (204, "2026-03-06"))

    def test_a_resident_sees_what_is_near_after_an_edit(self):
        service = self.serve()
        service.call("PUT", "/residents/u/presence", {"mapId": "east", "x": -900, "y": -900, "viewRadius": 50})

        def look():
            with service.open("GET", "/maps/east/snapshot", token=token("u")) as response:
                return response.status

        for to in ("2026-03-06T03:00", "2026-03-07T11:00", "2026-03-08T03:00"):
            self.assertEqual(look(), 200)
            skip = self.begin_skip(service, to)
            self.assertLess(service.call("PUT", "/npcs/new", self.city["npcs"][0] | {"id": "new"}).status, 300)
            self.assertEqual((look(), skip.result().status), (200, 200))
