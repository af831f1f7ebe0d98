"""The demo, played by its keys."""

import math
import re

from godot_project import GodotCase, screen_with
from rig import BACKEND, eventually, token


class Demo(GodotCase):
    def setUp(self):
        super().setUp()
        self.service = self.serve(WORLD="harbor", START_TIME="2026-06-05T11:58")
        self.game = self.start(
            DEMO_URL=f"http://127.0.0.1:{self.service.port}",
            DEMO_GATEWAY_URL=f"ws://127.0.0.1:{self.service.gateway_port}/world-npcs/ws",
            DEMO_PLAYER_TOKEN=token("kit"),
            DEMO_BACKEND_TOKEN=BACKEND,
            DEMO_TEST_TOKEN="tick",
        )
        self.game.do("demo")
        self.see("20 credits")

    def see(self, pattern):
        return eventually(lambda: re.search(pattern, "\n".join(self.game.do("screen")["texts"])))

    def go_to(self, npc):
        """By the demo's own doors."""
        doors = {"upper_town": [(660, 80), (700, 860)], "lantern": [(1120, 285), (380, 470)]}
        goal = self.service.beside(npc)
        while (here := self.game.do("screen")["mapId"]) != goal["mapId"]:
            x, y = doors[goal["mapId"]][0] if here == "port" else doors[here][1]
            self.game.do("walk", x=x, y=y - 50)
            self.game.do("screen")
            self.game.do("screen")
            self.game.do("walk", x=x, y=y)
            screen_with(self.game, lambda screen: screen["mapId"] != here)
        self.game.do("walk", x=goal["x"], y=goal["y"] + 1)
        screen_with(self.game, lambda screen: npc in screen["figures"])

    def test_walking_buying_and_talking(self):
        self.game.do("hold", action="ui_up", x=840, y=230)
        self.game.do("keys", keys=["Enter"])
        self.see("A coil of rope")
        self.game.do("keys", keys=["Enter"])
        self.see("14 credits, 1 rope")
        self.game.do("keys", keys=["Down", "Down", *"hi", "Enter"])
        self.game.until("npc_spoke", npcId="simao", targetUserId="kit")

    def test_someone_follows_through_a_door(self):
        self.go_to("ines")
        self.game.do("keys", keys=["F"])
        self.see("Ines follows you")
        self.go_to("odete")
        self.service.time(advanceMs=60_000)
        screen_with(self.game, lambda screen: "ines" in screen["figures"])
        self.game.do("keys", keys=["F"])
        self.see("on your own")
        self.assertNotIn("errandId", self.service.action("ines"))

    def test_those_who_cannot_follow_say_so(self):
        for npc, name in (("graca", "Graça"), ("simao", "Simão")):
            self.go_to(npc)
            self.game.do("keys", keys=["F"])
            self.see(f"{name} has to stay here")

    def test_a_follower_is_talked_to_only_when_no_one_else_is_near(self):
        self.go_to("ines")
        self.game.do("keys", keys=["F"])
        self.see("Ines follows you")
        self.game.do("keys", keys=["Enter"])
        self.assertEqual(self.game.do("screen")["talksTo"], "ines")
        self.game.do("keys", keys=["Escape"])
        self.game.do("walk", x=840, y=280)  # Simão's doorway.

        def has_come():
            self.service.time(advanceMs=5000)
            figures = self.game.do("screen")["figures"]
            ines, simao = (math.dist((840, 280), (figures[npc]["x"], figures[npc]["y"])) for npc in ("ines", "simao"))
            return ines < simao

        eventually(has_come)
        self.game.do("keys", keys=["Enter"])
        self.assertEqual(self.game.do("screen")["talksTo"], "simao")

    def test_a_rumor_comes_back(self):
        cursor = self.service.cursor()
        self.go_to("ines")
        self.game.do("keys", keys=["J"])
        self.see(r"\d saw it")
        for _ in range(16):
            started = self.service.get("/status")["now"]
            self.game.do("keys", keys=["T"])
            eventually(lambda: self.service.get("/status")["now"] == started + 1_800_000)
            if told := [event for event in self.service.events(cursor, "npc_learned") if event["source"] == "told"]:
                break
        hearer, teller = (self.service.get(f"/npcs/{told[0][key]}")["name"] for key in ("npcId", "fromNpcId"))
        self.see(f"These have heard of you: .*{hearer}")
        self.go_to(told[0]["npcId"])
        self.see(f"{teller} tells me that you juggle sardines")
