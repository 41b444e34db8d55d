import contextlib
import json
import math
import random

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import analysis
import collectors
from collectors.formats.packing import unpack
from collectors.tables import sensors as sensors_table
from collectors.tables.pose_readings import read_poses
from pagiclient import ProtocolError, Reading
from pagiclient.protocol.codec import CODECS
from pagiclient.recording import Batch, Header, read_records
from pagiclient.recording.records import to_line

ODD_NUMBERS = ["-0", "-0.0", "0", "NaN", "Infinity", "1e999", "9" * 30, "٣", "1\n", "null", "01"]
CODES = ["BP", "S", "LP", "RP", "A", "B0", "é", ""]
FORMS = [
    "{0},{1},{2}",
    "{0},{1}",
    " {0},{1},{2}\n",
    '{{"type":"{0}","x":{1},"y":{2}}}',
    '{{"type":"{0}","x":{1},"y":0.0}}',
    '{{"type":"{0}","y":{1},"x":{2}}}',
    '{{"type":"{0}","x":{1},"y":{2},"vx":0}}',
    "B4,1,{1},0,0,0,0,{2},{0}",
    '{{"sensorCode":"{0}","p":1,"temp":{1},"texture":[0],"endorphins":{2}}}',
    "V1.2,0,0,0,0,{0},{1}",
    "getInfoAboutItem,{0},{1},{2},0,0",
]
FIELDS = ["code", "x", "y", "degrees", "touching", "temperature", "endorphins", "name", "category"]


def header(dialect):
    return Header(dialect, "live", "live", "2026-01-01", {})


def write(path, *records):
    path.write_bytes(b"".join(map(to_line, records)))
    return path


def any_line(rng):
    def number():
        value = rng.uniform(-9, 9) * 10.0 ** rng.choice([0, 0, rng.randint(-45, 45)])
        scrambled = "".join(rng.choices("0123456789.-+eE_ ", k=rng.randint(0, 4)))
        return rng.choice([repr(value), f"{value:.7G}", scrambled, rng.choice(ODD_NUMBERS)])

    line = rng.choice(FORMS).format(rng.choice(CODES), number(), number())
    slip = rng.randrange(4 * len(line))  # beyond the end, it changes nothing
    return line[:slip] + line[slip + 1 :]


def test_any_line_is_read_as_the_codec_reads_it(dialect):
    rng, lines, expected = random.Random(0), [], []
    for line in [any_line(rng) for _ in range(4000)] * 2:
        with contextlib.suppress(ProtocolError):
            message = CODECS[dialect].decode(line)
            lines.append(line)
            if isinstance(message, Reading):
                expected.append([getattr(message, name, None) for name in FIELDS])
    table, _ = sensors_table.sensors(iter([header(dialect), Batch(0, 0, [], lines)]), None)
    rows = [[*row.values()] for row in unpack(table).select(FIELDS).to_pylist()]
    assert len(rows) > 500
    assert [*map(repr, rows)] == [*map(repr, expected)]  # which tells -0.0 from 0.0


@pytest.mark.parametrize(
    ("dialect", "lines"),
    [
        ("text", ["BP,-2.7,1E-05", "B0,0,0,0,0,0,0,0,Background", "A,3.141593"]),
        ("json", ['{"type":"BP","x":-2.7,"y":1e-05}', "{}", '{"type":"A","x":3.141593,"y":0.0}']),
    ],
)
def test_the_world_s_usual_lines_take_the_quick_way(dialect, lines):
    found = {p[0]: t.to_pylist() for p, t in read_poses(pa.array(lines), dialect) if len(p)}
    assert found == {
        0: [{"code": "BP", "x": -2.7, "y": 1e-5}],
        2: [{"code": "A", "degrees": pytest.approx(180)}],
    }


def test_decimal_commas_are_refused(tmp_path):
    path = write(tmp_path / "run.jsonl", header("text"), Batch(0, 0, [], ["BP,1,5,2,5"]))
    with pytest.raises(ProtocolError, match="decimal commas"):
        collectors.load(path, "sensors")


def test_every_format_has_the_same_rows_across_stretches_and_connections(tmp_path, monkeypatch):
    monkeypatch.setattr(sensors_table, "_MOST_LINES", 4)
    text = [
        Batch(n, 0.5, [], [f"BP,{n},2", "BMH,1", f"B4,{n % 2},0,0,0,0,0,0,=box{n}"])
        for n in range(5)
    ]
    angle = Batch(9, 0, [], [json.dumps({"type": "A", "x": math.pi, "y": 0})])
    path = write(tmp_path / "run.jsonl", header("text"), *text, header("json"), angle)

    frame = collectors.load(path, "sensors")
    assert [*frame.segment] == [1] * 10 + [2]
    assert [*frame.time] == [n + 0.5 for n in range(5) for _ in "ab"] + [9]
    assert [*frame.code] == ["BP", "B4"] * 5 + ["A"]
    assert [*frame.x.dropna(), *frame.degrees.dropna()] == [0, 1, 2, 3, 4, 180]
    assert [*frame.name[frame.touching.fillna(False).astype(bool)]] == ["=box1", "=box3"]
    frame.loc[0, "x"] = 0  # a user may edit it

    for suffix in "csv", "parquet", "npz", "xlsx":
        collectors.export(path, tmp_path / f"out.{suffix}", "sensors")
    assert (tmp_path / "out.csv").read_text().splitlines()[3:5] == [
        "1,1.5,BP,1.0,2.0,,,,,,,",
        "1,1.5,B4,,,,true,0.0,0.0,'=box1,,",
    ]
    for other in (
        pd.read_parquet(tmp_path / "out.parquet"),
        analysis.read_table(tmp_path / "out.xlsx"),
        dict(np.load(tmp_path / "out.npz")),
    ):
        assert [*other["code"]] == [*frame.code]
        np.testing.assert_array_equal(other["x"], frame.x)

    empty = write(tmp_path / "empty.jsonl", header("text"))
    assert [*collectors.load(empty, "sensors")] == [*frame]
    assert [*collectors.load([empty, path], "sensors").recording] == [2] * 11


def test_repeated_requests_read_back_as_they_were_sent(tmp_path):
    usual = ['a"', "b," * 600, "é"]
    fronts = [[], [], [], ["move"], ['a"'], ['x","a', "y"], usual]
    sends = [[*front, *usual, str(n)] for n, front in enumerate(fronts)]
    sends += [usual, [*usual, "x", "y"], ["z"], []]
    batches = [Batch(1e-06 * n, 0.1, send, [*usual, "0"]) for n, send in enumerate(sends * 2)]
    path = write(tmp_path / "run.jsonl", header("text"), *batches)
    assert [*read_records(path)][1:] == batches


def test_poses_take_no_memory_for_the_columns_of_touch(tmp_path):
    """Five million must fit in 500 MB, beside Python itself and the frame that is made of them."""
    lines = ["B4,1,0,0,0,0,0,0,floor", *(f"BP,{n}.5,1" for n in range(10_000))]
    path = write(tmp_path / "run.jsonl", header("text"), Batch(0, 0, [], lines))
    table, _ = sensors_table.sensors(read_records(path), path)
    assert len(table) == len(lines)
    assert table.get_total_buffer_size() < 45 * len(lines)  # three numbers, and four positions
