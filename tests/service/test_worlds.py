"""Many worlds on one service: making them, who gets in, sleep, the one bill, and copies."""

import json
import re
import threading

from rig import BACKEND, GAME_CLOCK, MINUTE, Case, eventually, token

GATE = {"mapId": "map_green", "x": 900, "y": 990}


def is_awake(service, world_id):
    return service.get(f"/worlds/{world_id}")["awake"]


class Making(Case):
    def test_a_world_is_made_once_listed_and_deleted(self):
        service = self.host()
        self.assertEqual(service.get("/templates")["templates"], ["hamlet", "harbor", "whale-town"])
        order = {"template": "hamlet", "seed": 7}
        self.assertEqual([service.call("PUT", "/worlds/b", order).status for _ in range(2)], [201, 200])
        self.assertEqual(service.call("PUT", "/worlds/b", {"template": "harbor"}).refusal, (409, "conflict"))
        service.create("a", template="harbor", dailyTokenBudget=500)
        page = service.get("/worlds?limit=1")
        listed = {"template": "harbor", "awake": False, "node": None, "seed": 1, "dailyTokenBudget": 500}
        self.assertEqual(page.json, {"worlds": [listed | {"worldId": "a", "tokensToday": 0}], "next": "a"})
        self.assertEqual([world["worldId"] for world in service.get("/worlds?cursor=a")["worlds"]], ["b"])
        self.assertFalse((self.folder / "data" / "worlds").exists())

        world = service.world("b")
        named = (world.get("/status"), world.get("/world"), world.get("/maps/map_green/snapshot"))
        self.assertEqual([each["worldId"] for each in named], ["b"] * 3)
        self.assertIn("world_npc_worlds 2\n", service.get("/metrics").text)
        self.assertIn("world_npc_worlds_awake 1\n", service.get("/metrics").text)
        self.assertEqual(service.call("DELETE", "/worlds/b?requestId=gone").status, 204)
        self.assertEqual(world.get("/status").refusal, (404, "not_found"))
        self.assertEqual(list((self.folder / "data" / "worlds").iterdir()), [])
        service.create("b")
        self.assertEqual(service.call("DELETE", "/worlds/b?requestId=gone").status, 204)
        self.assertEqual(service.get("/worlds/b").status, 200)

    def test_an_id_is_never_a_path_and_a_bad_order_names_its_cause(self):
        service = self.host(MAX_WORLDS=2)
        for world_id in ("../../x", "..\\ 世界 %"):
            self.assertEqual(service.create(world_id).get("/status")["worldId"], world_id)
        self.assertEqual({file.parent.name for file in self.folder.rglob("*.db")}, {"data", "worlds"})
        for order, status, cause in [
            ({"template": "../templates/hamlet"}, 404, "no template"),
            ({"template": "hamlte"}, 404, '"hamlet"'),
            ({}, 400, "either"),
            ({"template": "hamlet", "sede": 1}, 400, '"seed"'),
            ({"from": {"worldId": "../../x", "save": "none"}}, 404, "no save"),
            ({"from": {"worldId": "nowhere", "save": "s"}}, 404, "no world"),
            ({"template": "hamlet"}, 409, "WORLD_NPC_MAX_WORLDS"),
        ]:
            answer = service.call("PUT", "/worlds/new", order)
            self.assertEqual(answer.status, status, order)
            self.assertIn(cause, answer.json["error"]["message"])
        for unfit in ("a%0Ab", "%2E%2E", "%FF"):
            self.assertEqual(service.call("PUT", f"/worlds/{unfit}", {"template": "hamlet"}).status, 400)
        # As `fetch` sends the removal of a member called "..".
        self.assertEqual(service.call("DELETE", service.world("../../x").prefix + "/").status, 404)
        self.assertEqual(len(service.get("/worlds")["worlds"]), 2)
        self.assertIn("/worlds/{worldId}", service.get("/status").text)
        self.assertIn("--templates", self.serve().get("/worlds").text)

    def test_a_delete_ends_streams_sockets_and_calls_that_wait(self):
        model = self.model(lambda call: model.released.wait() and "Late.")
        service = self.host(model, DIALOGUE_TIMEOUT_MS=600_000)
        world = service.create("a")
        link = self.connect(world, BACKEND)
        stream = world.open("GET", "/events", headers={"Accept": "text/event-stream"})
        answers = []
        talker = threading.Thread(target=lambda: answers.append(world.say("kim", "npc_cy", "Hello?")))
        talker.start()
        eventually(lambda: model.asked("dialogue"))
        self.assertEqual(service.call("DELETE", "/worlds/a").status, 204)
        talker.join()
        self.assertEqual(answers[0]["source"], "fallback")
        self.assertEqual(link.until("npc_interaction_error")["code"], "not_found")
        with stream:
            stream.read()
        self.assertEqual(list((self.folder / "data" / "worlds").iterdir()), [])

    def test_a_template_reaches_its_worlds_unless_it_has_an_error(self):
        service = self.host()
        awake, other, asleep = map(service.create, "abc")
        other.get("/status")
        file = self.folder / "templates" / "hamlet" / "world.json"
        file.write_text(file.read_text().replace('"Ada"', '"Adelaide"'))
        self.assertTrue(awake.post("/reload")["ok"])
        file.write_text("{")
        self.assertEqual(awake.post("/reload").refusal, (400, "invalid_request"))
        self.assertEqual([world.get("/npcs/npc_ada")["name"] for world in (awake, other, asleep)], ["Adelaide"] * 3)

    def test_a_damaged_or_missing_world_harms_no_other(self):
        service = self.host()
        files = []
        for world_id in "abc":
            service.create(world_id).get("/status")
            files += set((self.folder / "data" / "worlds").glob("*.db")) - set(files)
        service.stop()
        files[0].write_bytes(files[0].read_bytes()[:5000])
        files[1].unlink()
        service = self.host()
        self.assertEqual([service.world(each).get("/status").status for each in "abc"], [503, 503, 200])
        self.assertRegex(service.log(), '"a" cannot be opened: .*damaged')
        self.assertRegex(service.log(), '"b" cannot be opened: .*missing')
        self.assertEqual(service.call("DELETE", "/worlds/a").status, 204)


