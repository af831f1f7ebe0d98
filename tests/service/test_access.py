"""Who may call what, and what a bad request gets."""

import json
import socket
import time

from rig import SECRET, Case, base64url, sign, token

BACKEND_ROUTES = [
    "GET /world",
    "GET /npcs",
    "GET /npcs/npc_ada",
    "GET /npcs/npc_ada/plan",
    "GET /events",
    "GET /notices",
    "POST /notices",
    "DELETE /notices/n",
    "POST /npcs/npc_ada/errands",
    "DELETE /npcs/npc_ada/errands",
    "DELETE /npcs/npc_ada/errands/e",
    "PUT /npcs/npc_ada/presence",
    "POST /clock",
    "POST /reload",
    "POST /presence",
    "POST /residents/u/account",
    "GET /maps/map_green/economy",
    *(f"POST /maps/map_green/{verb}" for verb in ("drive", "reset", "start-over")),
    *(f"{method} /{kind}/m" for kind in ("directors", "waves") for method in ("PUT", "GET", "DELETE")),
    *(route.format(kind) for kind in ("directors", "waves") for route in ("GET /{}", "POST /{}/m/tick")),
    "GET /directors/m/history",
]
RESIDENT_ROUTES = [
    "GET /maps/map_green/snapshot",
    "PUT /residents/u/presence",
    "DELETE /residents/u/presence",
    "POST /npcs/npc_ada/interact",
    "DELETE /npcs/npc_ada/interact",
    "GET /residents/u/memory",
    "DELETE /residents/u/memory",
    "GET /residents/u/account",
    "GET /maps/map_green/scene",
    "POST /residents/u/commerce",
    "POST /npcs/npc_ada/choose",
]
MONITOR_ROUTES = ["GET /status", "GET /chat/world-npcs/status", "GET /metrics"]
PRODUCTION = {"ENV": "production", "TIME_SCALE": "", "at": ""}


class Tokens(Case):
    def test_every_route_refuses_an_unsound_token(self):
        service = self.serve(**PRODUCTION)
        claims = {"sub": "game", "npc_role": "backend", "exp": time.time() + 600}
        unsigned = ".".join(base64url(json.dumps(part).encode()) for part in ({"alg": "none"}, claims)) + "."
        unsound = {
            "none": None,
            "junk": "a.b.c",
            "not text": "é.é.é",
            "unsigned": unsigned,
            "expired": sign(claims | {"exp": time.time() - 1}),
            "negative": sign(claims | {"exp": -1}),
            "endless": sign({"sub": "game", "npc_role": "backend"}),
            "nobody's": sign(claims | {"sub": ""}),
            "early": sign(claims | {"nbf": time.time() + 500}),
            "odd role": sign(claims | {"npc_role": "admin"}),
            "foreign key": sign(claims, "x" * 32),
            "foreign world": sign(claims | {"npc_world": "harbor"}),
        }
        for route in BACKEND_ROUTES + RESIDENT_ROUTES + MONITOR_ROUTES:
            for why, bad in unsound.items():
                self.assertEqual(
                    service.call(*route.split(), token=bad).refusal, (401, "unauthenticated"), (route, why)
                )

    def test_every_route_refuses_the_wrong_role(self):
        service = self.serve()
        others = [route for route in RESIDENT_ROUTES if "/npcs/" not in route] + [
            "DELETE /npcs/npc_ada/interact?userId=u"
        ]
        for who, routes in (
            (token("watch", "monitor"), BACKEND_ROUTES + RESIDENT_ROUTES),
            (token("someone else"), BACKEND_ROUTES + MONITOR_ROUTES + others),
        ):
            for route in routes:
                self.assertEqual(service.call(*route.split(), token=who).refusal, (403, "forbidden"), route)
        for route in MONITOR_ROUTES:
            self.assertEqual(service.call(*route.split(), token=token("watch", "monitor")).status, 200)

    def test_a_games_own_player_token_works_unchanged(self):
        service = self.serve(JWT_ISSUER="game", JWT_AUDIENCE="npcs")
        claims = {"sub": 12345678901234567890, "exp": int(time.time()) + 600, "iss": "game", "aud": ["chat", "npcs"]}
        for change, status in (
            ({}, 200),
            ({"iss": "other"}, 401),
            ({"aud": "chat"}, 401),
            ({"npc_world": "hamlet"}, 200),
        ):
            player = sign(claims | change, header={"alg": "HS256", "typ": "at+jwt"})
            self.assertEqual(service.get("/residents/12345678901234567890/memory", token=player).status, status, change)

    def test_development_makes_a_private_secret_that_the_token_command_finds(self):
        service = self.serve(JWT_SECRET="", STATE_PATH="")
        self.assertEqual((self.folder / "data" / "hamlet.db.secret").stat().st_mode & 0o777, 0o600)
        for words in ([], ["--state", "data/hamlet.db"], ["--world", "."]):
            issued = self.run_program("token", "--subject", "me", "--role", "backend", *words).stdout.strip()
            self.assertEqual(service.get("/npcs", token=issued).status, 200, words)
        self.assertEqual(service.get("/npcs", token=sign({"sub": "me", "exp": time.time() + 9}, SECRET)).status, 401)


