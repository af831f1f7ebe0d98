"""Tokens that others sign: providers' shapes, key sets and their rotation, and tokens meant for something else."""

import functools
import http.server
import json
import ssl
import subprocess
import tempfile
import threading
import time
from pathlib import Path

from rig import BACKEND, SECRET, Case, base64url, sign, token

KEYS = tempfile.TemporaryDirectory()
BACKEND_CLAIMS = {"sub": "game", "npc_role": "backend"}


def openssl(*words, data=None):
    return subprocess.run(["openssl", *words], input=data, check=True, capture_output=True).stdout


@functools.cache
class Key:
    def __init__(self, kid, algorithm="ES256"):
        self.kid, self.algorithm, self.file = kid, algorithm, Path(KEYS.name) / f"{kid}-{algorithm}.pem"
        kind, option = ("RSA", "rsa_keygen_bits:2048") if algorithm == "RS256" else ("EC", "ec_paramgen_curve:P-256")
        openssl("genpkey", "-algorithm", kind, "-pkeyopt", option, "-out", self.file)
        self.pem = openssl("pkey", "-in", self.file, "-pubout").decode()
        self.certificate = openssl("req", "-x509", "-key", self.file, "-subj", "/CN=127.0.0.1").decode()
        der = openssl("pkey", "-in", self.file, "-pubout", "-outform", "DER")
        self.jwk = {"kid": kid, "kty": kind, "alg": algorithm, "use": "sig"} | (
            {"n": base64url(der[-261:-5]), "e": "AQAB"}
            if kind == "RSA"
            else {"crv": "P-256", "x": base64url(der[-64:-32]), "y": base64url(der[-32:])}
        )

    def sign(self, claims, **header):
        parts = {"alg": self.algorithm, "kid": self.kid} | header, {"exp": time.time() + 600} | claims
        text = ".".join(base64url(json.dumps(part).encode()) for part in parts)
        signature = openssl("dgst", "-sha256", "-sign", self.file, data=text.encode())
        if self.algorithm == "ES256":
            halves = signature[4 : 4 + signature[3]], signature[6 + signature[3] :]
            signature = b"".join(int.from_bytes(half).to_bytes(32) for half in halves)
        return f"{text}.{base64url(signature)}"


def key_set(*keys):
    return {"keys": [key.jwk for key in keys]}


def player(kid):
    return Key(kid).sign({"sub": "u", "aud": "game"})


class Provider(http.server.ThreadingHTTPServer):
    """Serves `body` as JSON, or fails with it if it is an HTTP status. It answers only while `open` is set."""

    def __init__(self, body):
        super().__init__(("127.0.0.1", 0), ProviderHandler)
        self.body, self.reads, self.asked, self.open = body, 0, threading.Event(), threading.Event()
        self.open.set()
        self.settings = {"JWT_JWKS": f"http://127.0.0.1:{self.server_port}/jwks", "JWT_AUDIENCE": "game"}

    def handle_error(self, request, client_address):
        pass  # The service hangs up on a body that is too large.


class ProviderHandler(http.server.BaseHTTPRequestHandler):
    def log_message(self, *args):
        pass

    def do_GET(self):
        provider = self.server
        provider.reads += 1
        provider.asked.set()
        provider.open.wait()
        self.send_response(provider.body if isinstance(provider.body, int) else 200)
        self.end_headers()
        self.wfile.write(json.dumps(provider.body).encode())


class TokenCase(Case):
    def provider(self, body, tls=None):
        provider = Provider(body)
        if tls:
            provider.socket = tls.wrap_socket(provider.socket, server_side=True)
        threading.Thread(target=provider.serve_forever, args=(0.02,), daemon=True).start()
        for step in (provider.server_close, provider.shutdown, provider.open.set):
            self.addCleanup(step)
        return provider

    def status(self, service, bearer):
        return service.get("/residents/u/memory", token=bearer).status


