import pytest
from PIL import Image

from mocks.sim import Game
from pagiclient.protocol.codec import JSON, TEXT


class Driver:
    """Talks to a game in wire lines, and lets time pass in whole steps of 0.02 s."""

    def __init__(self, codec, task=None):
        self.game = Game(codec, task)

    def send(self, *requests, wait=0.0):
        for request in requests:
            self.game.submit(request)
        return self.game.frame(0) + self.wait(wait)

    def wait(self, seconds):
        return [line for _ in range(round(seconds / 0.02)) for line in self.game.frame(0.02)]

    def create(self, name, x, y, style=5, mass=1, material=1, wait=0.0):
        request = f"createItem,{name},box.png,{x},{y},{mass},{material},0,0,{style}"
        return self.send(request, wait=wait)

    def info(self, name):
        """An item's x, y, vx and vy."""
        return [float(field) for field in self.send(f"getInfoAboutItem,{name}")[0].split(",")[2:]]

    def sense(self, code):
        return [float(field) for field in self.send(f"sensorRequest,{code}")[0].split(",")[1:]]

    def names(self):
        return [thing.name for thing in self.game.things()]


@pytest.fixture
def start(tmp_path, monkeypatch):
    """Start a game in a folder that holds `box.png`, which is one unit square."""
    monkeypatch.chdir(tmp_path)
    Image.new("RGB", (50, 50), (10, 20, 30)).save("box.png")
    return Driver


@pytest.fixture
def world(start):
    return start(TEXT)


@pytest.fixture
def json_world(start):
    return start(JSON)
