"""A scratch copy of clients/godot with the tests' scripts in it, imported once. ENGINE names the engine."""

import atexit
import functools
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from puppet import Puppet
from rig import ROOT, TIMEOUT, Case, eventually


def engine(folder, *words):
    return ["env", f"XDG_DATA_HOME={folder}/.data", os.environ["ENGINE"], "--headless", "--path", folder, *words]


def run(folder, *words):
    """A script's error does not change the engine's status, so its output is judged too."""
    done = subprocess.run(engine(folder, *words), capture_output=True, text=True, timeout=4 * TIMEOUT, check=False)
    assert "SCRIPT ERROR" not in done.stderr, done.stderr
    return done


@functools.cache
def project():
    folder = Path(tempfile.mkdtemp(prefix="godot café "))
    atexit.register(shutil.rmtree, folder)
    for source in ("clients/godot", "tests/engines/godot"):
        shutil.copytree(ROOT / source, folder, dirs_exist_ok=True, ignore=shutil.ignore_patterns(".godot"))
    run(folder, "--import")
    return folder


def screen_with(game, condition):
    return eventually(lambda: condition(screen := game.do("screen")) and screen)


class GodotCase(Case):
    def start(self, **variables):
        command = engine(project(), "--script", "puppet.gd", "--")
        game = Puppet(["env", *(f"{name}={value}" for name, value in variables.items()), *command])
        self.addCleanup(lambda: self.assertNotIn("ERROR", game.stop()))
        return game
