"""A save file whose check was made anew can hold any numbers, and lack any field. None may stop the service.

FORGERIES sets how many are drawn at random.
"""

import json
import os
import random
import re

from rig import MINUTE, Case, cooperate

FORGERIES = int(os.environ.get("FORGERIES", 60))
NUMBERS = ["-1", "0", "1", "7", "200", "70000", "-4e9", "4e9", "1e15", "-9e18", "9e18", "1e300", "null", "[]"]
EXTREMES = ["1e300", "-1e300", "2147483647", "-2147483648"]
VIEWS = ["/residents/kim/memory", "/npcs/rosa/mind", "/maps/port/scene", "/maps/port/economy", "/npcs", "/happenings"]
NUMBER = re.compile(r"(?<![^:,[])-?\d[\d.e+-]*(?![^,\]}])")


def sealed(save):
    text = json.dumps({key: part for key, part in save.items() if key != "check"}, separators=",:", ensure_ascii=False)
    check = 0xCBF29CE484222325
    for byte in text[:-1].encode():
        check = (check ^ byte) * 0x100000001B3 % 2**64
    return f'{text[:-1]},"check":"{check:016x}"}}'


def records_of(save):
    return [record for part in save["parts"] for record in part["records"]]


def changed(save, record, old, new):
    """The file with that match in a record replaced, and where it is."""
    text = record["value"]
    record["value"] = text[: old.start()] + new + text[old.end() :]
    file = sealed(save)
    record["value"] = text
    return file, f"{record['kind']}: {text[max(old.start() - 40, 0) : old.start()]}{new}"


def forge(save, dice):
    records = [record for record in records_of(save) if re.search(r"[:,[]-?\d", record["value"])]
    kind = dice.choice(sorted({record["kind"] for record in records}) + ["checkpoint"] * 4)
    record = dice.choice([record for record in records if record["kind"] == kind])
    return changed(save, record, dice.choice(list(NUMBER.finditer(record["value"]))), dice.choice(NUMBERS))


def each_field_at_its_extremes(save):
    """A field is known by its record's kind and the last key before it. A list gives its first few numbers."""
    fields = {}
    for record in records_of(save):
        for old in NUMBER.finditer(record["value"]):
            before, _, since = record["value"][: old.start()].rpartition('":')
            field = record["kind"], before.rpartition('"')[2], min(since.count(","), 4)
            fields.setdefault(field, (record, old))
    return (changed(save, record, old, new) for record, old in fields.values() for new in EXTREMES)


def each_field_left_out(save):
    """Its key is misspelt. Errands are of several sorts, each with its own keys."""
    fields = {}
    for record in records_of(save):
        keys = list(re.finditer(r'\w+(?=":)', record["value"]))
        shape = record["kind"], frozenset(key[0] for key in keys) if "errand" in record["kind"] else None
        for key in keys:
            fields.setdefault((shape, key[0]), (record, key))
    return (changed(save, record, key, "_" + key[0]) for record, key in fields.values())


def agree(call):
    if call.purpose != "dialogue":
        return cooperate(call)
    act = {"name": "lead"} if "Show me" in call.messages[-1]["content"] else {"name": "meet", "time": "18:00"}
    return {"act": act | {"place": "Fountain Square"}, "warmth": 1, "say": "Gladly."}


