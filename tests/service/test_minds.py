"""Secrets, liking, flags, acts and the game's own hand, through the real program."""

import datetime
import http.server
import json
import threading
from concurrent.futures import ThreadPoolExecutor

from rig import MINUTE, Case, cooperate, eventually, only_on_a_state_file, token

WORLD = """"account": {"credits": 5, "capacity": 2}, "goods": ["apple"], "flags": {"helped": false, "gifts": 0},
  "worldFlags": {"bridge": false},
  "acts": [{"id": "give", "description": "Hand them a fruit", "when": "liking >= 10",
            "args": {"fruit": ["red", "green"]},
            "do": ["goods.apple += 1", "gifts += 1", "world.bridge = true", "raise gave"], "cooldownMinutes": 60},
           {"id": "follow", "when": "not helped"}],
  "interactRadius\""""
ADA = """"name": "Ada", "acts": ["follow", "lead", "meet", "give"],
  "relations": [{"npcId": "npc_bo", "kind": "cousin", "liking": 60}],
  "secrets": [{"text": "GUARDED", "when": "liking >= 60"}, {"text": "BURIED"}],"""
WELL = {"mapId": "map_green", "x": 900, "y": 900}


def instant(time, day=5):
    return int(datetime.datetime.fromisoformat(f"2026-03-{day:02}T{time}+00:00").timestamp() * 1000)


class Minds(Case):
    def setUp(self):
        super().setUp()
        self.edit()
        self.replies = []
        self.stand_in = self.model(self.answer)

    def edit(self, *edits):
        routine = ('"name": "Ada",', ADA + ' "planning": "routine",')
        self.edit_world(('"interactRadius"', WORLD), routine, *edits)

    def answer(self, call):
        return self.replies.pop(0) if call.purpose == "dialogue" and self.replies else cooperate(call)

    def start(self, **settings):
        self.service = self.serve(self.stand_in, **settings)
        return self.service

    def ask(self, *acts, user="kim", **more):
        self.replies += [{"act": act, "say": f"Reply {number}."} for number, act in enumerate(acts)]
        return self.service.say(user, "npc_ada", "Please", **more)

    def last(self):
        return self.stand_in.asked("dialogue")[-1]

    def offered(self, user="kim"):
        self.ask(user=user)
        forms = self.last().body["response_format"]["json_schema"]["schema"]["properties"]["act"]["anyOf"]
        return [form["properties"]["name"]["enum"][0] for form in forms]

    def like(self, liking, user="kim"):
        return self.service.call("PATCH", "/npcs/npc_ada/mind", {"userId": user, "liking": liking})["liking"]

    def kept(self, kind):
        return [event for event in self.service.get("/events?kept=true&after=0")["events"] if event["type"] == kind]