class Providers(TokenCase):
    def test_each_recipe_lets_its_own_players_in_and_no_other_games(self):
        rsa, curve = Key("public:1=", "RS256"), Key("1")
        certificates = {key.kid: key.certificate for key in (curve, rsa)}
        unity = ["idd:1", "envName:production", "envId:game", "upid:2"]
        for name, key, body, audience, own, foreign in (
            ("Firebase", rsa, certificates, "game", {"aud": "game"}, {"aud": "x"}),
            ("Auth0", rsa, key_set(rsa), "https://game", {"aud": ["https://game", "/userinfo"]}, {"aud": "/userinfo"}),
            ("Cognito", rsa, key_set(curve, rsa), "web, phone", {"client_id": "phone"}, {"client_id": "x"}),
            ("Unity", rsa, key_set(rsa), "envId:game", {"aud": unity}, {"aud": unity[:2]}),
            ("Epic", rsa, key_set(rsa), "game", {"aud": "game"}, {"aud": "x", "client_id": "game"}),
            ("Supabase", curve, key_set(rsa, curve), "authenticated", {"aud": "authenticated"}, {}),
        ):
            settings = self.provider(body).settings | {"JWT_AUDIENCE": audience, "JWT_ISSUER": name}
            service = self.serve(PERSISTENCE="off", **settings)
            for claims, status in ((own, 200), (foreign, 401), (own | {"iss": "other"}, 401)):
                self.assertEqual(self.status(service, key.sign({"sub": "u", "iss": name} | claims)), status, name)
            issued = self.run_program("token", "--subject", "me", "--role", "backend", JWT_SECRET=SECRET, **settings)
            self.assertEqual(service.get("/npcs", token=issued.stdout.strip()).status, 200)

    def test_nakama_names_its_players_by_uid(self):
        service = self.serve(JWT_SUBJECT_CLAIM="uid")
        session = {"tid": "t", "uid": "u", "usn": "ann", "vrs": {"npc_role": "backend"}, "exp": int(time.time()) + 60}
        issued = self.run_program("token", "--subject", "u", JWT_SECRET=SECRET, JWT_SUBJECT_CLAIM="uid").stdout.strip()
        self.assertEqual([self.status(service, each) for each in (sign(session), issued, token("u"))], [200, 200, 401])
        self.assertEqual([service.get("/npcs", token=each).status for each in (sign(session), BACKEND)], [403, 200])

    def test_a_key_file_takes_certificates_and_several_keys(self):
        keys = Key("1"), Key("2"), Key("1", "RS256")
        (self.folder / "keys.pem").write_text(keys[0].pem + keys[1].certificate + keys[2].pem)
        service = self.serve(JWT_SECRET="", JWT_PUBLIC_KEY="keys.pem")
        for key in keys:
            sound = key.sign(BACKEND_CLAIMS)
            text, signature = sound.rsplit(".", 1)
            self.assertEqual(service.get("/npcs", token=sound).status, 200)
            for bad in (f"{text}.{signature[::-1]}", f"{text}.{signature[:7]}"):
                self.assertEqual(service.get("/npcs", token=bad).status, 401)
        claims = BACKEND_CLAIMS | {"exp": time.time() + 600}
        for bad in (Key("3").sign(claims), BACKEND, sign(claims, keys[2].pem), sign(claims, "")):
            self.assertEqual(service.get("/npcs", token=bad).status, 401)

    def test_unsound_settings_stop_the_start(self):
        (self.folder / "private.pem").write_text(Key("1").pem + Key("1").file.read_text())
        (self.folder / "cut.pem").write_text(Key("1").pem + Key("2").pem[:60])
        for settings, cause in (
            ({"JWT_JWKS": "keys.json"}, "needs WORLD_NPC_JWT_AUDIENCE"),
            ({"JWT_JWKS": "keys.json", "JWT_AUDIENCE": "game"}, "keys.json"),
            ({"JWT_JWKS": "world.json", "JWT_AUDIENCE": "game"}, "neither"),
            ({"JWT_JWKS": "http://127.0.0.1@keys.invalid/", "JWT_AUDIENCE": "game"}, "https://"),
            ({"JWT_JWKS": "ftp://127.0.0.1/", "JWT_AUDIENCE": "game"}, "https://"),
            ({"JWT_PUBLIC_KEY": "private.pem"}, "other than a public key"),
            ({"JWT_PUBLIC_KEY": "cut.pem"}, "damaged"),
        ):
            done = self.run_program("token", "--subject", "me", JWT_SECRET=SECRET, **settings)
            self.assertEqual((done.returncode, cause in done.stderr), (1, True), done.stderr)
        done = self.run_program("serve", PORT=0, GATEWAY_PORT=0, JWT_JWKS="keys.json")
        self.assertEqual((done.returncode, "needs WORLD_NPC_JWT_AUDIENCE" in done.stderr), (1, True), done.stderr)