class Entering(Case):
    def test_no_route_takes_another_worlds_resident_or_backend(self):
        service = self.host()
        world = service.create("a")
        service.create("b")
        service.call("PUT", "/worlds/b/members/kim")
        paths = json.loads(service.get("/worlds/a/openapi.json", token=None).text)["paths"]
        for caller in (token("kim"), token("kim", npc_world="b"), token("game", "backend", npc_world="b")):
            for path, methods in paths.items():
                for method, operation in methods.items():
                    if operation.get("security") == [] or "test-time" in path:
                        continue
                    target = re.sub(r"{\w+}", "npc_cy", path.replace("{worldId}", "a").replace("{userId}", "kim"))
                    for base in (world, service):
                        answer = base.call(method.upper(), target, token=caller)
                        self.assertIn(answer.status, (401, 403) if base is world else (401, 403, 404), (method, path))
            link = self.connect(world)
            link.send(type="login", token=caller)
            self.assertIn(link.receive()["code"], ("forbidden", "unauthenticated"))
        self.assertFalse(is_awake(service, "a"))
        self.assertEqual(self.connect(service).status, 404)

    def test_a_member_or_a_token_that_names_the_world_gets_in(self):
        service = self.host()
        world = service.create("a")
        own = token("game", "backend", npc_world="a")
        self.assertEqual(service.call("PUT", "/worlds/a/members/kim", token=own).status, 204)
        self.assertEqual(service.call("DELETE", "/worlds/a", token=own).refusal, (403, "forbidden"))
        member = self.connect(world, token("kim"))
        guest = self.connect(world, token("lee", npc_world=["x", "a"]))
        for link in (member, guest):
            link.send(type="presence", **GATE)
            self.assertEqual(link.until("npc_snapshot")["worldId"], "a")
        member.send(type="npc_interact", npcId="npc_cy", message="Hello")
        self.assertEqual(guest.until("npc_spoke")["npcId"], "npc_cy")

        service.call("DELETE", "/worlds/a/members/kim")
        self.assertEqual(member.until("npc_interaction_error")["code"], "forbidden")
        self.assertEqual(world.get("/residents/kim/memory", token=token("kim")).refusal, (403, "forbidden"))
        guest.drain()
        self.assertEqual(world.get("/status")["residentCount"], 1)

    def test_what_is_said_in_one_world_is_in_no_other(self):
        model = self.model()
        service = self.host(model)
        first, second = service.create("a"), service.create("b")
        second.get("/status")
        (others,) = (self.folder / "data" / "worlds").glob("*.db")
        cursor = second.cursor()
        first.say("kim", "npc_cy", "My marker is xyzzy.")
        first.call("PUT", "/directors/xyzzy", {})
        asked = len(model.calls)
        second.say("kim", "npc_cy", "What is my marker?")
        seen = [call.prompt for call in model.calls[asked:]] + [json.dumps(second.events(cursor))]
        seen += [
            second.get("/residents/kim/memory").text,
            second.get("/directors").text,
            service.get("/directors").text,
        ]
        self.assertNotIn("xyzzy", "".join(seen))
        service.stop()
        holders = [file for file in (self.folder / "data").rglob("*.db*") if b"xyzzy" in file.read_bytes()]
        self.assertEqual(len(holders), 1)
        self.assertNotIn(holders[0].name, (others.name, "worlds.db"))

    def test_the_token_command_signs_for_one_world(self):
        service = self.host(JWT_SECRET="")
        made = [
            self.run_program("token", "--subject", "me", "--role", "backend", "--data", "data", *more).stdout.strip()
            for more in ((), ("--world-id", "a"))
        ]
        for world_id in "ab":
            self.assertEqual(
                service.call("PUT", f"/worlds/{world_id}", {"template": "hamlet"}, token=made[0]).status, 201
            )
        self.assertEqual([service.world(each).get("/npcs", token=made[1]).status for each in "ab"], [200, 401])