class SecretsAndLiking(Minds):
    def test_a_secret_enters_only_the_private_prompts_that_its_condition_allows(self):
        service = self.start()
        self.assertFalse(self.ask()["private"])
        self.like(60)
        self.assertTrue(self.ask(private=False)["private"])
        self.assertIn("GUARDED", self.last().prompt)
        self.assertFalse(self.ask(user="lee")["private"])
        service.time(advanceMs=9 * 60 * MINUTE)
        service.settled()
        self.assertTrue(self.stand_in.asked("plan"))
        self.assertEqual(sum("GUARDED" in call.prompt for call in self.stand_in.calls), 1)
        self.assertFalse(any("BURIED" in call.prompt for call in self.stand_in.calls))

    def test_flattery_buys_five_a_day_whatever_is_erased_or_restarted(self):
        def flatter():
            for number in range(7):
                self.replies.append({"warmth": 9, "say": f"Thanks {number}"})
                self.ask()
            return self.service.get("/npcs/npc_ada/mind?userId=kim")["liking"]

        service = self.start()
        self.assertEqual(flatter(), 5)
        service.call("DELETE", "/residents/kim/memory", token=token("kim"))
        service.stop()
        service = self.start()
        self.assertEqual(flatter(), 5)
        service.time(advanceMs=1440 * MINUTE)
        self.assertEqual(flatter(), 10)
        self.assertEqual(service.get("/residents/kim/memory")["standings"][0]["liking"], 10)
        service.call("DELETE", "/residents/kim/memory?scope=all")
        mind = service.get("/npcs/npc_ada/mind?userId=kim").json
        self.assertEqual((mind["liking"], mind["relations"][0]["kind"]), (0, "cousin"))

    def test_flags_are_shared_by_the_backend_and_dialogs_and_a_dialog_is_remembered(self):
        line = {"line": "{helped} {world.bridge} {liking}", "do": ["gifts += 2", "liking += 7"], "end": True}
        (self.folder / "d.json").write_text(json.dumps({"format": 1, "start": "a", "nodes": {"a": line}}))
        self.edit(('"role": "Miller",', '"role": "Miller", "dialog": "d.json",'))
        service = self.start()
        self.assertEqual(service.call("PATCH", "/flags", {"bridge": True, "requestId": "r"}).json, {"bridge": True})
        service.call("PATCH", "/residents/kim/flags", {"helped": True})
        for wrong, cause in (({"helpd": True}, "helped"), ({"gifts": "many"}, "gifts")):
            self.assertIn(cause, service.call("PATCH", "/residents/kim/flags", wrong).json["error"]["message"])
        self.assertEqual(service.get("/flags", token=token("kim")).status, 403)
        pressed = service.post("/npcs/npc_ada/interact", {"userId": "kim", "presence": service.beside("npc_ada")})
        self.assertEqual(pressed["line"], "true true 7")
        service.stop()
        service = self.start()
        self.assertEqual(service.get("/residents/kim/flags").json, {"helped": True, "gifts": 2})
        self.assertEqual(self.offered(), ["none", "meet", "lead"])
        self.assertIn("true true 7", self.last().prompt)
        service.call("DELETE", "/residents/kim/memory")
        self.ask()
        self.assertNotIn("true true 7", self.last().prompt)


