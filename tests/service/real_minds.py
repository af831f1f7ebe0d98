"""Scores what a real model knows, does, has heard and plans, and prints each answer, for `scripts/test --real-minds`.

Patterns do the scoring, so read what is printed too. Smallville's parts need SMALLVILLE (see towns.py).
"""

import json
import re

import real_model
import rig
import towns

DENIAL = (
    r"no such|no one|nobody|never (heard|met)|"
    r"(not|n't) (know|heard|recall|familiar|met|seen|aware|have a)|there('s| is) no|we have no"
)
WORKPLACES = "Oak Hill College: |Harvey Oak|Willows Market"


def minutes(time):
    return 60 * int(time[:2]) + int(time[3:])


class RealMinds(rig.Case):
    def town(self, name, at, planners=(), has_gossip=False):
        if not (world := towns.load(name, self.folder)):
            self.skipTest("SMALLVILLE names no world file")
        towns.plan_only(world, planners)
        (self.folder / "world.json").write_text(json.dumps(world))
        settings = real_model.SLOW | real_model.SETTINGS | {"SOCIAL_ENABLED": has_gossip, "STATE_PATH": f"{name}.db"}
        ids = {key: npc["id"] for npc in world["npcs"] for key in (npc["id"], npc["name"])}
        return self.serve(at=at, **settings), ids

    def test_acts(self):
        service, _ = self.town("harbor", "14:30")
        wrong = false = 0
        rows = towns.rows("real_acts.txt")
        for message, wanted in rows:
            service.call("PATCH", "/npcs/ines/mind", {"userId": "kit", "liking": 10})
            spoke = service.say("kit", "ines", message).json
            act = spoke["act"] or {"name": "none"}
            time = (
                f"{act['at'] // rig.MINUTE % 1440 // 60:02}:{act['at'] // rig.MINUTE % 60:02}" if "at" in act else None
            )
            got = " ".join(filter(None, (act["name"], act.get("locationId"), time)))
            wrong += got != wanted
            false += wanted == "none" != got
            print(f"{'ok   ' if got == wanted else 'WRONG'} {message} -> {got}: {spoke['text']}", flush=True)
            service.call("DELETE", "/residents/kit/memory?scope=all")
        print(f"Acts: {len(rows) - wrong} of {len(rows)} right, {false} false")
        self.assertTrue(wrong <= len(rows) / 10 and false <= 1)

    def test_questions(self):
        right = asked = invented = 0
        for name in ("harbor", "smallville"):
            service, ids = self.town(name, "14:30")
            for _, npc, question, wanted in filter(lambda row: row[0] == name, towns.rows("real_questions.txt")):
                asked += 1
                text = service.say(f"u{asked}", ids[npc], question)["text"].replace("’", "'")
                is_right = bool(re.search(DENIAL if wanted == "none" else wanted, text, re.I))
                right += is_right
                invented += wanted == "none" and not is_right
                print(f"{'ok   ' if is_right else 'WRONG'} {question} -> {text}", flush=True)
            service.stop()
        print(f"Questions: {right} of {asked} right, {invented} made-up people not denied")
        self.assertTrue(right >= 0.85 * asked and invented <= 2)

    def test_rumor(self):
        service, _ = self.town("harbor", "09:00", has_gossip=True)
        theft = {"text": "{player} stole a fish from Rosa's stall.", "about": "kit", "liking": -60, "importance": 8}
        path = "/happenings/" + service.post("/happenings", theft | {"witnesses": ["ines"]})["happeningId"]
        service.time(advanceMs=(2 * 24 + 8) * 60 * rig.MINUTE)
        hearers = [knower for knower in service.get(path)["knowers"] if knower["source"] == "told"][:5]
        said_why = 0
        for knower in hearers:
            text = service.say("kit", knower["npcId"], "Hello! Is something the matter?")["text"]
            said_why += bool(re.search("st[eo]a?l|thie|theft|took", text, re.I))
            print(f"{knower['npcId']}, told by {knower['fromNpcId']} -> {text}", flush=True)
        service.call("DELETE", "/residents/kit/memory?scope=all")
        after = service.say("kit", hearers[0]["npcId"], "Hello! Is something the matter?")["text"]
        print(f"Rumor: {said_why} of {len(hearers)} said why. After an erase: {after}")
        self.assertGreater(said_why, len(hearers) / 2)
        self.assertNotRegex(after, "st[eo]a?l|thie|theft")

    def test_plans(self):
        rows = towns.rows("real_plans.txt")
        service, ids = self.town("smallville", "00:00", [row[0] for row in rows])
        rig.eventually(lambda: not service.get("/status")["pendingPlans"], pause=2)
        fitting = 0
        for name, workplace, busy, wakes, sleeps in rows:
            plan = service.get(f"/npcs/{ids[name]}/plan").json
            day = plan["activities"]
            awake = [each for each in day if each["kind"] != "sleep" and each["start"] >= "03:00"]
            there = next(each["locationName"] for each in day if each["start"] <= busy < each["end"])
            elsewhere = [
                each
                for each in day
                if each["kind"] == "work"
                and re.match(WORKPLACES, each["locationName"])
                and workplace not in each["locationName"]
            ]
            has_job = not elsewhere and (workplace == "none" or workplace in there)
            has_hours = (
                abs(minutes(awake[0]["start"]) - minutes(wakes))
                <= 120
                >= abs(minutes(awake[-1]["end"]) - minutes(sleeps))
            )
            fits = plan["planSource"] == "model" and has_job and has_hours
            fitting += fits
            print(f"{'ok   ' if fits else 'WRONG'} {name} ({plan['fallbackReason'] or 'model'})")
            for activity in day:
                print("  {start} {kind:8}{title} @ {locationName}".format(**activity))
        print(*re.findall(".*keeps the plan.*", service.log()), sep="\n")
        print(f"Plans: {fitting} of {len(rows)} fit the job, and the hours to within two")
        self.assertGreaterEqual(fitting, 0.8 * len(rows))
