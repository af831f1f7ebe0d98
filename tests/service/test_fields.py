"""Requests as people get them slightly wrong."""

from rig import Case, token


class Fields(Case):
    def test_an_unknown_field_is_refused_with_the_nearest_known_one(self):
        service = self.serve()
        cursor = service.cursor()
        errand = {"locationId": "loc_inn", "title": "Ale"}
        for answer, message in (
            (service.post("/notices", {"text": "Rain", "npcIds": ["npc_ada"]}), '"npcIds"'),
            (service.post("/npcs/npc_ada/errands", errand | {"at": "10:00"}), '"at"'),
            (service.post("/npcs/npc_ada/errands", errand | {"minuts": 5}), '"minuts".*"minutes"'),
            (service.post("/residents/u/account", {"credit": 5}), '"credit".*"credits"'),
            (service.get("/events?afer=0"), '"afer".*"after"'),
            (service.call("DELETE", "/residents/u/memory?npc=npc_ada"), '"npc"'),
        ):
            self.assertEqual(answer.refusal, (400, "invalid_request"))
            self.assertRegex(answer.json["error"]["message"], message)
        self.assertEqual(service.events(cursor), [])
        player = self.connect(service, token("u"))
        player.send(type="npc_interact", npcId="npc_cy", message="Psst", privat=True)
        self.assertRegex(player.receive()["message"], '"privat".*"private"')

    def test_a_long_name_is_cut_and_its_player_placed(self):
        service = self.serve()
        service.call("PUT", "/residents/u/presence", service.beside("npc_cy") | {"name": "é" * 65})
        self.assertEqual(service.get("/residents/u/memory")["presence"]["name"], "é" * 64)

    def test_the_gateway_takes_a_numeric_npc_id_and_a_null_user_id(self):
        world = self.folder / "world.json"
        world.write_text(world.read_text().replace("npc_cy", "7"))
        service = self.serve()
        player = self.connect(service, token("u"))
        player.send(type="presence", userId=None, **service.beside("7"))
        player.send(type="npc_interact", npcId=7, userId=None, message="Hello")
        self.assertEqual(player.until("npc_spoke")["npcId"], "7")

    def test_large_numeric_ids_stay_apart(self):
        service = self.serve()
        for number in (2**64, 2**64 + 1, -(2**63) - 1, 10**30):
            self.assertEqual(service.say(number, "npc_cy", "Hello")["targetUserId"], str(number))
            self.assertEqual(service.get(f"/residents/{number}/account", token=token(number)).status, 200)
