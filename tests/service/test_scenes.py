"""Impacts and commerce, through sockets. The scenes are the examples in docs/, and the harbor's."""

import json
import re
from concurrent.futures import ThreadPoolExecutor

from rig import BACKEND, MINUTE, ROOT, Case, only_on_a_state_file, token

COUNTER = {"mapId": "main", "x": 160, "y": 170}


def drive(service, x, y, speed=200, map_id="main", **more):
    move = {"from": [x - 30, y], "to": [x - 10, y], "velocity": [speed, 0]}
    return service.post(f"/maps/{map_id}/drive", move | more)


def stand(service, user, **place):
    service.call("PUT", f"/residents/{user}/presence", COUNTER | place)


def order(service, user, action, **more):
    return service.post(f"/residents/{user}/commerce", {"action": action, **more}, token=token(user))


def dairy(service):
    market = service.get("/maps/main/economy")["markets"]["dairy"]
    return market["credits"], market["goods"]


class WithExamples(Case):
    def setUp(self):
        super().setUp()
        for page in ("impacts.md", "commerce.md"):
            for text, name in re.findall(r"```dream\n(// (\S+)\n.*?)```", (ROOT / "docs" / page).read_text(), re.S):
                (self.folder / name).write_text(text)


class Impacts(WithExamples):
    def serve(self, **settings):
        return super().serve(WORLD="yard.dream", **settings)

    def test_a_hit_is_told_to_the_map_and_lasts_until_the_scene_starts_over(self):
        service = self.serve()
        player = self.connect(service, token("u"))
        player.send(type="presence", mapId="main", x=0, y=0)
        player.until("npc_snapshot")
        self.assertEqual(drive(service, 300, 300, 99).json, {"hits": [], "velocity": [99, 0]})
        driven = drive(service, 300, 300, requestId="r").json
        [hit] = driven["hits"]
        self.assertEqual((hit["placementId"], hit["zone"], hit["mode"]), ("box", None, "break"))
        self.assertEqual([round(value, 3) for value in hit["pieces"][0]["velocity"]], [64.260, 3.669])
        self.assertEqual((hit["pieces"][0]["up"], driven["velocity"]), (60, [164, 0]))
        told = player.until("scene_hit")
        self.assertEqual(told | hit, told)
        service.kill()

        service = self.serve()
        self.assertEqual(drive(service, 300, 300, requestId="r").json, driven)
        self.assertEqual(drive(service, 300, 300)["hits"], [])
        service.time(advanceMs=500)
        self.assertEqual([piece["x"] > 310 for piece in service.get("/maps/main/scene")["debris"]], [True] * 3)
        service.time(advanceMs=4500)
        self.assertEqual(service.post("/maps/main/reset", {"userId": "u"}).json, {"spawn": None})
        scene = service.get("/maps/main/scene")
        self.assertEqual((scene["debris"], [each["placementId"] for each in scene["damage"]]), ([], ["box"]))
        cursor = service.cursor()
        self.assertEqual(service.post("/maps/main/start-over").status, 200)
        self.assertEqual([event["type"] for event in service.events(cursor)], ["scene_reset"])
        service.kill()
        self.assertEqual(self.serve().get("/maps/main/scene")["damage"], [])

    def test_a_ball_rolls_and_says_where_it_stopped(self):
        service = self.serve()
        cursor = service.cursor()
        [ball] = drive(service, 300, 400, 100)["hits"][0]["pieces"]
        self.assertEqual((ball["velocity"], ball["up"]), ([150, 0], 40))
        service.time(advanceMs=MINUTE)
        [ball], [rested] = service.get("/maps/main/scene")["balls"], service.events(cursor, "scene_ball_rested")
        self.assertEqual((ball["moving"], ball["x"]), (False, rested["x"]))
        self.assertGreater(ball["x"], 500)

    def test_bad_moves_are_refused(self):
        service = self.serve()
        for more in ({"from": None}, {"to": [1]}, {"velocity": [1e9, 0]}, {"radius": 0}, {"to": [1e6, 0]}):
            self.assertEqual(drive(service, 300, 300, **more).refusal, (400, "invalid_request"), more)
        self.assertEqual(drive(service, 300, 300, map_id="nowhere").refusal, (404, "not_found"))
        self.assertEqual(service.get("/maps/main/scene?layout=maybe").refusal, (400, "invalid_request"))
        self.assertEqual(service.get("/maps/main/scene")["damage"], [])
        self.assertEqual(service.get("/maps/main/scene?layout=true")["props"][0]["label"], "Crate")

    def test_a_hit_that_cannot_be_stored_is_taken_back(self):
        service = self.serve()
        cursor = service.cursor()
        service.fill_the_disk()
        self.assertEqual(drive(service, 300, 300).refusal, (503, "storage_failed"))
        self.assertEqual(service.get("/maps/main/scene")["damage"], [])
        self.assertEqual(service.events(cursor)[-1]["type"], "scene_reset")
        service.clear_the_disk()

    def test_a_map_with_no_scene_has_nothing_to_hit_or_buy(self):
        service = super().serve()
        self.assertEqual(drive(service, 0, 0, map_id="map_green")["hits"], [])
        self.assertEqual(service.get("/maps/map_green/scene?layout=true")["props"], [])
        self.assertEqual(service.get("/maps/map_green/economy")["markets"], {})
        self.assertEqual(service.post("/maps/map_green/start-over").refusal, (404, "not_found"))
        self.assertEqual(order(service, "u", "buy", good="cheese").refusal, (404, "not_found"))


