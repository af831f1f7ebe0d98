"""A `requestId` makes a retry safe, and a kept event reaches a backend that was away."""

import json

from rig import token
from test_scripts import WithExamples, pick, press


class RequestIds(WithExamples):
    def test_the_same_id_with_another_body_target_or_route_is_a_conflict(self):
        service = self.serve()
        grant = {"credits": 100, "goods": {"bun": 1}, "requestId": "g"}
        self.assertEqual(service.post("/residents/u/account", grant)["credits"], 105)
        said = service.say("u", "npc_ada", "Hello", requestId="s").json
        service.post("/notices", {"text": "Rain", "requestId": "n"})
        for _ in ("while it runs", "and after a restart"):
            for answer in (
                service.post("/residents/u/account", grant | {"credits": -100}),
                service.say("u", "npc_bo", "Hello", requestId="s"),
                service.say("u", "npc_ada", "Goodbye", requestId="s"),
                service.say("u", "npc_ada", "Hello", requestId="g"),
                service.post("/notices", {"text": "Snow", "requestId": "n"}),
                service.post("/npcs/npc_ada/errands", {"locationId": "loc_inn", "title": "Ale", "requestId": "n"}),
            ):
                self.assertEqual(answer.refusal, (409, "conflict"))
            respelled = '{ "requestId":"g", "goods":{"bun":1}, "credits":100 }'
            self.assertEqual(service.post("/residents/u/account", respelled)["credits"], 105)
            self.assertEqual(service.say("u", "npc_ada", "Hello", requestId="s").json, said)
            service.kill()
            service = self.serve()

    def test_a_resident_cannot_use_up_a_backends_id_nor_erase_its_answer(self):
        service = self.serve()
        press(service, "u", "npc_cy", requestId="g")
        for _ in range(2):
            self.assertEqual(service.post("/residents/u/account", {"credits": 9, "requestId": "g"})["credits"], 14)
            service.call("DELETE", "/residents/u/memory", token=token("u"))
        self.assertEqual(service.get("/residents/u/account")["credits"], 14)

    def test_a_repeated_erase_leaves_what_came_after_the_first(self):
        service = self.serve()
        for _ in range(2):
            self.assertEqual(service.call("DELETE", "/residents/kim/memory?scope=all", {"requestId": "e"}).status, 204)
            service.post("/residents/kim/account", {"credits": 500, "requestId": "g"})
            service.post("/residents/kim/account", {"credits": 1})
        self.assertEqual(service.get("/residents/kim/account")["credits"], 507)

    def test_the_body_of_a_delete_is_not_ignored(self):
        answer = self.serve().call("DELETE", "/residents/kim/memory", {"scope": "all"})
        self.assertEqual(answer.status, 400)
        self.assertIn('no field \\"scope\\"', answer.text)

    def test_a_pick_that_only_raises_an_event_is_made_once_though_its_resident_erases_their_talk(self):
        shop = self.folder / "baker.json"
        shop.write_text(shop.read_text().replace('"credits -= price", "goods.bun += 1", ', ""))
        service = self.serve()
        for _ in range(2):
            press(service, "u", "npc_cy")
            pick(service, "u", 1, 1, requestId="r")
            service.call("DELETE", "/npcs/npc_cy/interact", token=token("u"))
            service.call("DELETE", "/residents/u/memory", token=token("u"))
        self.assertEqual(len(service.get("/events?kept=true&after=0")["events"]), 1)


class KeptEvents(WithExamples):
    def buy(self, service, user="u"):
        return pick(service, user, 1, press(service, user, "npc_cy")["entered"])

    def kept(self, service, after=0):
        return service.get(f"/events?kept=true&after={after}")["events"]

    def test_a_sale_is_told_after_a_crash_and_is_exported_and_erased_with_its_resident(self):
        service = self.serve()
        cursor = service.cursor()
        self.buy(service)
        self.buy(service, "v")
        live = service.events(cursor, "npc_dialog_event")
        service.kill()
        service = self.serve()
        self.assertEqual(service.get(f"/events?after={cursor}").refusal, (410, "cursor_expired"))
        self.assertEqual((len(live), self.kept(service, cursor), self.kept(service)), (2, live, live))
        self.assertEqual(self.kept(service, live[0]["seq"]), live[1:])
        self.assertEqual(service.get("/events?kept=true&after=0&mapId=map_inn")["events"], [])
        self.assertEqual(service.get("/residents/u/memory")["events"], live[:1])
        service.call("DELETE", "/residents/u/memory", token=token("u"))
        self.assertEqual(self.kept(service), live)
        service.call("DELETE", "/residents/u/memory?scope=all")
        self.assertEqual(self.kept(service), live[1:])

    def test_they_can_be_streamed(self):
        service = self.serve()
        self.buy(service)
        with service.open("GET", "/events?kept=true&after=0", headers={"Accept": "text/event-stream"}) as stream:
            self.assertEqual(stream.headers["X-Accel-Buffering"], "no")
            self.buy(service, "v")
            lines = (json.loads(line[5:]) for line in stream if line.startswith(b"data:"))
            self.assertEqual([next(lines)["userId"] for _ in range(2)], ["u", "v"])

    def test_a_sale_that_was_not_stored_leaves_none(self):
        service = self.serve()
        entered = press(service, "u", "npc_cy")["entered"]
        service.fill_the_disk()
        self.assertEqual(pick(service, "u", 1, entered).refusal, (503, "storage_failed"))
        service.clear_the_disk()
        self.assertEqual(self.kept(service), [])
