"""Crowds, through sockets. The scene is the example in docs/crowds.md."""

import json
import re

from rig import BACKEND, MINUTE, ROOT, Case, eventually, only_on_a_state_file, token

ENDLESS = 253402300799999
STREAM = {"Accept": "text/event-stream"}


def members(service):
    return {npc["npcId"]: npc for npc in service.get("/maps/main/snapshot")["npcs"]}


def moves(service):
    """Whether anyone is still under way once every action of the moment has ended."""
    service.time(advanceMs=MINUTE)
    return any(npc["activeAction"]["endsAt"] != ENDLESS for npc in members(service).values())


class Crowds(Case):
    def setUp(self):
        super().setUp()
        self.scene = self.folder / "green.dream"
        self.scene.write_text(re.search(r"```dream\n(.*?)```", (ROOT / "docs/crowds.md").read_text(), re.S)[1])

    def serve(self, **settings):
        return super().serve(WORLD="green.dream", **settings)

    def test_check_counts_them_and_names_a_mistake(self):
        counts = json.loads(self.run_program("check", "--json", "green.dream").stdout)["counts"]
        self.assertEqual((counts["npcs"], counts["members"], counts["instances"]), (0, 5, {"lamps": 8, "locals": 4}))
        self.scene.write_text(self.scene.read_text().replace("streets=[lane]", "streets=[lame]", 1))
        self.assertRegex(
            self.run_program("check", "green.dream").stdout,
            r'(?s)green.dream:17:\d+: .*there is no street "lame".*did you mean "lane"',
        )

    def test_the_layout_has_what_a_client_draws_by_itself(self):
        layout = self.serve().get("/maps/main/scene?layout=true")
        self.assertEqual(
            layout["instances"][0],
            {"placementId": "lamps_0_0_l", "object": "lamp", "label": "Lamp", "x": 200, "y": 133, "heading": 0}
            | {"radius": 5, "role": "prop", "pose": None, "paving": None},
        )
        self.assertEqual([each["role"] for each in layout["instances"]], ["prop"] * 8 + ["ambient"] * 4)
        [wagon] = layout["parked"]
        self.assertEqual((wagon["placementId"], wagon["x"], wagon["y"]), ("wagon", 150, 320))
        self.assertEqual(
            layout["flocks"],
            [
                {"flockId": "rooks", "object": "rook", "label": "Rook", "x": 500, "y": 500, "radius": [250, 150]}
                | {"count": 9, "altitude": 90, "speed": 30, "seed": 3, "flapHz": 2, "flapDeg": 12}
            ],
        )

    def test_a_member_is_shown_and_cannot_be_talked_to_steered_or_edited(self):
        service = self.serve()
        nanny = service.get("/npcs/nanny").json
        self.assertEqual(nanny, members(service)["nanny"])
        self.assertEqual(
            [nanny[key] for key in ("name", "planSource", "object", "gait")], ["Goat", "ambient", "goat", "walk"]
        )
        self.assertEqual((service.get("/npcs")["npcs"], service.get("/status")["npcCount"]), ([], 0))
        here = {"userId": "u", "presence": service.beside("nanny")}
        for method, path, body in (
            ("POST", "interact", here),
            ("POST", "interact", here | {"message": "Hello"}),
            ("POST", "errands", {"point": service.beside("nanny"), "title": "Go"}),
            ("PUT", "presence", {"present": False}),
            ("POST", "say", {"text": "Baa"}),
            ("PUT", "hold", {"userId": "u"}),
            ("GET", "plan", None),
            ("GET", "mind", None),
        ):
            self.assertEqual(service.call(method, f"/npcs/nanny/{path}", body).refusal, (409, "conflict"), path)
        for method, body in (("PUT", {"name": "Nan", "home": "nowhere"}), ("DELETE", None)):
            self.assertIn("a Dream scene places this NPC", service.call(method, "/npcs/nanny", body).text)

    def test_a_resident_wakes_them_and_startles_the_goat(self):
        service = self.serve()
        self.assertFalse(moves(service))
        player = self.connect(service, token("u"))
        player.send(type="presence", mapId="main", x=500, y=510)
        actions = {npc["npcId"]: npc["activeAction"] for npc in player.until("npc_snapshot")["npcs"]}
        self.assertEqual((actions["nanny"]["title"], actions["nanny"]["path"]), ("flee", [[500, 550], [500, 630]]))
        self.assertEqual(actions["locals_0_0_l"]["title"], "walk")
        self.assertTrue(moves(service))
        player.close()
        eventually(lambda: not moves(service))

    def test_they_move_until_the_last_socket_stops_watching(self):
        service = self.serve()
        first, second = self.connect(service, BACKEND), self.connect(service, BACKEND)
        for link in (first, first, second):
            link.send(type="watch", mapId="main")
            link.until("npc_snapshot")
        self.assertTrue(moves(service))
        for _ in range(2):
            first.send(type="unwatch", mapId="main")
        first.drain()
        self.assertTrue(moves(service))
        second.close()
        eventually(lambda: not moves(service))

    def test_a_stream_watches_only_if_it_asks_to(self):
        service = self.serve()
        self.assertIn("as long as a stream", service.get("/events?watch=true").text)
        for query, wakes in (("", False), ("?watch=true", True), ("?watch=true&mapId=main", True)):
            with service.open("GET", "/events" + query, headers=STREAM) as stream:
                stream.readline()
                self.assertEqual(moves(service), wakes)
            eventually(lambda: not moves(service))

    def test_a_resident_with_a_view_radius_is_told_only_of_those_near(self):
        service = self.serve()
        player = self.connect(service, token("u"))
        player.send(type="presence", mapId="main", x=880, y=160, viewRadius=100)
        shown = {npc["npcId"] for npc in player.until("npc_snapshot")["npcs"]}
        self.assertNotIn("nanny", shown)
        service.time(advanceMs=20 * MINUTE)
        passages = set()
        for event in player.drain():
            if event["type"] in ("npc_entered", "npc_left"):
                passages.add((event["type"], event["reason"]))
                shown ^= {event["npcId"]}
                self.assertEqual(event["npcId"] in shown, event["type"] == "npc_entered")
            elif "npcId" in event:
                self.assertIn(event["npcId"], shown - {"nanny"})
        self.assertEqual(passages, {("npc_entered", "view"), ("npc_left", "view")})
        player.send(type="presence", mapId="main", x=500, y=600, viewRadius=150)
        self.assertEqual(player.until("npc_entered")["npc"]["object"], "goat")

    def test_a_load_puts_them_at_their_starts_and_a_watch_outlasts_it(self):
        service = self.serve()
        starts = {key: (npc["x"], npc["y"]) for key, npc in members(service).items()}
        self.connect(service, BACKEND).send(type="watch", mapId="main")
        eventually(lambda: moves(service))
        self.assertLess(service.call("PUT", "/saves/one", {}).status, 300)
        self.assertLess(service.post("/saves/one/load").status, 300)
        self.assertEqual({key: (npc["x"], npc["y"]) for key, npc in members(service).items()}, starts)
        self.assertTrue(moves(service))

    @only_on_a_state_file("a recording is of one world")
    def test_a_watched_run_replays(self):
        service = self.serve(flags=("--record", "run.jsonl"))
        link = self.connect(service, BACKEND)
        link.send(type="watch", mapId="main")
        eventually(lambda: moves(service))
        link.send(type="unwatch", mapId="main")
        eventually(lambda: not moves(service))
        events = service.events(0)
        self.assertEqual(service.stop(), 0)
        done = self.run_program("replay", "run.jsonl")
        self.assertEqual((done.stderr, [json.loads(line) for line in done.stdout.splitlines()]), ("", events))
        self.assertGreater(len(events), 30)
