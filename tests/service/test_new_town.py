"""`init` and `import-tiled`, and the documents that describe world files."""

import base64
import gzip
import json
import re
import struct
import zlib

from rig import HAMLET, ROOT, Case

# Two rooms and a gap between them.
ROWS = ["############", "#....#.....#", "#....#.....#", "#..........#", "#....#.....#", "############"]
FLIPPED = 0xA0000000
MARKS = [
    {
        "type": "Place",
        "name": "Old Forge",
        "x": 192,
        "y": 32,
        "width": 160,
        "height": 128,
        "tags": "work",
        "open": "8:00-18:00",
    },
    {"type": "npc", "name": "Tam", "x": 60, "y": 60, "work": "old forge"},
    {"type": "door", "name": "Hatch", "x": 48, "y": 144},
    {"type": "monster", "name": "Slime", "x": 100, "y": 100},
]
OWN = ("type", "name", "x", "y", "width", "height")


def tiles(rows, floor=0):
    return [2 | FLIPPED if cell == "#" else floor for row in rows for cell in row]


def packed(numbers, compress=bytes):
    return base64.b64encode(compress(struct.pack(f"<{len(numbers)}I", *numbers))).decode()


def tile_layer(name, data, **more):
    return {"type": "tilelayer", "name": name, "width": 12, "height": 6, "data": data, **more}


def json_map(*layers, marks=MARKS, **more):
    objects = [
        {key: value for key, value in mark.items() if key in OWN}
        | {"properties": [{"name": key, "value": value} for key, value in mark.items() if key not in OWN]}
        for mark in marks
    ]
    return json.dumps(
        {
            "orientation": "orthogonal",
            "width": 12,
            "height": 6,
            "tilewidth": 32,
            "tileheight": 32,
            "layers": [*layers, {"type": "objectgroup", "name": "Marks", "objects": objects}],
            **more,
        }
    )


def tmx_map(data, layer="Collisions", tileset=""):
    objects = "".join(
        "<object "
        + " ".join(f'{key}="{value}"' for key, value in mark.items() if key in OWN)
        + "><properties>"
        + "".join(f'<property name="{key}" value="{value}"/>' for key, value in mark.items() if key not in OWN)
        + "</properties></object>"
        for mark in MARKS
    )
    return (
        f'<?xml version="1.0"?>\r\n<map orientation="orthogonal" width="12" height="6" tilewidth="32" tileheight="32">'
        f'{tileset}<group name="g"><layer name="{layer}" width="12" height="6">{data}</layer></group>'
        f"<objectgroup>{objects}</objectgroup></map>"
    )


def parse(text):
    return json.loads(re.sub(r'"(?:\\.|[^"\\])*"|//[^\n]*', lambda found: found[0] if found[0][0] == '"' else "", text))


PLAIN = json_map(tile_layer("Walls", tiles(ROWS)))


