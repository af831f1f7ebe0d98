"""`import-tiled` reads a map as Tiled draws it, and keeps different names apart."""

import json
import os
import shutil

from rig import ROOT, Case
from test_new_town import parse

FIXTURES = ROOT / "tests" / "fixtures" / "tiled"
ACROSS, DOWN, DIAGONAL = 0x80000000, 0x40000000, 0x20000000
TRUNK = {"objects": [{"x": 8, "y": 64, "width": 16, "height": 32}, {"x": 5, "y": 5, "point": True}]}


def properties(**values):
    """A value that is a dict gives its own type."""
    return [{"name": name} | (value if isinstance(value, dict) else {"value": value}) for name, value in values.items()]


def link(number):
    return {"type": "object", "value": number}


def tileset(width=32, height=32, tile=None, **more):
    """Its tile 1 is a wall, unless `tile` says otherwise."""
    tiles = [{"id": 0, "properties": properties(solid=True)} | (tile or {})]
    return {"firstgid": 1, "tilewidth": width, "tileheight": height, "tiles": tiles, **more}


def one_tile(gid=1, name="Things", **more):
    """In the cell from 160 to 192 each way."""
    return {"name": name, "width": 10, "height": 10, "data": [gid * (at == 55) for at in range(100)], **more}


def objects(*items, name="Things", **more):
    return {"name": name, "objects": [{"id": number} | item for number, item in enumerate(items, 1)], **more}


def mark(kind, name, x=48, y=48, **values):
    return {"type": kind, "name": name, "x": x, "y": y, "properties": properties(**values)}


def walls(world):
    """Each as left, right, top and bottom."""
    polygons = [list(zip(*obstacle["polygon"])) for obstacle in world["maps"][0]["obstacles"]]
    return sorted((min(xs), max(xs), min(ys), max(ys)) for xs, ys in polygons)


def ids(entries):
    return {entry["name"]: entry["id"] for entry in entries}


def portals(world):
    return [sorted([portal["from"], portal["to"]]) for portal in world["portals"]]


class TiledCase(Case):
    def write(self, name, content):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(content if isinstance(content, str) else json.dumps(content, indent=1))
        return name

    def draw(self, *layers, name="yard.tmj", tiles=None, **more):
        grid = {"width": 10, "height": 10, "tilewidth": 32, "tileheight": 32}
        return self.write(name, grid | {"layers": layers, "tilesets": [tiles] if tiles else []} | more)

    def again(self, *words):
        self.result = self.run_program("import-tiled", *words, "--out", "town")
        self.assertEqual(self.result.returncode, 0, self.result.stderr)
        return parse((self.folder / "town" / "world.json").read_text())

    def fresh(self, *words):
        shutil.rmtree(self.folder / "town", ignore_errors=True)
        return self.again(*words)

    def refused(self, name, pattern):
        result = self.run_program("import-tiled", name, "--out", "refused")
        self.assertEqual((result.returncode, (self.folder / "refused").exists()), (1, False), result.stderr)
        self.assertRegex(result.stderr, pattern)


class SavedMaps(TiledCase):
    def each_format(self, name):
        return [self.fresh(FIXTURES / f"{name}.{ending}") for ending in ("tmx", "tmj")]

    def test_walls(self):
        for name, expected in {
            "alignment": [(160, 224, 160, 224)],
            "big_tile": [(96, 192, 96, 192)],
            "template": [(160, 224, 160, 224)],
            "unused_marked_tile": [(160, 192, 0, 256)],
            "group_property": [(160, 192, 160, 192)],
            "text_label": [],
            "zstd": [(160, 192, 160, 192)],
            "infinite_empty_layer": [],
        }.items():
            with self.subTest(name):
                self.assertEqual([walls(world) for world in self.each_format(name)], [expected] * 2)

    def test_an_object_inherits_from_its_tile(self):
        for world in self.each_format("typed_tile"):
            self.assertEqual([(npc["name"], npc["role"]) for npc in world["npcs"]], [("Mara", "Baker")])

    def test_an_object_inherits_from_its_template(self):
        for world in self.each_format("template"):
            self.assertEqual(world["npcs"], [{"id": "baker", "name": "Baker", "home": "loc_yard"}])

    def test_object_properties_join_doors_and_give_homes(self):
        for world in self.each_format("object_link"):
            self.assertEqual(portals(world), [["object_link_door_east_gate", "object_link_door_west_gate"]])
            self.assertEqual(world["npcs"][0]["home"], "loc_yard")

    def test_a_list_gives_tags(self):
        for world in self.each_format("list_property"):
            self.assertEqual(world["locations"][0]["tags"], ["food", "social"])


