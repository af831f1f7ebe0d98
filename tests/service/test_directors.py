"""Directors and wave schedules, as a game's backend meets them."""

import random
import sqlite3
from contextlib import closing

from rig import Case, eventually

FIELD = {"population": ["a", "b"], "spawnPoints": [[40, 0, 0]]}
CORRIDOR = {
    "population": ["a", "b", "c"],
    "spawnPoints": [[x, 0, 0] for x in range(0, 900, 15)],
    "route": [[0, 0, 0], [900, 0, 0]],
}


def player(x=0, health=1, id="p"):
    return {"id": id, "position": [x, 0, 0], "health": health}


class Matches(Case):
    def start(self, **settings):
        self.service = self.serve(**settings)

    def put(self, path, body=None):
        return self.service.call("PUT", path, body)

    def tick(self, path="/directors/m", **body):
        return self.service.post(path + "/tick", {"dt": 1} | body)


class Directors(Matches):
    def test_a_match_from_put_to_delete(self):
        self.start()
        made = self.put("/directors/m", FIELD)
        self.assertEqual((made["phase"], made["target"], made["rules"]["peakPerPlayer"]), ("build_up", 5, 12))
        self.assertEqual(self.service.get("/directors/m").json | {"warnings": []}, made.json)
        first = self.tick(players=[player()])
        self.assertEqual([(one["kind"], one["position"]) for one in first["spawns"]], [(k, [40, 0, 0]) for k in "aba"])
        self.assertEqual(first["events"], [{"type": "wave_spawned", "position": [40, 0, 0], "placed": 3}])
        second = self.tick(players=[player(3, 0.25)], seen=[0], refused=[first["spawns"][0]["orderId"]])
        self.assertEqual(second["events"], [{"type": "phase_changed", "from": "build_up", "to": "sustain"}])
        self.assertEqual([second[key] for key in ("travel", "target", "alive", "reclaim")], [3, 12, 2, []])
        self.assertAlmostEqual(second["stress"], 0.97)
        state = self.service.get("/directors/m")
        self.assertEqual([state[key] for key in ("spawned", "refusedOrders", "refusedPlacements")], [2, 1, 1])
        self.assertEqual(self.service.call("DELETE", "/directors/m").status, 204)
        for gone in (self.tick(), self.service.get("/directors/m"), self.service.call("DELETE", "/directors/m")):
            self.assertEqual(gone.refusal, (404, "not_found"))

    def test_ids_may_be_numbers_and_come_back_as_sent(self):
        self.start()
        self.put("/directors/m", CORRIDOR | {"rules": {"spawnBurst": 0}})
        orders = [one["orderId"] for one in self.tick(players=[player(id=1)])["spawns"]]
        looks = [{"id": 7}, {"id": "8", "targeting": None}, {"id": 9, "targeting": 1}, {"id": 10, "targeting": True}]
        enemies = [look | {"position": [9, 0, 0], "orderId": int(order)} for look, order in zip(looks, orders)]
        self.assertEqual(self.tick(dt=2, players=[player(200, id="1")], enemies=enemies)["reclaim"], [7, "8"])
        self.tick(forget=[1])
        self.assertEqual(self.service.get("/directors/m")["players"], [])

    def test_an_enemy_whose_targeting_is_off_in_any_spelling_is_reclaimed(self):
        service = self.serve()
        field = {"population": ["a"], "spawnPoints": [[40, 0, 0]], "route": [[0, 0, 0], [300, 0, 0]]}
        service.call("PUT", "/directors/d", field | {"rules": {"spawnBurst": 0}})
        orders = service.post("/directors/d/tick", {"dt": 1, "players": [player()]})["spawns"]
        enemies = [
            {"id": f"e{number}", "position": [40, 0, 0], "orderId": order["orderId"], "targeting": targeting}
            for number, (order, targeting) in enumerate(zip(orders, (0, "false", None, 7, "kit")))
        ]
        ticked = service.post("/directors/d/tick", {"dt": 2, "players": [player(200)], "enemies": enemies})
        self.assertEqual(ticked["reclaim"], ["e0", "e1", "e2"])

    def test_a_put_starts_again_unless_it_keeps_the_state(self):
        self.start()
        self.put("/directors/m", FIELD | {"rules": {"spawnBurst": 1}})
        old = self.tick(players=[player()], requestId="r")
        kept = self.put("/directors/m", {"keepState": True, "rules": {"buildUpPerPlayer": 2, "spawnBrust": 1}})
        self.assertEqual([kept[key] for key in ("time", "target", "population")], [1, 2, ["a", "b"]])
        self.assertEqual((kept["rules"]["spawnBurst"], self.tick(requestId="r").text), (1, old.text))
        self.assertIn('did you mean "spawnBurst"', kept["warnings"][0])
        self.assertEqual(self.put("/directors/m", FIELD)["time"], 0)
        self.assertNotIn(old["spawns"][0], self.tick(players=[player()], requestId="r")["spawns"])

    def test_defaults_come_from_the_settings_and_a_matchs_rules_win(self):
        self.start(DIRECTOR_SPAWN_MIN_DISTANCE=50, DIRECTOR_PEAK_PER_PLAYER=8, WAVES_STYLE="cycle")
        rules = self.put("/directors/m", {"rules": {"peakPerPlayer": 9}})["rules"]
        self.assertEqual((rules["spawnMinDistance"], rules["peakPerPlayer"]), (50, 9))
        self.assertEqual(self.put("/directors/m", {"rules": {"spawnMaxDistance": 40}}).status, 400)
        self.assertEqual(self.put("/waves/m")["rules"]["style"], "cycle")
        for flag, code in (("--director-spawn-min-distance=70", 1), ("--director-peak_stress=2", 2)):
            ran = self.run_program("serve", flag, PORT=0, GATEWAY_PORT=0)
            self.assertEqual((ran.returncode, "WORLD_NPC_DIRECTOR_" in ran.stderr), (code, True), ran.stderr)

    def test_matches_are_listed_in_pages_and_keep_a_bounded_history(self):
        self.start()
        for name in ("directors/b", "directors/m", "directors/a%2F%C3%A9", "waves/w"):
            self.put("/" + name)
        page = self.service.get("/directors?limit=2")
        self.assertEqual(([one["id"] for one in page["directors"]], page["next"]), (["a/é", "b"], "b"))
        page = self.service.get("/directors?limit=2&cursor=b")
        self.assertEqual(([one["id"] for one in page["directors"]], page["next"]), (["m"], None))
        self.assertEqual([one["id"] for one in self.service.get("/waves")["waves"]], ["w"])
        for dt in [1] * 610 + [0.25] * 3:
            self.tick(dt=dt)
        samples = self.service.get("/directors/m/history")["samples"]
        self.assertEqual([one["time"] for one in samples], list(range(11, 611)))


