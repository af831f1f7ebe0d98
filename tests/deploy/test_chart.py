"""The Helm chart, as rendered. HELM names the program."""

import json
import os
import re
import subprocess
import tempfile
import unittest

import yaml
from project import ROOT, unknown_settings

CHART = ROOT / "packaging/helm/world-npc"
EXAMPLE = yaml.safe_load(re.search(r"(?s)```yaml\n(.*?)```", (ROOT / "docs/kubernetes.md").read_text())[1])
SECRET = {"name": "mine", "key": "it"}
FULL = {
    "secrets": EXAMPLE["secrets"] | {"PLANNER_API_KEY": SECRET},
    "settings": {
        "TEMPLATES": "/towns",
        "DAILY_TOKEN_BUDGET": 20_000_000,
        "CLIENT_CHAT": False,
        "MODEL_EXTRA_BODY": {"top_k": 20},
    },
    "extraEnv": [{"name": "PGSSLMODE", "value": "verify-full"}],
    "volumes": [{"name": "towns", "persistentVolumeClaim": {"claimName": "towns"}}],
    "volumeMounts": [{"name": "towns", "mountPath": "/towns"}],
    "ingress": {"enabled": True, "host": "api.example", "gatewayHost": "play.example", "tlsSecretName": "tls"},
}


def helm(*command, **values):
    with tempfile.NamedTemporaryFile("w") as file:
        json.dump(EXAMPLE | values, file)
        file.flush()
        return subprocess.run(
            [os.environ["HELM"], *command, CHART, "--values", file.name], capture_output=True, text=True
        )


