"""From Godot scenes to a world, and checking a world against them."""

import json
import math
import re
import shutil

from godot_project import GodotCase, project, run
from rig import PROGRAM, ROOT

DEMO = [f"demo/maps/{name}.tscn" for name in ("port", "upper_town", "lantern")]


def distance_to(polygon, x, y):
    inside, nearest = False, math.inf
    for (ax, ay), (bx, by) in zip(polygon, polygon[1:] + polygon[:1]):
        inside ^= (ay > y) != (by > y) and x < ax + (y - ay) * (bx - ax) / (by - ay)
        share = ((x - ax) * (bx - ax) + (y - ay) * (by - ay)) / ((bx - ax) ** 2 + (by - ay) ** 2 or 1)
        share = min(1, max(0, share))
        nearest = min(nearest, math.dist((x, y), (ax + share * (bx - ax), ay + share * (by - ay))))
    return 0 if inside else nearest


class Export(GodotCase):
    def setUp(self):
        super().setUp()
        self.town = self.folder / "$(my) `town` \"1\""

    def command(self, name, *scenes, status=0, program=PROGRAM):
        words = [name, f"--world={self.town}", f"--program={program}", *scenes]
        done = run(project(), "--script", "addons/world_npc/cli.gd", "--", *words)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done.stdout

    def world(self):
        return json.loads(re.sub(r"(?m)^\s*//.*$", "", (self.town / "world.json").read_text()))

    def edited(self, scene, old, new):
        text = (project() / scene).read_text()
        self.assertIn(old, text)
        copy = self.folder / scene.split("/")[-1]
        copy.write_text(text.replace(old, new))
        return copy

    def test_the_walls_are_where_godots_own_physics_has_them(self):
        scene = self.folder / "Yard.tscn"
        probes = json.loads(run(project(), "--script", "walls.gd", "--", scene).stdout.splitlines()[-1])
        self.command("export", scene)
        (yard,) = self.world()["maps"]
        wrong = []
        for x, y, touches in probes:
            gap = min(distance_to(obstacle["polygon"], x, y) for obstacle in yard["obstacles"]) - 6
            if abs(gap) > 0.3 and touches != (gap < 0):
                wrong.append((x, y, touches))
        self.assertEqual(wrong, [])
        self.assertGreater(sum(touches for _, _, touches in probes), 500)
        self.assertEqual(yard["id"], "yard")
        (spot,) = (node for node in yard["nodes"] if node["id"] in self.world()["locations"][0]["nodes"])
        self.assertEqual((spot["x"], spot["y"]), (-48, -64))
        self.assertIn('"TileMapLayer (-2, 2) to (1, 2)"', (self.town / "godot-maps/yard.tmj").read_text())

    def test_the_demo_exports_to_a_town_whose_people_use_its_doors(self):
        self.command("export")
        self.assertIn("locations 23", self.command("check"))
        self.assertEqual((len(self.world()["npcs"]), len(self.world()["portals"])), (14, 2))
        day = self.run_program("simulate", "--world", self.town, "--start-time", "2026-03-05T06:00", "--days", 1)
        events = map(json.loads, day.stdout.splitlines())
        entered = {event["mapId"] for event in events if event["type"] == "npc_entered"}
        self.assertEqual(entered, {"port", "upper_town", "lantern"})

    def test_a_wall_on_a_lane_is_named_and_an_export_goes_round_it_and_keeps_the_rest(self):
        shutil.copytree(ROOT / "config/towns/harbor", self.town)
        before = self.world()
        self.assertIn("is sound", self.command("check", *DEMO))
        shed = '[node name="Timber Shed" type="StaticBody2D" parent="Walls"]'
        # Its side is then 11 pixels from the lane: clear of a point, and not of the widest NPC.
        moved = self.edited(DEMO[0], shed, shed + "\nposition = Vector2(49, 0)")
        report = self.command("check", moved, status=1)
        self.assertIn('the edge from "rope_east" to "quay_east" touches the wall "Walls/Timber Shed/Shape"', report)
        self.assertIn("or export again", report)
        self.assertEqual(re.findall(r"(.*): error:", report), [str(moved)])
        self.assertEqual(self.world(), before)

        self.command("export", moved, *DEMO[1:])
        self.command("check", moved)
        after = self.world()
        for key in before.keys() - {"maps", "portals", "locations"}:
            self.assertEqual(after[key], before[key])
        self.assertEqual([place["id"] for place in after["locations"]], [place["id"] for place in before["locations"]])
        self.assertIn("// What each resident starts with", (self.town / "world.json").read_text())

    def test_the_editor_knows_each_nodes_base_and_so_offers_it(self):
        classes = (project() / ".godot/global_script_class_cache.cfg").read_text()
        self.assertIn("WorldNpcPlace", classes)
        self.assertNotIn('"base": &""', classes)

    def test_advice_is_in_godots_words(self):
        report = self.command("export", *DEMO[:2], self.edited(DEMO[2], "area =", "collision_mask = 2\narea ="))
        self.assertIn("hint: add a StaticBody2D", report)
        self.assertNotIn("Collisions", report)
        renamed = self.edited(DEMO[0], "area =", 'map_id = "dock"\narea =')
        self.assertIn("map id, or export first", self.command("check", renamed, status=1))

    def test_mistakes_are_named(self):
        self.assertIn("no scene", self.command("export", "nothing.tscn", status=1))
        self.assertIn("needs one WorldNpcMap", self.command("export", "demo/figure.tscn", status=1))
        self.assertIn("no other has", self.command("export", DEMO[0], DEMO[0], status=1))
        for map_id, message in (("../up", "map id"), ("Big Port", "lower-case")):
            scene = self.edited(DEMO[0], "area =", f'map_id = "{map_id}"\narea =')
            self.assertIn(message, self.command("export", scene, status=1))
        self.assertFalse(self.town.exists())
        self.assertIn("could not be run", self.command("export", DEMO[0], status=1, program="/nowhere/world-npc"))
        self.command("import", DEMO[0], status=2)
