"""Play exchanges recorded from PAGI World's released game code."""

import json
import re
import shutil

import pytest
from PIL import Image

from mocks.sim import Game
from pagiclient.protocol import messages as m
from pagiclient.protocol.codec import CODECS, JSON

UNREPEATABLE = ("physics", "standin", "timing", "runtime_text", "operator", "setup")


class Player:
    """Feeds writes to a game as PAGI World's socket code would."""

    def __init__(self, codec):
        self.codec, self.game, self.framer = codec, Game(codec), codec.request_framer()

    def write(self, text, frames):
        data = text.encode()
        for start in range(0, len(data), 256):
            most = 1 if self.codec is JSON else 0
            for request in self.framer.feed(data[start : start + 256], most):
                self.game.submit(request)
        return self.wait(frames)

    def wait(self, frames):
        return [line for _ in range(frames) for line in self.game.frame()]


def read_cases(shared, name):
    path = shared / "pagi" / "transcripts" / f"{name}.jsonl"
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def play(codec, cases):
    """Yield each case with the lines that the simulator gave for it."""
    for case in cases:
        if case.get("fresh"):
            player = Player(codec)
        writes = [*case.get("send_other", []), *case["send"]]
        lines = [line for text in writes for line in player.write(text, frames=8)]
        yield case, lines + player.wait(35)


def comparable(line):
    """JSON floats count as numbers: their last digits came from a stand-in's printer."""
    if not line.startswith("{"):
        return line
    return json.loads(line, object_pairs_hook=list, parse_float=lambda x: f"{float(x):.7g}")


@pytest.mark.parametrize("dialect", CODECS)
def test_every_repeatable_case_gives_the_recorded_lines(shared, monkeypatch, dialect):
    monkeypatch.chdir(shared / "pagi" / "files")
    played = play(CODECS[dialect], read_cases(shared, dialect))
    scored = [(case, lines) for case, lines in played if not any(map(case.get, UNREPEATABLE))]
    misses = {
        case["case"]: lines
        for case, lines in scored
        if list(map(comparable, lines)) != list(map(comparable, case["recv"]))
    }
    assert len(scored) > 250
    assert misses == {}


def without_physics(line):
    """The sequences were recorded with the physics frozen, and their stack traces differ."""
    line = re.sub(r"(loadTask,.*?,ERR,).*", r"\1", line)
    line = re.sub(r"^(BP|LP|RP|S|getInfoAboutItem,[^,]*),[-\d].*", r"\1", line)
    if re.match(r'{"name"|{"type":"(BP|LP|RP|S)","x"', line):
        return line.partition(',"x"')[0]
    return line if "loadTask" in line else comparable(line)


def agrees(sequence):
    game, lines = Game(CODECS[sequence["dialect"]]), []
    for frame in sequence["frames"]:
        for request in frame:
            game.submit(request.encode().decode("latin-1"))  # as a socket would hand it over
        lines += game.frame(0)
    return [*map(without_physics, lines)] == [*map(without_physics, sequence["recv"])]


@pytest.mark.parametrize(("valid", "least"), [(True, 0.995), (False, 0.985)])
def test_random_sequences_give_the_recorded_lines(shared, monkeypatch, valid, least):
    monkeypatch.chdir(shared / "pagi" / "files")
    sequences = [case for case in read_cases(shared, "sequences") if case["valid"] is valid]
    misses = [sequence["frames"] for sequence in sequences if not agrees(sequence)]
    assert len(sequences) > 150
    assert 1 - len(misses) / len(sequences) >= least, misses


def test_pypagi_gets_the_kind_of_reply_that_it_waits_for(shared, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(shared / "pagi" / "files" / "hero.tsk", tmp_path)
    (tmp_path / "Assets").mkdir()
    Image.new("RGB", (60, 40)).save("Assets/cat.jpeg")
    kinds = {
        "getRotation": m.Angle,
        "getSensorMap": m.VisionMap,
        "getVisionSensor": m.Sight,
        "getTactileSensor": m.Touch,
        "getInfoAboutItem": m.ItemInfo,
        **dict.fromkeys(["rotate", "moveHand", "moveH", "addForceExpression"], m.Effect),
        **dict.fromkeys(["getVelocity", "getBodyPosition", "getHandPosition"], m.Vector),
        **dict.fromkeys(["getStates", "getReflexes"], m.Listing),
    }
    player = Player(JSON)
    for case in read_cases(shared, "pypagi-requests"):
        call, (request,) = case["case"].split(".")[1], case["send"]
        replies = map(JSON.decode, player.write(request, frames=1))
        key = JSON.parse(request).key
        answers = [type(reply) for reply in replies if key and reply.key == key]
        assert answers == ([] if call == "say" else [kinds.get(call, m.Done)]), case["case"]
