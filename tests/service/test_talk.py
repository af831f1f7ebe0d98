"""Residents talking to NPCs: the gate, replies, memory and privacy."""

import json
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote

from rig import MINUTE, Case, cooperate, eventually, token

MARKER = "zanzibarquux"


def gossip(call):
    """Repeats the marker wherever it has seen it."""
    answer = cooperate(call)
    if MARKER not in call.prompt:
        return answer
    return (
        f"Ah, {MARKER}."
        if isinstance(answer, str)
        else json.dumps(answer).replace("By the", MARKER).replace("speaks", MARKER)
    )


class Gate(Case):
    def test_each_refusal_has_its_own_error_and_costs_no_token(self):
        model = self.model()
        service = self.serve(model, INTERACT_COOLDOWN_MS=600_000)
        here = service.beside("npc_ada")

        def attempt(**body):
            return service.post("/npcs/npc_ada/interact", {"message": "Hello"} | body, token=token("u"))

        for body, refusal in (
            ({}, (409, "wrong_map")),
            ({"presence": here | {"mapId": "map_inn"}}, (409, "wrong_map")),
            ({"presence": here | {"x": here["x"] + 150.1}}, (409, "too_far")),
            ({"message": " \u3000"}, (400, "invalid_request")),
            ({"message": "a\0"}, (400, "invalid_request")),
            ({"message": "鲸" * 1001}, (413, "too_large")),
            ({"message": 7}, (400, "invalid_request")),
            ({"facts": "I am king"}, (403, "forbidden")),
            ({"userId": "v"}, (403, "forbidden")),
        ):
            self.assertEqual(attempt(**body).refusal, refusal, body)
        self.assertEqual(attempt(presence=here | {"x": here["x"] + 150}, message=None).status, 204)
        self.assertEqual(model.asked("dialogue"), [])
        self.assertEqual(attempt(message="鲸" * 1000)["source"], "model")
        self.assertEqual((attempt().refusal, int(attempt().headers["Retry-After"]) > 500), ((429, "throttled"), True))

    def test_a_walker_stops_to_talk_and_goes_on_when_the_talk_ends(self):
        service = self.serve(at="07:59")
        service.time(advanceMs=service.action("npc_ada")["endsAt"] - service.time() + 5000)
        destination = service.action("npc_ada")["path"][-1]
        service.say("u", "npc_ada", "Wait!")
        self.assertEqual(service.action("npc_ada")["activityKind"], "talk")
        service.call("DELETE", "/npcs/npc_ada/interact", token=token("u"))
        self.assertEqual(service.action("npc_ada")["path"][-1], destination)

    def test_a_batch_of_presences_has_a_result_for_each(self):
        service = self.serve()
        here = service.beside("npc_cy")
        batch = [
            here | {"userId": 7},
            here | {"userId": "v", "mapId": "moon"},
            here,
            here | {"userId": "w"},
            {"userId": "w", "mapId": None},
        ]
        results = service.post("/presence", {"residents": batch})["results"]
        self.assertEqual(
            [result.get("error", {}).get("code") for result in results],
            [None, "not_found", "invalid_request", None, None],
        )
        self.assertEqual(service.get("/status")["residentCount"], 1)


