"""kill -9 under creates, forks, saves, loads and deletes. CRASH_ROUNDS sets how many times."""

import itertools
import random
import threading

from rig import Case, eventually
from test_crashes import GONE, ROUNDS


class Party:
    """Makes worlds whose credits and turns of talk always agree, so that half of a save or of a load would show."""

    def __init__(self, name):
        self.script, self.answers, self.may_be = self.play(name), 0, {}
        self.request = next(self.script)

    def play(self, name):
        for number in itertools.count():
            world, fork = f"/worlds/{name}{number}", f"/worlds/{name}{number}f"
            yield "PUT", world, {"template": "hamlet"}
            yield from self.step(world, 1)
            yield "PUT", world + "/world-npcs/saves/s", None
            yield from self.step(world, 2)
            self.may_be[world] = {(2, 2), (1, 1)}
            yield "POST", world + "/world-npcs/saves/s/load", {"requestId": "load"}
            self.may_be = {world: {(1, 1)}, fork: {None, (1, 1)}}
            yield "PUT", fork, {"from": {"worldId": f"{name}{number}", "save": "s"}}
            self.may_be = {world: {None, (1, 1)}, fork: {(1, 1)}}
            yield "DELETE", world, None
            self.may_be = {world: {None}, fork: {None, (1, 1)}}
            yield "DELETE", fork, None
            self.may_be = {world: {None}, fork: {None}}

    def step(self, world, number):
        self.may_be[world] = {(number - 1, number - 1), (number, number - 1), (number, number)}
        yield "POST", world + "/world-npcs/residents/kim/account", {"credits": 1, "requestId": f"pay {number}"}
        line = {"userId": "kim", "text": "Marker", "requestId": f"say {number}"}
        yield "POST", world + "/world-npcs/npcs/npc_cy/say", line
        self.may_be[world] = {(number, number)}

    def run(self, service, faults):
        try:
            while True:
                answer = service.call(*self.request)
                if answer.status >= 300 and (self.request[0], answer.status) != ("DELETE", 404):
                    return faults.append((self.request, answer.text))
                self.answers += 1
                self.request = next(self.script)
        except GONE:
            pass


def held_in(service, world):
    answer = service.get(world + "/world-npcs/residents/kim/memory")
    if answer.status == 404:
        return None
    return answer["account"]["credits"], sum(len(session["turns"]) for session in answer["sessions"])


class Crashes(Case):
    def test_each_create_save_load_and_delete_is_whole_or_absent(self):
        dice, parties, faults = random.Random(1), [Party(name) for name in "abc"], []
        for _ in range(2 * ROUNDS):
            service = self.host()
            for party in parties:
                for world, states in party.may_be.items():
                    self.assertIn(held_in(service, world), states, (world, party.request))
            worlds = service.get("/worlds")["worlds"]
            for world in worlds:
                service.world(world["worldId"]).get("/status")
            self.assertEqual(len(list((self.folder / "data").glob("worlds/*.db"))), len(worlds))
            self.assertIn(f"world_npc_worlds {len(worlds)}\n", service.get("/metrics").text)

            enough = sum(party.answers for party in parties) + dice.randrange(1, 25)
            threads = [threading.Thread(target=party.run, args=(service, faults)) for party in parties]
            for thread in threads:
                thread.start()
            eventually(lambda: faults or sum(party.answers for party in parties) >= enough, pause=0.001)
            service.kill()
            for thread in threads:
                thread.join()
            self.assertEqual(faults, [])
        self.assertGreater(min(party.answers for party in parties), 11)
