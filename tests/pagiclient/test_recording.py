import contextlib
import errno
import gzip
import json

import numpy as np
import pytest

import mocks
from pagiclient import RecordingError
from pagiclient.recording import Header, Mark, Recorder, read_records, read_segment


@pytest.fixture(params=["run.jsonl", "run.jsonl.gz"])
def path(request, tmp_path):
    return tmp_path / request.param


def record(path, marks, append=False):
    """Returns the file's size after each mark."""
    with Recorder(path, append=append) as recorder:
        recorder.begin("text", "sim", "sim")
        sizes = []
        for number in marks:
            recorder.batch(0, 0, ["sensorRequest,A"], ["A,0"])
            recorder.mark("n", {"n": number})
            sizes.append(path.stat().st_size)
    return sizes


def marks_in(path):
    return [record.data["n"] for record in read_records(path) if isinstance(record, Mark)]


def test_a_session_is_on_disk_as_it_happens(tmp_path):
    path = tmp_path / "run.jsonl"
    with mocks.simulator() as server, server.connect_sync(record=path) as world:
        world.guy.angle()
        world.mark("note", name="mine", n=np.int64(2))
        header, batch, mark = map(json.loads, path.read_text().splitlines())
    assert (header["version"], header["dialect"], header["source"]) == (1, "text", "sim")
    assert (batch["send"][0], batch["recv"][0]) == ("sensorRequest,A", "A,0")
    assert (mark["mark"], mark["data"]) == ("note", {"name": "mine", "n": 2})


def test_a_gzipped_recording_is_ordinary_gzip(tmp_path):
    record(tmp_path / "run.jsonl.gz", [1, 2])
    assert len(gzip.decompress((tmp_path / "run.jsonl.gz").read_bytes()).splitlines()) == 5


def test_a_cut_at_any_byte_keeps_each_finished_mark_and_can_be_resumed(path, caplog):
    sizes = record(path, [1, 2, 3])
    whole = path.read_bytes()
    for cut in range(sizes[0], len(whole) + 1):
        path.write_bytes(whole[:cut])
        kept = marks_in(path)
        assert kept == [1, 2, 3][: len(kept)]
        assert len(kept) >= sum(size <= cut for size in sizes)
        record(path, [9], append=True)
        caplog.clear()
        assert marks_in(path) == [*kept, 9]
        assert not caplog.text


def test_a_torn_end_is_reported(path, caplog):
    record(path, [1, 2])
    path.write_bytes(path.read_bytes()[:-20])
    assert marks_in(path) == [1]
    assert "cut off at line" in caplog.text


@pytest.mark.parametrize(
    "damage", [b"{oops", b"[]", b"7", b'{"recv":[1],"send":[],"t":0,"took":0}', b"\xff", b"{}"]
)
def test_damage_elsewhere_names_its_line(path, damage):
    record(plain := path.with_name("plain.jsonl"), [1, 2])
    lines = plain.read_bytes().split(b"\n")
    data = b"\n".join([*lines[:2], damage, *lines[3:]])
    path.write_bytes(gzip.compress(data) if path.suffix == ".gz" else data)
    with pytest.raises(RecordingError, match="damaged at line 3"):
        marks_in(path)


def test_a_flipped_bit_in_gzip_is_damage(tmp_path):
    first, *_ = record(path := tmp_path / "run.jsonl.gz", [1, 2, 3])
    data = bytearray(path.read_bytes())
    data[first + 30] ^= 0xFF
    path.write_bytes(data)
    with pytest.raises(RecordingError, match=r"damaged at line [45]"):
        marks_in(path)


def test_windows_line_ends_a_bom_and_blank_lines_change_nothing(tmp_path):
    record(path := tmp_path / "run.jsonl", [1, 2])
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n\r\n").rstrip())
    assert marks_in(path) == [1, 2]


def test_a_newer_format_is_refused_and_left_alone(tmp_path):
    path = tmp_path / "run.jsonl"
    path.write_text(content := '{"format":"pagiclient-recording","version":2}\n{"torn')
    for attempt in (marks_in, lambda path: Recorder(path, append=True)):
        with pytest.raises(RecordingError, match=r"version 2.*Upgrade"):
            attempt(path)
    assert path.read_text() == content


@pytest.mark.parametrize(("content", "words"), [("", "empty"), ("a,b\n", "not a PAGI recording")])
def test_other_files_are_refused(path, content, words):
    path.write_text(content)
    with pytest.raises(RecordingError, match=words):
        marks_in(path)
    with pytest.raises(RecordingError, match="never replaces"):
        Recorder(path)


def test_two_writers_cannot_share_a_file(path):
    with Recorder(path) as first, Recorder(path) as rival:
        first.begin("text", "sim", "sim")
        with pytest.raises(RecordingError, match="never replaces"):
            rival.begin("text", "sim", "sim")
        with pytest.raises(RecordingError):
            Recorder(path, append=True)


def test_live_and_simulated_data_never_share_a_file(path):
    record(path, [1])
    with Recorder(path, append=True) as recorder, pytest.raises(RecordingError, match="add live"):
        recorder.begin("text", "live", "live")


def test_after_a_full_disk_nothing_more_is_written(path):
    class FullDisk:
        def __init__(self, file):
            self.file, self.room = file, 9

        def write(self, data):
            if not self.room:
                raise OSError(errno.ENOSPC, "No space left on device")
            data, self.room = data[: self.room], 0
            return self.file.write(data)

    record(path, [1])
    with contextlib.closing(Recorder(path, append=True)) as recorder:
        disk = recorder._file = FullDisk(recorder._file)
        with pytest.raises(RecordingError, match="No space left"):
            recorder.mark("n", {"n": 2})
        recorder._file = disk.file
        with pytest.raises(RecordingError, match="No space left"):
            recorder.mark("n", {"n": 3})
    assert marks_in(path) == [1]


def test_each_connection_is_a_segment(path):
    record(path, [1])
    record(path, [2], append=True)
    header, records = read_segment(path, 2)
    assert isinstance(header, Header)
    batch, mark = records
    assert (batch.recv, mark.data) == (["A,0"], {"n": 2})
    with pytest.raises(RecordingError, match="it has 2"):
        read_segment(path, 3)
