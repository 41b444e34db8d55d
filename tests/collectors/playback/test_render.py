import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageSequence

import collectors
import mocks
from collectors.playback import clips, trials
from collectors.playback.spans import read_contents
from pagiclient import Scene

VERSION_1 = Path(__file__).parents[1] / "version-1.jsonl.gz"
BLUE, TAG, RING = (0, 0, 255), (255, 214, 102), (213, 0, 110)
VIEW = "--camera", "10,50,40,40", "--size", "200x200"  # 5 pixels a unit


@pytest.fixture(scope="module")
def fall(tmp_path_factory):
    """A blue box falls from a height of 60 for two seconds."""
    path = tmp_path_factory.mktemp("fall") / "fall.jsonl"
    scene = Scene().box("box", 10, 60, width=2, height=2, colour=BLUE)
    with mocks.simulator(task=scene) as sim, sim.connect_sync(record=path) as world:
        world.tick(140)
    return path


@pytest.fixture(scope="module")
def tank(tmp_path_factory):
    path = tmp_path_factory.mktemp("tank") / "tank.jsonl"
    collectors.collect("floating", path, trials=6, seed=3, seconds=0.8)
    return path


def places(image, colour):
    """The rows and the columns of the pixels that have about this colour."""
    return np.nonzero(np.abs(np.asarray(image.convert("RGB"), int) - colour).max(axis=2) < 12)


def height(image):
    return 70 - (places(image, BLUE)[0].mean() + 0.5) / 5


@pytest.mark.parametrize("seconds", [0.5, 1.5])
def test_a_still_shows_the_moment_at_the_end(pagi, fall, tmp_path, seconds):
    result = pagi("render", fall, tmp_path / "a.png", "--end", seconds, *VIEW)
    assert "exact" in result.stderr
    with Image.open(tmp_path / "a.png") as still:
        assert still.size == (200, 200)
        assert height(still) == pytest.approx(60 - 9.81 / 2 * seconds**2, abs=0.4)
        assert not len(places(still, TAG)[0])


@pytest.mark.parametrize("speed", [0.5, 1, 4])
def test_a_gif_keeps_time(pagi, fall, tmp_path, speed):
    pagi("render", fall, tmp_path / "a.gif", "--start", 1, "--speed", speed, *VIEW)
    with Image.open(tmp_path / "a.gif") as gif:
        frames = [(height(frame), frame.info["duration"]) for frame in ImageSequence.Iterator(gif)]
        assert gif.info["loop"] == 0
    heights, durations = np.transpose(frames)
    seconds = 1 + speed * np.cumsum([0, *durations[:-1]]) / 1000
    assert seconds[-1] == pytest.approx(2, abs=0.03 * max(speed, 1))
    fallen = 9.81 / 2 * (seconds + 1 / 70) ** 2  # connecting takes a frame
    assert heights == pytest.approx(60 - fallen, abs=0.5 * max(speed, 1))


def test_following_keeps_him_in_the_middle(pagi, path, tmp_path):
    with mocks.simulator(task=Scene(guy=(80, 90))) as sim, sim.connect_sync(record=path) as world:
        world.tick(70)
    pagi("render", path, tmp_path / "a.png", "--follow", "--senses", "Touch, detailed")
    with Image.open(tmp_path / "a.png") as still:
        assert places(still, (250, 200, 60))[1].mean() == pytest.approx(640, abs=10)


