"""Dialog trees, Dream and the ledger, through sockets. The files are the examples in docs/."""
import json
import re

from rig import BACKEND, ROOT, Case, eventually, token


def examples(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(), re.S)


class WithExamples(Case):
    def setUp(self):
        super().setUp()
        for text in examples("dialog.md", "jsonc") + examples("dream.md", "dream"):
            if name := re.match(r"// (\S+)\n", text):
                (self.folder / name[1]).write_text(text)
        self.edit_world(('"name": "Cy",', '"name": "Cy", "dialog": "baker.json",'),
                        ('"name": "The Green",', '"name": "The Green", "scene": "watch.dream",'),
                        ('"speech"', '"account": {"credits": 5, "capacity": 2}, "speech"'))


def press(service, user, npc, **more):
    return service.post(f"/npcs/{npc}/interact", {"presence": service.beside(npc), **more}, token=token(user))


def pick(service, user, choice, entered, npc="npc_cy", **more):
    return service.post(f"/npcs/{npc}/choose", {"choice": choice, "entered": entered, **more}, token=token(user))


class Dialog(WithExamples):
    def test_the_documented_sale_is_made_once_and_is_stored_when_answered(self):
        service = self.serve()
        cursor = service.cursor()
        self.assertEqual(press(service, "u", "npc_cy")["line"], "Morning, traveller. Buns are 3 credits.")
        sold = pick(service, "u", 1, 1, requestId="r").json
        self.assertEqual(sold | json.loads(examples("dialog.md", "json")[0]), sold)
        self.assertEqual(pick(service, "u", 1, 1).refusal, (409, "conflict"))
        told = [event for event in service.events(cursor) if "dialog" in event["type"]]
        self.assertEqual([(event["type"], event["name"], event["userId"]) for event in told],
                         [("npc_dialog_event", "bun_sold", "u")])
        service.kill()
        service = self.serve()
        self.assertEqual(pick(service, "u", 1, 1, requestId="r").json, sold)
        self.assertEqual(service.get("/residents/u/account", token=token("u")).json,
                         {"credits": 2, "satiety": 100, "goods": {"bun": 1}, "capacity": 2})
        press(service, "u", "npc_cy")
        self.assertEqual(pick(service, "u", 1, 1)["line"], "Come back with 1 more.")
        self.assertEqual(pick(service, "u", 0, 2)["closed"], "end")

    def test_refusals(self):
        service = self.serve()
        press(service, "u", "npc_cy")
        for body in ({}, {"choice": 1}, {"choice": 10, "entered": 1}, {"choice": 1.5, "entered": 1}, {"choice": -2}):
            answer = service.post("/npcs/npc_cy/choose", body, token=token("u"))
            self.assertEqual(answer.refusal, (400, "invalid_request"), body)
        self.assertEqual(pick(service, "v", 1, 1, userId="u").refusal, (403, "forbidden"))
        self.assertEqual(pick(service, "u", 1, 1, npc="nobody").refusal, (404, "not_found"))
        self.assertEqual(press(service, "u", "npc_bo").status, 204)
        self.assertEqual(service.get("/residents/u/account")["credits"], 5)

    def test_each_resident_has_eight_picks_a_second(self):
        service = self.serve()
        player = self.connect(service, token("u"))
        for _ in range(12):
            player.send(type="npc_choose", npcId="npc_cy", choice=1, entered=1)
        self.assertEqual([player.receive()["code"] for _ in range(12)], ["conflict"] * 8 + ["throttled"] * 4)
        self.assertEqual(pick(service, "v", 1, 1).refusal, (409, "conflict"))
        eventually(lambda: pick(service, "u", 1, 1).refusal == (409, "conflict"))

    def test_on_the_gateway_the_record_is_the_owners_and_the_event_the_backends(self):
        service = self.serve()
        owner, bystander, watcher = (self.connect(service, login) for login in (token("u"), token("v"), BACKEND))
        watcher.send(type="watch", mapId="map_green")
        for user in "uv":
            service.call("PUT", f"/residents/{user}/presence", service.beside("npc_cy") | {"x": 930})
        for link in (owner, bystander, watcher):
            link.until("npc_snapshot")
        owner.send(type="npc_interact", npcId="npc_cy")
        owner.send(type="npc_choose", npcId="npc_cy", choice=1, entered=owner.until("npc_dialog")["entered"])
        self.assertEqual(owner.until("npc_dialog")["node"], "sold")
        for link, kinds in ((owner, ["npc_dialog"] * 2), (bystander, []), (watcher, ["npc_dialog_event"])):
            self.assertEqual([message["type"] for message in link.drain() if "dialog" in message["type"]], kinds)
        self.assertEqual([message["action"]["heading"] for message in bystander.seen if "action" in message], [0])

        second = self.connect(service, token("u"))
        owner.close()
        self.assertEqual(press(service, "u", "npc_cy")["entered"], 2)
        second.close()
        eventually(lambda: press(service, "u", "npc_cy")["entered"] == 1)

    def test_a_sale_that_cannot_be_stored_did_not_happen(self):
        service = self.serve()
        owner = self.connect(service, token("u"))
        press(service, "u", "npc_cy")
        cursor = service.cursor()
        service.fill_the_disk()
        self.assertEqual(pick(service, "u", 1, 1).refusal, (503, "storage_failed"))
        self.assertEqual(service.post("/residents/u/account", {"credits": 1}).refusal, (503, "storage_failed"))
        self.assertEqual(service.get("/residents/u/account")["credits"], 5)
        self.assertEqual(service.events(cursor, "npc_dialog_event"), [])
        self.assertNotIn("Still warm", json.dumps(owner.drain()))
        service.clear_the_disk()
        service.kill()
        self.assertEqual(self.serve().get("/residents/u/account")["goods"], {})

    def test_a_reload_with_a_bad_dialog_leaves_the_conversation_running(self):
        service = self.serve()
        press(service, "u", "npc_cy")
        baker = self.folder / "baker.json"
        baker.write_text(baker.read_text().replace('"to": "sold"', '"to": "slod"'))
        self.assertEqual(service.post("/reload").json["problems"][0]["code"], "unknown_node")
        self.assertEqual(pick(service, "u", 1, 1)["node"], "sold")
        checked = self.run_program("check", "baker.json")
        self.assertEqual(checked.returncode, 1)
        self.assertIn('did you mean "sold"', checked.stdout)

    def test_the_harbor_has_a_shop_and_a_watchman(self):
        service = self.serve(WORLD="harbor")
        self.assertEqual(press(service, "u", "simao")["choices"][0]["text"], "A coil of rope, please.")
        pick(service, "u", 1, 1, npc="simao")
        self.assertEqual(service.get("/residents/u/account")["goods"], {"rope": 1})
        self.assertIn("Halt", press(service, "u", "gaspar")["text"])


