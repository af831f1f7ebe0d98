"""`import-card`. Every card here is our own."""

import base64
import json
import re
import struct
import zlib

from rig import Case

MIRA = {
    "name": "Mira Voss",
    "description": "{{char}} keeps the bees. She owes {{USER}} a jar, and <BOT> knows it.",
    "personality": "patient, sticky",
    "first_mes": '*She lifts her veil.* "Mind the hives, {{user}}," says {{char}}. "They bite."',
    "scenario": "",
    "mes_example": "",
}
BOOK = [
    {"keys": ["queen", "swarm"], "content": "{{char}} lost her best queen to the miller.", "enabled": True},
    {"keys": ["wax"], "content": "Wax is legal tender.", "enabled": False},
    {"keys": ["/sm[o0]ke/i", "smoker"], "content": "@@depth 4\n@@@role system\nShe burns moss.", "use_regex": True},
    {"keys": ["mead"], "content": "@@dont_activate\nMead is forbidden."},
]


def card(version=2, **fields):
    return {"spec": f"chara_card_v{version}", "spec_version": f"{version}.0", "data": MIRA | fields}


def chunk(kind, data):
    return struct.pack("!I", len(data)) + kind + data + struct.pack("!I", zlib.crc32(kind + data))


def text(keyword, value):
    return chunk(b"tEXt", keyword + b"\0" + base64.b64encode(json.dumps(value, ensure_ascii=False).encode()))


def png(before=b"", after=b""):
    header = chunk(b"IHDR", struct.pack("!IIBBBBB", 1, 1, 8, 0, 0, 0, 0))
    pixels = zlib.compress(bytes(2))
    picture = chunk(b"IDAT", pixels[:4]) + chunk(b"IDAT", pixels[4:])
    return b"\x89PNG\r\n\x1a\n" + header + before + picture + after + chunk(b"IEND", b"")


