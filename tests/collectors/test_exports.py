import gzip
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import collectors
import mocks
import pagiclient
from tests.support import Controller

VERSION_1 = Path(__file__).with_name("version-1.jsonl.gz")


@pytest.fixture(scope="module")
def proxied(tmp_path_factory):
    """A foreign controller's session."""
    path = tmp_path_factory.mktemp("proxied") / "run.jsonl"
    with (
        mocks.simulator() as sim,
        mocks.proxy(path, sim.host, sim.port) as proxy,
        Controller(proxy.port) as controller,
    ):
        for request in (
            "dropItem,floatingWallBlock,-5,-0.3",
            "sensorRequest,BP",
            "sensorRequest,MDN",
        ):
            controller.ask(request)
        sim.call(lambda simulation: simulation.game.type_text('=HYPERLINK("x")'))
        controller.ask("sensorRequest,B4")
        controller.read()
    return path


def test_a_recording_of_version_1_opens_whole():
    lines = [json.loads(line) for line in gzip.decompress(VERSION_1.read_bytes()).splitlines()]
    marked = [line["data"] for line in lines if line.get("mark") == "pagi:trial"]
    assert collectors.load(VERSION_1).to_dict("records") == marked
    assert [trial["outcome"] for trial in marked] == ["sink", "sink", "sink", "float"]
    reports = [
        r
        for line in lines
        for r in line.get("recv", ())
        if r.startswith("getInfoAboutItem,pagi-object") and "ERR" not in r
    ]
    assert collectors.load(VERSION_1, "trajectories").trial.count() == len(reports) > 400
    assert collectors.load(VERSION_1, "sensors").MDN.count() == 6
    with (
        mocks.replay(VERSION_1, segment=2, loose=True) as server,
        Controller(server.port) as controller,
    ):
        second = [line for line in lines if "format" in line][1]
        first_batch = lines[lines.index(second) + 1]
        assert controller.ask(first_batch["send"][0]) == first_batch["recv"][0]


def test_trajectories_end_where_the_trials_say():
    ends = collectors.load(VERSION_1, "trajectories").groupby("trial").last()
    trials = collectors.load(VERSION_1)
    assert [*ends.y] == pytest.approx([*trials.end_y], abs=1e-4)
    assert [*ends.world_time] == [*trials.seconds]


def test_counts_split_each_feature_at_its_median():
    counts = collectors.load(VERSION_1, "counts").set_index(["cause", "effect"])
    # The masses are 1.59, 1.62, 1.52 and 1.17, and only the last floats.
    assert [*counts.loc["light", "float"]["e1_c1":]] == [1, 1, 0, 2]
    assert len(counts) == 20


def test_a_proxy_s_recording_has_the_wire_tables(proxied):
    assert [*collectors.load(proxied, "trajectories").x] == [-2.7]
    sensors = collectors.load(proxied, "sensors").set_index("code")
    assert (sensors.name["B4"], sensors.touching["B4"]) == ("floatingHorizontalWall", True)
    assert [*sensors.MDN["MDN"][[0, 20], 0]] == ["floatingWallBlock", ""]
    assert [*collectors.load(proxied, "events").text] == ['=HYPERLINK("x")']
    with pytest.raises(pagiclient.RecordingError, match="not made by a task"):
        collectors.load(proxied)


def test_maps_keep_their_shape_and_text_stays_text(pagi, proxied, tmp_path):
    pagi("export", proxied, tmp_path / "s.npz", "--table", "sensors")
    with np.load(tmp_path / "s.npz") as saved:
        assert saved["MDN.labels"][saved["MDN"]][1, 0, 0] == "floatingWallBlock"
        assert saved["MDN"].shape == (3, 21, 31)
    pagi("export", proxied, tmp_path / "e.csv", "--table", "events")
    assert [*pd.read_csv(tmp_path / "e.csv").text] == ['\'=HYPERLINK("x")']


@pytest.mark.parametrize("table", ["trials", "counts", "trajectories", "sensors", "events"])
@pytest.mark.parametrize("extension", ["csv", "parquet", "xlsx", "npz"])
def test_every_table_goes_to_every_format_with_its_provenance(tmp_path, table, extension):
    about = collectors.export(VERSION_1, tmp_path / f"out.{extension}", table)
    assert (about["recordings"][0]["source"], about["recordings"][0]["seed"]) == ("sim", 0)
    assert [c["name"] for c in about["columns"]] == [*collectors.load(VERSION_1, table).columns]
    assert all(column["description"] for column in about["columns"])
    assert (tmp_path / f"out.{extension}").stat().st_size


def test_recordings_are_joined(pagi, tmp_path, proxied):
    collectors.collect("floating", tmp_path / "b.jsonl", trials=2, seed=1)
    pagi("export", VERSION_1, tmp_path / "b.jsonl", tmp_path / "all.parquet")
    joined = pd.read_parquet(tmp_path / "all.parquet")
    assert [*zip(joined.recording, joined.trial, strict=True)][3:] == [(1, 4), (2, 1), (2, 2)]
    assert collectors.load([VERSION_1, proxied], "sensors").MDN.count() == 7
    collectors.collect("conditioning", tmp_path / "c.jsonl", trials=1)
    with pytest.raises(pagiclient.InputError, match="different tasks"):
        collectors.load([VERSION_1, tmp_path / "c.jsonl"])


def test_a_run_that_finished_no_trial_gives_empty_tables(tmp_path):
    collectors.collect("floating", path := tmp_path / "run.jsonl", trials=1)
    path.write_text(path.read_text().splitlines()[0] + "\n")
    assert [len(collectors.load(path, t)) for t in ("trials", "counts", "sensors")] == [0, 0, 0]


def test_forgetting_the_output_does_not_overwrite_the_last_recording(pagi, proxied):
    before = proxied.read_bytes()
    assert "the name must end in one of .csv" in pagi("export", VERSION_1, proxied).stderr
    assert proxied.read_bytes() == before


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('"unit":', '"units":'),
        ('"trials":3', '"trials":"3"'),
        ('"name":"trial"', '"name":"number"'),
    ],
)
def test_a_slip_in_a_hand_edited_recording_names_its_line(tmp_path, old, new):
    text = gzip.decompress(VERSION_1.read_bytes()).decode()
    (tmp_path / "edited.jsonl").write_text(text.replace(old, new, 1))
    line = text[: text.index(old)].count("\n") + 1
    with pytest.raises(pagiclient.RecordingError, match=f"damaged at line {line}:"):
        collectors.load(tmp_path / "edited.jsonl", "trajectories")


def test_the_order_of_a_record_s_keys_does_not_matter(tmp_path):
    records = map(json.loads, gzip.decompress(VERSION_1.read_bytes()).splitlines())
    (tmp_path / "a.jsonl").write_text("\n".join(json.dumps(r, sort_keys=True) for r in records))
    pd.testing.assert_frame_equal(collectors.load(tmp_path / "a.jsonl"), collectors.load(VERSION_1))


def test_trajectories_do_not_depend_on_how_much_is_decoded_at_once(monkeypatch):
    whole = collectors.load(VERSION_1, "trajectories")
    monkeypatch.setattr("collectors.tables.trajectories._LINES_AT_ONCE", 1)
    pieces = collectors.load(VERSION_1, "trajectories")
    pd.testing.assert_frame_equal(pieces, whole, check_categorical=False)
