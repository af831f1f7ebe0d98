"""What a resident with a viewRadius is sent, and one who cannot read all that happens."""

import collections
import json
import math
import random
import time
from unittest import mock

from rig import BACKEND, MINUTE, Case, eventually, token
from towns import two_maps


def nearest(action, x, y):
    door = action.get("from", action)
    path = [complex(*point) for point in action.get("path") or [(door["x"], door["y"])] * 2]
    at = complex(x, y)
    shares = [min(1, max(0, ((at - a) / (b - a)).real)) if a != b else 0 for a, b in zip(path, path[1:])]
    return min(abs(at - (a + (b - a) * share)) for a, b, share in zip(path, path[1:], shares))


def drawn(view):
    return {key: view[key] for key in ("name", "version", "activeAction", "dailyGoal", "planSource")}


class Picture:
    """A client that applies its stream, and allows no event that it could not make sense of."""

    def __init__(self, case, link, tally=None):
        self.case, self.link, self.tally = case, link, collections.Counter() if tally is None else tally
        self.npcs, self.seq, self.map_id, self.arrivals = {}, 0, None, {}

    def update(self):
        self.arrivals = {}
        for event in self.link.drain():
            if "seq" in event:
                self.apply(event)
        self.link.seen.clear()

    def apply(self, event):
        kind, npc_id = event["type"], event.get("npcId")
        self.tally[kind, event.get("reason")] += 1
        if kind == "npc_snapshot":
            self.seq, self.map_id = event["seq"], event["mapId"]
            self.npcs = {view["npcId"]: drawn(view) for view in event["npcs"]}
            return
        self.case.assertGreater(event["seq"], self.seq, event)
        self.seq = event["seq"]
        if kind == "npc_entered":
            self.case.assertNotIn(npc_id, self.npcs)
            self.npcs[npc_id], self.arrivals[npc_id] = drawn(event["npc"]), event
        elif kind == "npc_left":
            del self.npcs[npc_id]
        elif kind == "npc_action_started":
            self.npcs[npc_id] |= {"version": event["version"], "activeAction": event["action"]}
        elif kind == "npc_action_completed":
            self.case.assertEqual(self.npcs[npc_id]["version"], event["version"])
        elif kind == "npc_plan_changed" and npc_id in self.npcs:
            self.npcs[npc_id] |= {key: event[key] for key in ("dailyGoal", "planSource")}
        elif kind == "npc_conversation":
            self.case.assertLessEqual(set(event["npcIds"]), self.npcs.keys())


class Player:
    def __init__(self, case, service, name, tally):
        self.case, self.service, self.name, self.tally = case, service, name, tally
        self.at, self.radius, self.pictures = None, 0, []
        self.open_a_socket()

    def open_a_socket(self):
        self.pictures.append(Picture(self.case, self.case.connect(self.service, token(self.name)), self.tally))
        if len(self.pictures) > 2:
            self.pictures.pop(0).link.close()

    def move(self, chance):
        if not self.at or chance.random() < 0.2:
            self.at = {"mapId": chance.choice(("east", "west")), "x": chance.uniform(-900, 900), "y": 0}
        self.at |= {key: self.at[key] + chance.uniform(-200, 200) for key in "xy"}
        presence = dict(self.at)
        if chance.random() < 0.3:
            self.radius = presence["viewRadius"] = chance.choice((0, 30, 200, 200, 450, 450, 900, 1e9))
        way = chance.randrange(4)
        if way == 0:
            self.pictures[-1].link.send(type="presence", **presence)
            self.pictures[-1].link.drain()
            eventually(lambda: self.service.get(f"/residents/{self.name}/memory").json.get("presence"))
        elif way == 1:
            self.service.call("PUT", f"/residents/{self.name}/presence", presence)
        elif way == 2:
            self.service.post("/presence", {"residents": [{"userId": self.name, **presence}]})
        else:
            self.service.post("/npcs/n0/interact", {"userId": self.name, "message": "Hi", "presence": presence})

    def check(self):
        for picture in self.pictures:
            picture.update()
        if not self.at:
            return
        path = f"/maps/{self.at['mapId']}/snapshot"
        whole = self.service.get(path).json
        reach = self.radius or math.inf
        near = [view for view in whole["npcs"] if nearest(view["activeAction"], self.at["x"], self.at["y"]) <= reach]
        self.case.assertEqual(self.service.get(path, token=token(self.name)).json, whole | {"npcs": near})
        for picture in self.pictures:
            self.case.assertEqual(picture.map_id, self.at["mapId"])
            self.case.assertEqual(picture.npcs, {view["npcId"]: drawn(view) for view in near})
            for view in near:
                arrival = picture.arrivals.get(view["npcId"], {})
                if arrival.get("reason") == "view" and (arrival["at"], arrival["npc"]["version"]) == (
                    whole["at"],
                    view["version"],
                ):
                    self.case.assertEqual(arrival["npc"], view)