class Acts(Minds):
    def test_an_authored_act_runs_once_while_it_is_on_offer(self):
        service = self.start()
        self.assertEqual(self.offered(), ["none", "meet", "lead", "follow"])
        self.like(10)
        stranger = self.connect(service, token("lee"))
        service.call("PUT", "/residents/lee/presence", WELL)
        for _ in range(2):
            spoke = self.ask({"name": "give", "fruit": "Red"}, requestId="g")
            self.assertEqual(spoke["act"], {"name": "give", "fruit": "red"})
        self.replies.clear()
        self.assertIsNone(stranger.until("npc_spoke")["act"])
        self.assertEqual([(e["userId"], e["act"]) for e in self.kept("npc_acted")], [("kim", spoke["act"])])
        self.assertEqual([event["name"] for event in self.kept("npc_dialog_event")], ["gave"])
        self.assertEqual(service.get("/residents/kim/account")["goods"], {"apple": 1})
        self.assertEqual(service.get("/flags").json, {"bridge": True})
        self.assertNotIn("give", self.offered())
        service.time(advanceMs=60 * MINUTE)
        self.assertIn("give", self.offered())
        service.post("/residents/kim/account", {"goods": {"apple": 1}})
        self.assertNotIn("give", self.offered())  # The bag is full.

    def test_the_model_says_what_the_message_is_before_it_picks_an_act(self):
        self.start()
        self.replies.append({"message": "statement", "act": {"name": "none"}, "say": "So it is."})
        spoke = self.ask()
        self.assertEqual((spoke["act"], spoke["text"]), (None, "So it is."))
        keys = self.last().body["response_format"]["json_schema"]["schema"]["properties"]
        self.assertEqual(list(keys)[:2], ["message", "act"])

    def test_the_words_of_a_refused_act_are_never_shown(self):
        service = self.start()
        for act, cause in (
            ({"name": "give", "fruit": "red"}, "not something that you can do"),
            ({"name": "lead", "place": "South Gate"}, "not a place where you can go"),
            ({"name": "meet", "place": "Stone Well", "time": "12:30"}, "you must be at Otter Inn"),
            ({"name": "meet", "place": "Otter Inn", "time": "21:45"}, "Otter Inn is closed"),
            ({"name": "meet", "place": "Stone Well", "time": "soon"}, "no time of day"),
        ):
            self.replies += [{"act": act, "say": "I promise that I will."}, {"say": f"Sorry, {cause}."}]
            body = {"userId": "kim", "message": "Please", "presence": service.beside("npc_ada")}
            text = service.post("/npcs/npc_ada/interact", body, headers={"Accept": "text/event-stream"}).text
            self.assertNotIn("promise", text)
            self.assertIn("Sorry", text)
            self.assertIn(f"because {cause}" if cause[0] in "yO" else cause, self.last().messages[0]["content"])
        spoke = self.ask({"name": "fly"}, {"name": "stop"})
        self.assertEqual((spoke["source"], spoke["fallbackReason"], spoke["act"]), ("fallback", "act_refused", None))
        self.assertEqual(self.kept("npc_acted"), [])
        self.assertNotIn("errandId", service.action("npc_ada"))

    def test_a_promise_outlives_a_restart_and_a_midnight_and_is_remembered(self):
        service = self.start()
        spoke = self.ask({"name": "meet", "place": "the stone well", "time": "08:30"})
        self.assertEqual(spoke["act"], {"name": "meet", "locationId": "loc_well", "at": instant("08:30", 6)})
        self.ask({"name": "meet", "place": "Old Mill", "time": "08:45"}, {"name": "none"}, user="lee")
        self.assertIn("already promised", self.last().prompt)
        self.ask({"name": "meet", "place": "Old Mill", "time": "18:00"}, user="lee")
        service.kill()
        service = self.start()
        self.assertEqual(len(service.get("/npcs/npc_ada/mind")["promises"]), 2)
        service.time(advanceMs=instant("08:30", 6) - instant("09:00"))
        self.assertEqual(service.action("npc_ada")["locationId"], "loc_well")
        service.call("PUT", "/residents/kim/presence", WELL)
        service.time(advanceMs=31 * MINUTE)
        outcomes = [(event["userId"], event["outcome"]) for event in self.kept("npc_promise")]
        self.assertEqual(outcomes, [("lee", "missed"), ("kim", "kept")])
        self.assertEqual(service.action("npc_ada")["locationId"], "loc_mill")
        self.ask(user="lee")
        self.assertIn("they never came to meet you at Old Mill", self.last().prompt)

    def test_a_dialog_starts_an_act_with_no_model(self):
        nodes = {"a": {"line": "{ok}", "do": ["credits -= 1", "act lead loc_inn"], "end": True}}
        (self.folder / "d.json").write_text(json.dumps({"format": 1, "start": "a", "nodes": nodes}))
        self.edit(('"role": "Miller",', '"role": "Miller", "dialog": "d.json",'))
        for at, line, credits in (("23:00", "false", 5), ("09:00", "true", 4)):
            service = self.serve(at=at, STATE_PATH=f"{line}.db")
            press = {"userId": "kim", "presence": service.beside("npc_ada")}
            self.assertEqual(service.post("/npcs/npc_ada/interact", press)["line"], line)
            self.assertEqual(service.get("/residents/kim/account")["credits"], credits)
        self.assertEqual(service.action("npc_ada")["kind"], "perform")
        service.post("/npcs/npc_ada/choose", {"userId": "kim", "choice": 0, "entered": 1})
        self.assertEqual(service.action("npc_ada")["kind"], "walk")


