import contextlib
import json

import pytest
from websockets.sync.client import connect


class Watcher:
    """Stands in for the page. It keeps the latest of all that it was sent."""

    def __init__(self, socket):
        self.socket, self.latest, self.log = socket, {}, {}

    def do(self, what, **details):
        self.socket.send(json.dumps({"do": what, **details}))

    def until(self, condition):
        while not ("status" in self.latest and condition()):
            news = json.loads(self.socket.recv(timeout=20))
            self.latest |= news
            self.log |= {entry["number"]: entry for entry in news.get("log", ())}
            if "world" not in news:
                self.do("next")

    def pause(self):
        self.do("pause", on=True)
        self.until(lambda: self.latest["status"]["paused"])

    def texts(self, kind):
        return [entry["text"] for entry in self.log.values() if entry["kind"] == kind]


@pytest.fixture
def watch():
    @contextlib.contextmanager
    def watch(sim, **options):
        origin = sim.view_url.rstrip("/")
        address = origin.replace("http", "ws") + "/socket"
        with connect(address, **{"origin": origin, "proxy": None} | options) as socket:
            yield Watcher(socket)

    return watch
