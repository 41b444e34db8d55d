import os
import re
import struct

import nrbf
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from pagiclient import InputError, Scene, TaskFileError
from pagiclient.scenes import TaskFile, TriggerSettings, encode_task, read_task
from tests.taskfiles import END, HEADER, classes_in, saved, trigger_box, write_task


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
    task = read_task(path)
    assert task == TaskFile("tiny", (0, 0), (-3, 2), (3, 2), 45, (0.5, -2), 1, task.objects)
    assert [(o.prefab, o.name, o.x, o.y, o.degrees, o.image, o.trigger) for o in task.objects] == [
        (1, "apple", 2.5, -3, 90, None, None),
        (29, "", 0, 1, 0, "cat.png", None),
        (26, "", 4, 5, 0, None, TriggerSettings("zone", frozenset({"LG", "OX"}), (2, 0.5))),
    ]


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
    "endless length": (HEADER + b"\x06" + ints(1) + b"\xff" * 200_000 + END, "damaged"),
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
        with pytest.raises(TaskFileError, match="cannot read the task file"):
            read_task(name)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="this system has no named pipes")
def test_a_pipe_does_not_block(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(TaskFileError, match="not a regular file"):
        read_task(tmp_path / "pipe")


@settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.integers(0, 3000), st.binary(min_size=1, max_size=4))
def test_damage_gives_a_task_or_a_task_file_error(tmp_path, where, damage):
    path = tmp_path / "a.tsk"
    data = bytearray(encode_task(Scene().trigger("zone", 0, 0).setup().file))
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


def typed(value):
    """So that True, 1 and 1.0 differ."""
    if isinstance(value, dict):
        return [(key, typed(item)) for key, item in value.items()]
    return [*map(typed, value)] if isinstance(value, list) else (type(value), value)


@pytest.mark.parametrize(
    "name", ["files/hero", "files/triggers", "tasks/moralFreedom", "tasks/something", "tasks/t"]
)
def test_a_real_file_is_written_back_with_its_classes_members_types_and_values(shared, name):
    path = shared / "pagi" / f"{name}.tsk"
    theirs, ours = path.read_bytes(), encode_task(read_task(path))
    assert typed(nrbf.loads(ours)) == typed(nrbf.loads(theirs))
    # The 2018 build names another version of .NET's own library. We write that of release 0.2.5.
    theirs = theirs.replace(b"2.0.5.0", b"2.0.0.0").replace(
        b"7cec85d7bea7798e", b"b77a5c561934e089"
    )
    assert classes_in(ours) == classes_in(theirs)


def test_another_reader_finds_the_scene_in_its_file(tmp_path):
    scene = Scene(guy=(-10, 2), floor=False, gravity=(0.5, -2), description="é" * 100)
    scene.add("steak", 14, 0.5).trigger("zone", 1, 2, width=2, height=8, events=["BX", "LG"])
    scene.write_task(tmp_path / "a.tsk")
    data = (tmp_path / "a.tsk").read_bytes()
    root = nrbf.loads(data)
    steak, zone = root["worldObjects"]
    assert (root["__class__"], root["taskDescriptor"]) == ("FileSaving", "é" * 100)
    keys = "bodyX", "bodyY", "gravityX", "gravityY", "gameSpeed"
    assert [root[key] for key in keys] == [-10, 2, 0.5, -2, 1]
    assert (steak["prefabID"], steak["positionX"], steak["positionY"]) == (20, 14, 0.5)
    assert (zone["prefabID"], len(zone["specialValues"])) == (26, 15)
    assert {key: value for key, value in zone["specialValues"].items() if value} == {
        "triggerOnBodyExit": True,
        "triggerOnLeftHandGrip": True,
        "name": "zone",
        "scalex": 0.5,
        "scaley": 2,
    }
    saved_object = next(c for c in classes_in(data) if c[0] == "worldObjectSavedToFile")
    assert saved_object[1] == "Assembly-CSharp"
    assert saved_object[2][:3] == (
        ("assetPath", "String"),
        ("prefabID", "Int32"),
        ("positionX", "Single"),
    )


def test_the_largest_scene_fits_a_task_file(tmp_path):
    scene = Scene(floor=False, description="€" * 2000)
    for number in range(300):
        scene.trigger(f"{number:064}", 0, 0)
    scene.write_task(tmp_path / "a.tsk")
    assert len(read_task(tmp_path / "a.tsk").objects) == 300


@pytest.mark.parametrize(
    ("scene", "name", "problem"),
    [
        (Scene().box("crate", 0, 0), "a.tsk", "cannot hold the box 'crate'"),
        (Scene().add("dispenser", 0, 0), "a.tsk", "cannot hold dispenser"),
        (Scene(), "a.toml", "ends in .tsk"),
    ],
)
def test_what_a_task_file_cannot_be_is_refused(tmp_path, scene, name, problem):
    with pytest.raises(InputError, match=re.escape(problem)):
        scene.write_task(tmp_path / name)
    assert not [*tmp_path.iterdir()]


def test_only_a_task_file_that_we_wrote_is_replaced(tmp_path):
    theirs = write_task(tmp_path / "theirs.tsk")
    with pytest.raises(InputError, match="did not write it"):
        Scene().write_task(theirs)
    assert read_task(theirs).description == "tiny"
    Scene(description="first").write_task(theirs, force=True)
    Scene(description="second").write_task(theirs)
    assert read_task(theirs).description == "second"
