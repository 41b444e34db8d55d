import contextlib
import errno
import gzip
import json
from pathlib import Path

import numpy as np
import portalocker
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
        header, _, batch, mark = map(json.loads, path.read_text().splitlines())
    assert (header["version"], header["dialect"], header["source"]) == (1, "text", "sim")
    assert (batch["send"][0], batch["recv"][0]) == ("sensorRequest,A", "A,0")
    assert (mark["mark"], mark["data"]) == ("note", {"name": "mine", "n": 2})


@pytest.mark.parametrize("name", ["run.csv", "run.XLSX", "run.html"])
def test_a_recording_is_not_named_like_a_table_or_a_page(tmp_path, name):
    for start in (
        mocks.proxy,
        lambda path: mocks.EmbeddedSimulator().connect_sync(record=path).__enter__(),
    ):
        with pytest.raises(RecordingError, match=r"end its name in \.jsonl"):
            start(tmp_path / name)
    assert not any(tmp_path.iterdir())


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


@pytest.mark.parametrize("content", ["a,b\n", "a,b", "\n", '{"format":"mine"', "7"])
def test_other_files_are_refused(path, content):
    path.write_text(content)
    with pytest.raises(RecordingError, match="not a PAGI recording"):
        Recorder(path, append=True)
    with pytest.raises(RecordingError, match="never replaces"):
        Recorder(path)


@pytest.mark.parametrize("append", [False, True])
@pytest.mark.parametrize("size", [0, 1, 12, 100])
def test_a_recording_that_holds_no_record_is_started_afresh(path, size, append):
    record(path, [1])
    path.write_bytes(path.read_bytes()[:size])
    record(path, [2], append=append)
    assert marks_in(path) == [2]


@pytest.mark.parametrize("line_end", [b"\r", b""])
def test_a_recording_with_other_line_ends_is_not_taken_for_an_empty_one(tmp_path, line_end):
    record(path := tmp_path / "run.jsonl", [1])
    path.write_bytes(path.read_bytes().replace(b"\n", line_end))
    with pytest.raises(RecordingError, match="never replaces"):
        Recorder(path)


@pytest.fixture
def mandatory_locks(monkeypatch):
    """As on Windows, where portalocker locks the first 64 KB against all other handles."""
    holders, plain_open = {}, Path.open

    def is_locked(path):
        return (holder := holders.get(Path(path).resolve())) and not holder.closed

    def lock(file, flags):
        if is_locked(file.name):
            raise portalocker.AlreadyLocked
        holders[Path(file.name).resolve()] = file

    def open_unless_locked(path, mode="r", *args, **options):
        if "r" in mode and is_locked(path):
            raise PermissionError(errno.EACCES, "Permission denied")
        return plain_open(path, mode, *args, **options)

    monkeypatch.setattr(portalocker, "lock", lock)
    monkeypatch.setattr(Path, "open", open_unless_locked)


@pytest.mark.usefixtures("mandatory_locks")
def test_a_recording_can_be_read_while_it_is_written_but_not_written_twice(path):
    record(path, [1])
    with Recorder(path, append=True) as recorder:
        recorder.mark("n", {"n": 2})
        assert marks_in(path) == [1, 2]
        with pytest.raises(RecordingError, match="another program"):
            Recorder(path, append=True)
    assert list(path.parent.iterdir()) == [path]


def test_without_locks_a_second_writer_stops_the_first_and_nothing_is_damaged(path, monkeypatch):
    def lock(file, flags):
        raise portalocker.LockException(OSError(errno.ENOLCK, "No locks available"))

    monkeypatch.setattr(portalocker, "lock", lock)
    record(path, [1])
    with contextlib.closing(Recorder(path, append=True)) as first:
        record(path, [2], append=True)
        with pytest.raises(RecordingError, match="another program"):
            first.mark("n", {"n": 3})
    assert marks_in(path) == [1, 2]


def test_two_writers_cannot_share_a_file(path):
    with Recorder(path) as first, Recorder(path) as rival:
        first.begin("text", "sim", "sim")
        with pytest.raises(RecordingError, match="never replaces"):
            rival.begin("text", "sim", "sim")
        with pytest.raises(RecordingError, match="another program"):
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
    with pytest.raises(RecordingError, match="no segment 0: it has 2, counted from 1"):
        mocks.replay(path, segment=0)