class Ledger(WithExamples):
    def test_a_backend_changes_an_account_all_or_nothing_and_once(self):
        service = self.serve()
        path = "/residents/u/account"
        for credits, buns, code in ((-6, 1, "funds"), (1, 3, "full"), (1, -1, "stock")):
            self.assertEqual(service.post(path, {"credits": credits, "goods": {"bun": buns}}).refusal, (409, code))
        for body in ({"credits": 0.5}, {"credits": 1e300}, {"goods": {"bun": None}}, {"goods": ["bun"]}, {"credit": 1}):
            self.assertEqual(service.post(path, body).refusal, (400, "invalid_request"), body)
        self.assertEqual(service.post(path, {"credits": 1}, token=token("u")).refusal, (403, "forbidden"))
        self.assertEqual(service.get(path, token=token("v")).refusal, (403, "forbidden"))
        for _ in range(2):
            gift = service.post(path, {"credits": 10, "goods": {"bun": 1}, "requestId": "gift"})
            self.assertEqual(gift["credits"], 15)
            service.call("DELETE", "/residents/u/memory", token=token("u"))
        self.assertEqual(service.get(path)["goods"], {"bun": 1})

    def test_export_and_only_a_backends_full_erase_cover_belongings(self):
        service = self.serve()
        user, cursor = "resident-zq7", service.cursor()
        path = f"/residents/{user}/memory"

        def held():
            export = service.get(path, token=token(user))
            return export["account"]["credits"], export["flags"], export["familiarWith"]

        press(service, user, "npc_cy")
        pick(service, user, 1, 1, requestId="r")
        press(service, user, "odo")
        service.post(f"/residents/{user}/account", {"credits": 1, "requestId": "gift"})
        self.assertEqual(service.call("DELETE", path + "?scope=all", token=token(user)).refusal, (403, "forbidden"))
        service.call("DELETE", path, token=token(user))
        self.assertEqual(held(), (3, {"buns_bought": 1}, ["npc_cy", "odo"]))
        self.assertEqual(service.call("DELETE", path + "?scope=all").status, 204)
        self.assertEqual(held(), (5, {}, []))
        self.assertNotIn(user, json.dumps(service.events(cursor)))
        self.assertNotIn(user.encode(), self.stored_bytes())


