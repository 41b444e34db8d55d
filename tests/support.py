"""Peers that share no code with the product, and so cannot share its mistakes."""

import contextlib
import json
import socket
import subprocess
import sys
import sysconfig
import threading
import time
from pathlib import Path

PAGI = str(Path(sysconfig.get_path("scripts"), "pagi.exe" if sys.platform == "win32" else "pagi"))
DIALECTS = ["text", "json"]


def json_request(verb, text="", number=0.0, x=0.0, y=0.0, others=(), messages=()):
    keys = {
        "messageType": verb,
        "stringContent": text,
        "floatContent": number,
        "vectorContent": {"x": x, "y": y},
        "otherStrings": list(others),
        "messages": [json.loads(message) for message in messages],
    }
    return json.dumps(keys, separators=(",", ":"))


def unused_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_until(condition, seconds=20):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.005)


class Controller:
    """A controller in any language: a bare socket."""

    def __init__(self, port):
        self.socket = socket.create_connection(("127.0.0.1", port), timeout=10)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._lines = self.socket.makefile("r", encoding="latin-1", newline="\n")

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self._lines.close()
        self.socket.close()

    def send(self, text):
        self.socket.sendall(text.encode("latin-1"))

    def read(self):
        return self._lines.readline().removesuffix("\n")

    def ask(self, request):
        self.send(request + "\n")
        return self.read()


class ScriptedWorld:
    """A text-dialect PAGI World for one client. `script(request)` gives lines, or None."""

    def __init__(self, script=lambda request: None):
        self.heard = []
        self.ending = None
        self._script = script
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        self._thread = threading.Thread(target=self._serve, daemon=True)

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *exception):
        self._listener.close()
        self._thread.join(5)

    def say(self, *lines):
        self.client.sendall("".join(line + "\n" for line in lines).encode())

    def _serve(self):
        self.client, _ = self._listener.accept()
        with self.client, self.client.makefile("r", newline="\n") as requests:
            try:
                for line in requests:
                    self.heard.append(request := line.removesuffix("\n"))
                    lines = self._script(request)
                    self.say(*(self._usual(request) if lines is None else lines))
                self.ending = "gentle"
            except OSError:
                self.ending = "reset"

    @staticmethod
    def _usual(request):
        if not request:
            return []
        verb, _, rest = request.partition(",")
        name = rest.partition(",")[0]
        if verb == "sensorRequest":
            return ["A,0"] if rest == "A" else [f"{rest[:2]},1.5,-2"]
        return [
            {
                "getInfoAboutItem": f"getInfoAboutItem,{name},ERR:Item_Name_Not_Found",
                "addForce": f"{name},1",
                "print": "print,OK",
                "setReflex": f"reflexUpdated,{name}",
                "removeReflex": f"removedReflex,{name},OK",
                "dropItem": f"dropItem,{name},OK",
            }.get(
                verb,
                f'UnrecognizedCommandError:ERR: Unrecognized Command. Received string:"{request}"',
            )
        ]


@contextlib.contextmanager
def serving(*args, **options):
    """Run a `pagi` server as a user would. Yields the process and its port."""
    command = [PAGI, *map(str, args), "--port", "0"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **pipes, **options) as process:
        try:
            first_line = process.stdout.readline()
            assert first_line.startswith("listening on 127.0.0.1:"), process.stderr.read()
            yield process, int(first_line.rpartition(":")[2])
        finally:
            process.kill()