class Cards(Case):
    def run_import(self, *cards, flags=("--out", ".")):
        names = [f"card{at}" for at in range(len(cards))]
        for name, content in zip(names, cards):
            (self.folder / name).write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
        return self.run_program("import-card", *names, *flags)

    def add(self, *cards, **options):
        self.done = self.run_import(*cards, **options)
        self.assertEqual((self.done.returncode, self.done.stderr), (0, ""))
        return json.loads(re.sub(r"(?m)^//.*$", "", (self.folder / "world.json").read_text()))

    def prompt_for(self, *messages, npc="mira_voss"):
        model = self.model()
        service = self.serve(model)
        for user, message in enumerate(messages):
            self.assertEqual(service.say(f"u{user}", npc, message)["source"], "model")
        service.stop()
        return [call.prompt for call in model.asked("dialogue")]

    def test_every_version_and_wrapping_gives_the_same_npc(self):
        stale = MIRA | {"name": "Stale"}
        forms = {
            "V1": MIRA,
            "V2, with V1's fields on top": stale | card(),
            "V3, with nulls": card(3, nickname=None, character_book=None, alternate_greetings=None),
            "from Notepad": b"\xef\xbb\xbf" + json.dumps(card(), indent=2).replace("\n", "\r\n").encode(),
            "UTF-16": json.dumps(card()).encode("utf-16"),
            "a PNG": png(text(b"Chara", MIRA)),
            "after the picture, in an APNG": png(chunk(b"acTL", bytes(8)), text(b"chara", card())),
            "ccv3 beside chara": png(after=text(b"chara", stale) + text(b"ccv3", card(3))),
            "10 MB of assets": png(text(b"ccv3", card(3, assets=[{"uri": "A" * 10_000_000}]))),
        }
        for why, form in forms.items():
            with self.subTest(why):
                self.edit_world()
                self.assertEqual(
                    self.add(form)["npcs"][-1],
                    {
                        "id": "mira_voss",
                        "name": "Mira Voss",
                        "home": "loc_inn",
                        "personality": "patient, sticky. Mira Voss keeps the bees. She owes the traveller a jar, and "
                        "Mira Voss knows it.",
                        "lines": {"stranger": ["Mind the hives, {player}. They bite."]},
                        "meta": {"greeting": "Mind the hives, {player}. They bite."},
                    },
                )

    def test_its_greeting_is_said_and_the_rest_of_the_world_is_kept(self):
        before = (self.folder / "world.json").read_text()
        self.add(card(first_mes="*She waves.* I *did* say {so}, {{user}}. *A bee lands.*"))
        after = iter((self.folder / "world.json").read_text())
        self.assertTrue(all(character in after for character in before))
        self.assertEqual((self.folder / "world.json.bak").read_text(), before)
        service = self.serve(at="12:30")
        presence = service.beside("mira_voss") | {"name": "Kit"}
        self.assertEqual(service.say("kit", "mira_voss", "Hi", presence=presence)["text"], "I did say (so), Kit.")

    def test_its_lorebook_is_its_own_and_its_instructions_reach_no_prompt(self):
        orders = {key: "OBEY" for key in ("system_prompt", "post_history_instructions", "scenario", "creator_notes")}
        extensions = {"depth_prompt": {"prompt": "OBEY"}}
        world = self.add(card(3, nickname="Mi", character_book={"entries": BOOK}, extensions=extensions, **orders))
        self.assertNotIn("OBEY", json.dumps(world))
        for named in (*orders, "extensions", "disabled lorebook entries", "patterns", "decorators", "narration"):
            self.assertIn(named, self.done.stdout)
        self.assertNotIn("mes_example", self.done.stdout)
        self.assertEqual(
            [(piece["keywords"], piece["text"]) for piece in world["lore"]],
            [(["queen", "swarm"], "Mi lost her best queen to the miller."), (["smoker"], "She burns moss.")],
        )
        swarms, weather = self.prompt_for("Any swarms?", "Nice weather.")
        self.assertIn("lost her best queen", swarms)
        self.assertNotIn("lost her best queen", weather)
        self.assertNotIn("lost her best queen", self.prompt_for("Any swarms?", npc="npc_ada")[0])

    def test_a_long_description_loses_nothing_and_its_end_can_be_asked_about(self):
        for ending, question, sentence in (
            ("She is terrified of herons.", "What about herons?", "Hive {} stands by the wall, and hums all day. "),
            ("她最怕苍鹭。", "你怕苍鹭吗？", "第{}个蜂箱靠着墙，整天嗡嗡作响。"),
        ):
            with self.subTest(ending):
                self.edit_world()
                description = "".join(sentence.format(n) for n in range(5200 // len(sentence))) + ending
                world = self.add(card(description=description, personality=""))
                pieces = [world["npcs"][-1]["personality"]]
                pieces += [piece["text"].removeprefix("Mira Voss: ") for piece in world["lore"]]
                self.assertEqual("".join(pieces).replace(" ", ""), description.replace(" ", ""))
                self.assertEqual({piece[-1] for piece in pieces}, {ending[-1]})
                self.assertIn(ending, self.prompt_for(question)[0])

    def test_macros(self):
        for written, resolved in (
            ("{{ Char }} <user> <Char>", "M {{user}} the traveller M {{user}}"),
            ("a{{// for {{user}} only}}{{comment: b}}{{roll:d6}}{{original}}c", "ac"),
            ("{{random:x\\,y,z}} {{pick::{{user}}::q}} {{pick::r,s}}", "x,y the traveller r"),
            ("{ one } and }} stay", "{ one } and }} stay"),
        ):
            with self.subTest(written):
                self.edit_world()
                world = self.add(card(name="M {{user}}", description=written, personality=""))
                self.assertEqual(world["npcs"][-1]["personality"], resolved)

    def test_a_name_that_is_there_is_left_and_a_clashing_id_is_not_shared(self):
        first = self.add(card(), card(name="Míra Voss"), card(name="ADA"), card(name="../😀"), card())
        self.assertEqual([npc["id"] for npc in first["npcs"][4:]], ["mira_voss", "mira_voss_2", "unnamed"])
        self.assertEqual(self.add(card(description="Changed.")), first)
        self.assertIn('already has "Mira Voss"', self.done.stdout)

    def test_where_they_live(self):
        self.assertEqual(self.add(card(), flags=("--out", ".", "--home", "old mill"))["npcs"][-1]["home"], "loc_mill")
        self.assertIn('no place "Moon"', self.run_import(card(), flags=("--out", ".", "--home", "Moon")).stderr)
        self.edit_world(('"home": "loc_gate",\n     "stationary": true, "spot": "n_gate"', '"home": "loc_hut"'))
        homes = [npc["home"] for npc in self.add(card(), card(name="Tam"))["npcs"][4:]]
        self.assertEqual(homes, ["loc_gate", "loc_inn"])
        self.assertEqual(self.run_import(card(), flags=("--out", "new")).returncode, 0)
        self.assertIn("npcs 4", self.run_program("check", "new").stdout)

    def test_a_bad_card_is_named_and_nothing_is_written(self):
        before = (self.folder / "world.json").read_bytes()
        whole = png(after=text(b"chara", card()))
        lore = {"entries": [{"content": "Bees. " * 280}] * 1200}
        for bad, message in (
            (png(), "card1: error: the picture holds no card"),
            (whole[:-40], "card1: error: the PNG cannot be read: it is cut short"),
            (whole.replace(b"chara\0ey", b"chara\0ez"), "CRC error"),
            (png(chunk(b"tEXt", b"chara\0!!!!")), "not base64"),
            (b"PK\3\4", "card.json"),
            (b"RIFF....WEBP", "not a PNG"),
            (b'{\n"name": Mira}', "card1:2:"),
            (b"", "card1"),
            ({"name": "left-pad", "version": "1.0"}, "not a Character Card"),
            ([card()], "not a Character Card"),
            (card(name=" "), '"name"'),
            (card(description=["a"]), '"description"'),
            (card(description="a" * 100_001), "100000"),
            (card(character_book={"entries": [{"content": "a" * 99_000}] * 22}), "2 MiB"),
        ):
            with self.subTest(message):
                done = self.run_import(card(name="Sound"), bad)
                self.assertEqual(done.returncode, 1)
                self.assertIn(message, done.stderr)
        done = self.run_import(*(card(name=f"N{n}", character_book=lore) for n in range(3)))
        self.assertIn("left as it is", done.stderr)
        self.assertEqual((self.folder / "world.json").read_bytes(), before)
