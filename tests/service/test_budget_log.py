"""A budget that runs out says so once, and says what to raise."""

from rig import GAME_CLOCK, Case


class BudgetLog(Case):
    def assert_one_line(self, service, budget, setting):
        service.settled()
        lines = [line for line in service.log().splitlines() if " warning " in line and budget in line]
        self.assertEqual(len(lines), 1, service.log())
        self.assertIn(f"raise WORLD_NPC_{setting}", lines[0])

    def test_the_daily_budget(self):
        service = self.serve(self.model(), DAILY_TOKEN_BUDGET=100)
        self.assertEqual({service.say(user, "npc_cy", "Hi")["fallbackReason"] for user in "uvw"}, {"budget"})
        self.assert_one_line(service, "the daily token budget", "DAILY_TOKEN_BUDGET")

    def test_a_residents_budget_names_no_one(self):
        service = self.serve(self.model(), RESIDENT_DAILY_TOKENS=100)
        for user in ("ann@example.com", "ann@example.com", "bob@example.com"):
            self.assertEqual(service.say(user, "npc_cy", "Hi")["fallbackReason"], "resident_budget")
        self.assert_one_line(service, "a resident's token budget", "RESIDENT_DAILY_TOKENS")
        self.assertNotIn("example.com", service.log())

    def test_the_background_share(self):
        service = self.serve(self.model(), DIALOGUE_BUDGET_SHARE=1)
        self.assert_one_line(service, "the background share", "DAILY_TOKEN_BUDGET")

    def test_a_town_days_share(self):
        self.edit_world(GAME_CLOCK)
        service = self.serve(self.model(), DAILY_TOKEN_BUDGET=20_000)
        service.settled()
        service.post("/clock", {"skipTo": "2026-03-06T09:00"})
        self.assert_one_line(service, "the town day's share", "DAILY_TOKEN_BUDGET")