class Forged(Case):
    def busy_harbor(self):
        service = self.serve(self.model(agree), WORLD="harbor", PERSISTENCE="off", DAILY_TOKEN_BUDGET=0)
        service.settled()
        service.call("PATCH", "/npcs/ines/mind", {"userId": "kim", "liking": 50})
        self.assertEqual(service.say("kim", "ines", "Meet me at Fountain Square?")["act"]["name"], "meet")
        service.call("PATCH", "/npcs/tiago/mind", {"userId": "lee", "liking": 50})
        self.assertEqual(service.say("lee", "tiago", "Show me Fountain Square?")["act"]["name"], "lead")
        point = {"mapId": "port", "x": 840, "y": 220}
        invites = {"locationId": "loc_square", "start": "2026-03-05T10:00", "end": "2026-03-05T11:00"}
        for method, path, body in [
            (
                "POST",
                "/happenings",
                {"text": "{player} sang.", "about": "kim", "witnesses": ["rosa"], "invites": invites},
            ),
            ("POST", "/notices", {"text": "Rain", "tags": ["rain"], "closes": ["loc_pier"]}),
            ("POST", "/residents/kim/account", {"credits": 5}),
            ("POST", "/npcs/finn/errands", {"title": "Out", "locationId": "loc_garden", "minutes": 30}),
            (
                "POST",
                "/npcs/marta/errands",
                {"title": "Out", "locationId": "loc_bench", "arriveBy": "2026-03-05T09:40"},
            ),
            ("POST", "/npcs/rosa/errands", {"title": "Out", "point": point, "arriveBy": "2026-03-05T09:40"}),
            ("POST", "/npcs/odete/errands", {"title": "Out", "follow": "kim"}),
            ("PUT", "/npcs/simao/presence", {"present": False}),
            ("PUT", "/npcs/new", {"name": "New", "role": "Lodger", "home": "loc_rooms", "speed": 60}),
            ("PUT", "/residents/max/presence", service.beside("graca")),
            ("POST", "/residents/max/commerce", {"action": "buy", "good": "pie"}),
            ("POST", "/residents/max/commerce", {"action": "work"}),
            ("PUT", "/maps/port/blocks/cart", {"polygon": [[0, 0], [9, 0], [9, 9]]}),
            *(
                ("POST", "/maps/port/drive", {"from": [0, y], "to": [2000, y], "velocity": [900, 0]})
                for y in range(100, 900, 20)
            ),
        ]:
            answer = service.call(method, path, body)
            self.assertLess(answer.status, 300, answer.text)
        service.time(advanceMs=2000)
        service.call("PUT", "/saves/s")
        return service

    def test_a_key_too_long_to_index_is_refused(self):
        service = self.serve()
        service.call("PUT", "/saves/s")
        save = service.get("/saves/s/file").json
        self.assertEqual(service.call("PUT", "/saves/s/file", sealed(save)).status, 200)
        save["parts"][0]["records"][-1]["key"] = "k" * 2601
        self.assertEqual(service.call("PUT", "/saves/s/file", sealed(save)).status, 400)

    def count_loaded(self, service, forgeries):
        loaded = 0
        for forged, what in forgeries:
            try:
                if service.call("PUT", "/saves/s/file", forged).status == 200:
                    loaded += service.post("/saves/s/load").status == 200
                    service.post("/happenings", {"text": "News.", "witnesses": ["rosa"]})
                    service.time(advanceMs=45 * MINUTE)
                    for path in VIEWS:
                        with service.open("GET", path) as response:
                            response.fp.read()  # It may be nonsense, which the OpenAPI document has no room for.
            except OSError:
                self.fail(f"{what}\n{service.log()[-300:]}")
        return loaded

    def test_no_number_in_a_record_stops_the_service(self):
        service = self.busy_harbor()
        file = service.get("/saves/s/file").text
        save = json.loads(file)
        self.assertEqual(sealed(save), file)
        forgeries = (forge(save, random.Random(seed)) for seed in range(FORGERIES))
        self.assertGreater(self.count_loaded(service, forgeries), FORGERIES / 2)

    def test_an_excuse_may_have_no_name(self):
        service = self.busy_harbor()
        save = service.get("/saves/s/file").json
        excuses = [
            changed(save, record, old, new)
            for record in records_of(save)
            if record["kind"] == "beliefs"
            for old in re.finditer(r'\d+(?=,"\w*"\]|\][],])', record["value"])
            for new in ("-1", "200", "70000")
        ]
        self.assertGreater(self.count_loaded(service, excuses), 0)

    def test_no_field_overflows(self):
        """An overflow stops only a build with sanitizers."""
        service = self.busy_harbor()
        forgeries = each_field_at_its_extremes(service.get("/saves/s/file").json)
        self.assertGreater(self.count_loaded(service, forgeries), 400)

    def test_any_field_may_be_missing(self):
        service = self.busy_harbor()
        self.assertGreater(self.count_loaded(service, each_field_left_out(service.get("/saves/s/file").json)), 200)

    def test_a_part_given_to_another_resident_leaves_memory_readable(self):
        service = self.busy_harbor()
        save = service.get("/saves/s/file").json
        next(part for part in save["parts"] if part["owner"] == "kim")["owner"] = "kim" * 50
        self.assertEqual(self.count_loaded(service, [(sealed(save), "owner")]), 1)
        self.assertEqual(service.get("/residents/kim/memory").status, 200)

    def test_an_account_past_any_limit_cannot_wrap_round(self):
        service = self.busy_harbor()
        save = service.get("/saves/s/file").json
        account = next(each for each in records_of(save) if (each["kind"], each["key"]) == ("account", "kim"))
        forged, _ = changed(save, account, re.search(r'(?<="credits":)\d+', account["value"]), "1e300")
        self.assertEqual(self.count_loaded(service, [(forged, "credits")]), 1)
        self.assertEqual(service.post("/residents/kim/account", {"credits": 5}).json["error"]["code"], "full")