class InTwoMaps(Case):
    def write(self, world):
        (self.folder / "world.json").write_text(json.dumps(world))

    def join(self, service, name, presence, **options):
        link = self.connect(service, token(name), **options)
        link.send(type="presence", **presence)
        link.until("npc_snapshot")
        return link


class View(InTwoMaps):
    def stir(self, service, world, chance):
        """One of the things that change who is where."""
        npc, roll = chance.choice(world["npcs"]), chance.randrange(20)
        if roll == 0:
            answer = service.time(
                now=f"2026-03-{chance.randrange(5, 9):02}T{chance.choice(('07:58', '11:59', '23:58'))}"
            )
        elif roll == 1:
            for numbered in ("locations", "maps", "npcs"):
                chance.shuffle(world[numbered])
            npc["name"] += "a"
            self.write(world)
            answer = service.post("/reload").status < 300
        elif roll == 2:
            edit = npc | {"id": f"new{chance.randrange(3)}", "name": f"New {chance.randrange(10**6)}"}
            answer = service.call("PUT", f"/npcs/{edit['id']}", edit).status < 300
        elif roll == 3:
            answer = service.call("DELETE", f"/npcs/new{chance.randrange(3)}").status in (200, 204, 404)
        elif roll == 4:
            calls = [(each["id"], present) for each in chance.sample(world["npcs"], 4) for present in (False, True)]
            answer = all(
                service.call("PUT", f"/npcs/{npc_id}/presence", {"present": present}).status < 300
                for npc_id, present in calls[:-1]
            )
        elif roll == 5:
            answer = service.post("/saves/s/load").status < 300
        elif roll in (6, 7):
            errand = {"locationId": chance.choice(world["locations"])["id"], "minutes": 5, "title": "An errand"}
            answer = service.post(f"/npcs/{npc['id']}/errands", errand).status in (200, 201, 202, 409)
        else:
            answer = service.time(advanceMs=chance.choice((5000, MINUTE, 20 * MINUTE, 180 * MINUTE)))
        self.assertTrue(answer, roll)

    def test_a_client_that_applies_its_stream_holds_exactly_those_in_view(self):
        tally = collections.Counter()
        for seed in range(2):
            chance, world = random.Random(seed), two_maps(40)
            self.write(world)
            service = self.serve(at="07:58", STATE_PATH=f"{seed}.db")
            service.call("PUT", "/saves/s")
            players = [Player(self, service, name, tally) for name in ("kim", "lee", "max")]
            for step in range(120):
                if chance.random() < 0.5:
                    self.stir(service, world, chance)
                else:
                    player = chance.choice(players)
                    player.open_a_socket() if chance.random() < 0.1 else player.move(chance)
                try:
                    for player in players:
                        player.check()
                except (AssertionError, KeyError) as failure:
                    failure.add_note(f"seed {seed}, step {step}")
                    raise
        for kind in ("npc_entered", "npc_left"):
            self.assertEqual(
                {reason for each, reason in tally if each == kind}, {"view", "transition", "presence", "reload"}
            )
        self.assertGreater(tally["npc_conversation", None], 0)

    def test_a_bystander_hears_only_an_npc_in_view_and_a_speaker_always_does(self):
        service = self.serve()
        beside = service.beside("npc_cy")
        aside = beside | {"x": beside["x"] + 100}
        speaker, near, far = (
            self.join(service, name, aside | {"viewRadius": radius})
            for name, radius in (("s", 1), ("n", 100), ("f", 99))
        )
        for private in (False, True):
            speaker.send(type="npc_interact", npcId="npc_cy", message="Hello", private=private)
            speaker.until("npc_spoke")
        self.assertEqual([seen["targetUserId"] for seen in near.drain() if seen["type"] == "npc_spoke"], [None])
        self.assertEqual([seen["type"] for seen in far.drain()], ["login_ok", "npc_snapshot", "pong"])

    def test_a_backend_still_gets_the_whole_map_and_no_ones_view(self):
        service = self.serve(at="11:59")
        watcher, cursor = self.connect(service, BACKEND), service.cursor()
        watcher.send(type="watch", mapId="map_green")
        watcher.until("npc_snapshot")
        player = self.join(service, "u", service.beside("npc_cy") | {"viewRadius": 10})
        service.call("PUT", "/residents/u/presence", service.beside("npc_ada"))
        service.time(advanceMs=30 * MINUTE)
        events = [event for event in service.events(cursor) if event["mapId"] == "map_green"]
        self.assertIn("view", [seen.get("reason") for seen in player.drain()])
        self.assertEqual(watcher.drain()[2:-1], events)
        self.assertEqual({event.get("reason") for event in events}, {None, "transition"})

    def test_a_step_that_changes_over_a_thousand_comes_as_a_snapshot(self):
        self.write(two_maps(3000))
        service = self.serve(at="03:00")
        service.time(advanceMs=0)  # A city announces its plans one by one.
        at = {"mapId": "east", "x": 0, "y": 5000}
        link = self.join(service, "u", at | {"viewRadius": 1})
        link.send(type="presence", **at, viewRadius=10_000)
        self.assertEqual(link.drain()[2:-1], [service.get("/maps/east/snapshot").json])

    def test_a_radius_is_checked_exported_and_gone_with_the_presence(self):
        service = self.serve()
        beside = service.beside("npc_cy")
        for bad in (-1, 1e10, "far", [], True):
            answer = service.call("PUT", "/residents/u/presence", beside | {"viewRadius": bad})
            self.assertEqual(answer.refusal, (400, "invalid_request"))
            self.assertIn("viewRadius", answer.text)
        service.call("PUT", "/residents/u/presence", beside | {"viewRadius": 12.5})
        self.assertEqual(service.get("/residents/u/memory")["presence"]["viewRadius"], 12.5)
        service.call("DELETE", "/residents/u/presence")
        service.call("PUT", "/residents/u/presence", beside)
        self.assertEqual(len(service.get("/maps/map_green/snapshot", token=token("u"))["npcs"]), 3)