class Modes(Case):
    def test_development_shows_status_without_a_token_only_to_this_machine(self):
        service = self.serve()
        self.assertEqual(service.get("/status", token=None)["npcCount"], 3)
        for headers in ({"Host": "evil.example"}, {"X-Forwarded-For": "203.0.113.9"}, {"Forwarded": "for=x"}):
            self.assertEqual(service.get("/status", token=None, headers=headers).status, 401, headers)
        self.assertEqual(service.get("/npcs", token=None).status, 401)

    def test_time_controls_need_their_own_header_and_never_work_in_production(self):
        def attempt(service, headers):
            return [
                service.post(path, {"advanceMs": 1}, headers=headers).status
                for path in ("/test-time", "/chat/world-npcs/test-time")
            ]

        right = {"x-world-npc-test-token": "tick"}
        service = self.serve(PERSISTENCE="off")
        self.assertEqual(attempt(service, right), [200, 200])
        self.assertEqual(attempt(service, {}), [401, 401])
        self.assertEqual(attempt(service, {"x-world-npc-test-token": "tock"}), [403, 403])
        self.assertEqual(attempt(self.serve(PERSISTENCE="off", TEST_CONTROLS="off"), right), [403, 403])
        self.assertEqual(attempt(self.serve(**PRODUCTION), right), [403, 403])

    def test_in_production_only_a_backend_says_where_residents_are(self):
        service = self.serve(**PRODUCTION)
        here = service.beside("npc_cy")
        self.assertEqual(service.call("PUT", "/residents/u/presence", here, token=token("u")).status, 403)
        self.assertEqual(
            service.post("/npcs/npc_cy/interact", {"message": "Hi", "presence": here}, token=token("u")).status, 403
        )
        self.assertEqual(service.call("PUT", "/residents/u/presence", here).status, 200)
        self.assertEqual(service.get("/maps/map_green/snapshot", token=token("u"))["type"], "npc_snapshot")
        self.assertEqual(service.get("/maps/map_inn/snapshot", token=token("u")).status, 403)
        self.assertEqual(service.get("/healthz", token=None).status, 200)

    def test_both_ports_refuse_other_origins(self):
        service = self.serve(ALLOWED_ORIGINS="https://Game.example/, https://b.example")
        for origin, allowed in (
            (f"http://127.0.0.1:{service.port}", True),
            ("https://game.example", True),
            ("https://evil.example", False),
            ("http://127.0.0.1:1", False),
            ("null", False),
        ):
            answer = service.get("/status", headers={"Origin": origin})
            self.assertEqual(
                (answer.status, answer.headers["Access-Control-Allow-Origin"]),
                (200, origin) if allowed else (403, None),
            )
            self.assertEqual(self.connect(service, headers=f"Origin: {origin}\r\n").status, 101 if allowed else 403)


class BadRequests(Case):
    def test_each_gets_the_contracts_error_and_changes_nothing(self):
        service = self.serve()
        cursor = service.cursor()
        invalid, missing, large = (400, "invalid_request"), (404, "not_found"), (413, "too_large")
        for route, body, refusal in (
            ("GET /nowhere", None, missing),
            ("GET /npcs/nobody", None, missing),
            ("GET /npcs/%ff%0d%0a", None, missing),
            ("PATCH /npcs/npc_ada", "{}", missing),
            ("GET /maps/moon/snapshot", None, missing),
            ("GET /npcs?limit=0", None, invalid),
            ("GET /events?after=soon", None, invalid),
            ("GET /events?mapId=moon", None, missing),
            (f"GET /events?after={2**52}", None, (410, "cursor_expired")),
            ("POST /notices", "{", invalid),
            ("POST /notices", "[]", invalid),
            ("POST /notices", None, invalid),
            ("POST /notices", b'{"text": "\xff"}', invalid),
            ("POST /notices", "[" * 100_000, invalid),
            ("POST /notices", " " * 1_100_000, large),
            ("POST /notices", iter([b" " * 100_000] * 11), large),
            ("POST /notices", {"text": "x" * 501}, large),
            ("POST /notices", {"text": "x", "closes": ["moon"]}, missing),
            ("POST /notices", {"text": "x", "until": "2020-01-01"}, invalid),
            ("POST /npcs/npc_ada/errands", {"locationId": "loc_inn", "title": "x", "minutes": -1}, invalid),
            ("POST /npcs/npc_cy/errands", {"locationId": "loc_inn", "title": "x"}, (409, "unreachable")),
            ("PUT /npcs/npc_ada/presence", {"present": "perhaps"}, invalid),
            ("POST /clock", {"paused": True}, (409, "conflict")),
            ("PUT /residents/u/presence", {"mapId": "map_green", "x": 1e300, "y": 0}, invalid),
            ("PUT /residents/u/presence", {"mapId": "moon", "x": 0, "y": 0}, missing),
            ("POST /npcs/npc_ada/interact", {"message": "Hi"}, invalid),
            ("GET /" + "a" * 9000, None, large),
        ):
            self.assertEqual(service.call(*route.split(), body).refusal, refusal, (route[:60], str(body)[:60]))
        self.assertEqual(service.events(cursor), [])
        self.assertEqual((service.get("/notices")["notices"], service.get("/status")["residentCount"]), ([], 0))

    def test_a_body_that_was_not_read_is_never_taken_for_the_next_request(self):
        service = self.serve()
        inner = "GET /healthz HTTP/1.1\r\nHost: x\r\n\r\n"
        for line in ("POST /world-npcs/notices", "GET /healthz"):
            with socket.create_connection(("127.0.0.1", service.port), 30) as link, link.makefile("rb") as stream:
                link.sendall(f"{line} HTTP/1.1\r\nHost: x\r\nContent-Length: {len(inner)}\r\n\r\n{inner}".encode())
                self.assertEqual(stream.read().count(b"HTTP/1.1 "), 1)