class Shapes(TiledCase):
    def check(self, cases):
        for why, layer, tiles, expected in cases:
            with self.subTest(why):
                self.assertEqual(walls(self.fresh(self.draw(layer, tiles=tiles))), [expected])

    def test_tiles_on_a_layer(self):
        tree = tileset(64, 96, {"objectgroup": TRUNK})
        unmarked_tree = tileset(64, 96, {"objectgroup": TRUNK, "properties": []})
        grouped = {"offsetx": 5, "layers": [one_tile(offsetx=2, offsety=-3)]}
        fitted = tileset(64, 64, tilerendersize="grid", tileoffset={"x": 8})
        self.check(
            [
                ("offsets add up", grouped, tileset(), (167, 199, 157, 189)),
                ("a tile offset", one_tile(), tileset(tileoffset={"x": -4, "y": 16}), (156, 188, 176, 208)),
                ("a large tile, turned", one_tile(1 | DIAGONAL), tileset(32, 96), (160, 256, 160, 192)),
                ("a shape", one_tile(), tree, (168, 184, 160, 192)),
                ("a shape alone", one_tile(), unmarked_tree, (168, 184, 160, 192)),
                ("across", one_tile(1 | ACROSS), tree, (200, 216, 160, 192)),
                ("down", one_tile(1 | DOWN), tree, (168, 184, 96, 128)),
                ("a quarter turn", one_tile(1 | DIAGONAL | ACROSS), tree, (160, 192, 136, 152)),
                (
                    "its own image",
                    one_tile(),
                    tileset(96, 96, {"imagewidth": 64, "imageheight": 40}),
                    (160, 224, 152, 192),
                ),
                ("drawn at the grid's size", one_tile(), fitted, (164, 196, 160, 192)),
            ]
        )

    def test_tile_objects(self):
        def crate(**more):
            return objects({"gid": 1, "x": 160, "y": 160, "width": 64, "height": 32} | more)

        tree = tileset(64, 96, {"objectgroup": TRUNK})
        self.check(
            [
                ("centred", crate(), tileset(objectalignment="center"), (128, 192, 144, 176)),
                ("top right", crate(), tileset(objectalignment="topright"), (96, 160, 160, 192)),
                ("turned", crate(rotation=90), tileset(objectalignment="top"), (128, 160, 128, 192)),
                ("a scaled offset", crate(), tileset(tileoffset={"x": 4, "y": 4}), (168, 232, 132, 164)),
                ("not stretched", crate(), tileset(fillmode="preserve-aspect-fit"), (176, 208, 128, 160)),
                ("no size of its own", crate(width=0, height=0), tileset(64, 48), (160, 224, 112, 160)),
                ("a scaled, flipped shape", crate(gid=1 | ACROSS, width=32, height=48), tree, (180, 188, 144, 160)),
            ]
        )

    def test_tmx_gives_offsets_images_and_capsules(self):
        world = self.fresh(
            self.write(
                "yard.tmx",
                """<map width="10" height="10" tilewidth="32" tileheight="32">
                <tileset firstgid="1" tilewidth="96" tileheight="96"><tileoffset x="3" y="-2"/>
                 <tile id="0"><image source="hut.png" width="64" height="40"/></tile></tileset>
                <objectgroup name="Collisions"><object gid="1" x="160" y="160"/>
                 <object x="20" y="200" width="100" height="40"><capsule/></object></objectgroup></map>""",
            )
        )
        self.assertEqual(walls(world), [(20, 120, 200, 240), (163, 227, 118, 158)])
        self.assertNotIn([20, 200], world["maps"][0]["obstacles"][1]["polygon"])

    def test_an_empty_collision_layer_hides_no_other_walls(self):
        world = self.fresh(self.draw(one_tile(0, "Collisions"), one_tile(name="Walls")))
        self.assertEqual(walls(world), [(160, 192, 160, 192)])

    def test_an_endless_map_reaches_its_marks_and_its_shifted_chunks(self):
        chunk = {"x": 0, "y": 0, "width": 2, "height": 2, "data": [1, 0, 0, 0]}
        shifted = {"name": "Collisions", "offsetx": 320, "chunks": [chunk]}
        empty = {"name": "Solid", "width": 10, "height": 10, "data": []}
        world = self.fresh(self.draw(shifted, empty, objects(mark("place", "Camp", -400, -400)), infinite=True))
        self.assertEqual((walls(world), ids(world["locations"])), ([(320, 352, 0, 32)], {"Camp": "loc_camp"}))


