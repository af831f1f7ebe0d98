"""State that authored behavior and matches stored in format 1. Each answer must keep all that it held then."""

import json
import re
import shutil
import sqlite3
import time
from contextlib import closing

from rig import ROOT, Case

FIXTURE = ROOT / "tests" / "fixtures" / "scripts-format-1"


def kept(now, then):
    """`now`, without the fields that later releases have added."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: kept(value, then[key]) for key, value in now.items() if key in then}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(kept, now, then))
    return now


class WithScripts(Case):
    def setUp(self):
        super().setUp()
        shutil.copytree(FIXTURE, self.folder, dirs_exist_ok=True)
        self.edit_world(
            ('"name": "Cy",', '"name": "Cy", "dialog": "shop.json",'),
            ('"name": "The Green",', '"name": "The Green", "scene": "stall.dream",'),
        )


class Format1(WithScripts):
    def test_programs_damage_commerce_flags_and_matches_open_whole(self):
        # Matches expire, so they are made to have been used just now.
        script = re.sub(r'(?<="usedAt":)\d+', str(int(time.time() * 1000)), (FIXTURE / "state.sql").read_text())
        with closing(sqlite3.connect(self.folder / "state.db")) as state:
            state.executescript(script)
        service = self.serve(at="09:01")
        for path, then in json.loads((FIXTURE / "answers.json").read_text()).items():
            self.assertEqual(kept(service.get(path).json, then), then, path)
