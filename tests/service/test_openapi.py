"""The rig's check of what the service sends. Each test takes something out of the document, and must be told."""

import copy
from unittest import mock

import openapi
from rig import MINUTE, Case, token

STREAM = {"Accept": "text/event-stream"}


class Omissions(Case):
    def setUp(self):
        super().setUp()
        self.service = self.serve(at="11:59")
        self.components = copy.deepcopy(openapi.DOCUMENT["components"])
        self.schemas = self.components["schemas"]
        self.enterContext(mock.patch.dict(openapi.DOCUMENT, components=self.components))
        self.addCleanup(openapi.validator_for.cache_clear)

    def assert_caught(self, pattern, read):
        openapi.validator_for.cache_clear()
        with self.assertRaisesRegex(openapi.Undocumented, pattern):
            read()
        self.assertRegex(self.service.undocumented.pop(), pattern)

    def test_of_a_nested_field(self):
        del self.schemas["Activity"]["properties"]["title"]
        self.assert_caught("/currentActivity: .*'title'", lambda: self.service.get("/npcs/npc_ada"))

    def test_of_a_field_in_one_part_of_an_all_of(self):
        del self.schemas["ClockFields"]["properties"]["paused"]
        self.assert_caught("'paused'", lambda: self.service.get("/status"))

    def test_of_a_status(self):
        self.components["responses"]["Refused"]["x-statuses"].remove(404)
        self.assert_caught("gave 404", lambda: self.service.get("/npcs/nobody"))

    def test_of_an_event_type(self):
        path = f"/events?after={self.service.cursor()}"
        self.service.time(advanceMs=5 * MINUTE)
        self.schemas["TownEvent"]["oneOf"].remove({"$ref": "#/components/schemas/NpcLeft"})
        self.assert_caught("npc_left", lambda: self.service.get(path))
        with self.service.open("GET", path, headers=STREAM) as stream:
            self.assert_caught("npc_left", lambda: any(b"npc_entered" in line for line in stream))

    def test_of_a_field_in_a_streamed_reply(self):
        body = {"userId": "u", "message": "Hello", "presence": self.service.beside("npc_cy")}
        del self.schemas["SpokenAnswer"]["properties"]["gesture"]
        self.assert_caught("'gesture'", lambda: self.service.post("/npcs/npc_cy/interact", body, headers=STREAM))

    def test_of_a_gateway_message(self):
        self.schemas["GatewayMessage"]["oneOf"].remove({"$ref": "#/components/schemas/NpcInteractionError"})
        openapi.validator_for.cache_clear()
        player = self.connect(self.service, token("u"))
        player.send(type="dance")
        self.assert_caught("npc_interaction_error", player.receive)
