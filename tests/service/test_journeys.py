"""NPCs of a Dream economy who must walk somewhere first: to work, or down a street to eat."""

from rig import MINUTE, ROOT, Case

FIXTURES = ROOT / "tests" / "fixtures" / "journeys"


def actions(service, npc, after):
    return [event["action"] for event in service.events(after, "npc_action_started") if event["npcId"] == npc]


def wage(service):
    return service.get("/maps/main/economy")["accounts"]["wage"]


class Journeys(Case):
    def scene(self, name, *edits):
        text = (FIXTURES / name).read_text()
        for old, new in edits:
            self.assertIn(old, text)
            text = text.replace(old, new)
        (self.folder / name).write_text(text)
        return name

    def test_a_commuter_leaves_its_route_works_and_takes_the_route_up_again(self):
        service = self.serve(WORLD=self.scene("commuter.dream"))
        cursor = service.cursor()
        service.time(advanceMs=MINUTE)
        self.assertEqual((wage(service)["credits"], wage(service)["completed"]), (3, {"stir": 3}))
        done = actions(service, "hand", cursor)
        at = [action.get("title") for action in done].index("Stir")
        there, back = done[at - 1]["path"], done[at + 1]["path"]
        self.assertLessEqual(abs(complex(*there[-1]) - complex(150, 150)), 40)
        self.assertEqual((back[0], back[-1]), (there[-1], there[0]))
        self.assertEqual(next(each["path"] for each in done[at + 2 :] if "path" in each), [there[0], [440, 200]])

    def test_a_commute_outlasts_a_crash_on_the_way_and_at_work(self):
        world = self.scene("commuter.dream", ("seconds=2", "seconds=20"))
        for ahead_ms, task in ((10_000, None), (20_000, "stir"), (2 * MINUTE, None)):
            service = self.serve(WORLD=world)
            service.time(advanceMs=ahead_ms)
            self.assertEqual((wage(service).get("task") or {}).get("taskId"), task)
            service.stored()
            service.kill()
        economy = self.serve(WORLD=world).get("/maps/main/economy")
        pot = economy["markets"]["pot"]
        self.assertEqual((economy["accounts"]["wage"]["credits"], pot["credits"], pot["goods"]["gruel"]), (3, 7, 3))

    def test_a_commuter_with_no_route_walks_to_work_too(self):
        service = self.serve(
            WORLD=self.scene(
                "commuter.dream", ("route=beat,role=npc,behavior=pace", "at=[400,200],role=npc,behavior=still")
            )
        )
        service.time(advanceMs=MINUTE)
        self.assertEqual(wage(service)["credits"], 3)

    def test_a_worker_on_a_route_must_commute_over_real_ground(self):
        for edit, says in ((("commute=true", "commute=false"), "commute=true"), (("on=yard", "on=yord"), '"yord"')):
            result = self.run_program("check", self.scene("commuter.dream", edit))
            self.assertEqual(result.returncode, 1)
            self.assertRegex(result.stdout + result.stderr, f"(?s)commuter.dream:13:.*{says}")

    def test_the_hungry_follow_a_streets_sidewalk(self):
        for name, kerb in (("street_via.dream", 340), ("street_cycle.dream", 366)):
            with self.subTest(name):
                service = self.serve(WORLD=self.scene(name), STATE_PATH=f"{name}.db")
                cursor = service.cursor()
                service.time(advanceMs=3 * MINUTE)
                diner = service.get("/maps/main/economy")["accounts"]["diner"]
                self.assertEqual((diner["credits"], diner["satiety"]), (6, 70))
                top = min(y for action in actions(service, "eater", cursor) for _, y in action.get("path", []))
                self.assertTrue(kerb <= top <= kerb + 24.1, top)

    def test_check_says_why_a_street_is_left_out(self):
        result = self.run_program("check", self.scene("street_via.dream", ("via=[w,e]", "via=[w,x]")))
        self.assertEqual((result.returncode, 'no junction "x"' in result.stdout), (0, True), result.stdout)
