"""What the tests do to the database behind the service's back."""

import os
import re
import secrets
import subprocess
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[2] / "scripts"))
from scratch_postgres import PASSWORD, Postgres, free_port, program, sql  # noqa: E402, F401

URL = os.environ.get("TEST_DATABASE_URL")


def new_database():
    name = "t" + secrets.token_hex(8)
    sql(URL, f"CREATE DATABASE {name}")
    return URL.rpartition("/")[0] + "/" + name


def end_lease(url, port):
    sql(url, f"UPDATE world_npc.nodes SET lease_until = now() WHERE url LIKE '%:{port}'")


def refuse_writes(url, refuses):
    change = "ADD CONSTRAINT full_disk CHECK (false) NOT VALID" if refuses else "DROP CONSTRAINT full_disk"
    sql(url, "".join(f"ALTER TABLE world_npc.{table} {change};" for table in ("records", "turns", "events")))


def all_rows(url):
    dump = subprocess.run([program("pg_dump"), "--data-only", url], stdout=subprocess.PIPE, check=True).stdout
    return b"\n".join(bytes.fromhex(value.decode()) for value in re.findall(rb"\\\\x([0-9a-f]*)", dump))