class Sleeping(Case):
    def test_a_world_sleeps_only_when_no_one_is_there_and_its_game_clock_stands_still(self):
        self.edit_world(GAME_CLOCK)
        (self.folder / "data").mkdir()
        service = self.host(WORLD_IDLE_MS=20, TIME_SCALE=1, at="", ENV="production", TEST_CONTROLS="off")
        placed, watched, empty = map(service.create, ("placed", "watched", "empty"))
        placed.call("PUT", "/residents/kim/presence", GATE)
        link = self.connect(watched, BACKEND)
        empty.call("PUT", "/waves/siege", {})
        before = empty.post("/clock", {"frozen": True}).json
        eventually(lambda: not is_awake(service, "empty"))
        self.assertTrue(is_awake(service, "placed") and is_awake(service, "watched"))
        self.assertEqual(empty.post("/clock", {"frozen": True}).json, before)
        self.assertEqual(empty.get("/waves/siege").status, 200)
        self.assertEqual(empty.post("/clock", {"frozen": False})["now"], before["now"])

        link.close()
        placed.call("DELETE", "/residents/kim/presence")
        eventually(lambda: "world_npc_worlds_awake 0" in service.get("/metrics").text)
        status = empty.get("/status").json
        self.assertLess(status["now"], empty.call("PUT", "/saves/s")["savedAt"] - 19)

    def test_a_full_house_refuses_to_wake_another(self):
        service = self.host(MAX_AWAKE_WORLDS=1)
        self.assertEqual([service.create(each).get("/status").status for each in "ab"], [200, 503])


