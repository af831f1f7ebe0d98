"""What other residents, and the log, may learn."""

import re

from rig import BACKEND, MINUTE, Case, eventually, only_on_a_state_file, token

KIM = "kim@example.com"


class Privacy(Case):
    def gather(self, service, **more):
        links = [self.connect(service, login) for login in (token(KIM), token("v"), BACKEND)]
        links[2].send(type="watch", mapId="map_green")
        service.call("PUT", f"/residents/{KIM}/presence", service.beside("npc_cy") | more)
        service.call("PUT", "/residents/v/presence", service.beside("npc_cy"))
        for link in links:
            link.until("npc_snapshot")
        return links

    def heard(self, links):
        return [[each["targetUserId"] for each in link.drain() if each["type"] == "npc_spoke"] for link in links]

    def test_strangers_see_a_public_id_or_none(self):
        service = self.serve()
        links = self.gather(service)
        service.say(KIM, "npc_cy", "Hello", private=False, requestId="Kim%40example.com-1")
        service.call("PUT", f"/residents/{KIM}/presence", service.beside("npc_cy") | {"publicId": "p7"})
        service.say(KIM, "npc_cy", "Hello again", private=False)
        self.assertEqual(self.heard(links), [[KIM, KIM], [None, "p7"], [KIM, KIM]])
        self.assertNotIn("example.com", str(links[1].seen))

    def test_only_a_backend_makes_a_private_worlds_reply_public(self):
        self.edit_world(('"speech": "public"', '"speech": "private"'))
        service = self.serve()
        links = self.gather(service, publicId="p7")
        links[0].send(type="npc_interact", npcId="npc_cy", message="Hello", private=False)
        self.assertEqual(links[0].until("npc_interaction_error")["code"], "forbidden")
        service.say(KIM, "npc_cy", "Hello", private=False)
        self.assertEqual(self.heard(links), [[KIM], ["p7"], [KIM]])

    def test_a_reply_built_on_facts_is_private_unless_the_call_says_otherwise(self):
        service = self.serve(self.model())
        self.assertFalse(service.say(KIM, "npc_cy", "One")["private"])
        self.assertTrue(service.say(KIM, "npc_cy", "Two", facts="Owes 500")["private"])
        self.assertFalse(service.say(KIM, "npc_cy", "Three", facts="Won the cup", private=False)["private"])

    def test_a_private_messages_topic_reaches_no_plan(self):
        model = self.model()
        service = self.serve(model, at="12:10")
        service.settled()
        service.time(advanceMs=5 * MINUTE)
        service.say(KIM, "npc_ada", "Where can I buy maggots for bait?", private=True)
        service.time(advanceMs=1440 * MINUTE)
        service.settled()
        self.assertEqual(model.asked("replan"), [])
        self.assertNotIn("fishing", " ".join(call.prompt for call in model.asked("plan") + model.asked("encounter")))

    @only_on_a_state_file("its secret is kept beside one")
    def test_redirected_output_holds_no_token(self):
        service = self.serve(JWT_SECRET="")
        eventually(lambda: "/console" in service.log())
        self.assertNotIn("eyJ", service.log())

    @only_on_a_state_file("its secret is kept beside one")
    def test_the_link_that_is_asked_for_signs_in(self):
        service = self.serve(JWT_SECRET="", flags=["--print-token"])
        printed = eventually(lambda: re.search(r"/console#token=([\w.-]+)", service.log()))
        self.assertEqual(service.get("/world", token=printed[1]).status, 200)


class Strangers(Case):
    def test_a_stock_line_knows_a_resident_only_while_their_talk_is_stored(self):
        self.edit_world(('"sleep": ["Zzz."]', '"stranger": ["Who?"], "known": ["Again!"]'))
        service = self.serve()
        service.call("PUT", "/saves/before")
        for forget in (
            lambda: service.call("DELETE", "/residents/u/memory"),
            lambda: service.call("DELETE", "/residents/u/memory?npcId=npc_cy"),
            lambda: service.post("/saves/before/load"),
            lambda: service.call("DELETE", "/residents/u/memory?scope=all"),
        ):
            self.assertEqual([service.say("u", "npc_cy", "Hi")["text"] for _ in range(3)], ["Who?", "Again!", "Again!"])
            self.assertLess(forget().status, 300)
        self.assertEqual([service.say(user, "npc_cy", "Hi")["text"] for user in "uvu"], ["Who?", "Who?", "Again!"])
