"""The C# client. ENGINE names the SDK, with which `scripts/test --dotnet` has built the puppet."""

import os

from client_checks import AWKWARD, ClientChecks
from puppet import Puppet
from rig import ROOT, Case


class CSharp(ClientChecks, Case):
    def start(self):
        game = Puppet([os.environ["ENGINE"], ROOT / "tests/engines/csharp/bin/Debug/net8.0/Puppet.dll"])
        self.addCleanup(lambda: self.assertEqual(game.stop(), ""))
        return game

    def test_any_json_comes_back_as_it_was(self):
        game = self.start()
        for value in (
            {"": [], "a b": {}, "1": [[], [{}], None], "item": {"item": True}, "type": False, "é<": AWKWARD},
            {"__type": {"a": [1], "__type": '"__type"'}},
            ["", " ", " a\t\r\n", "\0\x1f\u2028", "/", "true"],
            [0, -0.5, 1e-7, 1e21, 253402300799999, 2**53 - 1],
            None,
        ):
            with self.subTest(value):
                self.assertEqual(game.do("echo", value=value), value)
        self.assertEqual(game.do("echo", value="a\uffffb"), "a\ufffdb")
