"""The programs that the rows run: the real service, the baselines and wrk."""

import base64
import contextlib
import hashlib
import hmac
import http.client
import json
import os
import re
import subprocess
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
BUILD = HERE.parents[1] / "build"
SECRET = "b" * 32
DAY_MS = 86_400_000


def token(subject: str, role: str = "resident") -> str:
    def encode(data: bytes) -> str:
        return base64.urlsafe_b64encode(data).rstrip(b"=").decode()

    claims = {"sub": subject, "npc_role": role, "exp": int(time.time()) + 86_400}
    text = ".".join(encode(json.dumps(part).encode()) for part in ({"alg": "HS256"}, claims))
    return text + "." + encode(hmac.digest(SECRET.encode(), text.encode(), hashlib.sha256))


AUTHORIZATION = "Bearer " + token("bench", "backend")


def environment(**settings: object) -> dict[str, str]:
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("WORLD_NPC_")}
    return inherited | {f"WORLD_NPC_{name}": str(value) for name, value in settings.items()}


def output_of(program: str, *arguments: object) -> str:
    return subprocess.run([BUILD / program, *map(str, arguments)], stdout=subprocess.PIPE, text=True, check=True).stdout


def made_town(npcs: int, *side: int) -> Path:
    """In districts, or with a side, on one open map."""
    path = BUILD / f"town-{'-'.join(map(str, (npcs, *side)))}.json"
    path.write_text(output_of("bench_town", npcs, *side))
    return path


def simulate(world: Path, encounters: bool = False) -> dict[str, float]:
    done = subprocess.run(
        [BUILD / "world-npc", "simulate", "--start-time", "2026-03-05T00:00", "--days", "1", "--quiet"],
        env=environment(WORLD=world, SOCIAL_ENABLED=encounters),
        stderr=subprocess.PIPE,
        check=True,
    )
    summary: dict[str, float] = json.loads(done.stderr.splitlines()[-1])
    return summary


class Process:
    def __init__(self, popen: "subprocess.Popen[str]") -> None:
        assert popen.stdin and popen.stdout
        self.pid, self.stdin, self.stdout = popen.pid, popen.stdin, popen.stdout

    def tell(self, line: object) -> None:
        print(line, file=self.stdin, flush=True)

    def number(self) -> int:
        return int(self.stdout.readline())

    def cpu_seconds(self) -> float:
        fields = Path(f"/proc/{self.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def proportional_bytes(self) -> int:
        return 1024 * int(re.findall(r"Pss:\s*(\d+)", Path(f"/proc/{self.pid}/smaps_rollup").read_text())[0])

    def threads(self) -> int:
        return len(os.listdir(f"/proc/{self.pid}/task"))

    def memory_bytes(self, name: str) -> int:
        return 1024 * int(re.findall(name + r":\s*(\d+)", Path(f"/proc/{self.pid}/status").read_text())[0])


@contextlib.contextmanager
def running(*words: object, env: dict[str, str] | None = None) -> Iterator[Process]:
    with subprocess.Popen(
        list(map(str, words)), stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=env
    ) as popen:
        try:
            yield Process(popen)
        finally:
            popen.terminate()


class Service:
    def __init__(self, process: Process, folder: Path, ports: tuple[str, str]) -> None:
        self.process, self.folder = process, folder
        self.port, self.gateway_port = map(int, ports)
        self.url = f"http://127.0.0.1:{self.port}"

    def text(self, method: str, path: str, body: object = None) -> str:
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.port)) as link:
            link.request(
                method,
                path if path.startswith("/worlds") else "/world-npcs" + path,
                None if body is None else json.dumps(body),
                {"Authorization": AUTHORIZATION, "x-world-npc-test-token": "tick"},
            )
            response = link.getresponse()
            text = response.read().decode()
        if response.status >= 300:
            raise RuntimeError(f"{method} {path}: {text}")
        return text

    def get(self, path: str) -> Any:
        return json.loads(self.text("GET", path))

    def time(self, **body: object) -> None:
        self.text("POST", "/test-time", body)


@contextlib.contextmanager
def scratch_folder() -> Iterator[Path]:
    # Beside the build, since the temporary folder may be in memory, where a commit costs nothing.
    with tempfile.TemporaryDirectory(dir=BUILD) as name:
        yield Path(name)


@contextlib.contextmanager
def started(folder: Path, **settings: object) -> Iterator[Service]:
    log = folder / "log"
    log.write_text("")
    defaults = {
        "PORT": 0,
        "GATEWAY_PORT": 0,
        "STATE_PATH": folder / "state.db",
        "ENV": "development",
        "JWT_SECRET": SECRET,
        "TEST_CONTROLS": "on",
        "TEST_CONTROL_TOKEN": "tick",
        "INTERACT_COOLDOWN_MS": 0,
    }
    env = environment(**defaults | settings)
    with running("sh", "-c", 'exec "$0" serve >"$1" 2>&1', BUILD / "world-npc", log, env=env) as process:
        deadline = time.monotonic() + 120
        while not (ports := re.findall(r"http://\S+:(\d+) and ws://\S+:(\d+)/", log.read_text())):
            if "error" in log.read_text() or time.monotonic() > deadline:
                raise RuntimeError("the service did not start: " + log.read_text())
            time.sleep(0.0005)
        yield Service(process, folder, ports[0])


@contextlib.contextmanager
def serving(world: Path, start: str, **settings: object) -> Iterator[Service]:
    with scratch_folder() as folder, started(folder, WORLD=world, START_TIME=start, **settings) as service:
        yield service


@dataclass
class Load:
    requests: int
    rate: float
    p99_ms: float
    longest_ms: float


def wrk(url: str, connections: int, seconds: int, posts: Path | None = None) -> Load:
    script = ["-s", str(HERE / "posts.lua"), url, "--", str(posts)] if posts else [url]
    text = subprocess.run(
        [
            "wrk",
            "-t1",
            f"-c{connections}",
            f"-d{seconds}s",
            "--latency",
            "-H",
            "Authorization: " + AUTHORIZATION,
            *script,
        ],
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    ).stdout
    if "Non-2xx" in text or "Socket errors" in text:
        raise RuntimeError("some requests failed:\n" + text)

    def milliseconds(before: str) -> float:
        number, unit = re.findall(before + r"([\d.]+)(us|ms|s)", text)[0]
        return float(number) * {"us": 0.001, "ms": 1, "s": 1000}[unit]

    rate = float(re.findall(r"Requests/sec:\s*(\S+)", text)[0])
    return Load(
        int(re.findall(r"(\d+) requests in", text)[0]),
        rate,
        milliseconds(r"99%\s+"),
        milliseconds(r"Latency\s+\S+\s+\S+\s+"),
    )
