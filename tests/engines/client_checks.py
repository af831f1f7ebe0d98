"""What every engine's client must do, against the shared vectors and the real service."""

import json
import math
import os
import signal
import time

from rig import BACKEND, MINUTE, ROOT, eventually, token

AWKWARD = '[b]x[/b] <i>"Simão"</i> \\ 钓鱼 😀 {0} %s'


def who_is_where(picture):
    return {
        npc_id: {
            "mapId": npc["mapId"],
            "x": round(npc["x"], 2),
            "y": round(npc["y"], 2),
            "degrees": None if npc["heading"] is None else round(math.degrees(npc["heading"]), 2),
        }
        for npc_id, npc in picture["npcs"].items()
    }


class ClientChecks:
    """For a rig.Case with a `start` that gives a Puppet."""

    def join(self, service, **login):
        game = self.start()
        url = f"ws://127.0.0.1:{service.gateway_port}{service.prefix}/world-npcs/ws"
        game.do("open", url=url, **login or {"token": token("kit")})
        return game

    def join_beside(self, service, npc, **login):
        game = self.join(service, **login)
        game.do("place", **service.beside(npc))
        game.until("npc_snapshot")
        return game

    def restart(self, service, **settings):
        service.kill()
        return self.serve(PORT=service.port, GATEWAY_PORT=service.gateway_port, **settings)

    def assert_same_picture(self, game, service, map_id):
        """Time stands still in the service, so the client is told how far the test has moved it."""
        snapshot = service.get(f"/maps/{map_id}/snapshot").json
        expected = {npc["npcId"]: (npc["x"], npc["y"]) for npc in snapshot["npcs"]}

        def matches():
            game.do("pong", at=snapshot["at"], roundTripMs=0)
            shown = {key: npc for key, npc in game.do("picture")["npcs"].items() if npc["mapId"] == map_id}
            return shown.keys() == expected.keys() and all(
                math.dist(expected[key], (npc["x"], npc["y"])) < 1 for key, npc in shown.items()
            )

        eventually(matches)
        return snapshot

    def test_the_vectors(self):
        game = self.start()
        for case in json.loads((ROOT / "clients" / "vectors.json").read_text())["cases"]:
            with self.subTest(case["name"]):
                game.do("blank")
                for step in case["steps"]:
                    game.do("skip", ms=step.get("wait", 0))
                    if "event" in step:
                        self.assertEqual(game.do("apply", event=step["event"]), step.get("isNews", True))
                    if "pong" in step:
                        game.do("pong", **step["pong"])
                    if "expect" in step:
                        picture = game.do("picture")
                        picture["npcs"] = who_is_where(picture)
                        self.assertEqual({key: picture[key] for key in step["expect"]}, step["expect"])

    def test_it_follows_an_npc_through_a_door_and_talks(self):
        service = self.serve(self.model(lambda call: AWKWARD if call.purpose == "dialogue" else 400), at="11:59")
        game = self.join_beside(service, "npc_ada")
        kinds = set()
        while service.beside("npc_ada")["mapId"] == "map_green":
            kinds.add(service.action("npc_ada")["kind"])
            self.assert_same_picture(game, service, "map_green")
            service.time(advanceMs=1300)
        self.assertEqual(kinds, {"perform", "walk", "transition"})
        game.until("npc_left", npcId="npc_ada", reason="transition")

        game.do("say", npcId="npc_ada", message="Wait!")
        self.assertEqual(game.until("reply")["code"], "wrong_map")
        game.do("place", **service.beside("npc_ada"))
        game.until("npc_snapshot", mapId="map_inn")
        self.assert_same_picture(game, service, "map_inn")
        self.assertEqual(list(game.do("picture")["npcs"]), ["npc_ada"])
        game.do("say", npcId="npc_ada", message=AWKWARD)
        game.until("npc_speaking", npcId="npc_ada")
        self.assertEqual(game.until("reply")["text"], AWKWARD)
        self.assertIn(json.dumps(AWKWARD), json.dumps(service.get("/residents/kit/memory").json))

    def test_it_holds_those_in_view_and_keeps_its_radius_across_a_restart(self):
        service = self.serve()
        game = self.join(service)
        game.do("place", **service.beside("npc_cy"), fields={"viewRadius": 10})
        game.until("npc_snapshot")
        self.assertEqual(list(game.do("picture")["npcs"]), ["npc_cy"])
        game.do("place", **service.beside("npc_ada"))
        game.until("npc_entered", npcId="npc_ada", reason="view")
        self.assertEqual(list(game.do("picture")["npcs"]), ["npc_ada"])
        self.restart(service)
        game.until("npc_snapshot")
        self.assertEqual(list(game.do("picture")["npcs"]), ["npc_ada"])

    def test_it_follows_a_crowd_and_tells_its_members_apart(self):
        service = self.serve(WORLD="harbor")
        game = self.join_beside(service, "yard_cat")
        for _ in range(3):
            service.time(advanceMs=7000)
            self.assert_same_picture(game, service, "port")
        kinds = {key: (npc["ambient"], npc["object"]) for key, npc in game.do("picture")["npcs"].items()}
        self.assertEqual((kinds["yard_cat"], kinds["gaspar"]), ((True, "cat"), (False, "")))

    def test_it_buys_before_and_after_a_restart(self):
        service = self.serve(WORLD="harbor")
        game = self.join_beside(service, "simao")
        for bought in (1, 2):
            game.do("press", npcId="simao")
            game.until("npc_dialog", node="counter")
            game.do("press", npcId="simao")
            game.do("choose", dialog=game.until("npc_dialog", node="counter"), choice=1)
            game.until("npc_dialog", node="rope")
            account = service.get("/residents/kit/account")
            self.assertEqual((account["credits"], account["goods"]), (20 - 6 * bought, {"rope": bought}))
            service = self.restart(service, WORLD="harbor", at=f"1{bought + 1}:00")
            game.until("disconnected", retries=True)
            game.until("npc_snapshot")
            self.assert_same_picture(game, service, "port")

    def test_a_message_that_a_crash_cuts_off_is_sent_again(self):
        model = self.model(lambda call: model.released.wait() and 500 if call.purpose == "dialogue" else 400)
        service = self.serve(model)
        game = self.join_beside(service, "npc_cy")
        game.do("say", npcId="npc_cy", message="Still there?")
        eventually(lambda: model.asked("dialogue"))
        service = self.restart(service)
        self.assertEqual(game.until("reply")["source"], "fallback")
        self.assertEqual(service.get("/residents/kit/memory").text.count("Still there?"), 1)

    def test_a_snapshot_of_five_megabytes_and_a_crowd_that_sets_out_at_once(self):
        crowd = "".join(
            json.dumps({"id": f"n{n}", "name": f"N{n}", "home": "loc_hut", "work": "loc_mill", "speed": 20 + n % 90,
                        "meta": {"note": "é" * 400}}) + ","
            for n in range(5000)
        )
        self.edit_world(('"npcs": [', '"npcs": [' + crowd))
        service = self.serve(at="03:00", SOCIAL_ENABLED="off")
        self.assertGreater(len(service.get("/maps/map_green/snapshot").text.encode()), 5_000_000)
        game = self.join_beside(service, "npc_cy")
        self.assert_same_picture(game, service, "map_green")
        service.time(advanceMs=330 * MINUTE + 7000)
        snapshot = self.assert_same_picture(game, service, "map_green")
        self.assertIn("walk", {npc["activeAction"]["kind"] for npc in snapshot["npcs"]})
        self.assertNotIn("disconnected", {news["type"] for news in game.do("seen")})

    def test_its_clock_keeps_up_with_a_running_world(self):
        service = self.serve(TIME_SCALE=1)
        game = self.join_beside(service, "npc_cy")
        game.do("skip", ms=15_000)  # Its own clock leaps, so only the next pong can put it right.

        def agrees():
            before, now, after = service.get("/status")["now"], game.do("picture")["now"], service.get("/status")["now"]
            return before - 50 <= now <= after + 50

        started = time.monotonic()
        eventually(agrees)
        self.assertLess(time.monotonic() - started, 10)

    def test_a_token_is_renewed_on_the_same_socket(self):
        service = self.serve()
        game = self.join_beside(service, "npc_cy", tokens=[token("kit"), token("kit", exp=time.time() + 86_400)])
        game.until("pong")
        game.do("skip", ms=46 * MINUTE)
        game.until("login_ok")
        self.assertNotIn("disconnected", {news["type"] for news in game.unread + game.do("seen")})

    def test_a_refused_token_ends_it_unless_another_can_be_had(self):
        service = self.serve()
        stale = token("kit", exp=1)
        game = self.join(service, token=stale)
        self.assertIn("expired", game.until("disconnected", code="unauthenticated", retries=False)["message"])
        game.do("say", npcId="npc_cy", message="Hello?")
        self.assertIn(game.until("reply")["code"], ("closed", "unauthenticated"))
        game = self.join(service, tokens=["not a token", stale, token("kit") + "\n"])
        game.until("disconnected", code="unauthenticated", retries=True)
        game.until("connected")

    def test_a_silent_service_is_given_up_and_a_message_times_out(self):
        service = self.serve()
        game = self.join_beside(service, "npc_cy")
        game.until("pong")
        os.kill(service.process.pid, signal.SIGSTOP)
        self.addCleanup(os.kill, service.process.pid, signal.SIGCONT)
        game.do("say", npcId="npc_cy", message="Hello?")
        for _ in range(2):
            game.do("skip", ms=15_001)
        game.until("disconnected", code="timeout", retries=True)
        game.until("reply", code="timeout")

    def test_a_backend_watches_maps_and_calls_routes(self):
        service = self.serve(at="12:30")
        game = self.join(service, token=BACKEND)
        for map_id in ("map_green", "map_inn"):
            game.do("watch", mapId=map_id)
            game.until("npc_snapshot", mapId=map_id)
        service = self.restart(service, at="12:31")
        game.until("npc_snapshot", mapId="map_inn")
        self.assertEqual(game.do("picture")["npcs"].keys(), {"npc_ada", "npc_bo", "npc_cy"})
        game.do("unwatch", mapId="map_green")
        self.assertEqual(game.do("picture")["npcs"].keys(), {"npc_ada"})

        call = {"url": f"http://127.0.0.1:{service.port}/", "token": BACKEND, "userId": "a b?é#%"}
        self.assertEqual(game.do("pay", **call, body={"credits": 7})["credits"], 7)
        self.assertEqual(service.get("/residents/a%20b%3F%C3%A9%23%25/account")["credits"], 7)
        self.assertEqual(game.do("pay", **call, body={"credits": -8})["code"], "funds")
        service.stop()
        self.assertEqual(game.do("pay", **call, body={})["code"], "network")

    def test_in_one_of_many_worlds_it_follows_a_load_and_stops_when_shut_out(self):
        service = self.host(at="11:59")
        world = service.create("a/b é")
        service.call("PUT", world.prefix + "/members/kit")
        game = self.join_beside(world, "npc_cy")
        call = {"url": f"http://127.0.0.1:{service.port}{world.prefix}", "token": BACKEND, "userId": "kit"}
        self.assertEqual(game.do("pay", **call, body={"credits": 7})["credits"], 7)
        world.call("PUT", "/saves/noon")
        saved_at = world.get("/status")["now"]
        world.time(advanceMs=3 * MINUTE)
        game.until("npc_left", npcId="npc_ada")
        world.post("/saves/noon/load")
        game.until("npc_snapshot", at=saved_at)
        picture = game.do("picture")
        self.assertEqual((picture["now"], picture["calendar"]), (saved_at, "2026-03-05 11:59"))
        self.assertIn("npc_ada", picture["npcs"])

        service.call("DELETE", world.prefix + "/members/kit")
        game.until("disconnected", code="forbidden", retries=False)
        game = self.join(world, tokens=[BACKEND])
        game.until("connected")
        service.call("DELETE", world.prefix)
        game.until("disconnected", code="not_found", retries=False)

    def test_closing_takes_the_resident_off_the_map(self):
        service = self.serve()
        game = self.join_beside(service, "npc_cy")
        self.assertEqual(service.get("/status")["residentCount"], 1)
        game.do("close")
        eventually(lambda: service.get("/status")["residentCount"] == 0)
        self.assertFalse(game.do("press", npcId="npc_cy"))