class Replies(Case):
    def test_the_model_gets_one_system_message_and_ordinary_turns(self):
        model = self.model()
        service = self.serve(model)
        service.post("/notices", {"text": "The bridge is down."})
        first = service.say("u", "npc_cy", "Hello")["text"]
        service.say("u", "npc_cy", "Who are you?", facts="Carries a red key.")
        system, *turns = model.asked("dialogue")[-1].messages
        self.assertEqual(
            [(turn["role"], turn["content"]) for turn in turns],
            [("user", "Hello"), ("assistant", first), ("user", "Who are you?")],
        )
        for part in ("Gatekeeper", "Stern.", "The bridge is down.", "Carries a red key.", "A hamlet by a river."):
            self.assertIn(part, system["content"])

    def test_a_reply_streams_and_is_cleaned(self):
        model = self.model(lambda call: "<think>hm</think>Cy: *waves* Hello there. Mind the gate.\nPlayer: Hi")
        service = self.serve(model)
        body = {"userId": "u", "message": "Hi", "requestId": "r", "presence": service.beside("npc_cy")}
        text = service.post("/npcs/npc_cy/interact", body, headers={"Accept": "text/event-stream"}).text
        *deltas, spoke = [json.loads(line[6:]) for line in text.splitlines() if line.startswith("data: ")]
        self.assertEqual((spoke["type"], spoke["text"]), ("npc_spoke", "Hello there. Mind the gate."))
        self.assertEqual({(delta["type"], delta["requestId"]) for delta in deltas}, {("npc_speaking", "r")})
        self.assertTrue(spoke["text"].startswith("".join(delta["delta"] for delta in deltas)))

    def test_a_stream_gets_its_last_line_when_the_service_stops(self):
        model = self.model(lambda call: model.released.wait() and 500)
        service = self.serve(model)
        body = {"userId": "u", "message": "Hi", "presence": service.beside("npc_cy")}
        with ThreadPoolExecutor() as pool:
            stream = pool.submit(service.post, "/npcs/npc_cy/interact", body, headers={"Accept": "text/event-stream"})
            eventually(lambda: model.asked("dialogue"))
            self.assertEqual(service.stop(), 0)
            self.assertIn('"type":"npc_spoke"', stream.result().text)

    def test_a_long_reply_that_comes_again_is_caught(self):
        stuck = "I have kept this gate for thirty years, and I mean to keep it for thirty more."
        service = self.serve(self.model(lambda call: stuck))
        answers = [service.say("u", "npc_cy", message) for message in ("Hello", "Where is the inn?")]
        self.assertEqual([answer["text"] == stuck for answer in answers], [True, False])

    def test_an_npc_is_never_silent(self):
        late = self.model(lambda call: late.released.wait() and 500)
        for model, settings, reason in (
            (None, {}, "no_model"),
            (late, {"DIALOGUE_TIMEOUT_MS": 50}, "timeout"),
            (self.model(), {"RESIDENT_DAILY_TOKENS": 10}, "resident_budget"),
        ):
            spoke = self.serve(model, PERSISTENCE="off", **settings).say("u", "npc_ada", "Hello").json
            self.assertEqual((spoke["source"], spoke["fallbackReason"]), ("fallback", reason))
            self.assertTrue(spoke["text"].startswith("Mind the stones"), spoke["text"])

    def test_a_repeated_request_gets_the_first_answer_at_once_or_after_a_kill(self):
        model = self.model(
            lambda call: cooperate(call) if call.purpose != "dialogue" or model.released.wait() else None
        )
        service = self.serve(model)
        cursor = service.cursor()
        self.assertEqual(service.say("u", "npc_cy", "Hello", requestId="r", wait=False).status, 202)
        with ThreadPoolExecutor() as pool:
            again = pool.submit(service.say, "u", "npc_cy", "Hello", requestId="r")
            model.released.set()
            first = again.result().json
        self.assertEqual(service.events(cursor, "npc_spoke"), [first])
        service.kill()
        service = self.serve(model)
        self.assertEqual(
            service.post("/npcs/npc_cy/interact", {"userId": "u", "message": "Hello", "requestId": "r"}).json, first
        )
        self.assertEqual(len(model.asked("dialogue")), 1)
        self.assertEqual(service.say("v", "npc_cy", "Hello", requestId="r")["targetUserId"], "v")


