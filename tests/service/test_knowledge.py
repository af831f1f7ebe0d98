"""Whether the fact that a question needs is in the prompt. Smallville's questions are asked if it is at hand."""

import json
import re

import towns
from rig import Case


class Knowledge(Case):
    def missed(self, size=None):
        missed, asked = [], 0
        for name in ("harbor", "smallville"):
            if not (world := towns.load(name, self.folder)):
                continue
            ids = {key: npc["id"] for npc in world["npcs"] for key in (npc["id"], npc["name"])}
            if size:
                towns.grow(world, size)
            towns.plan_only(world)
            (self.folder / "world.json").write_text(json.dumps(world))
            model = self.model()
            service = self.serve(model, at="14:30", SOCIAL_ENABLED="off", STATE_PATH=f"{name}.db")
            for town, npc, question, needed in towns.rows("facts.txt"):
                if town != name:
                    continue
                asked += 1
                self.assertEqual(service.say(f"u{asked}", ids[npc], question)["source"], "model")
                if not re.search(needed, model.asked("dialogue")[-1].messages[0]["content"]):
                    missed.append(question)
            service.stop()
        print(f"{asked - len(missed)} of {asked} prompts hold the fact; missed: {missed}")
        return len(missed) / asked

    def test_in_the_town_as_it_is(self):
        self.assertLessEqual(self.missed(), 0.05)

    def test_among_ten_thousand_people(self):
        self.assertLessEqual(self.missed(10_000), 0.05)

    def test_a_prompt_holds_only_what_the_talk_touches_and_the_npc_knows(self):
        model = self.model()
        service = self.serve(model, at="23:59", WORLD="harbor", SOCIAL_ENABLED="off")

        def system(user, message):
            service.say(user, "ines", message)
            return model.asked("dialogue")[-1].messages[0]["content"]

        first, second = system("a", "Hello"), system("a", "Tell me of the Petrel, and of the smugglers' cave.")
        self.assertNotIn("Petrel", first)
        self.assertIn("Petrel sank", second)
        self.assertNotIn("brandy", second)
        self.assertIn("Also here: Tiago", first)
        self.assertEqual(first[: len(first) * 2 // 3], second[: len(first) * 2 // 3])
        system("b", "Do you know Rosa?")
        self.assertRegex(system("b", "Where is she now?"), "Rosa.*usually at Fishermen's Row")

    def test_a_made_up_day_is_shown_to_no_planner_as_a_habit(self):
        related = '"name": "Ada", "relations": [{"npcId": "npc_bo", "kind": "cousin"}],'
        lore = '"lore": [{"id": "m", "text": "The stones came by barge.", "keywords": ["miller"]}], "interactRadius"'
        self.edit_world(('"present": false', '"work": false'), ('"name": "Ada",', related), ('"interactRadius"', lore))
        model = self.model()
        self.serve(model).settled()
        calls = {name: call for call in model.asked("plan") for name in ("Ada", "Di") if f": {name} (" in call.prompt}
        self.assertEqual([message["role"] for message in calls["Di"].messages], ["system", "user"])
        self.assertIn("They have no job", calls["Di"].prompt)
        for shown in ("yesterday's plan", "Bo is Ada's cousin", "came by barge"):
            self.assertIn(shown, calls["Ada"].prompt)
