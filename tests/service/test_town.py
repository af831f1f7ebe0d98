"""The town through the API with no model: views, events, steering, restarts and storage."""

import json
import resource
import sqlite3
from concurrent.futures import ThreadPoolExecutor

from rig import GAME_CLOCK, MINUTE, ROOT, Case, eventually

ERRAND = {"locationId": "loc_well", "title": "Fetching water", "minutes": 30}


class Watching(Case):
    def test_an_edit_to_a_personality_moves_no_one(self):
        service = self.serve()
        service.post("/npcs/npc_ada/errands", {"locationId": "loc_inn", "title": "Ale"})
        service.time(advanceMs=1000)
        cursor, before = service.cursor(), service.get("/npcs/npc_ada").json
        self.edit_world(('"personality": "', '"personality": "Shy. '))
        self.assertTrue(service.post("/reload")["ok"])
        self.assertEqual((service.get("/npcs/npc_ada").json, service.events(cursor, "npc_left")), (before, []))

    def test_views_plans_and_the_catalog(self):
        service = self.serve(at="12:30")
        ada = service.get("/npcs/npc_ada").json
        self.assertEqual(
            (ada["mapId"], ada["currentActivity"]["title"], ada["meta"]), ("map_inn", "Lunch", {"sprite": "ada.png"})
        )
        self.assertEqual(service.get("/maps/map_inn/snapshot")["npcs"], [ada])
        self.assertEqual(service.get("/npcs/npc_ada/plan")["fallbackReason"], "no_model")
        first = service.get("/npcs?limit=3")
        last = service.get(f"/npcs?cursor={first['next']}")
        self.assertEqual([npc["present"] for npc in first["npcs"] + last["npcs"]], [True, True, True, False])
        self.assertIsNone(last["next"])
        self.assertEqual(service.get("/world")["portals"], [{"from": "n_door_out", "to": "n_door_in", "seconds": 2}])
        self.assertIn('world_npc_plans{source="fallback"} 3', service.get("/metrics").text)

    def test_polling_and_streaming_give_the_same_events_and_a_stream_resumes(self):
        service = self.serve(at="11:59")
        cursor = service.get("/maps/map_green/snapshot")["seq"]

        def stream(headers, count):
            with service.open(
                "GET", f"/events?after={cursor}", headers={"Accept": "text/event-stream"} | headers
            ) as lines:
                data = (json.loads(line[6:]) for line in lines if line.startswith(b"data: "))
                return [next(data) for _ in range(count)]

        with ThreadPoolExecutor() as pool:
            waiting = pool.submit(service.get, f"/events?after={cursor}&mapId=map_inn&wait=20000")
            live = pool.submit(stream, {}, 8)
            service.time(advanceMs=5 * MINUTE)
            self.assertEqual(waiting.result()["events"][0]["type"], "npc_entered")
            polled = service.events(cursor)
            self.assertEqual(live.result(), polled[:8])
        self.assertEqual(stream({"Last-Event-ID": str(polled[2]["seq"])}, 3), polled[3:6])

    def test_a_cursor_that_has_fallen_out_of_the_backlog_is_refused(self):
        service = self.serve(EVENT_BACKLOG=16)
        cursor = service.cursor()
        service.time(advanceMs=1440 * MINUTE)
        self.assertEqual(service.get(f"/events?after={cursor}").refusal, (410, "cursor_expired"))

    def test_time_runs_by_itself_at_its_scale(self):
        service = self.serve(at="11:00", TIME_SCALE=100_000)
        self.assertTrue(eventually(lambda: service.events(0, "npc_entered")))
        now = service.time(timeScale=0)
        self.assertEqual(service.get("/status")["now"], now)
        self.assertEqual(service.events(0, "npc_snapshot")[-1]["timeScale"], 0)


class Steering(Case):
    def test_orders_survive_a_kill_and_a_repeated_request_gets_the_first_answer(self):
        self.edit_world(GAME_CLOCK)
        service = self.serve()
        notice = service.post("/notices", {"text": "Rain", "tags": ["Rain"]})["noticeId"]
        errand = service.post("/npcs/npc_bo/errands", ERRAND | {"requestId": "r1"}).json
        service.call("PUT", "/npcs/npc_di/presence", {"present": True})
        self.assertEqual(service.post("/clock", {"paused": True, "skipTo": "2026-03-05T09:05"})["time"], "09:05")
        seq, version = service.cursor(), service.get("/npcs/npc_ada")["version"]
        service.kill()

        service = self.serve(at="")
        status = service.get("/status")
        self.assertEqual((status["time"], status["paused"], status["npcCount"]), ("09:05", True, 4))
        self.assertEqual(service.action("npc_ada")["title"], "Out of the rain")
        self.assertEqual(service.action("npc_bo")["errandId"], errand["errandId"])
        self.assertEqual(service.post("/npcs/npc_bo/errands", ERRAND | {"requestId": "r1"}).json, errand)
        self.assertGreater(service.get("/npcs/npc_ada")["version"], max(seq, version))
        self.assertEqual(service.get(f"/events?after={seq}").refusal, (410, "cursor_expired"))
        for path in (f"/notices/{notice}", f"/npcs/npc_bo/errands/{errand['errandId']}"):
            self.assertEqual([service.call("DELETE", path).status for _ in range(2)], [204, 404])
        self.assertEqual([service.action(npc)["kind"] for npc in ("npc_ada", "npc_bo")], ["walk", "walk"])

    def test_reloading_real_edits(self):
        service = self.serve(at="07:59")
        service.time(advanceMs=service.action("npc_ada")["endsAt"] - service.time() + 5000)
        walk = service.action("npc_ada")

        def reload(*edits):
            self.edit_world(*edits)
            cursor = service.cursor()
            answer = service.post("/reload")
            return answer, [(event["type"], event["npcId"]) for event in service.events(cursor)]

        answer, events = reload(('"home": "loc_hut"', '"home": "loc_hutt"'))
        self.assertEqual((answer.status, answer.json["problems"][0]["line"], events), (400, 36, []))
        rename = ("Old Mill", "New Mill")
        self.assertEqual(reload(rename)[1], [("npc_plan_changed", "npc_ada")])
        self.assertEqual(service.get("/npcs/npc_ada")["currentActivity"]["locationName"], "New Mill")
        swap = ('"id": "npc_bo"', '"id": "npc_ed"')
        self.assertLessEqual({("npc_left", "npc_bo"), ("npc_entered", "npc_ed")}, set(reload(rename, swap)[1]))
        self.assertEqual((service.action("npc_ada"), service.get("/npcs/npc_bo").status), (walk, 404))
        self.assertEqual({npc for _, npc in reload(rename, swap, ('["n_cross", "n_mill_a"],', ""))[1]}, {"npc_ada"})
        self.assertEqual(service.action("npc_ada")["locationId"], "loc_mill")