class Inheritance(TiledCase):
    def test_the_nearest_value_wins(self):
        members = properties(role="Class", personality="Class", stationary=True, speed=50, radius=0, home=link(0))
        self.write("game.tiled-project", {"propertyTypes": [{"name": "npc", "type": "class", "members": members}]})
        tile = {"type": "npc", "properties": properties(role="Tile", personality="Tile", speed=60)}
        self.write("art/people.tsj", tileset(tile=tile))
        self.write(
            "art/stock/cook.tx",
            """<template><tileset firstgid="7" source="../people.tsj"/><object name="Cook" gid="7"><properties>
            <property name="role" value="Template"/><property name="personality">Template</property>
            </properties></object></template>""",
        )
        cook = {"template": "../art/stock/cook.tx", "x": 64, "y": 64}
        ada = cook | {"name": "Ada", "x": 200, "properties": properties(role="Own", stationary=False)}
        world = self.fresh(self.draw(objects(cook, ada, cook | {"type": "statue"}), name="maps/yard.tmj"))
        same = {"personality": "Template", "speed": 60}
        self.assertEqual(
            world["npcs"],
            [
                {"id": "cook", "name": "Cook", "home": "loc_cooks_home", "role": "Template", "stationary": True} | same,
                {"id": "ada", "name": "Ada", "home": "loc_adas_home", "role": "Own", "stationary": False} | same,
            ],
        )

    def test_an_instance_overrides_its_templates_size_turn_and_shape(self):
        self.write("bar.tj", {"object": {"width": 64, "height": 16, "rotation": 90}})
        bar = {"template": "bar.tj", "x": 160, "y": 160}
        corners = [{"x": 0, "y": 0}, {"x": 8, "y": 0}, {"x": 0, "y": 9}]
        for change, expected in [
            ({}, (144, 160, 160, 224)),
            ({"rotation": 0}, (160, 224, 160, 176)),
            ({"width": 10, "height": 20}, (140, 160, 160, 170)),
            ({"polygon": corners}, (151, 160, 160, 168)),
        ]:
            self.assertEqual(walls(self.fresh(self.draw(objects(bar | change, name="Collisions")))), [expected])

    def test_a_wall_property_can_be_switched_off_again(self):
        off = {"properties": properties(solid=False)}
        crates = objects({"gid": 1, "x": 32, "y": 64}, {"gid": 1, "x": 96, "y": 64} | off)
        group = {"properties": properties(solid=True), "layers": [one_tile(2) | off, one_tile(2, offsetx=64)]}
        world = self.fresh(self.draw(crates, group, tiles=tileset()))
        self.assertEqual(walls(world), [(32, 64, 32, 64), (224, 256, 160, 192)])

    def test_classes_make_walls_and_enums_give_names(self):
        tags = {"name": "Tags", "type": "enum", "values": ["work", "food", "social"], "valuesAsFlags": True}
        self.write("game.tiled-project", {"propertyTypes": [tags], "objectTypesFile": "types.xml"})
        self.write(
            "types.xml",
            '<objecttypes><objecttype name="Rock"><property name="solid" type="bool" default="true"/>'
            "</objecttype></objecttypes>",
        )
        inn = mark("place", "Inn", tags={"type": "int", "propertytype": "Tags", "value": 6})
        rock = {"type": "Rock", "x": 250, "y": 10, "width": 10, "height": 10}
        tiles = tileset(tile={"class": "Rock", "properties": []})
        scree = one_tile(2, offsety=64) | {"class": "Rock"}
        world = self.fresh(self.draw(one_tile(), scree, objects(inn, rock), tiles=tiles))
        self.assertEqual(walls(world), [(160, 192, 160, 192), (160, 192, 224, 256), (250, 260, 10, 20)])
        self.assertEqual(world["locations"][0]["tags"], ["food", "social"])

    def test_linked_doors_need_no_names_of_their_own(self):
        doors = [mark("door", name, 40 * n, to=link(n + 1)) for n, name in ((1, "Gate"), (3, ""))]
        layer = objects(doors[0], mark("door", "Gate", 280), doors[1], mark("door", "", 280, 280))
        self.assertEqual(
            portals(self.fresh(self.draw(layer))),
            [["yard_door_gate", "yard_door_gate_2"], ["yard_door_3", "yard_door_4"]],
        )