class Bill(Case):
    def setUp(self):
        super().setUp()
        self.edit_world(
            *((f'"name": "{name}",', f'"name": "{name}", "planning": "routine",') for name in ("Ada", "Bo"))
        )
        self.stand_in = self.model()

    def talk_until_refused(self, world):
        for number in range(200):
            if (reason := world.say(f"u{number}", "npc_cy", "Hello")["fallbackReason"]) is not None:
                self.assertEqual(reason, "budget")
                return number
        self.fail("no limit was reached")

    def test_one_ceiling_covers_all_and_a_greedy_world_leaves_the_others_a_share(self):
        service = self.host(self.stand_in, DAILY_TOKEN_BUDGET=20_000, SOCIAL_ENABLED="off")
        worlds = [service.create(each) for each in "abc"]
        replies = [self.talk_until_refused(world) for world in worlds]
        self.assertLessEqual(service.get("/worlds/a")["tokensToday"], 10_000)
        self.assertGreater(min(replies), 2)
        self.assertTrue(16_000 < self.stand_in.tokens <= 20_000, self.stand_in.tokens)

    def test_a_worlds_cap_outlasts_a_load_and_a_restart(self):
        service = self.host(self.stand_in, SOCIAL_ENABLED="off")
        capped = service.create("a", dailyTokenBudget=3000)
        capped.call("PUT", "/saves/fresh")
        self.assertGreater(self.talk_until_refused(capped), 0)
        self.assertEqual(service.get("/worlds/a")["tokensToday"], self.stand_in.tokens)
        self.assertLessEqual(self.stand_in.tokens, 3000)
        capped.post("/saves/fresh/load")
        service.kill()
        service = self.host(self.stand_in, SOCIAL_ENABLED="off")
        self.assertEqual(self.talk_until_refused(service.world("a")), 0)
        self.assertEqual(service.create("b").say("u0", "npc_cy", "Hello")["source"], "model")


class Copies(Case):
    def said(self, world):
        return [
            turn["text"] for session in world.get("/residents/kim/memory")["sessions"] for turn in session["turns"][::2]
        ]

    def test_a_backup_of_all_restores_each_world_but_not_what_was_erased(self):
        service = self.host()
        for world_id in ("changed", "erased", "deleted"):
            service.create(world_id).say("kim", "npc_cy", "Before")
        service.world("erased").call("PUT", "/saves/s")
        service.call("PUT", "/worlds/deleted/members/kim")
        service.create("unwoken")
        for _ in range(2):
            done = self.run_program("backup", "copy", "--data", "data")
            self.assertEqual((done.returncode, done.stdout[:15]), (0, "Copied 4 worlds"), done.stderr)
        service.world("changed").say("kim", "npc_cy", "After")
        service.world("erased").call("DELETE", "/residents/kim/memory")
        service.call("DELETE", "/worlds/deleted")
        service.create("later")
        self.assertIn("in use", self.run_program("restore", "copy", "--data", "data").stderr)
        service.stop()

        done = self.run_program("restore", "copy", "--data", "data")
        self.assertEqual(done.returncode, 0, done.stderr)
        service = self.host()
        service.world("erased").post("/saves/s/load")
        self.assertEqual(
            [self.said(service.world(each)) for each in ("changed", "erased", "deleted")], [["Before"], [], ["Before"]]
        )
        self.assertEqual(service.world("deleted").get("/residents/kim/memory", token=token("kim")).status, 200)
        self.assertEqual(len(service.get("/worlds")["worlds"]), 5)
        service.stop()

        self.assertEqual(self.run_program("restore", "copy", "--data", "new", "--world-id", "changed").returncode, 0)
        self.assertIn("no world", self.run_program("restore", "copy", "--data", "new", "--world-id", "x").stderr)
        service = self.serve(flags=("--templates", "templates", "--data", "new"))
        self.assertEqual([world["worldId"] for world in service.get("/worlds")["worlds"]], ["changed"])
        self.assertEqual(self.said(service.world("changed")), ["Before"])

    def test_each_world_has_a_recording_that_replays_its_edits_and_loads(self):
        (self.folder / "runs").mkdir()
        service = self.host(RECORD="runs")
        world = service.create("a")
        world.call("PUT", "/npcs/npc_eve", {"name": "Eve", "home": "loc_hut"})
        world.call("PUT", "/saves/s")
        world.call("PUT", "/maps/map_green/blocks/cart", {"polygon": [[400, -9], [410, 9], [420, -9]]})
        world.call("DELETE", "/npcs/npc_bo")
        world.time(advanceMs=200 * MINUTE)
        world.post("/saves/s/load")
        world.time(advanceMs=200 * MINUTE)
        last = world.events(world.cursor() - 1)
        service.stop()
        done = self.run_program("replay", *(self.folder / "runs").iterdir())
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        self.assertEqual([json.loads(done.stdout.splitlines()[-1])], last)
