"""kill -9 under chat, purchases and erasures. CRASH_ROUNDS sets how many times."""

import http.client
import itertools
import os
import random
import sqlite3
import threading
from contextlib import closing

from rig import BACKEND, Case, WebSocket, eventually

ROUNDS = int(os.environ.get("CRASH_ROUNDS", 8))
GONE = (OSError, http.client.HTTPException, ValueError)
PRICE = 3
SHOP = """{"format": 1, "start": "offer", "goods": ["bun"], "nodes": {
  "offer": {"line": "A bun?", "choices": [{"text": "Yes", "to": "sold", "when": "credits >= 3"}]},
  "sold": {"do": ["credits -= 3", "goods.bun += 1"], "line": "Here.", "end": true}}}"""
STALL = """dream 2; material m(style=toon,colors=[#889099,#556066]);
object person(label="P"){body(interaction=decor,radius=4,height=18);
  part p(shape=box,material=m,at=[0,9,0],size=[4,18,4]);}
behavior still(start=s){state s(action=idle){}}
place vendor(object=person,at=[920,990],role=npc,behavior=still);
economy(){good pie(label="Pie"); account purse(actor=player,credits=0,capacity=9,satiety=90,drain_s=0);
  market stall(label="Stall",actor=vendor,credits=100,radius=80){lot pies(good=pie,quantity=2,limit=9,price=3);}}"""
AT_THE_GATE = {"mapId": "map_green", "x": 900, "y": 990}


class Player:
    """Sends one request at a time. One that a crash left unanswered is sent again after the restart."""

    def __init__(self, user):
        self.user, self.script, self.answers = user, self.play(), 0
        self.request = next(self.script)

    def send(self, service):
        answer = service.call(*self.request)
        self.answers += 1
        self.request = self.script.send(answer)


class Talker(Player):
    def play(self):
        self.said = []
        for number in itertools.count():
            message = f"{self.user} says {number}."
            body = {"userId": self.user, "message": message, "requestId": number, "presence": AT_THE_GATE}
            answer = yield "POST", "/npcs/npc_cy/interact", body
            assert answer.status == 200, answer.text
            self.said.append(message)
            if len(self.said) == (7 if self.user == "forgetful" else 300):
                answer = yield "DELETE", f"/residents/{self.user}/memory"
                assert answer.status == 204, answer.text
                self.said = []

    def stored(self, service):
        sessions = service.get(f"/residents/{self.user}/memory")["sessions"]
        return [turn["text"] for session in sessions for turn in session["turns"] if turn["role"] == "user"], self.said


class Shopper(Player):
    def play(self):
        self.granted = self.bought = 0
        for number in itertools.count():
            answer = yield "POST", f"/residents/{self.user}/account", {"credits": 4, "requestId": number}
            assert answer.status == 200, answer.text
            self.granted += 4
            yield "POST", "/npcs/npc_cy/interact", {"userId": self.user, "presence": AT_THE_GATE}
            pick = {"userId": self.user, "choice": 1, "entered": 1, "requestId": f"pick {number}"}
            answer = yield "POST", "/npcs/npc_cy/choose", pick
            self.bought += answer.status == 200
            yield "DELETE", f"/npcs/npc_cy/interact?userId={self.user}"

    def stored(self, service):
        account = service.get(f"/residents/{self.user}/account")
        return (account["credits"], account["goods"].get("bun", 0)), (self.granted - PRICE * self.bought, self.bought)


class Trader(Player):
    """Three of them compete for the stall's two pies."""

    def play(self):
        self.pies = 0
        yield "POST", f"/residents/{self.user}/account", {"credits": PRICE, "requestId": "opening"}
        for number in itertools.count():
            yield "PUT", f"/residents/{self.user}/presence", AT_THE_GATE
            order = {"action": "sell" if self.pies else "buy", "good": "pie", "requestId": number}
            answer = yield "POST", f"/residents/{self.user}/commerce", order
            self.pies ^= answer.status == 200

    def stored(self, service):
        account = service.get(f"/residents/{self.user}/account")
        return (account["credits"], account["goods"].get("pie", 0)), (PRICE - PRICE * self.pies, self.pies)


class Crashes(Case):
    def test_every_answered_write_is_there_once_and_no_number_repeats(self):
        (self.folder / "shop.json").write_text(SHOP)
        (self.folder / "stall.dream").write_text(STALL)
        self.edit_world(
            ('"name": "The Green",', '"name": "The Green", "scene": "stall.dream",'),
            ('"name": "Cy",', '"name": "Cy", "dialog": "shop.json",'),
            ('"speech"', '"account": {"capacity": 1000000}, "speech"'),
        )
        traders = [Trader(f"trader{number}") for number in range(3)]
        players = [*traders, *map(Talker, ("ann", "ben", "forgetful")), *(Shopper(f"shopper{n}") for n in range(4))]
        chance, events, faults = random.Random(1), [], []

        def until_gone(step):
            try:
                while True:
                    step()
            except GONE:
                pass
            except Exception as fault:
                faults.append(fault)

        for number in range(ROUNDS + 1):
            service = self.serve(at="" if number else "09:00", TIME_SCALE=20_000)
            for player in players:
                player.send(service)
                self.assertEqual(*player.stored(service), f"{player.user}, after {number} crashes")
            stall = service.get("/maps/map_green/economy")["markets"]["stall"]
            sold = sum(trader.pies for trader in traders)
            self.assertEqual((stall["credits"], stall["goods"].get("pie", 0)), (100 + PRICE * sold, 2 - sold))
            if number == ROUNDS:
                break
            with closing(WebSocket(service, BACKEND)) as watcher:
                watcher.send(type="watch", mapId="map_green")
                watcher.until("npc_snapshot")
                steps = [watcher.receive, *(lambda player=player: player.send(service) for player in players)]
                threads = [threading.Thread(target=until_gone, args=(step,)) for step in steps]
                enough = sum(player.answers for player in players) + chance.randrange(20, 200)
                for thread in threads:
                    thread.start()
                if number == 0:  # On a quick machine, every round could be over before an action starts.
                    eventually(lambda: faults or any(event["type"] == "npc_action_started" for event in watcher.seen))
                eventually(lambda: faults or sum(player.answers for player in players) > enough)
                service.kill()
                for thread in threads:
                    thread.join()
                events += [event for event in watcher.seen if event["type"] not in ("login_ok", "npc_snapshot")]
            self.assertEqual(faults, [])

        versions = [event["version"] for event in events if event["type"] == "npc_action_started"]
        for numbers in ([event["seq"] for event in events], versions):
            self.assertTrue(numbers and numbers == sorted(set(numbers)))
        self.assertIn("market_changed", {event["type"] for event in events})
        self.assertTrue(all(player.bought for player in players if isinstance(player, Shopper)))
        with closing(sqlite3.connect(self.folder / "state.db")) as state:
            self.assertEqual(state.execute("PRAGMA integrity_check").fetchall(), [("ok",)])