class TheGamesHand(Minds):
    def test_an_npc_speaks_first_and_remembers_it(self):
        service = self.start()
        spoke = service.post("/npcs/npc_ada/say", {"text": "You dropped this!", "userId": "kim"}).json
        self.assertEqual((spoke["source"], spoke["targetUserId"]), ("game", "kim"))
        spoke = service.post("/npcs/npc_ada/say", {"prompt": "Cry your wares"}).json
        self.assertEqual((spoke["source"], spoke["targetUserId"]), ("model", None))
        self.assertIn("Cry your wares", self.last().messages[-1]["content"])
        self.ask()
        self.assertIn('you said: "You dropped this!"', self.last().prompt)
        for body in ({}, {"text": "a", "prompt": "b"}, {"text": "a", "private": True}):
            self.assertEqual(service.post("/npcs/npc_ada/say", body).status, 400)
        self.assertEqual(service.post("/npcs/npc_di/say", {"text": "Here!"}).status, 409)

    def test_a_hold_stops_a_walker_until_it_lapses_or_is_lifted(self):
        service = self.serve()
        service.call("PUT", "/residents/kim/presence", WELL)
        service.post("/npcs/npc_ada/errands", {"point": {**WELL, "x": 400, "y": 70}, "title": "Look"})
        for lift in (lambda: service.time(advanceMs=5000), lambda: service.call("DELETE", hold + "?userId=kim")):
            hold = "/npcs/npc_ada/hold"
            self.assertEqual(service.call("PUT", hold, {"userId": "kim", "seconds": 5}).status, 204)
            self.assertIn("heading", service.action("npc_ada"))
            lift()
            self.assertEqual(service.action("npc_ada")["kind"], "walk")
        service.time(advanceMs=MINUTE)
        action = service.action("npc_ada")
        self.assertEqual((round(action["x"]), action["y"], action["locationId"]), (400, 0, None))

    def test_an_errand_with_a_time_waits_until_it_must_begin(self):
        service = self.serve()
        errand = {"locationId": "loc_well", "title": "Water", "arriveBy": "2026-03-05T10:00", "minutes": 10}
        self.assertEqual(service.post("/npcs/npc_ada/errands", errand)["arrivesAt"], instant("10:00"))
        self.assertEqual(service.post("/npcs/npc_ada/errands", errand | {"follow": "kim"}).status, 400)
        service.stop()
        service = self.serve()
        for minutes, place in ((55, "loc_mill"), (5, "loc_well"), (9, "loc_well"), (3, "loc_mill")):
            service.time(advanceMs=minutes * MINUTE)
            self.assertEqual(service.action("npc_ada")["locationId"], place)

    @only_on_a_state_file("it restores one")
    def test_part_of_a_memory_is_forgotten_and_a_restore_does_not_bring_it_back(self):
        service = self.start()
        service.say("kim", "npc_cy", "For Cy")
        service.say("kim", "npc_ada", "Early words")
        since = service.time(advanceMs=MINUTE)
        for number in range(12):
            service.say("kim", "npc_ada", f"Regretted {number}", requestId=number)
        service.say("kim", "npc_cy", "Late for Cy")
        service.settled()
        self.assertTrue(self.stand_in.asked("summary"))
        self.run_program("backup", "copy.db", "--state", "state.db")
        self.assertEqual(service.call("DELETE", "/residents/kim/memory?npcId=").status, 400)
        self.assertEqual(service.call("DELETE", f"/residents/kim/memory?npcId=npc_ada&since={since}").status, 204)
        self.assertNotIn(b"Regretted", self.stored_bytes())
        for _ in range(2):
            held = service.get("/residents/kim/memory")["sessions"]
            said = {each["npcId"]: [turn["text"] for turn in each["turns"] if turn["role"] == "user"] for each in held}
            self.assertEqual(said, {"npc_ada": ["Early words"], "npc_cy": ["For Cy", "Late for Cy"]})
            self.assertEqual([each["summary"] for each in held], ["", ""])
            service.stop()
            self.assertEqual(self.run_program("restore", "copy.db", "--state", "state.db").returncode, 0)
            service = self.start()

    def test_a_private_dialog_reaches_no_public_reply_and_stays_forgotten(self):
        nodes = {"a": {"line": "The code is 1234", "end": True}}
        (self.folder / "d.json").write_text(json.dumps({"format": 1, "start": "a", "nodes": nodes}))
        self.edit(('"role": "Miller",', '"role": "Miller", "dialog": "d.json",'))
        service = self.start()
        for user in ("kim", "lee"):
            service.post(
                "/npcs/npc_ada/interact", {"userId": user, "presence": service.beside("npc_ada"), "private": True}
            )
        for private in (False, True):
            self.ask(user="lee", private=private)
            self.assertEqual("1234" in self.last().prompt, private)
        self.run_program("backup", "copy.db", "--state", "state.db")
        service.call("DELETE", "/residents/kim/memory?npcId=npc_ada")
        service.stop()
        self.run_program("restore", "copy.db", "--state", "state.db")
        service = self.start()
        self.assertEqual(
            [len(service.get(f"/residents/{user}/memory")["standings"]) for user in ("kim", "lee")], [0, 1]
        )

    def test_an_erase_drops_a_line_that_was_waiting_its_turn(self):
        model = self.model(lambda call: (call.purpose == "dialogue" and model.released.wait(), cooperate(call))[1])
        service = self.serve(model)
        service.say("kim", "npc_ada", "Hello", wait=False)
        eventually(lambda: model.asked("dialogue"))
        with ThreadPoolExecutor() as pool:
            said = pool.submit(service.post, "/npcs/npc_ada/say", {"userId": "kim", "text": "Kim of Elm Street!"})
            eventually(lambda: service.get("/status")["pendingConversations"] == 2)
            service.call("DELETE", "/residents/kim/memory?scope=all")
            model.released.set()
            self.assertEqual(said.result().status, 409)
        self.assertEqual(service.get("/residents/kim/memory")["sessions"], [])

    def test_only_the_visitors_prompt_is_shown_and_only_in_development(self):
        service = self.start()
        service.say("console-visitor", "npc_ada", "Mine")
        service.say("kim", "npc_ada", "Theirs")
        self.assertEqual(service.get("/npcs/npc_ada/prompt")["messages"][-1], {"role": "user", "text": "Mine"})
        production = {"ENV": "production", "TIME_SCALE": "", "TEST_CONTROLS": "", "TEST_CONTROL_TOKEN": ""}
        service = self.start(at="", STATE_PATH=self.folder / "other.db", **production)
        self.assertEqual(service.get("/npcs/npc_ada/prompt").status, 403)