def test_a_trial_s_own_object_is_ringed(tank, tmp_path):
    for row in collectors.load(tank).iloc[3:].itertuples():
        made = collectors.render(tank, tmp_path / "a.png", trial=row.trial, size=(640, 360))
        with Image.open(made.path) as still:
            y, x = (int(side.min() + side.max()) // 2 for side in places(still, RING))
            assert still.getpixel((x, y)) == (row.red, row.green, row.blue)
        assert (made.doubt, made.seconds) == (None, pytest.approx(row.seconds, abs=0.05))


@pytest.mark.parametrize("name", ["a.gif", "a.png"])
def test_a_recording_of_0_1_0_is_shown_and_labelled(pagi, tmp_path, name):
    trial = max(read_contents(VERSION_1).trials)
    result = pagi("render", VERSION_1, tmp_path / name, "--trial", trial, "--size", "320x180")
    assert "a reconstruction" in result.stderr
    with Image.open(tmp_path / name) as image:
        assert all(len(places(frame, TAG)[0]) > 300 for frame in ImageSequence.Iterator(image))


def test_segments_follow_each_other(whole, path):
    collectors.collect("conditioning", path, trials=1, seed=1)
    first = whole(path).times[-1]
    collectors.collect("conditioning", path, trials=2, resume=True)
    clip = whole(path)
    assert clip.doubt is None
    assert clip.times == sorted(clip.times)
    assert clip.times[-1] == pytest.approx(2 * first, rel=0.2)


def test_a_recording_without_requests_shows_its_scene(path, tmp_path):
    with mocks.simulator(task="jar") as sim, sim.connect_sync(record=path):
        pass
    for name in "a.gif", "a.png", "a.html":
        assert collectors.render(path, tmp_path / name).doubt is None


def test_a_long_clip_keeps_fewer_pictures(whole, fall, monkeypatch):
    monkeypatch.setattr(clips, "MOST_FIGURES", 400)
    clip = whole(fall)
    assert 10 < sum(map(len, clip.pictures)) <= 400
    assert (clip.times[0], clip.times[-1]) == pytest.approx((1 / 70, 2))


def test_a_second_process_makes_the_same_player(tank, monkeypatch):
    here = trials.trial_player(tank, lambda done, total: None)
    monkeypatch.setattr(trials, "_WORTH_A_PROCESS", 0)
    monkeypatch.setattr(trials.os, "cpu_count", lambda: 2)
    monkeypatch.setattr(trials, "trial_player", None)
    with trials.making_player(tank) as get:
        assert get(None).markup("") == here.markup("")


def test_a_setting_that_an_old_recording_lacks_is_its_default(tank, path):
    header, rest = tank.read_text().split("\n", 1)
    header = json.loads(header) | {"seed": 4}
    del header["settings"]["threshold"]
    path.write_text(f"{json.dumps(header)}\n{rest}")
    assert "threshold" not in collectors.load([path, tank])


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["a.mp4"], "must end in .html, .gif or .png"),
        (["a.png", "--trial", 7], "no finished trial 7. Its trials run from 1 to 6"),
        (["a.png", "--start", 99], "before the start"),
        (["a.png", "--start", 2, "--end", 1], "must not come before the start"),
        (["a.png", "--speed", 0], "between 0.01 and 1,000"),
        (["a.gif", "--speed", 0.01], "the most is 120 s"),
        (["a.png", "--size", "640"], "write it as WIDTHxHEIGHT"),
        (["a.png", "--size", "0x5"], "of 1 to 4,096 pixels"),
        (["a.html", "--size", "5x5"], "takes no size"),
        (["a.png", "--camera", "0,0,nan,1"], "finite"),
        (["a.png", "--senses", "smell"], "not 'smell'"),
    ],
)
def test_a_mistake_is_named_and_writes_nothing(pagi, tank, tmp_path, arguments, cause):
    result = pagi("render", tank, tmp_path / arguments[0], *arguments[1:])
    assert result.exit_code
    assert cause in " ".join(result.stderr.split())
    assert not [*tmp_path.iterdir()]


def test_a_recording_without_trials_says_so(pagi, fall, tmp_path):
    assert (
        "holds no finished trial" in pagi("render", fall, tmp_path / "a.png", "--trial", 1).stderr
    )


def test_only_force_replaces_a_user_s_picture(pagi, fall, box):
    before = box.read_bytes()
    assert "--force" in pagi("render", fall, box).stderr
    assert box.read_bytes() == before
    pagi("render", fall, box, "--force")
    assert box.read_bytes() != before