class MeantForSomethingElse(TokenCase):
    def test_without_an_audience_no_token_that_has_one_gets_in(self):
        (self.folder / "shared.pem").write_text(Key("1").pem)
        service = self.serve(JWT_PUBLIC_KEY="shared.pem")
        for bad in (
            Key("1").sign(BACKEND_CLAIMS | {"aud": "another game"}),
            Key("1").sign(BACKEND_CLAIMS | {"client_id": "another game"}),
            Key("1").sign(BACKEND_CLAIMS, typ="logout+jwt"),
            token("u", aud=["password-reset"]),
        ):
            self.assertEqual(self.status(service, bad), 401)

    def test_a_key_sets_token_has_a_role_only_from_the_named_issuer(self):
        (self.folder / "keys.json").write_text(json.dumps(key_set(Key("1"))))
        backend = Key("1").sign(BACKEND_CLAIMS | {"aud": "game", "iss": "tenant"})
        for issuer, status in (("", 401), ("tenant", 200)):
            service = self.serve(PERSISTENCE="off", JWT_JWKS="keys.json", JWT_AUDIENCE="game", JWT_ISSUER=issuer)
            self.assertEqual(service.get("/npcs", token=backend).status, status)

    def test_a_token_made_for_one_world_opens_no_other(self):
        service = self.serve()
        for words, settings, status in (
            (["--world", "."], {}, 200),
            (["--world", "harbor"], {}, 401),
            ([], {"WORLD": "whale-town"}, 401),
            ([], {}, 200),
        ):
            issued = self.run_program("token", "--subject", "u", *words, JWT_SECRET=SECRET, **settings)
            self.assertEqual(self.status(service, issued.stdout.strip()), status, (words, settings))


class Rotation(TokenCase):
    def test_a_new_key_works_at_once_and_a_withdrawn_one_is_not_remembered(self):
        provider = self.provider(key_set(Key("1")))
        service = self.serve(**provider.settings)
        old = player("1")
        self.assertEqual(self.status(service, old), 200)
        provider.body = key_set(Key("2"))
        self.assertEqual([self.status(service, player("2")), self.status(service, old)], [200, 401])

    def test_a_login_that_waits_for_a_key_holds_up_no_one_and_loses_no_message(self):
        provider = self.provider(key_set(Key("1")))
        service = self.serve(**provider.settings)
        bystander, newcomer, forger = self.connect(service, player("1")), self.connect(service), self.connect(service)
        provider.body, rotated, forged = key_set(Key("1"), Key("2")), player("2"), player("3")
        provider.open.clear()
        provider.asked.clear()
        newcomer.send(type="login", token=rotated)
        newcomer.send(type="ping")
        forger.send(type="login", token=forged)
        forger.send(type="ping")
        provider.asked.wait()
        bystander.drain()
        self.assertEqual(self.status(service, player("1")), 200)
        provider.open.set()
        self.assertEqual([newcomer.receive()["type"], newcomer.receive()["type"]], ["login_ok", "pong"])
        self.assertEqual([forger.receive()["code"], forger.receive()], ["unauthenticated", None])

    def test_other_games_tokens_cause_no_read(self):
        provider = self.provider(key_set(Key("1")))
        service = self.serve(**provider.settings)
        self.assertEqual(self.status(service, player("1")), 200)
        self.assertEqual(self.status(service, Key("2").sign({"sub": "u", "aud": "another game"})), 401)
        self.assertEqual(provider.reads, 1)

    def test_an_outage_takes_away_no_key_even_over_a_restart(self):
        provider = self.provider(503)
        service = self.serve(**provider.settings)
        self.assertEqual([self.status(service, each) for each in (player("1"), token("u", aud="game"))], [503, 200])
        provider.body = key_set(Key("1"))
        self.assertEqual(self.status(service, player("1")), 200)
        for outage in (503, key_set(Key("2")) | {"padding": "x" * 300_000}):
            provider.body = outage
            self.assertEqual([self.status(service, player("2")), self.status(service, player("1"))], [401, 200])
            service.stop()
            service = self.serve(**provider.settings)
            self.assertEqual(self.status(service, player("1")), 200)
            self.assertEqual(service.log().count("cannot read the key set"), 1)
        service.stop()
        self.assertEqual(self.status(self.serve(**self.provider(503).settings), player("1")), 503)

    def test_a_server_whose_certificate_is_not_trusted_gives_no_keys(self):
        (self.folder / "server.pem").write_text(Key("tls").certificate + Key("tls").file.read_text())
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(self.folder / "server.pem")
        settings = self.provider(key_set(Key("1")), tls).settings
        service = self.serve(**settings | {"JWT_JWKS": settings["JWT_JWKS"].replace("http:", "https:")})
        self.assertEqual(self.status(service, player("1")), 503)
        self.assertIn("certificate", service.log())