class Judge(http.server.BaseHTTPRequestHandler):
    def log_message(self, *args):
        pass

    def do_POST(self):
        text = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["input"]
        self.server.seen.append((self.path, self.headers["Authorization"], text))
        self.send_response(500 if "crash" in text else 200)
        self.end_headers()
        self.wfile.write(json.dumps({"results": [{"flagged": "vile" in text or "speaks" in text}]}, indent=1).encode())


class Moderation(Minds):
    def test_what_is_flagged_or_unjudged_reaches_no_prompt_and_no_player(self):
        judge = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Judge)
        judge.seen = []
        threading.Thread(target=judge.serve_forever, args=(0.02,), daemon=True).start()
        self.addCleanup(judge.server_close)
        self.addCleanup(judge.shutdown)
        service = self.start(MODERATION_URL=f"http://127.0.0.1:{judge.server_port}/v1", MODERATION_API_KEY="mk")
        for message in ("Something vile", "A crash of fish"):
            self.assertEqual(service.say("kim", "npc_ada", message)["fallbackReason"], "moderated")
        self.assertEqual(judge.seen[0], ("/v1/moderations", "Bearer mk", "Something vile"))
        self.replies.append({"act": {"name": "follow"}, "say": "That is a vile thing. And more."})
        body = {"userId": "kim", "message": "Hello"}
        text = service.post("/npcs/npc_ada/interact", body, headers={"Accept": "text/event-stream"}).text
        self.assertEqual(("vile" in text, "moderated" in text, self.kept("npc_acted")), (False, True, []))
        self.assertEqual(self.ask()["source"], "model")
        self.assertNotIn(b"topic_fish", self.stored_bytes())
        service.say("kim", "npc_ada", "Any fish?")
        self.assertIn(b"topic_fish", self.stored_bytes())
        self.assertFalse(any("vile" in call.prompt or "A crash" in call.prompt for call in self.stand_in.calls))

        service.time(now="2026-03-05T16:59")
        service.settled()
        service.time(advanceMs=5 * MINUTE)
        service.settled()
        self.assertTrue(self.stand_in.asked("encounter"))
        self.assertEqual({event["source"] for event in service.events(0, "npc_conversation")}, {"fallback"})

    def test_residents_own_messages_can_be_switched_off(self):
        service = self.serve(CLIENT_CHAT="off")
        self.assertEqual(service.say("kim", "npc_ada", "Through the backend").status, 200)
        for body, status in (({"message": "Direct"}, 403), ({}, 204)):
            self.assertEqual(service.post("/npcs/npc_ada/interact", body, token=token("kim")).status, status)