class Refusals(TiledCase):
    def uses(self, template):
        return self.write(
            "yard.tmx",
            '<map width="10" height="10" tilewidth="32" tileheight="32">\n<objectgroup>\n'
            f'<object template="{template}"/></objectgroup></map>',
        )

    def test_a_template_is_read_under_the_limits_of_a_map(self):
        os.mkfifo(self.folder / "pipe.tx")
        with open(self.folder / "huge.tx", "wb") as huge:
            huge.truncate(257 << 20)
        nested = "<item>" * 30 + "</item>" * 30
        self.write(
            "deep.tx", f"<template><object><properties><property>{nested}</property></properties></object></template>"
        )
        self.write("broken.tx", "<template>\n<object></template>")
        self.write("empty.tx", "<template/>")
        for name, cause in {
            "gone.tx": "No such file",
            "pipe.tx": "not an ordinary file",
            "huge.tx": "over the limit",
            "deep.tx": "nested over 24",
            "broken.tx": "at its line 2: not valid XML",
            "empty.tx": "holds no object",
        }.items():
            self.refused(self.uses(name), f'yard.tmx:3: error: the template "{name}" .*{cause}')

    def test_a_tileset_may_be_missing_only_if_the_walls_are_elsewhere(self):
        tiles = {"firstgid": 1, "source": "set.tsx"}
        self.refused(self.draw(one_tile(), tiles=tiles), r'yard.tmj:\d+: error: the tileset "set.tsx"')
        self.assertEqual(len(walls(self.fresh(self.draw(one_tile(name="Collisions"), tiles=tiles)))), 1)
        self.write("set.tsx", "<tileset>")
        self.refused("yard.tmj", "set.tsx.*not valid XML")

    def test_a_home_that_points_at_no_place(self):
        self.refused(self.draw(objects(mark("npc", "Mara", home=link(9)))), r'yard.tmj:\d+: .*"Mara" is object 9')

    def test_projects_that_disagree(self):
        for name, speed in (("a", 1), ("b", 2)):
            self.write(
                f"{name}.tiled-project", {"propertyTypes": [{"name": "npc", "members": properties(speed=speed)}]}
            )
        self.refused(self.draw(), 'b.tiled-project: error: .*different class "npc"')

    def test_what_a_small_file_can_stand_for_is_limited(self):
        corners = [{"x": at, "y": at % 2} for at in range(4000)]
        self.write("saw.tj", {"object": {"polygon": corners}})
        saws = [{"template": "saw.tj"}] * 1100
        for layers, says in (
            ([objects(*saws, name="Collisions")], "4000000 corners"),
            ([objects(*[saw | {"type": "place"} for saw in saws])], "64 MiB"),
            ([objects({"polyline": corners}, name="Collisions")], "4096 corners"),
            ([one_tile(name="Collisions", offsetx=1e300)], "pixels out"),
            ([one_tile(width=1024, height=1024)] * 257, "tiles together"),
            ([objects()] * 4097, "4,096 layers"),
        ):
            self.refused(self.draw(*layers), rf"yard.tmj:\d+: error: .*{says}")


