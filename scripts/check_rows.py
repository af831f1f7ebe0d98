#!/usr/bin/env python3
"""Fails if a folder includes one from its own or a higher row (docs/architecture.md), or if includes form a cycle."""
import graphlib
import re
import sys
from pathlib import Path

# For the project and for each folder with inner ones: its parts, from the lowest row up. A file's own name stands for
# it if it is listed, and "." for the folder's other files.
ROWS = {
    "": ["base", "language worldgraph model director", "town", "storage society dream", "planner dialogue memory",
         "executor config importers", "runtime", "hosting", "service"],
    "dream": [".", "crowds impacts", "compiler", "commerce compile.cpp"],
    "storage": [".", "sqlite", "postgres"],
    "executor": [".", "core", "npcs crowds", "scenes", "residents", "state", "commands world.cpp"],
    "runtime": ["recording", "core", "jobs residents", "."],
    "hosting": ["matches", "."],
    "service": ["documents wire auth", "api", "http gateway", ".", "cli"],
}
# The executor stays pure by never seeing the parts that wait.
BANNED = {("executor", "model"), ("executor", "storage"), ("executor", "memory")}
INCLUDE = re.compile(r'\s*#\s*include\s*"([^"]+)"')


def part_and_row(folder: str, path: tuple[str, ...]) -> tuple[str, int | None]:
    rows = {part: row for row, parts in enumerate(ROWS[folder]) for part in parts.split()}
    part = path[0] if path[0] in rows or len(path) > 1 else "."
    return part, rows.get(part)


def may_include(file: tuple[str, ...], other: tuple[str, ...]) -> bool:
    folder = ""
    if file[0] == other[0]:
        folder, file, other = file[0], file[1:], other[1:]
        if folder not in ROWS:
            return True
    (part, row), (other_part, other_row) = part_and_row(folder, file), part_and_row(folder, other)
    if row is None or other_row is None:
        return False
    return part == other_part or (other_row < row and (part, other_part) not in BANNED)


def find_faults(root: Path) -> list[str]:
    faults = []
    includes: dict[str, list[str]] = {}
    for folder in " ".join(ROWS[""]).split():
        for path in sorted([*(root / folder).rglob("*.h"), *(root / folder).rglob("*.cpp")]):
            file = path.relative_to(root)
            for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
                if included := INCLUDE.match(line):
                    includes.setdefault(str(file), []).append(included[1])
                    if not may_include(file.parts, Path(included[1]).parts):
                        faults.append(f"{file}:{number}: it may not include {included[1]}")
    try:
        graphlib.TopologicalSorter(includes).prepare()
    except graphlib.CycleError as cycle:
        faults.append("these include each other: " + " <- ".join(cycle.args[1]))
    return faults


if __name__ == "__main__":
    sys.exit("\n".join(find_faults(Path(__file__).resolve().parent.parent)) or 0)