class SlowReader(InTwoMaps):
    """A day of this town is about 3 MB on each map, and 6 MB may wait for a client."""

    def setUp(self):
        super().setUp()
        self.enterContext(mock.patch("openapi.check_gateway_message"))  # It would take a minute.
        self.write(two_maps(500))
        self.service = self.serve(SOCIAL_ENABLED="off")
        self.link = self.join(self.service, "u", {"mapId": "east", "x": 0, "y": 0}, receive_buffer=65_536)

    def test_one_who_reads_less_than_happens_stays_and_ends_with_the_right_state(self):
        for _ in range(4):
            self.service.time(advanceMs=4 * 1440 * MINUTE)
            unread = 2_000_000
            while unread > 0:
                unread -= len(json.dumps(self.link.receive()))
        self.link.until("npc_snapshot")
        self.service.time(advanceMs=200 * MINUTE)
        picture = Picture(self, self.link)
        picture.update()
        self.assertEqual(
            picture.npcs, {view["npcId"]: drawn(view) for view in self.service.get("/maps/east/snapshot")["npcs"]}
        )

    def test_one_who_never_reads_is_closed(self):
        self.service.time(advanceMs=8 * 1440 * MINUTE)
        places = iter(range(1, 1000))

        def is_ignored():
            self.link.send(type="presence", mapId="east", x=(x := next(places)), y=0)
            time.sleep(1)
            return self.service.get("/residents/u/memory")["presence"]["x"] < x - 1

        eventually(is_ignored)
        while self.link.receive():
            pass
        self.assertEqual(self.link.close_reason, "overloaded")