class Memory(Case):
    def test_chinese_is_recalled_a_hundred_turns_and_a_restart_later(self):
        model = self.model(lambda call: "好的。" if call.purpose in ("dialogue", "summary") else cooperate(call))
        self.edit_world(('"language": "en"', '"language": "zh"'))
        service = self.serve(model, RESIDENT_DAILY_TOKENS=0)
        service.say("u", "npc_cy", "我最喜欢喝咖啡了")
        for number in range(100):
            service.say("u", "npc_cy", f"今天是第{number}天，天气不错")
        service.stop()
        service = self.serve(model, RESIDENT_DAILY_TOKENS=0)
        for query, found in (("咖啡", True), ('咖啡" OR (x* NEAR', True), ("茶", False)):
            recalled = service.get(f"/residents/u/memory?npcId=npc_cy&limit=1&q={quote(query)}", token=token("u"))[
                "recalled"
            ]
            self.assertEqual([turn["text"] for turn in recalled], ["我最喜欢喝咖啡了"] * found)
        service.say("u", "npc_cy", "你还记得咖啡的事吗")
        self.assertIn("我最喜欢喝咖啡了", model.asked("dialogue")[-1].messages[0]["content"])
        self.assertTrue(model.asked("summary"))

    def test_a_private_word_goes_nowhere_else_and_an_erase_leaves_no_trace(self):
        model = self.model(gossip)
        service = self.serve(model, at="16:30", LOG_LEVEL="debug", RESIDENT_DAILY_TOKENS=0)
        other, teller = self.connect(service, token("v")), self.connect(service, token("u"))
        service.say("v", "npc_ada", "Hello")
        for number in range(30):
            self.assertIn(
                MARKER,
                service.say("u", "npc_ada", f"My secret bait is {MARKER}.", private=True, requestId=f"r{number}")[
                    "text"
                ],
            )
        service.settled()
        self.assertTrue(any(MARKER in call.prompt for call in model.asked("summary")))
        told = len(model.calls)

        for user, npc in (("u", "npc_ada"), ("u", "npc_cy"), ("v", "npc_ada")):
            service.say(user, npc, "What is my secret bait?")
            service.call("DELETE", f"/npcs/{npc}/interact?userId={user}")
        for minutes in (45, 600):
            service.time(advanceMs=minutes * MINUTE)
            service.settled()
        self.assertLessEqual({"dialogue", "plan", "encounter"}, {call.purpose for call in model.calls[told:]})
        public = model.calls[told:] + [call for call in model.calls if call.purpose not in ("dialogue", "summary")]
        self.assertEqual([call.purpose for call in public if MARKER in call.prompt], [])
        self.assertIn(MARKER, json.dumps(teller.drain()))
        self.assertNotIn(
            MARKER,
            json.dumps(other.drain()) + service.get("/status").text + service.get("/metrics").text + service.log(),
        )

        def ask():
            return service.say("u", "npc_ada", "What is my secret bait?", private=True, requestId="ask")["text"]

        self.assertIn(MARKER, ask())

        def traces():
            on_disk = self.stored_bytes()
            return [
                MARKER.encode() in on_disk,
                MARKER in json.dumps(service.events(0)),
                MARKER in service.get("/residents/u/memory").text,
                MARKER in service.get("/residents/u/memory?npcId=npc_ada&q=bait").text,
                MARKER in ask(),
            ]

        self.assertEqual(traces(), [True] * 5)
        self.assertEqual(service.call("DELETE", "/residents/u/memory", token=token("u")).status, 204)
        self.assertEqual(traces(), [False] * 5)
        self.assertEqual(len(service.get("/residents/v/memory")["sessions"][0]["turns"]), 4)

    def test_the_export_has_the_presence_and_a_full_erase_takes_the_name(self):
        service = self.serve()
        service.call("PUT", "/residents/u/presence", service.beside("npc_ada") | {"name": "Secret"})
        self.assertEqual(service.get("/residents/u/memory")["presence"]["name"], "Secret")
        service.call("DELETE", "/residents/u/memory?scope=all")
        self.assertNotIn("Secret", service.say("u", "npc_ada", "Hello").text + service.get("/residents/u/memory").text)

    def test_an_erase_cancels_a_reply_in_flight(self):
        model = self.model(lambda call: gossip(call) if call.purpose != "dialogue" or model.released.wait() else None)
        service = self.serve(model)
        with ThreadPoolExecutor() as pool:
            reply = pool.submit(service.say, "u", "npc_cy", MARKER)
            eventually(lambda: model.asked("dialogue"))
            service.call("DELETE", "/residents/u/memory")
            model.released.set()
            self.assertEqual(reply.result().refusal, (409, "conflict"))
        self.assertEqual(service.get("/residents/u/memory")["sessions"], [])
        service.stop()
        self.assertNotIn(MARKER.encode(), self.stored_bytes())


class TalkChangesTheDay(Case):
    def test_a_topic_reaches_only_that_npcs_planner_as_a_count(self):
        model = self.model()
        service = self.serve(model, at="12:10")
        service.settled()
        service.time(advanceMs=5 * MINUTE)
        cursor, before = service.cursor(), service.get("/npcs/npc_ada/plan")["activities"]
        service.say("someone-known", "npc_ada", "Where can I buy maggots for bait?")
        service.settled()
        [revision] = service.events(cursor, "npc_plan_changed")
        kept = [activity for activity in before if activity["end"] <= "13:00"]
        self.assertEqual((revision["npcId"], revision["activities"][: len(kept)]), ("npc_ada", kept))
        self.assertEqual(revision["activities"][len(kept)]["title"], "By the replan")
        [call] = model.asked("replan")
        self.assertEqual(
            [word in call.prompt for word in ("fishing", "maggots", "someone-known")], [True, False, False]
        )

    def test_the_model_writes_an_encounter_only_for_a_listener(self):
        for listening, source in ((False, "fallback"), (True, "model")):
            model = self.model()
            service = self.serve(model, at="09:00", PERSISTENCE="off")
            service.settled()
            if listening:
                service.call("PUT", "/residents/u/presence", {"mapId": "map_green", "x": 0, "y": 0})
            service.time(advanceMs=5 * MINUTE)
            [encounter] = service.settled()["encounters"]
            [talk] = service.events(0, "npc_conversation")
            self.assertEqual(
                (encounter["locationId"], talk["source"], len(model.asked("encounter"))),
                ("loc_well", source, listening),
            )
            self.assertEqual([line["npcId"] for line in talk["lines"]], talk["npcIds"])
            self.assertNotIn("{", "".join(line["text"] for line in talk["lines"]))
