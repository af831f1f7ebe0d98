"""The Godot addon's nodes, in headless Godot against the real service."""

import math

from client_checks import AWKWARD, ClientChecks
from godot_project import GodotCase, screen_with
from rig import MINUTE, eventually, token


class Godot(ClientChecks, GodotCase):
    def stage(self, service, npc):
        game = self.join(service)
        game.do("stage", **service.beside(npc))
        game.until("pong")
        return game

    def test_the_spawner_makes_the_games_own_scene_and_moves_it_through_a_door(self):
        service = self.serve(at="11:59")
        game = self.stage(service, "npc_ada")
        seen = {}
        while service.beside("npc_ada")["mapId"] == "map_green":
            npcs = self.assert_same_picture(game, service, "map_green")["npcs"]
            figures = game.do("screen")["figures"]
            self.assertEqual(figures.keys(), {npc["npcId"] for npc in npcs})
            for npc in npcs:
                figure = figures[npc["npcId"]]
                self.assertLess(math.dist((figure["x"], figure["y"]), (npc["x"], npc["y"])), 1)
            seen[tuple(figures["npc_ada"]["calls"]["action"])] = figures["npc_ada"]
            service.time(advanceMs=1300)
        self.assertEqual(seen["ada.png", "walk"]["calls"]["direction"], [0, -1])
        self.assertLess(seen["ada.png", "transition"]["alpha"], seen["ada.png", "walk"]["alpha"])
        screen_with(game, lambda screen: screen["figures"].keys() == {"npc_bo", "npc_cy"})
        game.do("walk", **service.beside("npc_ada"))
        screen_with(game, lambda screen: screen["figures"].keys() == {"npc_ada"})

    def test_the_panel_and_a_bubble_show_markup_as_text_and_signals_give_the_rest(self):
        reply = {"act": {"name": "follow"}, "emotion": "happy", "gesture": "nods", "say": AWKWARD}
        model = self.model(lambda call: reply if call.purpose == "dialogue" else 400)
        self.edit_world(('"role": "Miller"', '"acts": ["follow"], "role": "Miller"'))
        service = self.serve(model)
        game = self.stage(service, "npc_ada")
        game.do("keys", keys=["Enter", *"hi", "Enter"])
        game.until("npc_emoted", npcId="npc_ada", emotion="happy", gesture="nods")
        game.until("npc_acted", npcId="npc_ada", act={"name": "follow"})
        self.assertEqual(model.asked("dialogue")[0].messages[-1]["content"], "hi")
        self.assertIn("Kit", model.asked("dialogue")[0].prompt)
        screen = game.do("screen")
        self.assertEqual(screen["texts"], [AWKWARD, "Ada", AWKWARD])
        self.assertEqual(screen["figures"]["npc_ada"]["calls"]["emoted"], ["happy", "nods"])
        service.post("/npcs/npc_ada/say", {"text": "To all."})
        screen_with(game, lambda screen: screen["texts"] == ["To all.", "Ada", AWKWARD])
        game.do("walk", x=0, y=900)
        screen_with(game, lambda screen: screen["talksTo"] == "")

    def test_the_panel_buys_by_keyboard_and_quits_the_dialog_when_it_closes(self):
        service = self.serve(WORLD="harbor")
        game = self.stage(service, "simao")
        game.do("keys", keys=["Enter"])
        screen_with(game, lambda screen: "Some lamp oil." in screen["texts"])
        game.do("keys", keys=["Down", "Enter"])
        screen_with(game, lambda screen: "Something else." in screen["texts"])
        self.assertEqual(service.get("/residents/kit/account")["goods"], {"lamp_oil": 1})
        game.do("keys", keys=["Escape"])
        game.until("dialog_closed", npcId="simao", cause="quit")
        self.assertEqual(game.do("screen")["talksTo"], "")

    def test_npcs_talk_to_each_other_line_by_line(self):
        service = self.serve(at="16:59")
        game = self.stage(service, "npc_cy")
        cursor = service.cursor()
        while not (talks := service.events(cursor, "npc_conversation")):
            service.time(advanceMs=500)
        first, second = talks[0]["lines"]
        game.until("npc_chatted", npcId=first["npcId"], text=first["text"])
        self.assertEqual(game.do("screen")["texts"], [first["text"]])
        game.do("pong", at=talks[0]["at"] + MINUTE, roundTripMs=0)
        game.until("npc_chatted", npcId=second["npcId"], text=second["text"])

    def test_a_reply_raises_the_bubble_that_it_would_cover(self):
        service = self.serve(WORLD="harbor", START_TIME="2026-06-05T11:58", SOCIAL_ENABLED="off")
        game = self.stage(service, "nuno")
        for npc in ("nuno", "graca"):
            service.post(f"/npcs/{npc}/say", {"text": "A line that is wider than the gap between two. " * 4})
            game.until("npc_spoke", npcId=npc)
        eventually(lambda: (bubbles := game.do("bubbles"))[0]["bottom"] <= bubbles[1]["top"])

    def test_the_panel_does_not_open_for_a_member_of_a_crowd(self):
        service = self.serve(WORLD="harbor", START_TIME="2026-06-05T03:00")
        game = self.stage(service, "yard_cat")
        screen_with(game, lambda screen: "yard_cat" in screen["figures"])
        game.do("keys", keys=["Enter"])
        self.assertEqual(game.do("screen")["talksTo"], "")

    def test_a_snapshot_over_the_limit_is_reported(self):
        crowd = "".join(f'{{"id": "n{n}", "name": "N", "home": "loc_hut"}},' for n in range(4000))
        self.edit_world(('"npcs": [', '"npcs": [' + crowd))
        service = self.serve()
        game = self.join(service, token=token("kit"), mib=1)
        game.do("place", **service.beside("npc_cy"))
        self.assertIn("max_message_mib", game.until("disconnected", code="too_large", retries=False)["message"])
