"""NPCs and blocks that the game adds, changes and removes."""

import json

from rig import MINUTE, Case

EVE = {
    "name": "Eve",
    "role": "Tanner",
    "home": "loc_hut",
    "relations": [{"npcId": "npc_ada", "kind": "sister", "liking": 50}],
    "routine": [{"start": "08:00", "end": "18:00", "location": "loc_well", "kind": "work"}],
}


def ids(service):
    return [npc["npcId"] for npc in service.get("/npcs")["npcs"]]


class Npcs(Case):
    def test_edits_are_stored_and_win_over_the_files(self):
        model = self.model()
        service = self.serve(model)
        cursor = service.cursor()
        self.assertEqual(service.call("PUT", "/npcs/npc_eve", EVE).json, {"ok": True, "problems": []})
        service.call("PUT", "/npcs/npc_cy", {"name": "Cyril", "home": "loc_gate", "stationary": True})
        self.assertEqual(service.call("DELETE", "/npcs/npc_bo").status, 204)
        moves = [(e["type"], e.get("npcId") or e["npc"]["npcId"]) for e in service.events(cursor) if "reason" in e]
        self.assertEqual(
            moves,
            [("npc_entered", "npc_eve"), ("npc_left", "npc_cy"), ("npc_entered", "npc_cy"), ("npc_left", "npc_bo")],
        )
        self.edit_world(('"Cy"', '"Cyrus"'), ('"Ada"', '"Adelaide"'))
        for step in ("live", "reloaded", "restarted"):
            self.assertEqual(ids(service), ["npc_ada", "npc_cy", "npc_di", "npc_eve"], step)
            self.assertEqual((service.get("/npcs")["total"], service.get("/npcs/npc_cy")["name"]), (4, "Cyril"))
            self.assertEqual(service.get("/npcs/npc_eve/mind")["relations"][0]["kind"], "sister")
            service.say("kim", "npc_cy", "Who lives here?")
            self.assertIn("Tanner", model.asked("dialogue")[-1].prompt)
            self.assertNotIn("Idler", model.asked("dialogue")[-1].prompt)
            for method, path in (("GET", ""), ("DELETE", ""), ("GET", "/plan")):
                self.assertEqual(service.call(method, "/npcs/npc_bo" + path).refusal, (404, "not_found"))
            if step == "live":
                service.post("/reload")
            else:
                service.kill()
                service = self.serve(model)
        self.assertEqual(service.get("/npcs/npc_ada")["name"], "Adelaide")
        service.call("PUT", "/npcs/npc_bo", {"name": "Bo", "home": "loc_inn"})
        self.assertEqual(ids(service), ["npc_ada", "npc_bo", "npc_cy", "npc_di", "npc_eve"])

    def test_npcs_can_come_and_go_without_end(self):
        service = self.serve(PERSISTENCE="off")
        before = service.get("/npcs").json
        for number in range(1001):
            service.call("PUT", f"/npcs/guest{number}", {"name": "Guest", "home": "loc_inn"})
            service.call("DELETE", f"/npcs/guest{number}")
        self.assertEqual(service.get("/npcs?limit=4")["next"], None)
        self.assertEqual(service.action("npc_ada"), before["npcs"][0]["activeAction"])

    def test_a_bad_npc_is_refused_with_its_cause(self):
        service = self.serve()
        for change, cause in [
            ({"home": "loc_hutt"}, '"loc_hut"'),
            ({"name": None}, '"name"'),
            ({"id": "other"}, "path"),
            ({"rol": "x"}, '"role"'),
            ({"relations": [{"npcId": "nobody"}]}, "nobody"),
            ({"maps": ["map_inn"]}, "cannot reach"),
            ({"radius": 150}, "obstacle"),
            ({"home": "loc_gate", "spot": "n_gate"}, "npc_cy"),
            ({"dialog": "../../etc/passwd"}, "folder"),
        ]:
            answer = service.call("PUT", "/npcs/npc_eve", EVE | change)
            self.assertEqual(answer.refusal, (400, "invalid_request"), change)
            self.assertIn(cause, answer.json["error"]["message"])
        self.assertEqual(len(ids(service)), 4)

    def test_a_new_npc_may_have_a_dialog_and_one_that_the_files_leave_no_room_for_waits(self):
        nodes = {"hello": {"line": "Hides for sale.", "end": True}}
        (self.folder / "tanner.json").write_text(json.dumps({"format": 1, "start": "hello", "nodes": nodes}))
        service = self.serve()
        service.call("PUT", "/npcs/npc_eve", EVE | {"dialog": "tanner.json"})
        shown = service.post("/npcs/npc_eve/interact", {"userId": "kim", "presence": service.beside("npc_eve")})
        self.assertIn("Hides for sale.", shown.text)
        (self.folder / "tanner.json").rename(self.folder / "away")
        self.assertEqual([problem["code"] for problem in service.post("/reload")["problems"]], ["stale_edit"])
        self.assertNotIn("npc_eve", ids(service))
        (self.folder / "away").rename(self.folder / "tanner.json")
        service.post("/reload")
        self.assertIn("npc_eve", ids(service))


class Blocks(Case):
    def test_a_block_is_listed_stored_and_lifted(self):
        service = self.serve()
        polygon = [[890, -200], [910, -200], [900, -220]]
        self.assertEqual(service.call("PUT", "/maps/map_green/blocks/tree", {"polygon": polygon}).status, 204)
        service.kill()
        service = self.serve()
        self.assertEqual(service.get("/maps/map_green/blocks")["blocks"], [{"id": "tree", "polygon": polygon}])
        self.assertEqual(
            service.post("/npcs/npc_ada/errands", {"title": "Out", "locationId": "loc_inn"}).refusal[1], "unreachable"
        )
        self.assertNotIn("loc_inn", service.get("/npcs/npc_ada/plan").text)
        self.assertEqual([service.call("DELETE", "/maps/map_green/blocks/tree").status for _ in range(2)], [204, 404])
        service.time(advanceMs=185 * MINUTE)
        self.assertEqual(service.action("npc_ada")["locationId"], "loc_inn")
        for path, body, status in [
            ("map_green", polygon[:2], 400),
            ("map_green", ["x"] * 3, 400),
            ("nowhere", polygon, 404),
        ]:
            self.assertEqual(service.call("PUT", f"/maps/{path}/blocks/b", {"polygon": body}).status, status)
