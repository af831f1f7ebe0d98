"""Planning against model servers that help, fail and hang."""

import json
import re
import threading

from rig import GAME_CLOCK, HAMLET, MINUTE, Case, cooperate, eventually

PLANNED = ("npc_ada", "npc_bo")


def reasons(service):
    return {service.get(f"/npcs/{npc}/plan")["fallbackReason"] for npc in PLANNED}


def crowd(count):
    people = "".join(f'{{"id": "npc_{n}", "name": "Person {n}", "home": "loc_well"}},' for n in range(count))
    return '{"id": "npc_ada"', people + '{"id": "npc_ada"'


class Planning(Case):
    def test_npcs_walk_the_models_plans_and_a_restart_pays_for_none_again(self):
        model = self.model()
        service = self.serve(model)
        self.assertEqual(service.settled()["plans"], {"model": 2, "fallback": 1})
        service.time(advanceMs=5 * MINUTE)
        self.assertEqual({service.action(npc)["title"] for npc in PLANNED}, {"By the plan"})
        plans = [service.get(f"/npcs/{npc}/plan").json for npc in PLANNED]
        tokens = service.get("/status")["model"]["tokensToday"]
        service.stop()
        service = self.serve(model)
        self.assertEqual(service.settled()["model"]["tokensByPurpose"]["plan"], tokens)
        self.assertEqual(([service.get(f"/npcs/{npc}/plan").json for npc in PLANNED], len(model.calls)), (plans, 2))

    def test_no_request_holds_an_id_a_coordinate_or_meta(self):
        self.edit_world(('"x": 1800, "y": 50', '"x": 1837, "y": 5273'))
        model = self.model()
        service = self.serve(model, at="11:00")
        service.settled()
        service.call("PUT", "/residents/v/presence", service.beside("npc_cy"))
        service.time(advanceMs=3 * MINUTE)
        service.settled()
        service.post("/notices", {"text": "The mill is shut.", "closes": ["loc_mill"], "mapId": "map_green"})
        service.say("u", "npc_ada", "Any fish about?")
        for minutes in (10, 1440):
            service.settled()
            service.time(advanceMs=minutes * MINUTE)
        service.settled()
        self.assertEqual({call.purpose for call in model.calls}, {"plan", "replan", "dialogue", "encounter"})
        ids = re.findall(r'"id": "(\w+_\w+)"', HAMLET.read_text())
        for call in model.calls:
            self.assertEqual([word for word in [*ids, "1837", "5273", "ada.png"] if word in json.dumps(call.body)], [])

    def test_nonsense_leaves_a_whole_day_and_says_why(self):
        moon = {
            "goal": "Fly",
            "activities": [{"start": "10:00", "end": "11:00", "locationName": "The Moon", "kind": "work"}],
        }
        for answer, reason in (("I would rather not.", "bad_reply"), (moon, "bad_reply"), (401, "unauthorized")):
            service = self.serve(self.model(lambda call, answer=answer: answer), PERSISTENCE="off")
            status = service.settled()
            self.assertEqual((reasons(service), status["plans"]["model"]), ({reason}, 0))
            self.assertIn(reason, status["model"]["lastError"])
            self.assertEqual(service.action("npc_ada")["title"], "Milling")
            self.assertNotIn("sk-hush", json.dumps(status) + service.log())

    def test_plans_are_asked_for_again_once_the_server_is_back(self):
        model = self.model(started=False)
        service = self.serve(model)
        eventually(lambda: reasons(service) == {"unreachable"})
        model.start()
        eventually(lambda: service.get("/status")["plans"]["model"] == 2)
        self.assertEqual(len(model.calls), 2)

    def test_a_server_in_trouble_holds_up_no_one(self):
        self.edit_world(crowd(20))
        slot = threading.Lock()

        def hang(call):
            model.released.wait()
            return 500

        def one_slow_slot(call):
            with slot:
                model.released.wait(0.2)
                return cooperate(call)

        for answer in (hang, one_slow_slot, lambda call: 429):
            model = self.model(answer)
            service = self.serve(model, at="11:59", MODEL_CONCURRENCY=3, PERSISTENCE="off")
            eventually(lambda: len(model.calls) >= 2)
            service.time(advanceMs=3 * MINUTE)
            self.assertEqual(service.action("npc_ada")["title"], "Lunch")
            self.assertLessEqual(max(model.peak, service.get("/status")["model"]["inFlight"]), 3)
            service.process.terminate()
            self.assertEqual(service.process.wait(5), 0)

    def test_with_only_some_settings_status_and_the_log_name_the_rest(self):
        model = self.model()
        service = self.serve(model, PLANNER_API_KEY="")
        status = service.settled()
        self.assertEqual((status["plannerConfigured"], model.calls), (False, []))
        self.assertEqual(status["model"]["missingSettings"], ["WORLD_NPC_PLANNER_API_KEY"])
        self.assertIn("WORLD_NPC_PLANNER_API_KEY", service.log())

    def test_a_notice_prompts_one_revision_under_the_cooldown(self):
        model = self.model()
        service = self.serve(model, at="12:10")
        service.settled()
        service.time(advanceMs=5 * MINUTE)
        lunch = service.action("npc_ada")
        for text in ("A fair comes tonight.", "And fireworks.", "And a band."):
            service.post("/notices", {"text": text})
            service.settled()
        self.assertEqual(len(model.asked("replan")), 1)  # Bo has nothing left to change but his night's sleep.
        self.assertEqual((service.get("/npcs/npc_ada")["dailyGoal"], service.action("npc_ada")), ("A replan", lunch))
        service.time(advanceMs=5 * MINUTE)
        service.settled()
        self.assertIn("And a band.", model.asked("replan")[1].prompt)


