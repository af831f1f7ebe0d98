"""The default settings against models that think out of sight, and against a server that takes one call at a time."""

import json
import select
import threading

from rig import Case, ModelCall, ModelHandler, cooperate, eventually
from test_plans import crowd

LINE = "The ferry leaves at noon, so do not be late."


class WholeAnswers(ModelHandler):
    """The model's `answer` is given the connection too, and returns a status and a whole body."""

    def do_POST(self):
        call = ModelCall(self.headers, self.rfile.read(int(self.headers["Content-Length"])))
        self.server.calls.append(call)
        status, body = self.server.answer(call, self.connection)
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())


class Thinker:
    """Thinks for `tokens`, and then writes what the limit leaves room for. Only `bound_by` limits the thought."""

    def __init__(self, tokens, bound_by="max_tokens"):
        self.tokens, self.bound_by, self.bills = tokens, bound_by, []

    def __call__(self, call, connection=None):
        answer = LINE if call.purpose == "dialogue" else cooperate(call)
        whole = answer if isinstance(answer, str) else json.dumps(answer)
        room = call.body.get(self.bound_by, 1_000_000)
        thought = min(self.tokens, room)
        text = whole[: (room - thought) * 4]
        usage = {"prompt_tokens": len(call.prompt) // 4, "completion_tokens": thought + len(text) // 4}
        self.bills.append(sum(usage.values()))
        return 200, {
            "choices": [{"message": {"content": text}, "finish_reason": "stop" if text == whole else "length"}],
            "usage": usage | {"completion_tokens_details": {"reasoning_tokens": thought}},
        }


class Thinking(Case):
    def whole_model(self, answer):
        model = self.model(answer, started=False)
        model.RequestHandlerClass = WholeAnswers
        model.start()
        return model

    def test_a_stub_is_not_spoken_and_the_next_message_takes_one_call(self):
        def leave_a_stub_at_first(call, _):
            if call.purpose == "dialogue" and not thinker.tokens:
                thinker.tokens = call.body["max_tokens"] - 3
            return thinker(call)

        thinker = Thinker(0)
        model = self.whole_model(leave_a_stub_at_first)
        service = self.serve(model)
        service.settled()
        self.assertEqual([service.say(user, "npc_cy", "When is the ferry?")["text"] for user in "uv"], [LINE, LINE])
        self.assertEqual(len(model.asked("dialogue")), 3)

    def test_long_thoughts_give_every_npc_a_plan_at_about_one_call_each(self):
        self.edit_world(crowd(15))
        for tokens, extra_calls in ((2500, 3), (8000, 6)):
            model = self.whole_model(Thinker(tokens))
            status = self.serve(model, PERSISTENCE="off").settled()
            self.assertEqual(status["plans"]["model"], 17)
            self.assertLessEqual(len(model.asked("plan")), 17 + extra_calls)

    def test_the_ceiling_holds_where_max_tokens_does_not_bound_thinking(self):
        self.edit_world(crowd(15))
        qwen = Thinker(6000, "max_completion_tokens")
        status = self.serve(self.whole_model(qwen), DAILY_TOKEN_BUDGET=20_000).settled()
        self.assertEqual(status["model"]["tokensToday"], sum(qwen.bills))
        self.assertTrue(0 < sum(qwen.bills) <= 10_000, qwen.bills)

    def test_a_limit_on_spending_is_told_from_a_bad_request_and_a_bad_key(self):
        errors = {400: "You have reached your specified API usage limits.", 403: "Key limit exceeded"}
        for status, message in errors.items():
            model = self.whole_model(lambda *_, answer=(status, {"error": {"message": message}}): answer)
            service = self.serve(model, PERSISTENCE="off")
            eventually(lambda service=service: service.get("/status")["fallbacks"])
            self.assertEqual({cause["reason"] for cause in service.get("/status")["fallbacks"]}, {"no_quota"})
            self.assertTrue(service.get("/status")["model"]["paused"])

    def test_a_message_is_answered_while_a_server_with_one_slot_plans(self):
        slot, talked = threading.Lock(), threading.Event()

        def one_at_a_time(call, connection):
            with slot:
                # A plan is as slow as can be: it ends only when its caller hangs up.
                if call.purpose == "plan" and not talked.is_set():
                    select.select([connection], [], [])
                if call.purpose == "dialogue":
                    talked.set()
                return Thinker(0)(call)

        self.edit_world(crowd(15))
        model = self.whole_model(one_at_a_time)
        service = self.serve(model)
        eventually(lambda: len(model.calls) == 3)
        spoke = service.say("u", "npc_cy", "When is the ferry?").json
        self.assertEqual((spoke["source"], spoke["text"]), ("model", LINE))
        status = service.settled()
        self.assertEqual((status["plans"]["model"], status["model"]["failures"], status["fallbacks"]), (17, 0, []))
