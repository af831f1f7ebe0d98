"""Runs a small program around an engine's client, and tells it what to do: one line of JSON each way."""

import json
import socket
import subprocess
import tempfile

from rig import TIMEOUT, eventually


class Puppet:
    def __init__(self, command):
        self.output, self.unread = tempfile.TemporaryFile("w+"), []
        with socket.create_server(("127.0.0.1", 0)) as server:
            server.settimeout(TIMEOUT)
            port = str(server.getsockname()[1])
            self.process = subprocess.Popen([*map(str, command), port], stdout=self.output, stderr=self.output)
            try:
                self.link = server.accept()[0]
            except TimeoutError:
                self.process.kill()
                raise AssertionError(self.log()) from None
        self.link.settimeout(TIMEOUT)
        self.answers = self.link.makefile("rb")

    def log(self):
        self.output.seek(0)
        return self.output.read()

    def stop(self):
        """Gives what it printed."""
        self.answers.close()
        self.link.close()
        try:
            self.process.wait(TIMEOUT)
        finally:
            self.process.kill()
        with self.output:
            return self.log()

    def do(self, order, **fields):
        self.link.sendall(json.dumps({"do": order, **fields}, ensure_ascii=False).encode() + b"\n")
        answer = self.answers.readline()
        assert answer, self.log()
        return json.loads(answer)

    def until(self, kind, **fields):
        """The next such thing that the client has told its game. What came before it is dropped."""

        def find():
            self.unread += self.do("seen")
            while self.unread:
                if (news := self.unread.pop(0)).items() >= {"type": kind, **fields}.items():
                    return news

        return eventually(find)
