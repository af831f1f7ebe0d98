"""The WebSocket gateway's protocol and limits."""

import json
import shutil
import time
from unittest import mock

from rig import BACKEND, MINUTE, ROOT, Case, cooperate, eventually, token


class Gateway(Case):
    def test_refusals(self):
        service = self.serve(CLIENT_PRESENCE="off")
        self.assertEqual(self.connect(service, path="/other").status, 404)
        stranger = self.connect(service)
        stranger.send(type="ping")
        self.assertEqual(stranger.receive()["code"], "unauthenticated")
        stranger.send(type="login", token="a.b.c")
        self.assertEqual(
            (stranger.receive()["code"], stranger.receive(), stranger.close_reason),
            ("unauthenticated", None, "unauthenticated"),
        )
        player = self.connect(service, token("u"))
        for message, code in (
            ({"text": "not json"}, "invalid_request"),
            ({"type": "dance"}, "invalid_request"),
            ({"type": "watch", "mapId": "map_inn"}, "forbidden"),
            ({"type": "presence", "mapId": "map_inn", "x": 0, "y": 0}, "forbidden"),
            ({"type": "npc_interact", "npcId": "../status?", "message": "Hi"}, "not_found"),
            ({"type": "npc_interact", "npcId": "npc_cy", "message": "Hi", "requestId": "r"}, "wrong_map"),
        ):
            player.send(**message)
            error = player.receive()
            self.assertEqual(
                (error["type"], error["code"], error["requestId"]),
                ("npc_interaction_error", code, message.get("requestId")),
            )

    def test_a_socket_follows_the_presence_that_a_backend_gives(self):
        service = self.serve(at="11:59", CLIENT_PRESENCE="off")
        player, watcher = self.connect(service, token("u")), self.connect(service, BACKEND)
        watcher.send(type="watch", mapId="map_inn")
        service.call("PUT", "/residents/u/presence", {"mapId": "map_inn", "x": 0, "y": 0})
        snapshot = player.until("npc_snapshot")
        watcher.until("npc_snapshot")
        service.time(advanceMs=300 * MINUTE)
        expected = [event for event in service.events(snapshot["seq"]) if event["mapId"] == "map_inn"]
        self.assertGreater(len(expected), 5)
        self.assertEqual((player.drain()[2:-1], watcher.drain()[2:-1]), (expected, expected))

    def test_a_reply_comes_once_after_its_deltas_and_again_for_a_repeated_request(self):
        service = self.serve(self.model())
        speaker, bystander = self.connect(service, token("u")), self.connect(service, token("v"))
        for link in (speaker, bystander):
            link.send(type="presence", **service.beside("npc_cy"))
            link.until("npc_snapshot")
        for _ in range(2):
            speaker.send(type="npc_interact", npcId="npc_cy", message="Hello", requestId="r")
            speaker.until("npc_spoke")

        def talk(link):
            return [message["type"] for message in link.drain() if message.get("requestId") == "r"]

        self.assertEqual(
            (talk(speaker)[-3:], talk(bystander)), (["npc_speaking", "npc_spoke", "npc_spoke"], ["npc_spoke"])
        )
        speaker.close()
        eventually(lambda: service.get("/status")["residentCount"] == 1)

    def test_a_late_reply_or_refusal_reaches_the_asker_and_no_stranger(self):
        model = self.model(
            lambda call: cooperate(call) if call.purpose != "dialogue" or model.released.wait() else None
        )
        service = self.serve(model, at="12:30")
        asker, stranger = self.connect(service, token("u")), self.connect(service, token("v"))
        service.call("PUT", "/residents/v/presence", service.beside("npc_cy"))
        message = {"type": "npc_interact", "npcId": "npc_ada", "message": "Hi", "presence": service.beside("npc_ada")}
        asker.send(**message, requestId="erased", wait=False)
        eventually(lambda: model.asked("dialogue"))
        service.call("DELETE", "/residents/u/memory")
        self.assertEqual(asker.until("npc_interaction_error")["requestId"], "erased")
        asker.send(**message, requestId="r", wait=False)
        eventually(lambda: len(model.asked("dialogue")) == 2)
        service.call("PUT", "/npcs/npc_ada/presence", {"present": False})
        model.released.set()
        reply = asker.until("npc_spoke")
        self.assertNotIn("npc_spoke", [seen["type"] for seen in stranger.drain()])
        asker.send(**message, requestId="r")
        self.assertEqual(asker.until("npc_spoke"), reply)

    def test_a_resident_leaves_with_their_last_socket_and_with_their_map(self):
        service = self.serve(at="11:00")
        first, second = self.connect(service, token("u")), self.connect(service, token("u"))
        first.send(type="npc_interact", npcId="npc_cy", presence={"mapId": "map_inn", "x": 0, "y": 0})
        self.assertEqual(first.until("npc_interaction_error")["code"], "wrong_map")
        first.close()
        second.drain()
        second.close()
        eventually(lambda: service.get("/status")["residentCount"] == 0)

        player = self.connect(service, token("u"))
        player.send(type="presence", mapId="map_inn", x=0, y=0)
        player.until("npc_snapshot")
        for edits in ([('"map_inn"', '"map_pub"')], []):
            self.edit_world(*edits)
            service.post("/reload")
        service.time(advanceMs=90 * MINUTE)
        self.assertEqual([seen["type"] for seen in player.drain()], ["login_ok", "npc_snapshot", "pong"])

    def test_a_socket_closes_when_its_token_expires(self):
        player = self.connect(self.serve(), token("u", exp=time.time() + 2))
        self.assertEqual((player.receive()["code"], player.receive()), ("unauthenticated", None))

    def test_a_backend_gets_half_a_day_of_a_crowd_that_passes_in_one_step(self):
        service = self.serve(WORLD="harbor")
        backend = self.connect(service, BACKEND)
        backend.send(type="watch", mapId="port")
        backend.until("npc_snapshot")
        service.time(advanceMs=720 * MINUTE)
        with mock.patch("openapi.check_gateway_message"):  # It would take half a minute.
            seen = backend.drain()
        self.assertGreater(len(json.dumps(seen)), 10_000_000)

    def test_a_client_that_stops_reading_is_closed_with_no_gap_and_harms_no_other(self):
        # With a crowd, far more may wait.
        scene = shutil.copytree(ROOT / "config/towns/harbor", self.folder / "quiet") / "port.dream"
        scene.write_text(scene.read_text().replace("include background(module=crowd);", ""))
        service = self.serve(WORLD="quiet")
        stalled, healthy = self.connect(service, BACKEND, receive_buffer=4096), self.connect(service, BACKEND)
        for link in (stalled, healthy):
            link.send(type="watch", mapId="port")
            link.until("npc_snapshot")
        for _ in range(30):
            service.time(advanceMs=1440 * MINUTE)
            healthy.drain()
        while stalled.receive():
            pass
        events = [message for message in healthy.seen if "seq" in message]
        self.assertEqual((stalled.close_reason, stalled.seen[-1]["code"]), ("overloaded", "overloaded"))
        self.assertEqual(stalled.seen[1:-1], events[: len(stalled.seen) - 2])