class ImportTiled(Case):
    def run_import(self, text, *words, name="yard.map", fresh=True):
        world = self.folder / "town" / "world.json"
        if fresh:
            world.unlink(missing_ok=True)
        (self.folder / name).write_text(text)
        self.result = self.run_program("import-tiled", name, *words, "--out", "town")
        return world.read_text() if self.result.returncode == 0 else None

    def places_visited(self):
        events = self.run_program("simulate", "--world", "town", "--start-time", "2026-03-05", "--days", 3).stdout
        return {json.loads(line).get("action", {}).get("locationId") for line in events.splitlines()} - {None}

    def test_every_way_to_save_a_map_gives_the_same_town(self):
        expected = self.run_import(PLAIN)
        self.assertEqual(self.places_visited(), {"loc_tams_home", "loc_old_forge"})
        self.assertLess(len(parse(expected)["maps"][0]["nodes"]), 20)
        walls, ground = tiles(ROWS), tiles(ROWS, floor=1)
        (self.folder / "set.tsx").write_text(
            '<tileset><tile id="1"><properties><property name="Collides" value="true"/></properties></tile></tileset>'
        )
        chunk = {"x": 0, "y": 0, "width": 12, "height": 6, "data": walls}
        for number, (text, *words) in enumerate(
            [
                [tmx_map(f'<data encoding="csv">\n{",".join(map(str, walls))}\n</data>')],
                [tmx_map("<data>" + "".join(f'<tile gid="{tile}"/>' for tile in walls) + "</data>")],
                [tmx_map(f'<data encoding="base64">\n {packed(walls)}\n</data>')],
                [tmx_map(f'<data encoding="base64" compression="gzip">{packed(walls, gzip.compress)}</data>')],
                [
                    tmx_map(
                        f'<data encoding="base64">{packed(ground)}</data>',
                        "Ground",
                        '<tileset firstgid="1" source="set.tsx"/>',
                    )
                ],
                [
                    json_map(
                        tile_layer("collision", packed(walls, zlib.compress), encoding="base64", compression="zlib"),
                        tile_layer("Wall", ground),
                    )
                ],
                [
                    json_map(
                        tile_layer("Ground", ground),
                        tilesets=[{"firstgid": 1, "tileproperties": {"1": {"collides": True}}}],
                    )
                ],
                [json_map({"type": "tilelayer", "name": "Walls", "chunks": [chunk]}, infinite=True, width=1)],
                [json_map(tile_layer("Mauern", walls)), "--walls", "mauern"],
            ]
        ):
            self.assertEqual(self.run_import(text, *words), expected, (number, self.result.stderr))

    def test_walls_may_be_objects_and_doors_join_maps(self):
        shapes = [
            {"x": 160, "y": 0, "width": 32, "height": 60, "rotation": 20},
            {"x": 250, "y": 60, "width": 40, "height": 30, "ellipse": True},
            {"x": 100, "y": 100, "polyline": [{"x": 0, "y": 0}, {"x": 0, "y": 92}]},
        ]
        marks = [MARKS[2], {"type": "place", "name": "Cellar", "x": 330, "y": 150, "tags": "food, social"}]
        (self.folder / "cellar.tmj").write_text(
            json_map({"type": "objectgroup", "name": "Collisions", "objects": shapes}, marks=marks)
        )
        world = parse(self.run_import(PLAIN, "cellar.tmj"))
        self.assertEqual((len(world["maps"][1]["obstacles"]), len(world["portals"])), (3, 1))
        self.assertIn("loc_cellar", self.places_visited())

    def test_a_map_with_no_marks_is_sound_and_says_what_to_add(self):
        self.run_import(json_map(tile_layer("Walls", tiles(ROWS)), marks=[]))
        self.assertRegex(self.result.stdout, r'(?s)"place".*"npc"')
        self.assertEqual(
            self.run_program("simulate", "--world", "town", "--start-time", "2026-03-05", "--days", 2).returncode, 0
        )

    def test_importing_again_keeps_what_the_author_wrote(self):
        first = self.run_import(PLAIN)
        self.assertEqual(self.run_import(PLAIN, fresh=False), first)
        own = [
            '/* my "note" ] */',
            '"name": "Tam", "personality": "Gruff.",',
            '{"id": "nook", "name": "Nook", "tags": ["social"], "nodes": ["mine"]},',
        ]
        edited = first.replace('"name": "Tam",', own[1]).replace('"locations": [', f'"locations": [{own[0]}{own[2]}')
        edited = edited.replace('"nodes": [\n', '"nodes": [{"id": "mine", "x": 121, "y": 113},\n').replace(
            '"edges": [\n', '"edges": [ // "x\n'
        )
        (self.folder / "town" / "world.json").write_text(edited)
        moved_gap = [ROWS[0], ROWS[3], *ROWS[1:3], *ROWS[4:]]
        again = self.run_import(json_map(tile_layer("Walls", tiles(moved_gap))), fresh=False)
        self.assertEqual([part in again for part in [*own, '{"id": "mine", "x": 121, "y": 113}']], [True] * 4)
        self.assertEqual(self.places_visited(), {"loc_tams_home", "loc_old_forge", "nook"})
        self.assertEqual((self.folder / "town" / "world.json.bak").read_text(), edited)

    def test_what_cannot_be_read_is_refused_by_name_and_nothing_is_written(self):
        bomb = tile_layer("Walls", packed([0] * 1_000_000, zlib.compress), encoding="base64", compression="zlib")
        for text, says in (
            (json_map(orientation="isometric"), "isometric"),
            ("<map>\n<layer></map>", "yard.map:2"),
            ("{}", "not a Tiled map"),
            (json_map(bomb | {"compression": "lzma"}), "lzma"),
            (json_map(bomb | {"compression": "zstd"}), "damaged"),
            (json_map(bomb), "too long"),
            (json_map(tile_layer("Walls", [1])), "needs 72"),
            (json_map(width="12"), "width is not a number"),
            (json_map(width=1e9), "1,048,576"),
            (json_map(tile_layer("Walls", [1] * 72)), "nowhere to stand"),
            ("<map>" + "<group>" * 99 + "</group>" * 99 + "</map>", "nested"),
        ):
            self.assertIsNone(self.run_import(text))
            self.assertEqual((self.result.returncode, says in self.result.stderr), (1, True), self.result.stderr)
            self.assertFalse((self.folder / "town").exists())


class Init(Case):
    def test_it_writes_a_town_that_runs_and_never_writes_over_one(self):
        self.assertEqual([self.run_program("init", "new/town").returncode for _ in range(2)], [0, 1])
        self.assertEqual(json.loads(self.run_program("check", "new/town", "--json").stdout)["problems"], [])
        self.assertEqual(self.serve(WORLD="new/town").get("/status")["npcCount"], 3)

    def test_each_town_has_its_folders_name_as_its_id(self):
        for folder, world_id in (("my-town", "my-town"), ('Old "Port"/', "old-port"), ("港", "港")):
            self.run_program("init", folder)
            self.assertEqual(self.serve(WORLD=folder, PERSISTENCE="off").get("/status")["worldId"], world_id)

    def test_the_schema_knows_every_key_of_the_example_worlds(self):
        schema = json.loads((ROOT / "service" / "documents" / "world.schema.json").read_text())

        def visit(value, rule):
            rule = schema["$defs"][rule["$ref"].split("/")[-1]] if "$ref" in rule else rule
            for item in value if "items" in rule else []:
                visit(item, rule["items"])
            if "properties" in rule:
                self.assertTrue(set(rule.get("required", [])) <= set(value) <= set(rule["properties"]), list(value))
                for key, member in value.items():
                    visit(member, rule["properties"][key])

        for file in [
            HAMLET,
            ROOT / "service" / "documents" / "starter-world.json",
            *ROOT.glob("config/towns/*/world.json"),
        ]:
            visit(parse(file.read_text()), schema)

    def test_the_manuals_example_world_is_sound(self):
        (self.folder / "world.json").write_text(
            re.search(r"(?s)```jsonc\n(.*?)```", (ROOT / "docs" / "world-file.md").read_text())[1]
        )
        self.assertEqual(json.loads(self.run_program("check", ".", "--json").stdout)["problems"], [])
