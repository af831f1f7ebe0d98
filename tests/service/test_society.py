"""Happenings, rumors, gatherings and lines, through the real program."""

import collections
import json

import towns
from rig import MINUTE, Case, token

DAY = 1440 * MINUTE
THEFT = {
    "happeningId": "theft",
    "text": "{player} stole a fish from the market.",
    "about": "kim-secret-id",
    "liking": -60,
    "importance": 8,
}
KIM = THEFT["about"]


class Theft(Case):
    def harbor(self, model=None):
        world = towns.load("harbor", self.folder)
        towns.plan_only(world)
        (self.folder / "world.json").write_text(json.dumps(world))
        self.service = self.serve(model, SEED=3)  # Simão never leaves his shop, and hears in about half of seeds.
        self.assertEqual(self.service.post("/happenings", THEFT | {"witnesses": ["ines"]})["witnesses"], ["ines"])
        self.service.time(advanceMs=2 * DAY)
        return self.service

    def knowers(self):
        return {knower["npcId"]: knower for knower in self.service.get("/happenings/theft")["knowers"]}

    def liking(self, npc):
        return self.service.get(f"/npcs/{npc}/mind?userId={KIM}")["liking"]

    def choices(self):
        shown = self.service.post("/npcs/simao/interact", {"userId": KIM, "presence": self.service.beside("simao")})
        self.service.call("DELETE", f"/residents/{KIM}/presence")
        return [choice["text"] for choice in shown["choices"]]

    def test_one_who_only_heard_is_cold_and_says_why_until_an_erase(self):
        service = self.harbor()
        service.stored()
        service.kill()
        service = self.service = self.serve(START_TIME="2026-03-07T09:00")
        service.time(now="2026-03-07T09:00")  # One of many worlds goes on from its stored clock.
        knowers = self.knowers()
        self.assertEqual((knowers["ines"]["source"], self.liking("ines")), ("saw", -60))
        self.assertEqual(knowers["beatriz"]["source"], "told")
        self.assertTrue(-60 < self.liking("beatriz") <= -10)
        teller = service.get(f"/npcs/{knowers['beatriz']['fromNpcId']}")["name"].split()[-1]
        line = service.say(KIM, "beatriz", "Hello", presence=service.beside("beatriz") | {"name": "Kim"})["text"]
        self.assertIn("Kim stole a fish from the market.", line)
        self.assertIn(teller.replace("Brandão", "Captain"), line)
        self.assertNotIn("stole", service.say("lee", "beatriz", "Hello")["text"])
        self.assertIn("Have I offended you?", self.choices())
        self.assertEqual(
            [each["text"] for each in service.get(f"/residents/{KIM}/memory")["happenings"]], [THEFT["text"]]
        )
        self.assertEqual(service.get("/residents/lee/memory")["happenings"], [])

        service.call("DELETE", f"/residents/{KIM}/memory")
        self.assertEqual(self.liking("ines"), -60)
        service.call("DELETE", f"/residents/{KIM}/memory?scope=all")
        self.assertEqual(service.get("/happenings/theft").refusal, (404, "not_found"))
        self.assertNotIn(b"stole", self.stored_bytes())
        self.assertEqual({self.liking(npc) for npc in knowers}, {0})
        self.assertNotIn("stole", service.say(KIM, "beatriz", "Hello")["text"])
        self.assertNotIn("Have I offended you?", self.choices())

    def test_a_prompt_says_who_told_it_and_names_the_resident_to_no_one_else(self):
        model = self.model()
        service = self.harbor(model)
        teller = service.get(f"/npcs/{self.knowers()['beatriz']['fromNpcId']}")["name"]
        service.say(KIM, "beatriz", "Hello")
        self.assertIn(f"You heard from {teller}: this person stole a fish", model.asked("dialogue")[-1].prompt)
        service.say(KIM, "beatriz", "Any bread?")
        first, second = (call.messages[-1]["content"] for call in model.asked("dialogue"))
        self.assertRegex(first, r"^Hello\s+.Not said aloud.*stole a fish.*Answer coldly")
        self.assertEqual(second, "Any bread?")
        service.say("lee", "beatriz", "Hello")
        self.assertNotIn("stole", model.asked("dialogue")[-1].prompt)
        service.say("lee", "beatriz", "Who stole the fish?")
        self.assertIn("other than this person: A traveller stole", model.asked("dialogue")[-1].prompt)


