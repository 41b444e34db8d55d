import os
import struct

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from pagiclient.errors import TaskFileError
from pagiclient.taskfile import SavedObject, TaskFile, TriggerSettings, read_task
from tests.taskfiles import END, FLOOR, HEADER, saved, trigger_box, write_task


def ints(*values):
    return struct.pack(f"<{len(values)}i", *values)


def test_reads_what_was_written(tmp_path):
    path = write_task(
        tmp_path / "a.tsk",
        saved(1, 2.5, -3, 90, "apple"),
        saved(29, 0, 1, imagePath="cat.png"),
        trigger_box("zone", 4, 5, "LeftHandGrip", "OtherObjectsExit", scale=(2.0, 0.5)),
        gravity=(0.5, -2.0),
        bodyRotation=45.0,
    )
    zone = TriggerSettings("zone", frozenset({"LG", "OX"}), (2, 0.5))
    objects = (
        SavedObject(1, "apple", 2.5, -3, 90),
        SavedObject(29, "", 0, 1, 0, image="cat.png"),
        SavedObject(26, "", 4, 5, 0, trigger=zone),
    )
    assert read_task(path) == TaskFile("tiny", (0, 0), (-3, 2), (3, 2), 45, (0.5, -2), 1, objects)


def test_an_old_file_has_no_gravity(tmp_path):
    task = read_task(write_task(tmp_path / "old.tsk", gravity=None))
    assert (task.gravity, task.speed) == (None, None)


def doubling_references(levels):
    arrays = (b"\x10" + ints(n, 2) + (b"\x09" + ints(n + 1)) * 2 for n in range(1, levels))
    return HEADER + b"".join(arrays) + b"\x10" + ints(levels, 0) + END


BROKEN = {
    "empty": (b"", "not a task"),
    "text": (b"secret notes", "not a task"),
    "truncated": (HEADER + b"\x06" + ints(1) + b"\x20secret", "cut short"),
    "a string": (HEADER + b"\x06" + ints(1) + b"\x06secret" + END, "other than a task"),
    "large": (bytes(2**18 + 1), "larger than 256 KB"),
    "a cycle": (HEADER + b"\x10" + ints(1, 1) + b"\x09" + ints(1) + END, "damaged"),
    "deep": (HEADER + (b"\x10" + ints(1, 1)) * 5000 + END, "damaged"),
    "endless nulls": (HEADER + b"\x10" + ints(1, 1) + b"\x0e" + ints(2**31 - 1) + END, "damaged"),
    "endless length": (HEADER + b"\x06" + ints(1) + b"\xff" * 200_000 + END, "not a task"),
    "doubling": (doubling_references(60), "damaged"),
}


@pytest.mark.parametrize("flaw", BROKEN)
def test_a_broken_file_is_named_with_its_cause_but_never_quoted(tmp_path, flaw):
    data, cause = BROKEN[flaw]
    (tmp_path / "bad.tsk").write_bytes(data)
    with pytest.raises(TaskFileError, match=rf"bad\.tsk.*{cause}") as raised:
        read_task(tmp_path / "bad.tsk")
    assert "secret" not in str(raised.value)


def test_a_number_must_be_finite(tmp_path):
    with pytest.raises(TaskFileError, match="damaged"):
        read_task(write_task(tmp_path / "a.tsk", bodyX=float("nan")))


def test_what_is_not_a_file(tmp_path):
    with pytest.raises(TaskFileError, match="no such file"):
        read_task(tmp_path / "missing.tsk")
    with pytest.raises(TaskFileError, match="not a regular file"):
        read_task(tmp_path)
    for name in ("x" * 5000, "a\0b"):
        with pytest.raises(TaskFileError):
            read_task(name)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="this system has no named pipes")
def test_a_pipe_does_not_block(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(TaskFileError, match="not a regular file"):
        read_task(tmp_path / "pipe")


@settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.integers(0, 400), st.binary(min_size=1, max_size=4))
def test_damage_gives_a_task_or_a_task_file_error(tmp_path, where, damage):
    path = write_task(tmp_path / "a.tsk", FLOOR)
    data = bytearray(path.read_bytes())
    data[where : where + len(damage)] = damage
    path.write_bytes(data)
    try:
        outcome = read_task(path)
    except TaskFileError as error:
        outcome = error
    assert isinstance(outcome, TaskFile) or "a.tsk" in str(outcome)


def test_real_files(shared):
    tasks = shared / "pagi" / "tasks"
    lava = [item for item in read_task(tasks / "moralFreedom.tsk").objects if item.prefab == 27]
    assert [item.name for item in lava] == ["lavaBlock"] * 4
    assert read_task(tasks / "dilemma.tsk").gravity is None
    assert read_task(tasks / "t.tsk").objects[-1].trigger.codes == {"BE", "BX"}
    assert len(read_task(shared / "pagi" / "files" / "triggers.tsk").objects[0].trigger.codes) == 12
    with pytest.raises(TaskFileError, match=r"MyTask\.tsk"):
        read_task(tasks / "MyTask.tsk")
