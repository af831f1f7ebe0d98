"""`check --map`: a world against the walls of a Tiled map."""

import json

from rig import Case


class CheckMap(Case):
    def check(self, *walls, name="map_green"):
        layer = {"type": "objectgroup", "name": "Collisions", "objects": [*walls]}
        size = {"width": 60, "height": 40, "tilewidth": 32, "tileheight": 32}
        (self.folder / f"{name}.tmj").write_text(json.dumps({"layers": [layer], **size}))
        done = self.run_program("check", ".", "--map", f"{name}.tmj", "--json")
        report = json.loads(done.stdout)
        self.assertEqual((done.returncode, report["ok"]), (1, False) if report["problems"] else (0, True))
        return [problem["message"] for problem in report["problems"]]

    def test_a_wall_is_named_once_it_is_within_the_widest_footprint_allowed_there(self):
        cart = {"name": "Cart", "x": 400, "width": 50, "height": 20}
        self.assertEqual(self.check(cart | {"y": 12}), [])
        touch = 'the edge from "n_hut_a" to "n_cross" touches the wall "Cart", with a corner at [400, 11]'
        self.assertEqual(self.check(cart | {"y": 11}, name="The Green"), [touch])

        stool = {"x": 80, "y": 60, "width": 20, "height": 20}
        self.edit_world(('"radius": 10', '"radius": 20'))
        self.assertEqual(self.check(stool, name="map_inn"), [])
        self.edit_world(('"role": "Miller"', '"radius": 20'))
        spot = 'the spot "n_table_b" of "Otter Inn" touches the wall with a corner at [80, 60]'
        self.assertIn(spot, self.check(stool, name="map_inn"))

    def test_a_map_that_the_world_lacks_is_an_error(self):
        self.assertEqual(self.check({"width": 1, "height": 1}, name="moon"), ['the world has no map "moon"'])
