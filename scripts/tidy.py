#!/usr/bin/env python3
"""Runs clang-tidy on the given sources or folders, or on all, and remembers clean verdicts by content."""
import argparse
import functools
import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "world-npc" / "tidy"


@functools.cache
def direct_includes(path: Path) -> list[Path]:
    names = re.findall(r'^\s*#\s*include\s*"([^"]+)"', path.read_text(encoding="utf-8"), re.M)
    return [found for name in names for found in (ROOT / name, path.parent / name) if found.is_file()]


def inputs_of(source: Path) -> list[Path]:
    found, todo = set(), [source]
    while todo:
        path = todo.pop()
        if path not in found:
            found.add(path)
            todo += direct_includes(path)
    configs = [folder / ".clang-tidy" for folder in source.parents if folder.is_relative_to(ROOT)]
    return sorted(found) + [config for config in configs if config.is_file()]


def clang_flags(command: str) -> list[str]:
    """Keeps what decides the meaning of the code. GCC's precompiled header and warnings mean nothing to clang."""
    words = shlex.split(command)
    flags = [word for word in words if word.startswith(("-D", "-I", "-std="))]
    flags += [f"-isystem{after}" for word, after in zip(words, words[1:]) if word == "-isystem"]
    return flags


def is_clean(tidy: str, source: Path, flags: list[str], version: bytes) -> bool:
    digest = hashlib.sha256(version + " ".join(flags).replace(str(ROOT), "").encode())
    for path in inputs_of(source):
        digest.update(str(path.relative_to(ROOT)).encode() + b"\0" + path.read_bytes())
    verdict = CACHE / digest.hexdigest()
    if verdict.exists():
        return True
    result = subprocess.run([tidy, "--quiet", str(source), "--", *flags], capture_output=True, text=True, check=False)
    if result.returncode == 0:
        verdict.touch()
    else:
        print(result.stdout or result.stderr, flush=True)
    return result.returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="*", type=Path, default=[ROOT])
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    arguments = parser.parse_args()
    wanted = [path.resolve() for path in arguments.paths]

    commands = {Path(entry["file"]).resolve(): clang_flags(entry["command"])
                for entry in json.loads((BUILD / "compile_commands.json").read_text(encoding="utf-8"))}
    sources = [source for source in commands
               if not source.is_relative_to(BUILD) and any(source.is_relative_to(path) for path in wanted)]
    tidy = subprocess.check_output([ROOT / "scripts" / "engine", "clang-tidy-22"], text=True).strip()
    version = subprocess.run([tidy, "--version"], capture_output=True, check=True).stdout
    CACHE.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(arguments.jobs) as pool:
        verdicts = list(pool.map(lambda source: is_clean(tidy, source, commands[source], version), sources))
    print(f"clang-tidy: {verdicts.count(True)} of {len(verdicts)} files are clean")
    return 0 if verdicts and all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