class Waves(Matches):
    def test_only_the_sum_of_the_sizes_must_be_above_zero(self):
        rules = {"firstQuietSeconds": 0, "waveBase": -2, "wavePerPlayer": 6, "releaseGrowth": -0.05}
        self.assertEqual(self.serve().call("PUT", "/waves/w", {"rules": rules, "players": 2})["budget"], 4)

    def test_a_tick_gives_back_then_advances_then_takes(self):
        self.start()
        made = self.put("/waves/m", {"rules": {"count": 1, "waveBase": 3}, "players": 1})
        self.assertEqual(made["events"], [{"type": "stage_changed", "stage": "quiet", "index": 1}])
        self.assertEqual((made["secondsLeft"], made["daylight"]), (30, -1))

        def tick(**body):
            return self.tick("/waves/m", **{"alive": 0, "players": 1, "take": 99} | body)

        self.assertEqual([tick(dt=dt)["taken"] for dt in (30, 1, 1)], [0, 1, 2])
        again = tick(giveBack=2, take=1, alive=1)
        self.assertEqual([again[key] for key in ("stage", "taken", "sent", "remaining")], ["horde", 1, 2, 2])
        self.assertEqual(tick(giveBack=2, giveBackIndex=7)["taken"], 1)
        ending = [{"type": "stage_changed", "stage": "done", "index": 1}, {"type": "finished"}]
        self.assertEqual((tick()["events"], tick()["events"]), (ending, []))
        self.assertEqual(tick(stop=True)["stage"], "idle")


class BadRequests(Matches):
    def test_each_names_its_field_and_changes_nothing(self):
        self.start()
        self.put("/directors/m", FIELD)
        self.put("/waves/m")
        self.tick(players=[player()])
        point, enemy = [0, 0, 0], {"id": 1, "position": [0, 0, 0]}
        rules = {"peakPerPlayer": 101, "spawnBurst": 1.5, "absoluteCap": -1, "peakStress": 0, "enabled": "x"}
        wave_rules = {"style": "tides", "count": 0, "quietSeconds": -1, "releaseBase": 0}
        ticks = [("dt", dt, 400) for dt in (-0.1, None, "NaN", "Infinity", True)] + [("requestId", [], 400)]
        cases = {
            "PUT /directors/m": [("rules", {name: value}, 400) for name, value in rules.items()]
            + [("rules", {"spawnMinDistance": 70}, 400), ("rules", 3, 400), ("population", [""], 400)]
            + [("spawnPoints", [[1, 2]], 400), ("spawnPoints", [point] * 10_001, 413), ("route", [point], 400)]
            + [("route", [point] * 2049, 413)],
            "PUT /waves/m": [("rules", {name: value}, 400) for name, value in wave_rules.items()]
            + [("players", -1, 400)],
            "POST /directors/m/tick": ticks
            + [("players", [{"id": "p"}], 400), ("players", [player(1e300)], 400), ("players", {}, 400)]
            + [("players", [player(health="fine")], 400), ("players", [player(id=n) for n in range(256)], 413)]
            + [("enemies", [enemy] * 4097, 413), ("enemies", [3], 400), ("seen", [1], 400), ("refused", [[]], 400)],
            "POST /waves/m/tick": ticks + [("alive", -1, 400), ("take", 0.5, 400), ("giveBack", -1, 400)],
        }
        before = [self.service.get(path).text for path in ("/directors/m", "/waves/m")]
        for route, bodies in cases.items():
            for field, value, status in bodies:
                usual = {"dt": 40} if route.endswith("tick") else {}
                answer = self.service.call(*route.split(), usual | {"requestId": "r", field: value})
                self.assertEqual(answer.status, status, (route, field, answer.text))
                named = next(iter(value)) if field == "rules" and isinstance(value, dict) else field
                self.assertIn(named, answer.json["error"]["message"])
        self.assertEqual([self.service.get(path).text for path in ("/directors/m", "/waves/m")], before)
        self.assertEqual(self.tick("/waves/m", dt=40, requestId="r")["stage"], "horde")
        self.assertEqual(self.put("/directors/a%0Ab").status, 400)

    def test_a_number_that_json_cannot_hold_is_named_too(self):
        self.start()
        self.put("/directors/m")
        for number in ("NaN", "Infinity", "-Infinity", "1e999"):
            for body in ('{"dt":%s,"players":[]}', '{"requestId": "a\\": b",\n "dt":\n %s}'):
                answer = self.service.post("/directors/m/tick", body % number)
                self.assertEqual(answer.refusal, (400, "invalid_request"))
                self.assertIn('"dt"', answer.json["error"]["message"])