class Commerce(WithExamples):
    def serve(self, **settings):
        return super().serve(WORLD="village.dream", at="", **settings)

    def test_a_purchase_is_made_once_and_is_stored_when_answered(self):
        service = self.serve()
        self.assertEqual(order(service, "u", "buy", good="cheese").refusal, (409, "range"))
        stand(service, "u")
        bought = order(service, "u", "buy", market="dairy", good="cheese", requestId="r").json
        self.assertEqual(bought, {"credits": 8, "satiety": 70, "goods": {"cheese": 1}, "capacity": 4})
        service.kill()
        service = self.serve()
        self.assertEqual(order(service, "u", "buy", market="dairy", good="cheese", requestId="r").json, bought)
        self.assertEqual(dairy(service), (64, {"cheese": 2, "milk": 20, "nail": 10}))
        service.time(advanceMs=10 * MINUTE)
        self.assertEqual(order(service, "u", "eat")["satiety"], 98)
        for body, refusal in (
            ({}, (400, "invalid_request")),
            ({"action": "steal"}, (400, "invalid_request")),
            ({"action": "buy"}, (400, "invalid_request")),
            ({"action": "buy", "good": "gold"}, (404, "not_found")),
            ({"action": "buy", "good": "cheese", "market": "mint"}, (404, "not_found")),
            ({"action": "collect"}, (404, "not_found")),
        ):
            self.assertEqual(service.post("/residents/u/commerce", body).refusal, refusal, body)

    def test_of_many_who_ask_at_once_only_as_many_buy_as_there_is_stock(self):
        service = self.serve()
        users = [f"u{number}" for number in range(12)]
        for user in users:
            stand(service, user)
        with ThreadPoolExecutor(len(users)) as pool:
            refusals = list(pool.map(lambda user: order(service, user, "buy", good="cheese").refusal, users))
        self.assertEqual((refusals.count(None), refusals.count((409, "stock"))), (3, 9))
        self.assertEqual(sum(service.get(f"/residents/{user}/account")["credits"] for user in users), 12 * 12 - 12)

    def test_a_job_outlasts_a_crash_and_its_end_is_told_only_to_its_worker(self):
        service = self.serve()
        stand(service, "u")
        self.assertEqual(order(service, "u", "work", task="churn")["task"]["escrow"]["goods"], {"milk": 2})
        service.kill()
        service = self.serve()
        worker, bystander, watcher = (self.connect(service, login) for login in (token("u"), token("v"), BACKEND))
        watcher.send(type="watch", mapId="main")
        for user in "uv":
            stand(service, user)
        for link in (worker, bystander, watcher):
            link.until("npc_snapshot")
        service.time(advanceMs=20_000)
        both = ["task_ended", "market_changed"]
        for link, kinds in ((worker, both), (bystander, both[1:]), (watcher, both)):
            link.until("market_changed")
            self.assertEqual([message["type"] for message in link.drain() if message["type"] in both], kinds)
        self.assertEqual(service.get("/residents/u/account")["credits"], 14)
        self.assertEqual(dairy(service), (58, {"cheese": 4, "milk": 18, "nail": 10}))

    def test_an_export_has_the_task_and_record_and_an_erase_leaves_no_trace(self):
        service = self.serve()
        user, cursor = "quillon-the-churner", service.cursor()
        stand(service, user)
        order(service, user, "work")
        service.time(advanceMs=20_000)
        order(service, user, "work", requestId="again")
        account = service.get(f"/residents/{user}/memory")["account"]
        self.assertEqual((account["task"]["taskId"], account["record"]["main"]["completed"]), ("churn", {"churn": 1}))
        self.assertEqual(service.call("DELETE", f"/residents/{user}/memory?scope=all").status, 204)
        self.assertEqual(dairy(service), (58, {"cheese": 4, "milk": 18, "nail": 10}))
        self.assertNotIn(user, json.dumps([service.events(cursor), service.get("/maps/main/economy").json]))
        self.assertEqual(service.stop(), 0)
        self.assertNotIn(user.encode(), self.stored_bytes())

    def test_a_purchase_that_cannot_be_stored_did_not_happen(self):
        service = self.serve()
        stand(service, "u")
        before = dairy(service)
        service.fill_the_disk()
        self.assertEqual(order(service, "u", "buy", good="cheese").refusal, (503, "storage_failed"))
        self.assertEqual((service.get("/residents/u/account")["credits"], dairy(service)), (12, before))
        service.clear_the_disk()
        service.kill()
        service = self.serve()
        self.assertEqual((service.get("/residents/u/account")["credits"], dairy(service)), (12, before))

    @only_on_a_state_file("many worlds record into a folder")
    def test_the_bench_is_mended_the_shift_goes_home_and_a_recording_plays_it_again(self):
        service = self.serve(RECORD="run.jsonl")
        drive(service, 400, 240)
        self.assertEqual(service.post("/maps/main/reset", {"userId": "u"}).json, {"spawn": [120, 280]})
        stand(service, "u")
        order(service, "u", "buy", good="cheese")
        service.time(advanceMs=12 * MINUTE)
        self.assertEqual(service.get("/maps/main/scene")["damage"], [])
        self.assertEqual(service.beside("edda"), {"mapId": "main", "x": 450, "y": 130})
        self.assertEqual(order(service, "u", "buy", good="cheese").refusal, (409, "closed"))
        service.post("/maps/main/start-over")
        self.assertEqual(service.stop(), 0)
        replayed = self.run_program("replay", "run.jsonl")
        self.assertEqual((replayed.returncode, replayed.stderr), (0, ""))
        self.assertIn('"scene_mended"', replayed.stdout)


class Harbor(Case):
    def test_it_has_a_pie_stall_and_a_joiner_who_mends_what_is_hit(self):
        service = self.serve(WORLD="harbor")
        stand(service, "u", **service.beside("graca"))
        self.assertEqual(order(service, "u", "buy", good="pie")["goods"], {"pie": 1})
        props = service.get("/maps/port/scene?layout=true")["props"]
        for prop in props:
            self.assertEqual(len(drive(service, prop["x"], prop["y"], map_id="port")["hits"]), 1)
        service.time(advanceMs=5 * MINUTE)
        self.assertEqual(service.get("/maps/port/scene")["damage"], [])
        self.assertEqual(service.get("/maps/port/economy")["accounts"]["joiner"]["completed"], {"joinery": len(props)})