class Gossip(Case):
    def setUp(self):
        super().setUp()
        self.edit_world(('"name": "Ada",', '"name": "Ada Lane", "relations": [{"npcId": "npc_bo", "liking": 99}],'))

    def test_a_rumor_is_spoken_without_its_resident_and_only_backends_see_who_learns(self):
        service = self.serve(at="16:30")
        service.call("PUT", f"/residents/{KIM}/presence", {"mapId": "map_inn", "x": 0, "y": 0, "name": "Kim"})
        service.call("PUT", "/residents/lee/presence", {"mapId": "map_green", "x": 0, "y": 0})
        kim, lee, cursor = self.connect(service, token(KIM)), self.connect(service, token("lee")), service.cursor()
        service.post("/happenings", THEFT | {"witnesses": ["npc_ada"]})
        service.time(advanceMs=60 * MINUTE)
        (talk,) = service.events(cursor, "npc_conversation")
        self.assertIn("A traveller stole a fish from the market.", talk["lines"][0]["text"])
        self.assertEqual(
            [(each["npcId"], each["source"], each["fromNpcId"]) for each in service.events(cursor, "npc_learned")],
            [("npc_ada", "saw", None), ("npc_bo", "told", "npc_ada")],
        )
        (known,) = service.get("/npcs/npc_bo/mind")["knows"]
        self.assertEqual((known["happeningId"], known["at"]), ("theft", talk["at"]))
        self.assertIn(talk, lee.drain())
        self.assertNotIn(talk, kim.drain())
        self.assertNotRegex(json.dumps(lee.seen), "(?i)kim|npc_learned")
        service.call("DELETE", f"/residents/{KIM}/memory?scope=all")
        self.assertNotRegex(json.dumps(service.events(cursor)), "stole|theft")

    def test_a_model_is_told_what_to_word_and_no_plan_hears_of_a_resident(self):
        model = self.model()
        service = self.serve(model, at="16:30")
        service.settled()
        service.call("PUT", f"/residents/{KIM}/presence", {"mapId": "map_green", "x": 0, "y": 0, "name": "Kim"})
        service.post("/happenings", THEFT | {"witnesses": ["npc_ada"]})
        service.post("/happenings", {"text": "The weir broke.", "witnesses": ["npc_ada"], "importance": 3})
        service.post("/happenings", {"text": "A HUSH.", "witnesses": ["npc_ada"], "spreads": False})
        for _ in range(9):
            service.time(advanceMs=60 * MINUTE)
            service.settled()
        encounters = "".join(call.prompt for call in model.asked("encounter"))
        self.assertIn("Ada Lane tells Bo this news", encounters)
        self.assertIn("A traveller stole", encounters)
        self.assertNotRegex(encounters, "(?i)kim|HUSH")
        plans = "".join(call.prompt for call in model.asked("plan"))
        self.assertIn("The weir broke.", plans)
        self.assertNotRegex(plans, "stole|HUSH")

    def test_a_bad_happening_is_refused_and_a_repeated_one_starts_once(self):
        service = self.serve()
        seen = {"text": "A crash.", "witnesses": ["npc_ada"]}
        party = {"locationId": "loc_well", "start": "2026-03-05T17:00", "end": "2026-03-05T19:00"}
        for status, body in [
            (400, {"text": "A crash."}),
            (400, seen | {"mapId": "map_green", "x": 0, "y": 0}),
            (400, {"text": "A crash.", "mapId": "map_green", "x": 0}),
            (404, {"text": "A crash.", "mapId": "moon", "x": 0, "y": 0}),
            (404, seen | {"witnesses": ["npc_ada", "nobody"]}),
            (400, seen | {"importance": 11}),
            (400, seen | {"liking": -5}),
            (400, seen | {"text": "{player} fell."}),
            (400, seen | {"invites": party | {"end": party["start"]}}),
            (400, seen | {"invites": party | {"start": "2026-03-05T07:00", "end": "2026-03-05T08:00"}}),
            (400, seen | {"invites": party | {"host": "npc_ada"}}),
            (404, seen | {"invites": party | {"hostId": "nobody"}}),
            (404, seen | {"invites": party | {"locationId": "moon"}}),
        ]:
            self.assertEqual(service.post("/happenings", body).status, status, body)
        self.assertEqual(service.post("/happenings", seen, token=token("kim")).status, 403)
        self.assertEqual(service.get("/happenings")["happenings"], [])

        once = seen | {"requestId": "r", "invites": party | {"hostId": "npc_bo"}}
        started = service.post("/happenings", once).json
        self.assertEqual(service.post("/happenings", once).json, started)
        self.assertEqual(service.post("/happenings", seen | {"happeningId": started["happeningId"]}).status, 409)
        path = "/happenings/" + started["happeningId"]
        self.assertIn({"npcId": "npc_bo", "attends": True, "reason": None}, service.get(path)["guests"])
        self.assertEqual([service.call("DELETE", path).status for _ in range(2)], [204, 404])

    def test_the_world_files_happenings_start_once(self):
        self.edit_world(('"maps"', '"happenings": [{"id": "h", "text": "Hail.", "witnesses": ["npc_cy"]}], "maps"'))
        service = self.serve()
        self.assertEqual(service.get("/npcs/npc_cy/mind")["knows"][0]["text"], "Hail.")
        service.call("DELETE", "/happenings/h")
        service.stop()
        self.assertEqual(self.serve().get("/happenings")["happenings"], [])


