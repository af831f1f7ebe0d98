#!/usr/bin/env python3
"""A PostgreSQL server on loopback, in a scratch folder, for tests and benchmarks.

As a command, it runs its arguments with TEST_DATABASE_URL naming an empty database.
"""

import itertools
import os
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

PASSWORD = "hush-hush"


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


def program(name: str) -> str:
    # Debian keeps the server's programs off the PATH.
    return str(max(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"), default=name))


class Postgres:
    def __init__(self, is_durable: bool = False) -> None:
        # /tmp may be in memory, where a commit costs nothing.
        self.folder = Path(tempfile.mkdtemp(prefix="world-npc-postgres-", dir="/var/tmp"))
        self.port, self.numbers = free_port(), itertools.count()
        self.user = "nobody" if os.geteuid() == 0 else None  # The server refuses to run as root.
        if self.user:
            shutil.chown(self.folder, self.user)
        (self.folder / "password").write_text(PASSWORD)
        self.run("initdb", "--no-sync", "--no-locale", "-EUTF8", "-Unpc", "-Ascram-sha-256", "--pwfile=password")
        self.configure(listen_addresses="127.0.0.1", port=self.port, unix_socket_directories="", fsync=is_durable)
        self.start()

    def __enter__(self) -> "Postgres":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def run(self, name: str, *words: str, check: bool = True) -> None:
        command = [program(name), "-Ddata", *words]
        subprocess.run(command, cwd=self.folder, user=self.user, stdout=subprocess.DEVNULL, check=check)

    def configure(self, **settings: object) -> None:
        """For the next start."""
        with (self.folder / "data" / "postgresql.conf").open("a") as file:
            file.writelines(f"{name} = '{value}'\n" for name, value in settings.items())

    def start(self) -> None:
        self.run("pg_ctl", "--wait", "--log=log", "start")

    def crash(self) -> None:
        self.run("pg_ctl", "--wait", "--mode=immediate", "stop", check=False)

    def close(self) -> None:
        self.crash()
        shutil.rmtree(self.folder)

    def url(self, database: str) -> str:
        return f"postgresql://npc:{PASSWORD}@127.0.0.1:{self.port}/{database}"

    def new_database(self) -> str:
        name = f"towns{next(self.numbers)}"
        sql(self.url("postgres"), f"CREATE DATABASE {name}")
        return self.url(name)


def sql(url: str, text: str) -> str:
    command = [program("psql"), "--no-psqlrc", "--quiet", "-At", "-vON_ERROR_STOP=1", url]
    return subprocess.run(command, input=text, stdout=subprocess.PIPE, text=True, check=True).stdout.strip()


if __name__ == "__main__":
    with Postgres() as server:
        sys.exit(subprocess.call(sys.argv[1:], env=os.environ | {"TEST_DATABASE_URL": server.new_database()}))