class Budget(Case):
    def test_the_cap_is_never_passed_with_a_kill_in_the_middle(self):
        self.edit_world(crowd(60))
        model = self.model(lambda call: cooperate(call) if len(model.calls) < 5 or model.released.wait() else None)
        # One plan at a time, so that the kill forfeits one reservation and leaves room for more.
        limits = {"DAILY_TOKEN_BUDGET": 12_000, "DIALOGUE_BUDGET_SHARE": 0, "MODEL_CONCURRENCY": 2}
        service = self.serve(model, **limits)
        eventually(lambda: len(model.calls) >= 5)
        service.kill()
        model.released.set()
        service = self.serve(model, **limits)
        status = service.settled()
        self.assertLessEqual(model.tokens, status["model"]["tokensToday"])
        self.assertLessEqual(status["model"]["tokensToday"], 12_000)
        self.assertGreater(status["plans"]["model"], 5)
        self.assertEqual([(cause["purpose"], cause["reason"]) for cause in status["fallbacks"]], [("plan", "budget")])

    def test_each_game_day_gets_its_share_and_those_near_a_resident_come_first(self):
        self.edit_world(GAME_CLOCK, crowd(30), ('"home": "loc_inn", "present": false', '"home": "loc_inn"'))
        model = self.model()
        service = self.serve(model, at="23:00", DAILY_TOKEN_BUDGET=4000 * 72 * 2, SOCIAL_ENABLED="off")
        service.call("PUT", "/residents/u/presence", {"mapId": "map_inn", "x": 0, "y": 0})
        for day in range(6, 9):
            service.settled()
            before = model.tokens
            service.post("/clock", {"skipTo": f"2026-03-0{day}T03:00"})
            status = service.settled()
            self.assertGreater(status["plans"]["fallback"] + status["reusedPlans"], 15)
            self.assertTrue(2000 < model.tokens - before <= 4400, model.tokens - before)
            self.assertEqual(service.get("/npcs/npc_di")["planSource"], "model")


class Doctor(Case):
    def test_it_says_what_works_and_what_a_day_would_cost(self):
        def still_loading(call):
            return 503 if len(model.calls) == 1 else cooperate(call)

        model = self.model(still_loading)
        result = self.run_program("doctor", "--world", ".", **model.settings)
        self.assertEqual(result.returncode, 0, result.stdout)
        tokens = sum(map(int, re.search(r"with (\d+) tokens in and (\d+) out", result.stdout).groups()))
        self.assertGreater(tokens, model.tokens / 2)
        self.assertRegex(
            result.stdout,
            rf"(?s)works.*2 calls.*Stone Well.*2 NPCs would use about {2 * tokens} tokens.*Good day to you",
        )
        self.assertIn("of the 900000 that the daily budget allows for plans", result.stdout)

    def test_it_says_what_to_mend(self):
        for settings, advice in (
            ({}, "WORLD_NPC_PLANNER_URL"),
            (self.model(lambda call: 401).settings, "PLANNER_API_KEY"),
            (self.model(lambda call: {} if call.purpose == "dialogue" else cooperate(call)).settings, "No line came"),
        ):
            result = self.run_program("doctor", **settings)
            self.assertEqual((result.returncode, advice in result.stdout), (1, True), result.stdout)
