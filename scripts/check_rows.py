#!/usr/bin/env python3
"""Fails if a folder includes one from its own or a higher row (docs/architecture.md)."""
import re
import sys
from pathlib import Path

ROWS = {"base": 1, "language": 2, "worldgraph": 2, "model": 2, "director": 2, "town": 3, "planner": 4, "dialogue": 4,
        "dream": 4, "memory": 4, "executor": 5, "config": 5, "importers": 5, "service": 6}
# The executor stays pure by never seeing the parts that wait.
BANNED = {("executor", "model"), ("executor", "memory")}
INCLUDE = re.compile(r'\s*#\s*include\s*["<]([^/">]+)/')


def may_include(folder: str, other: str) -> bool:
    if other in ("..", "tests", "bench"):
        return False
    if other == folder or other not in ROWS:
        return True
    return ROWS[other] < ROWS[folder] and (folder, other) not in BANNED


def find_faults(root: Path) -> list[str]:
    faults = []
    for folder in ROWS:
        for path in sorted([*(root / folder).rglob("*.h"), *(root / folder).rglob("*.cpp")]):
            for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
                included = INCLUDE.match(line)
                if included and not may_include(folder, included[1]):
                    faults.append(f"{path.relative_to(root)}:{number}: {folder}/ may not include {included[1]}/")
    return faults


if __name__ == "__main__":
    sys.exit("\n".join(find_faults(Path(__file__).resolve().parent.parent)) or 0)