class Chart(unittest.TestCase):
    def render(self, **values):
        done = helm("template", "world-npc", **values)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.objects = {each["kind"]: each for each in yaml.safe_load_all(done.stdout) if each}
        self.deployment = self.objects["Deployment"]["spec"]
        self.pod = self.deployment["template"]["spec"]
        (self.container,) = self.pod["containers"]
        self.env = {each["name"]: each.get("value", each.get("valueFrom")) for each in self.container["env"]}

    def test_it_passes_lint(self):
        for values in ({}, FULL):
            done = helm("lint", "--strict", **values)
            self.assertEqual(done.returncode, 0, done.stdout + done.stderr)

    def test_every_name_is_a_setting(self):
        self.render(**FULL)
        self.assertEqual(unknown_settings(self.env), set())
        checks = (CHART / "templates/_helpers.tpl").read_text()
        named = re.findall(r'(?:"|\$given\.|\$secrets\.)(?!WORLD_NPC_)([A-Z][A-Z_]+)["\s)]', checks)
        self.assertIn("DATABASE_URL", named)
        self.assertEqual(unknown_settings("WORLD_NPC_" + name for name in named), set())
        self.assertIs(self.pod["enableServiceLinks"], False)

    def test_nodes_go_by_their_pods_address(self):
        for ipv6, listens, address in ((False, "0.0.0.0", "$(POD_IP)"), (True, "::", "[$(POD_IP)]")):
            self.render(ipv6=ipv6)
            self.assertEqual(next(iter(self.env.items())), ("POD_IP", {"fieldRef": {"fieldPath": "status.podIP"}}))
            self.assertEqual(self.env["WORLD_NPC_HOST"], listens)
            self.assertEqual(self.env["WORLD_NPC_NODE_URL"], f"http://{address}:8080")
            self.assertEqual(self.env["WORLD_NPC_NODE_GATEWAY_URL"], f"ws://{address}:8081")

    def test_values_arrive_as_written_and_secrets_by_reference(self):
        self.render(**FULL)
        for name, secret in FULL["secrets"].items():
            self.assertEqual(self.env["WORLD_NPC_" + name], {"secretKeyRef": secret})
        self.assertEqual(
            [self.env["WORLD_NPC_" + name] for name in FULL["settings"]],
            ["/towns", "20000000", "false", '{"top_k":20}'],
        )
        self.assertEqual(self.env["PGSSLMODE"], "verify-full")
        self.assertEqual(self.pod["volumes"], FULL["volumes"])
        self.assertEqual(self.container["volumeMounts"], FULL["volumeMounts"])

    def test_neither_an_update_nor_a_lost_database_kills_a_node(self):
        self.render(preStopSeconds=45)
        paths = [self.container[kind + "Probe"]["httpGet"]["path"] for kind in ("startup", "liveness", "readiness")]
        self.assertEqual(paths, ["/healthz", "/healthz", "/readyz"])
        self.assertEqual(self.deployment["strategy"]["rollingUpdate"]["maxUnavailable"], 0)
        self.assertEqual(self.container["lifecycle"]["preStop"]["exec"]["command"], ["sleep", "45"])
        self.assertGreater(self.pod["terminationGracePeriodSeconds"], 45 + 10)

    def test_it_runs_as_the_images_user_and_cannot_write(self):
        self.render()
        user = re.search(r"(?m)^USER (\d+)", (ROOT / "Dockerfile").read_text())[1]
        self.assertEqual(self.pod["securityContext"]["runAsUser"], int(user))
        self.assertIs(self.container["securityContext"]["readOnlyRootFilesystem"], True)

    def test_every_selector_finds_the_pods(self):
        self.render()
        self.assertEqual(set(self.objects), {"Deployment", "Service", "PodDisruptionBudget"})
        for selector in (
            self.deployment["selector"]["matchLabels"],
            self.objects["Service"]["spec"]["selector"],
            self.objects["PodDisruptionBudget"]["spec"]["selector"]["matchLabels"],
            self.pod["topologySpreadConstraints"][0]["labelSelector"]["matchLabels"],
        ):
            self.assertEqual(selector, self.deployment["template"]["metadata"]["labels"])

    def test_each_host_leads_to_its_port(self):
        for change, expected in (
            ({}, {"api.example": 8080, "play.example": 8081}),
            ({"host": ""}, {"play.example": 8081}),
        ):
            self.render(ingress=FULL["ingress"] | change)
            service, ingress = self.objects["Service"], self.objects["Ingress"]["spec"]
            targets = {port["name"]: port["targetPort"] for port in service["spec"]["ports"]}
            numbers = {port["name"]: port["containerPort"] for port in self.container["ports"]}
            reached = {}
            for rule in ingress["rules"]:
                backend = rule["http"]["paths"][0]["backend"]["service"]
                self.assertEqual(backend["name"], service["metadata"]["name"])
                reached[rule["host"]] = numbers[targets[backend["port"]["name"]]]
            self.assertEqual(reached, expected)
            self.assertCountEqual(ingress["tls"][0]["hosts"], expected)

    def test_a_public_key_or_a_key_set_will_do(self):
        for settings in ({"JWT_PUBLIC_KEY": "/keys/a.pem"}, {"JWT_JWKS": "/keys/a.json", "JWT_AUDIENCE": "game"}):
            self.render(secrets={"DATABASE_URL": SECRET}, settings=settings)
            self.assertNotIn("WORLD_NPC_JWT_SECRET", self.env)

    def test_a_mistake_is_named(self):
        for values, message in (
            ({"image": ""}, "image is required"),
            ({"secrets": {"JWT_SECRET": SECRET}}, "secrets.DATABASE_URL is required"),
            ({"secrets": {"DATABASE_URL": SECRET}}, "a token key is required"),
            ({"secrets": {"DATABASE_URL": "postgresql://db/npc"}}, "DATABASE_URL.*object"),
            ({"settings": {"JWT_JWKS": "/keys/a.json"}}, "needs settings.JWT_AUDIENCE"),
            ({"settings": {"PLANNER_API_KEY": "key"}}, "settings.PLANNER_API_KEY is a secret"),
            ({"settings": {"PORT": 80}}, "PORT cannot be set"),
            ({"settings": {"WORLD_NPC_SEED": 2}}, "write WORLD_NPC_SEED as SEED"),
            ({"settings": {"SEED": 2}, "secrets": EXAMPLE["secrets"] | {"SEED": SECRET}}, "SEED is in both"),
            ({"ingress": {"enabled": True}}, "needs ingress.host"),
            ({"replicaCount": 2}, "replicaCount"),
        ):
            with self.subTest(message):
                done = helm("template", "world-npc", **values)
                self.assertNotEqual(done.returncode, 0)
                self.assertRegex(done.stderr, message)