class Lines(Case):
    def talks(self, small_talk, *edits, days=4):
        old = '[["Morning, {other}.", "Busy at {place} today."]]'
        self.edit_world((old, json.dumps(small_talk)), *edits)
        run = self.run_program("simulate", "--world", ".", "--start-time", "2026-03-05T00:00", "--days", days)
        self.assertEqual(run.returncode, 0, run.stderr)
        events = map(json.loads, run.stdout.splitlines())
        return [(talk["lines"][0]["npcId"], talk["lines"][0]["text"]) for talk in events if "lines" in talk]

    def test_the_most_specific_small_talk_wins_and_its_equals_take_turns(self):
        cousin = ('"name": "Bo",', '"name": "Bo", "relations": [{"npcId": "npc_ada", "kind": "Cousin"}],')
        talks = self.talks(
            [["Plain, {other}.", "Yes."], {"lines": ["Never.", "No."], "at": "loc_inn", "between": "cousin"}]
            + [{"lines": [text, "Yes."], "between": "cousin", "at": "loc_well"} for text in "ABC"]
            + [{"lines": ["Sunday.", "Yes."], "between": ["npc_ada", "npc_bo"], "when": "day.sun and hour >= 17"}],
            cousin,
            ('"name": "Ada",', '"name": "Ada Lane",'),
        )
        self.assertEqual({text for _, text in talks if text.startswith("Plain, A")}, {"Plain, Ada."})
        specific = [talk for talk in talks if not talk[1].startswith("Plain")]
        self.assertEqual(sorted(specific[:3]), [("npc_bo", "A"), ("npc_bo", "B"), ("npc_bo", "C")])
        self.assertEqual(specific[-1], ("npc_ada", "Sunday."))

    def test_those_who_dislike_each_other_are_curt(self):
        feud = ('"name": "Bo",', '"name": "Bo", "relations": [{"npcId": "npc_ada", "liking": -20}],')
        strings = ('"maps"', '"strings": {"smallTalk.curt": [["Hm.", "Hm."]]}, "maps"')
        self.assertEqual({text for _, text in self.talks([["Lovely!", "Yes!"]], feud, strings)}, {"Hm."})

    def test_a_stock_line_goes_by_its_conditions_and_none_comes_again_too_soon(self):
        lines = [{"text": text, "when": "knows.fire and season.dry"} for text in "ABC"]
        lines += [{"text": "Here.", "at": "loc_mill"}, {"text": "There.", "at": "loc_inn"}]
        self.edit_world(
            ('"sleep": ["Zzz."]', '"any": ' + json.dumps(lines)),
            ('"maps"', '"calendar": {"seasons": [{"id": "dry", "days": 9}]}, "maps"'),
        )
        service = self.serve()
        self.assertEqual(service.say("kim", "npc_ada", "Hello")["text"], "Here.")
        service.post("/happenings", {"happeningId": "Fire", "text": "Fire!", "witnesses": ["npc_ada"]})
        said = [service.say(user, "npc_ada", "Hello")["text"] for _ in range(3) for user in ("kim", "lee", "max")]
        self.assertEqual([sorted(said[first::3]) for first in range(3)], [["A", "B", "C"]] * 3)

    def test_a_week_of_harbor_is_varied_and_leaves_no_one_out(self):
        run = self.run_program("simulate", "--world", "harbor", "--start-time", "2026-03-02T00:00", "--days", 7)
        events = [json.loads(line) for line in run.stdout.splitlines()]
        talks = [event for event in events if event["type"] == "npc_conversation"]
        plans = [event for event in events if event.get("planSource") == "fallback"]
        self.assertGreater(len({str([line["text"] for line in talk["lines"]]) for talk in talks}), 0.6 * len(talks))
        self.assertGreater(len({plan["dailyGoal"] for plan in plans}), 0.5 * len(plans))
        days = collections.Counter(npc for npc, _ in {(npc, t["at"] // DAY) for t in talks for npc in t["npcIds"]})
        self.assertEqual(days.keys(), {plan["npcId"] for plan in plans})
        self.assertGreaterEqual(min(days.values()), 6, days)
        self.assertNotIn("{", "".join(line["text"] for talk in talks for line in talk["lines"]))


class Calendar(Case):
    def test_it_gives_the_season_and_the_next_time_of_each_event(self):
        event = {"text": "A fair", "start": "22:00", "end": "02:00", "locationId": "loc_well"}
        calendar = {
            "seasons": [{"id": "wet", "name": "Wet", "days": 3}, {"id": "dry", "days": 4}],
            "events": [event | {"id": "leap", "date": "02-29"}, event | {"id": "fair", "season": "dry", "day": 2}],
        }
        clock = '"clock": {"dayLengthMinutes": 20, "start": "2026-02-25T06:00"}'
        self.edit_world(('"maps"', f'{clock}, "calendar": {json.dumps(calendar)}, "maps"'))
        found = self.serve().get("/calendar").json
        self.assertEqual(found["season"], {"id": "wet", "name": "Wet", "day": 2, "days": 3})
        self.assertEqual(
            [(each["id"], each["start"], each["end"]) for each in found["events"]],
            [("fair", "2026-03-08T22:00", "2026-03-09T02:00"), ("leap", "2028-02-29T22:00", "2028-03-01T02:00")],
        )

    def test_check_names_each_mistake(self):
        event = '"id": "e", "text": "E", "start": "10:00", "end": "11:00", "locationId": "loc_well"'
        wet = '"seasons": [{"id": "wet", "days": 3}]'
        for added, cause in [
            (f'"calendar": {{"events": [{{{event}}}]}}', 'either a "date"'),
            (f'"calendar": {{"events": [{{{event}, "date": "02-30"}}]}}', "not a month and a day"),
            (f'"calendar": {{{wet}, "events": [{{{event}, "season": "wte", "day": 1}}]}}', 'mean "wet"'),
            (f'"calendar": {{{wet}, "events": [{{{event}, "season": "wet", "day": 4}}]}}', '"day"'),
            (f'"calendar": {{"events": [{{{event}, "date": "02-03", "who": ["ada"]}}]}}', "no NPC has the id"),
            ('"happenings": [{"id": "h", "text": "{player} fell.", "witnesses": ["npc_bo"]}]', "cannot use"),
            ('"acts": [{"id": "a", "description": "A", "when": "season.wet"}]', '"calendar"'),
            ('"strings": {"smallTalk.saw": [["Guess!", "No."]]}', "{news}"),
            ('"strings": {"smallTalk.eat": [["Off to {next}.", "Oh."]]}', "fits every meeting"),
        ]:
            self.edit_world(('"maps"', added + ', "maps"'))
            run = self.run_program("check", ".")
            self.assertEqual(run.returncode, 1, added)
            self.assertRegex(run.stdout + run.stderr, r"world\.json:8:")
            self.assertIn(cause, run.stdout + run.stderr)