class Dream(WithExamples):
    def test_a_dream_file_is_a_world_whose_state_outlives_a_restart(self):
        service = self.serve(WORLD="watch.dream")
        service.time(advanceMs=10_000)
        view = service.get("/npcs/odo")
        self.assertEqual((view["mapId"], view["planSource"], round(view["x"])), ("main", "program", 240))
        self.assertEqual(service.get("/status")["npcCount"], 1)
        spoke = press(service, "u", "odo", requestId="r")
        self.assertEqual((spoke["text"], spoke["source"], spoke["targetUserId"]), ("Who goes there?", "program", "u"))
        self.assertEqual(press(service, "u", "odo", requestId="r").json, spoke.json)
        self.assertEqual(press(service, "u", "odo").status, 204)
        service.kill()
        service = self.serve(WORLD="watch.dream", at="15:00")
        self.assertEqual((service.action("odo")["title"], round(service.action("odo")["x"])), ("challenge", 240))
        service.time(advanceMs=7_000)
        self.assertEqual(press(service, "u", "odo")["text"], "Evening.")

    def test_the_documented_world_has_a_watchman_to_chat_with_and_a_clerk(self):
        (self.folder / "world.json").write_text(examples("dream.md", "jsonc")[0])
        model = self.model()
        service = self.serve(model)
        self.assertEqual(press(service, "u", "una")["text"], "Forms are on the left.")
        self.assertEqual(service.say("u", "odo", "Cold night?")["source"], "model")
        self.assertIn("Cold, and says so.", model.asked("dialogue")[0].prompt)
        self.assertEqual(service.action("odo")["activityKind"], "talk")
        errand = service.post("/npcs/odo/errands", {"locationId": "office", "title": "Report"})
        self.assertEqual(errand.refusal, (409, "conflict"))

    def test_a_press_that_does_not_wait_leaves_its_line_to_the_event(self):
        service = self.serve()
        cursor = service.cursor()
        self.assertEqual(press(service, "u", "odo", wait=False, private=True).status, 202)
        self.assertEqual([(event["text"], event["private"]) for event in service.events(cursor, "npc_spoke")],
                         [("Who goes there?", True)])

    def test_a_placement_chats_without_a_model(self):
        self.assertEqual(self.serve(WORLD="watch.dream").say("u", "odo", "Hello")["source"], "fallback")

    def test_check_counts_and_lists_what_is_not_run(self):
        checked = json.loads(self.run_program("check", "watch.dream", "--json").stdout)
        self.assertEqual(checked["counts"], {"behaviors": 1, "states": 3, "routes": 1, "npcs": 1, "members": 0,
                                             "instances": {}, "pieces": {}})
        self.assertEqual([(item["feature"], item["line"]) for item in checked["carried"]], [("material", 3)])
        self.assertIn("watch.dream:3: material", self.run_program("check", ".").stdout)
