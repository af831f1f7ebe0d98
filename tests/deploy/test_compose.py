"""The compose file, as Compose resolves it. COMPOSE names the program."""

import json
import os
import re
import subprocess
import unittest

from project import ROOT, unknown_settings

NODES = {"node1", "node2", "node3"}


def services(*profiles, env_file=os.devnull, **variables):
    command = [os.environ["COMPOSE"], "--env-file", env_file, *(f"--profile={name}" for name in profiles)]
    # A developer's own settings stay out of it.
    inherited = {name: os.environ[name] for name in ("PATH", "HOME") if name in os.environ}
    text = subprocess.check_output([*command, "config", "--format", "json"], cwd=ROOT, env=inherited | variables)
    return json.loads(text)["services"]


class Compose(unittest.TestCase):
    def test_each_profile_has_its_services(self):
        self.assertEqual(set(services()), {"world-npc"})
        self.assertEqual(set(services("local-model")), {"world-npc", "model"})
        self.assertEqual(set(services("cluster")), {"world-npc", "postgres", "proxy"} | NODES)

    def test_every_name_is_a_setting(self):
        self.assertEqual(unknown_settings(re.findall(r"\w+", (ROOT / "docker-compose.yml").read_text())), set())

    def test_ports_are_on_loopback_and_do_not_clash(self):
        ports = [port for each in services("cluster", "local-model").values() for port in each.get("ports", [])]
        self.assertEqual({port["host_ip"] for port in ports}, {"127.0.0.1"})
        self.assertCountEqual([port["published"] for port in ports], ["8080", "8081", "8090"])

    def test_the_local_model_reaches_the_town_and_the_nodes(self):
        found = services("cluster", "local-model", env_file="local-model.env")
        for name in NODES | {"world-npc"}:
            self.assertEqual(found[name]["environment"]["WORLD_NPC_PLANNER_URL"], "http://model:8080/v1")

    def test_nodes_share_a_database_and_a_key_and_go_by_their_own_names(self):
        found = services("cluster", WORLD_NPC_JWT_SECRET="k" * 32)
        url = "postgresql://{POSTGRES_USER}:{POSTGRES_PASSWORD}@postgres/{POSTGRES_USER}"
        for name in NODES:
            settings = found[name]["environment"]
            self.assertEqual(settings["WORLD_NPC_DATABASE_URL"], url.format(**found["postgres"]["environment"]))
            self.assertEqual(settings["WORLD_NPC_JWT_SECRET"], "k" * 32)
            self.assertEqual(settings["WORLD_NPC_NODE_URL"], f"http://{name}:8080")
            self.assertEqual(settings["WORLD_NPC_NODE_GATEWAY_URL"], f"ws://{name}:8081")

    def test_each_waits_for_what_it_needs_to_be_healthy(self):
        found = services("cluster")
        (mount,) = found["proxy"]["volumes"]
        with open(mount["source"]) as configuration:
            upstreams = set(re.findall(r"server (\w+):\d+", configuration.read()))
        for name, needs in ({"proxy": upstreams} | dict.fromkeys(NODES, {"postgres"})).items():
            conditions = {other: wait["condition"] for other, wait in found[name]["depends_on"].items()}
            self.assertEqual(conditions, dict.fromkeys(needs, "service_healthy"))
            for other in needs:
                self.assertIn("healthcheck", found[other])