class StateFile(Case):
    def start(self, **settings):
        return self.run_program(
            "serve", "--world", ".", "--state", "state.db", "--port", 0, "--gateway-port", 0, **settings
        )

    def test_a_format_1_file_opens_whole(self):
        with sqlite3.connect(self.folder / "state.db") as state:
            state.executescript((ROOT / "tests" / "fixtures" / "state-format-1.sql").read_text())
        state.close()
        self.edit_world(GAME_CLOCK)
        model = self.model()
        service = self.serve(model, at="")
        status = service.settled()
        self.assertEqual((status["time"], status["paused"], status["plans"]["model"]), ("09:36", True, 3))
        self.assertGreater(service.cursor(), 4294967304)
        self.assertEqual(service.get("/npcs/npc_ada")["dailyGoal"], "A replan")
        self.assertEqual(service.action("npc_bo")["errandId"], "errand_30")
        self.assertEqual(service.get("/notices")["notices"][0]["until"], "2026-03-06T12:00")
        self.assertEqual(service.get("/residents/kim/account")["goods"], {"bun": 2})
        self.assertEqual(service.say("kim", "npc_ada", "Again", requestId="first")["seq"], 25)
        self.assertEqual(service.get("/residents/kim/memory")["sessions"][0]["summary"], "Kim keeps bees.")
        self.assertEqual(model.calls, [])

    def test_a_second_process_is_refused(self):
        service = self.serve()
        second = self.start()
        self.assertEqual((second.returncode, "state.db" in second.stderr), (1, True))
        taken = self.run_program("serve", "--port", service.port, "--gateway-port", 0)
        self.assertEqual((taken.returncode, str(service.port) in taken.stderr), (1, True))

    def test_a_file_that_is_not_this_worlds_is_left_untouched(self):
        self.assertEqual(self.serve(WORLD="whale-town").stop(), 0)
        state = self.folder / "state.db"
        for content in (state.read_bytes(), b"my notes"):
            state.write_bytes(content)
            before = sorted(self.folder.iterdir())
            self.assertEqual(self.start().returncode, 1)
            self.assertEqual((state.read_bytes(), sorted(self.folder.iterdir())), (content, before))

    def test_development_resumes_a_file_from_the_future_and_production_refuses_it(self):
        service = self.serve()
        ahead = service.time(now="2099-01-01T12:00")
        service.stop()
        service = self.serve(at="")
        self.assertEqual(service.get("/status")["now"], ahead)
        service.stop()
        refused = self.start(JWT_SECRET="s" * 32)
        self.assertEqual((refused.returncode, "hours ahead" in refused.stderr), (1, True))

    def test_a_full_disk_refuses_writes_while_npcs_keep_moving_and_then_clears(self):
        service = self.serve(at="11:00", LOG_LEVEL="info")
        resource.prlimit(service.process.pid, resource.RLIMIT_FSIZE, (4096, resource.RLIM_INFINITY))
        for _ in range(2):
            refused = service.post("/notices", {"text": "Fire", "closes": ["loc_mill"]})
            self.assertEqual((refused.refusal, refused.headers["Retry-After"]), ((503, "storage_failed"), "1"))
        self.assertEqual(service.say("u", "npc_cy", "Hello").refusal, (503, "storage_failed"))
        self.assertEqual((service.get("/notices")["notices"], service.get("/status")["storage"]["ok"]), ([], False))
        service.time(advanceMs=10 * MINUTE)
        self.assertEqual(service.action("npc_ada")["locationId"], "loc_mill")

        resource.prlimit(service.process.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
        eventually(lambda: service.get("/status")["storage"]["ok"])
        self.assertEqual(service.post("/notices", {"text": "Fair"}).status, 200)
        service.kill()
        self.assertEqual([notice["text"] for notice in self.serve(at="12:00").get("/notices")["notices"]], ["Fair"])
        self.assertEqual(
            sqlite3.connect(self.folder / "state.db").execute("PRAGMA integrity_check").fetchone(), ("ok",)
        )
