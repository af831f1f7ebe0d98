"""The command line, and `simulate` with its scripts."""

import json

from rig import GAME_CLOCK, ROOT, Case

DAY = ("--world", ".", "--start-time", "2026-03-05T00:00")


class Usage(Case):
    def test_exit_codes_and_messages(self):
        for words, settings, code, says in (
            (["dance"], {}, 2, "subcommand"),
            (["simulate", *DAY], {}, 2, "--days"),
            (["check"], {}, 2, "path"),
            (["serve", "--port", "http"], {}, 2, "--port"),
            (["token", "--subject", "a", "--ttl", "soon"], {}, 2, "--ttl"),
            (["token", "--subject", "a", "--role", "king"], {}, 2, "--role"),
            (["serve"], {"SOCIAL_ENABLED": "maybe"}, 1, "WORLD_NPC_SOCIAL_ENABLED"),
            (["serve", "--config", "absent.json"], {}, 1, "absent.json"),
            (["serve", "--world", "harbour"], {}, 1, "harbor"),
            (["serve"], {"ENV": "production"}, 1, "WORLD_NPC_JWT_SECRET"),
            (["serve", "--time-scale", "2"], {"JWT_SECRET": "s" * 32}, 1, "WORLD_NPC_TIME_SCALE"),
        ):
            result = self.run_program(*words, **settings)
            self.assertEqual((result.returncode, says in result.stderr), (code, True), (words, result.stderr))
        self.assertFalse((self.folder / "data").exists())

    def test_check(self):
        sound = json.loads(self.run_program("check", ".", "--json").stdout)
        self.assertEqual((sound["ok"], sound["problems"], sound["counts"]["npcs"]), (True, [], 4))
        self.edit_world(('"home": "loc_hut"', '"home": "loc_hutt"'))
        result = self.run_program("check", "world.json", "--json")
        self.assertEqual(
            (result.returncode, json.loads(result.stdout)["problems"]),
            (
                1,
                [
                    {
                        "severity": "error",
                        "code": "unknown_id",
                        "file": "world.json",
                        "line": 36,
                        "column": 96,
                        "message": 'no location has the id "loc_hutt"',
                        "hint": 'did you mean "loc_hut"?',
                    }
                ],
            ),
        )


class Simulate(Case):
    def simulate(self, *words, **settings):
        result = self.run_program("simulate", *words, **settings)
        self.assertEqual(result.returncode, 0, result.stderr)
        return [json.loads(line) for line in result.stdout.splitlines()], json.loads(result.stderr.splitlines()[-1])

    def test_it_opens_with_snapshots_and_plans_and_repeats_for_a_seed(self):
        events, summary = self.simulate(*DAY, "--days", 3)
        self.assertEqual([event["type"] for event in events[:5]], ["npc_snapshot"] * 2 + ["npc_plan_changed"] * 3)
        self.assertEqual(
            {event["date"] for event in events if "date" in event}, {"2026-03-05", "2026-03-06", "2026-03-07"}
        )
        self.assertEqual(self.simulate(*DAY, "--days", 3)[0], events)
        self.assertNotEqual(self.simulate(*DAY, "--days", 3, "--seed", 2)[0], events)
        nothing, quiet = self.simulate(*DAY, "--days", 3, "--quiet")
        self.assertEqual((nothing, quiet["events"], quiet["actions"]), ([], len(events), summary["actions"]))
        self.assertEqual([file.name for file in self.folder.iterdir()], ["world.json"])

    def test_it_waits_for_the_model(self):
        model = self.model()
        events, summary = self.simulate(*DAY, "--days", 2, **model.settings)
        self.assertEqual([event["at"] % 86_400_000 for event in events if event.get("planSource") == "model"], [0] * 4)
        self.assertEqual((summary["modelCalls"], summary["tokens"]), (4, model.tokens))
        self.assertEqual(self.simulate(*DAY, "--days", 2, **model.settings)[0], events)

    def test_a_script_steers_a_month_of_short_days(self):
        self.edit_world(GAME_CLOCK)
        events, summary = self.simulate(*DAY, "--days", 30, "--script", ROOT / "tests" / "fixtures" / "steering.jsonl")
        self.assertEqual(summary["refusedSteps"], 0)
        titles = {event["action"].get("title") for event in events if "action" in event}
        self.assertLessEqual({"Out of the rain", "Fetching water", "Talking"}, titles)
        self.assertEqual(
            [event["type"] for event in events if event.get("reason") == "presence"], ["npc_left", "npc_entered"]
        )
        self.assertEqual(len({event["date"] for event in events if event["type"] == "npc_plan_changed"}), 29)

    def test_a_faulty_script_names_its_lines_before_anything_runs(self):
        (self.folder / "s.jsonl").write_text('{"at": "soon", "path": "/reload"}\n\n{"path": "/notice"}\n')
        result = self.run_program("simulate", *DAY, "--days", 1, "--script", "s.jsonl")
        self.assertEqual((result.returncode, result.stdout), (1, ""))
        self.assertRegex(result.stderr, r"(?s)s.jsonl:1:.*soon.*s.jsonl:3:.*no route")