class Restarts(Matches):
    def test_repeated_ticks_and_clean_restarts_change_nothing(self):
        """Each match has a twin that gets old ticks again, at random. The two must never differ."""
        dice, runs = random.Random(1), []
        for disturbed in (False, True):
            self.start(STATE_PATH=f"{disturbed}.db")
            self.put("/directors/m", CORRIDOR)
            self.put("/waves/m", {"rules": {"firstQuietSeconds": 2, "quietSeconds": 2}, "players": 2})
            sent = []
            for path, body, answer in self.play(random.Random(2)):
                sent.append((path, body, answer))
                if disturbed and len(sent) % 50 == 0:
                    self.assertEqual(self.service.stop(), 0)
                    self.start(STATE_PATH=f"{disturbed}.db", DIRECTOR_PEAK_PER_PLAYER=50)
                if disturbed and dice.random() < 0.5:
                    path, body, answer = dice.choice(sent)
                    self.assertEqual(self.tick(path, **body).text, answer)
            paths = ("/directors/m", "/directors/m/history", "/waves/m")
            runs.append((sent, [self.service.get(path).json for path in paths]))
        self.assertEqual(runs[0], runs[1])
        director, history, waves = runs[0][1]
        self.assertEqual(len({sample["phase"] for sample in history["samples"]}), 4)
        self.assertTrue(director["refusedOrders"] and waves["index"] > 1)

    def play(self, dice):
        enemies, orders, taken = [], [], 0
        for step in range(120):
            dice.shuffle(orders)
            refused = [orders.pop()["orderId"]] if orders and dice.random() < 0.2 else []
            if orders and dice.random() < 0.6:
                enemies.append({"id": step} | orders.pop())
            health = 0.2 if step % 60 == 20 else 1
            body = {"dt": 0.7, "players": [player(3.3 * step, health)], "enemies": enemies, "refused": refused}
            answer = self.tick(**(body := body | {"requestId": step}))
            yield "/directors/m", body, answer.text
            orders += answer["spawns"]
            enemies = [{"id": e["id"], "position": e["position"]} for e in enemies if e["id"] not in answer["reclaim"]]
            body = {"dt": 0.7, "alive": step % 3, "take": 2, "giveBack": taken * (step % 7 == 0), "requestId": step}
            answer = self.tick("/waves/m", **body)
            taken = answer["taken"]
            yield "/waves/m", body, answer.text

    def test_a_kill_keeps_puts_deletes_and_saved_ticks(self):
        self.start()
        for path in ("/directors/m", "/directors/gone"):
            self.put(path, FIELD)
        first = self.tick(players=[player()], requestId="first")
        eventually(self.has_saved_a_tick)
        second = self.tick(players=[player()])
        self.put("/waves/m", {"players": 3})
        self.service.call("DELETE", "/directors/gone")
        self.service.kill()

        self.start()
        self.assertEqual(self.service.get("/waves/m")["players"], 3)
        self.assertEqual(self.service.get("/directors/gone").status, 404)
        self.assertEqual(self.tick(requestId="first").text, first.text)
        spawns = first["spawns"] + second["spawns"] + self.tick(dt=10)["spawns"]
        self.assertEqual(len({one["orderId"] for one in spawns}), 8)

    def has_saved_a_tick(self):
        copy = self.folder / "copy.db"
        copy.unlink(missing_ok=True)
        self.assertEqual(self.run_program("backup", copy, "--state", "state.db").returncode, 0)
        with closing(sqlite3.connect(copy)) as state:
            return state.execute("""SELECT 1 FROM records WHERE value LIKE '%"time":1,%'""").fetchone()
