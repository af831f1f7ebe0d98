"""Every kind of file that users write, as their editors save it."""

import json
import re
import shutil

from rig import ROOT, Case

SAVES = {
    "a byte-order mark": lambda text: text.encode("utf-8-sig"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "UTF-16 as Notepad saves it": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16, big end first": lambda text: ("\ufeff" + text).encode("utf-16-be"),
}
JSON_HABITS = {
    "trailing commas": (r'([\d"\]}])(\s*\n\s*[\]}])', r"\1,\2"),
    "8:00": (r'"0(\d:\d\d)"', r'"\1"'),
    "Work": (r'(?<=: )"(work|eat|social|off)"', lambda found: found[0].title()),
    "12.0": (r'(?<=": )(\d+)(?=[,}\s])', r"\1.0"),
}
SCRIPT = [
    {"path": "/npcs/simao/interact", "body": {"userId": "u"}},
    {"path": "/npcs/simao/choose", "body": {"userId": "u", "choice": 1, "entered": 1}},
]


class SavedFiles(Case):
    def outcome(self, save=str.encode, habit=None):
        town = self.folder / "Inês e a maré"
        shutil.rmtree(town, ignore_errors=True)
        shutil.copytree(ROOT / "config" / "towns" / "harbor", town)
        (town / "settings.json").write_text('{\n  "seed": 12,\n  "socialEnabled": "off"\n}\n')
        changes = 0
        for file in town.iterdir():
            text = file.read_text()
            if habit and file.suffix == ".json":
                text, count = re.subn(*habit, text)
                changes += count
            file.write_bytes(save(text))
        self.assertTrue(changes or not habit)
        words = ["simulate", "--world", town, "--config", town / "settings.json", "--days", 1]
        words += ["--start-time", "2026-03-05T10:30"]
        views = [
            view for line in self.run_program(*words).stdout.splitlines() for view in json.loads(line).get("npcs", [])
        ]
        presence = {"presence": next(view for view in views if view["npcId"] == "simao")}
        placed = [SCRIPT[0] | {"body": SCRIPT[0]["body"] | presence}, *SCRIPT[1:]]
        steps = "".join(json.dumps(step | {"afterMs": 1}) + "\n" for step in placed)
        (town / "script.jsonl").write_bytes(save(steps))
        done = self.run_program(*words, "--script", town / "script.jsonl")
        self.assertEqual((done.returncode, len(done.stderr.splitlines())), (0, 1), done.stderr)
        return done.stdout

    def test_each_gives_the_same_day_as_a_clean_one(self):
        clean = self.outcome()
        self.assertEqual((clean.count('"npc_dialog"') >= 2, '"npc_conversation"' in clean), (True, False))
        for name, save in SAVES.items():
            self.assertTrue(self.outcome(save) == clean, name)
        for name, habit in JSON_HABITS.items():
            self.assertTrue(self.outcome(habit=habit) == clean, name)

    def test_what_is_ambiguous_is_named(self):
        for edit, cause in [
            (('"speed": 45', '"speed": "4,5"'), "a point before any fraction"),
            (('"speed": 45', '"speed": 45, "Speed": 50'), '"speed" twice'),
            (('"start": "08:00"', '"start": 8.3'), "start"),
        ]:
            self.edit_world(edit)
            done = self.run_program("check", "world.json")
            self.assertRegex(done.stdout + done.stderr, rf"(?s)world.json:\d+:\d+.*{cause}")
            self.assertEqual(done.returncode, 1)
        (self.folder / "world.json").write_bytes('{"name": "Maré"}'.encode("cp1252"))
        done = self.run_program("check", "world.json")
        self.assertIn("not UTF-8", done.stdout + done.stderr)