class Names(TiledCase):
    def people(self, *names, file="yard.tmj"):
        return self.draw(objects(*[mark("npc", name, 48 + 64 * at) for at, name in enumerate(names)]), name=file)

    def test_names_with_one_slug_stay_apart(self):
        world = self.fresh(self.people("Hùng", "Hưng", "Hung", "★", "☆"))
        self.assertEqual([len({npc[key] for npc in world["npcs"]}) for key in ("id", "name", "home")], [5, 5, 5])
        self.assertEqual(world["npcs"][0]["id"], "hung")
        self.assertEqual(self.again("yard.tmj"), world)

    def test_a_newcomer_takes_no_id_and_no_home(self):
        first = self.fresh(self.people("Hùng"))
        second = self.again(self.people("Hưng", file="inn.tmj"))
        self.assertEqual((second["npcs"][:1], second["locations"][:1]), (first["npcs"], first["locations"]))
        self.assertEqual(list(ids(second["npcs"])), ["Hùng", "Hưng"])
        third = self.again(self.people("Hung", "Hùng"), "inn.tmj")
        self.assertEqual((third["npcs"][:2], len(third["npcs"]), len(third["locations"])), (second["npcs"], 3, 3))

    def test_ids_outlast_a_new_name_in_the_world_file_and_a_respelling_on_the_map(self):
        first = self.fresh(self.people("Hùng", "Hưng", "Simao"))
        file = self.folder / "town" / "world.json"
        file.write_text(file.read_text().replace('"Hùng"', '"Old Hùng"').replace('"Hưng"', '"The smith"'))
        again = self.again(self.people("Simão", "Hưng", "Hùng"))
        for key in ("npcs", "locations"):
            self.assertEqual([entry["id"] for entry in again[key]], [entry["id"] for entry in first[key]])

    def test_a_respelt_npc_who_lives_on_another_map_is_not_added_again(self):
        inn = self.draw(objects(mark("place", "Inn")), name="inn.tmj")
        first = self.fresh(inn, self.draw(objects(mark("npc", "Dr Simao", home="Inn"))))
        self.assertEqual(self.again(self.draw(objects(mark("npc", "Dr. Simão", home="Inn")))), first)

    def test_maps_and_places_do_not_overwrite_their_namesakes(self):
        first = self.fresh(self.draw(objects(mark("place", "Café")), name="phố.tmj"))
        both = self.again(self.draw(objects(mark("place", "Cafe")), name="pho.tmj"))
        self.assertEqual((both["maps"][:1], both["locations"][:1]), (first["maps"], first["locations"]))
        self.assertEqual((len(both["maps"]), len(both["locations"])), (2, 2))
        self.assertEqual(self.again("pho.tmj", "phố.tmj"), both)

    def test_doors_join_their_own_names(self):
        for name, order in (("a", ("Hùng", "Hưng", "Back door")), ("b", ("Hưng", "Hùng", "back_door", "Hung"))):
            self.draw(objects(*[mark("door", door, 48 + 64 * at) for at, door in enumerate(order)]), name=f"{name}.tmj")
        world = self.fresh("a.tmj", "b.tmj")
        x = {node["id"]: node["x"] for sheet in world["maps"] for node in sheet["nodes"]}
        self.assertEqual([(x[here], x[there]) for here, there in portals(world)], [(48, 112), (112, 48), (176, 176)])
