import dataclasses
import json
import math
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import collectors
import mocks
from collectors import Column, Task
from pagiclient import InputError, RecordingError
from pagiclient.recording import Mark, read_records


@pytest.fixture
def path(tmp_path):
    return tmp_path / "run.jsonl"


def giving(values, type=None, name="x"):
    @dataclasses.dataclass
    class Giving(Task):
        default_trials = len(values)
        option: object = (1, 2)

        def columns(self):
            return {name: Column("chosen", "", "", type)}

        async def trial(self, session, number):
            assert not isinstance(self.option, list)
            return {name: values[number - 1]}

    return Giving


@pytest.mark.parametrize(
    ("values", "declared", "type"),
    [
        ([None, 1, 2.5, math.nan, math.inf], None, "number"),
        ([2**62, np.int8(-1)], None, "integer"),
        ([1, 2], "number", "number"),
        ([None], "text", "text"),
        (["Łódź", ""], None, "text"),
        ([True, np.False_], None, "boolean"),
    ],
    ids=str,
)
def test_what_is_written_reads_back(path, values, declared, type):
    collectors.collect(giving(values, declared), path)
    trials = collectors.load(path)
    assert [*trials.x.dropna()] == [value for value in values if not pd.isna(value)]
    assert trials.attrs["about"]["columns"][1]["type"] == type


@pytest.mark.parametrize(
    ("values", "declared", "words"),
    [
        ([1.5, "n/a"], None, "must be a number"),
        ([1, True], None, "must be a number"),
        (["a", 1], None, "must be text"),
        ([1, 1.5], "integer", "must be a whole number"),
        ([1, 2**63], None, "64 bits"),
        ([1, 10**5000], None, "64 bits"),
        ([2**53 + 1, 0.5], None, "does not mix fractions"),
        (["a", "\ud800"], None, "UTF-8"),
        ([1, np.complex128(1)], None, "one number or text"),
    ],
    ids=range(9),
)
def test_a_value_that_would_not_read_back_is_refused_after_a_resume_too(
    path, values, declared, words
):
    for resume in False, True:
        with pytest.raises(InputError, match=words):
            collectors.collect(giving(values, declared), path, resume=resume)
    assert [*collectors.load(path).x] == values[:1]


@pytest.mark.parametrize(
    ("column", "settings", "words"),
    [
        ({"name": "trial"}, {}, "cannot be named trial"),
        ({"name": "reruns"}, {}, "cannot be named reruns"),
        ({"name": 3}, {}, "name is text"),
        ({"type": "float"}, {}, "one of number, integer"),
        ({}, {"option": Path("a")}, "option is stored as JSON"),
        ({}, {"option": {1: 2}}, "option is stored as JSON"),
    ],
    ids=str,
)
def test_unusable_columns_and_settings_are_refused_at_once(path, column, settings, words):
    with pytest.raises(InputError, match=words):
        collectors.collect(giving([1], **column), path, **settings)
    assert not path.exists()


@pytest.mark.parametrize("option", [(3, (4, 5)), math.nan], ids=str)
def test_a_setting_comes_back_as_it_was_given(path, option):
    collectors.collect(giving([1, 2]), path, trials=1, option=option)
    collectors.collect(giving([1, 2]), path, trials=2, option=option, resume=True)
    assert len(collectors.load(path)) == 2


@pytest.mark.parametrize("returned", [[1], [1, 2, 9]], ids=str)
def test_trials_must_answer_for_exactly_its_numbers(path, returned):
    class Forgetful(giving([0, 0])):
        at_once = 2

        async def trials(self, session, numbers):
            return {number: {"x": 0} for number in returned}

    with pytest.raises(InputError, match=r"for each of the trials \[1, 2\]"):
        collectors.collect(Forgetful, path)
    assert [*collectors.load(path).trial] == returned[:2]


MALFORMED = [
    ("pagi:trial", {"note": 1}),
    ("pagi:spoilt", {"trial": "one"}),
    ("pagi:watch", {"items": [], "gravity": 9.81}),
    ("pagi:watch", {"items": {}, "gravity": 10**400}),
    ("pagi:watch", {"items": {"a": 2**70}, "gravity": 9.81}),
]


def test_a_mark_that_would_not_read_back_is_refused(path):
    with mocks.simulator() as server, server.connect_sync(record=path) as world:
        for name, data in MALFORMED:
            with pytest.raises(RecordingError, match=f"A {name} mark needs"):
                world.mark(name, **data)
        with pytest.raises(RecordingError, match="only what JSON can"):
            world.mark("note", n=10**5000)
        world.mark("pagi:spoilt", trial=np.int64(1))
    notes = [r for r in read_records(path) if isinstance(r, Mark) and r.mark != "pagi:journal"]
    assert [note.data for note in notes] == [{"trial": 1}]


def append_marks(path, marks):
    with path.open("a") as file:
        file.writelines(json.dumps({"t": 1, "mark": n, "data": d}) + "\n" for n, d in marks)


def test_a_recording_with_malformed_marks_opens_whole_and_goes_on(path):
    collectors.collect("floating", path, trials=1)
    before = {table: collectors.load(path, table) for table in ("trials", "trajectories")}
    append_marks(path, marks := [*MALFORMED, ("pagi:trial", {"trial": 2})])
    for table, frame in before.items():
        pd.testing.assert_frame_equal(collectors.load(path, table), frame)
    assert [record[1:] for record in [*read_records(path)][-len(marks) :]] == marks
    collectors.collect("floating", path, trials=2, resume=True)
    assert [*collectors.load(path).trial] == [1, 2]


@pytest.mark.parametrize("count", [1, 2500])
@pytest.mark.parametrize(
    ("value", "text"),
    [("n/a", "n/a"), (True, "true"), (10**30, "1" + "0" * 30), ("\ud800", "\\ud800")],
    ids=range(4),
)
def test_a_recorded_column_of_mixed_values_opens_as_text(path, count, value, text):
    collectors.collect(giving([1.5]), path)
    values = enumerate([1.5] * (count - 1) + [value], start=2)
    append_marks(path, [("pagi:trial", {"trial": n, "x": x, "reruns": 0}) for n, x in values])
    assert [*collectors.load(path).x] == ["1.5"] * count + [text]


def test_joined_recordings_carry_their_seeds_and_the_settings_that_differ(tmp_path):
    paths = [tmp_path / "a.jsonl", tmp_path / "b.jsonl"]
    collectors.collect("floating", paths[0], trials=2, seed=4, seconds=0.5)
    collectors.collect("floating", paths[1], trials=1, seed=5, seconds=0.6, water_density=3)
    trials = collectors.load(paths)
    assert trials.iloc[:, -4:].to_dict("list") == {
        "recording": [1, 1, 2],
        "seed": [4, 4, 5],
        "water_density": [2, 2, 3],
        "run_seconds": [0.5, 0.5, 0.6],
    }
    described = [(c["type"], c["role"]) for c in trials.attrs["about"]["columns"][-4:]]
    assert described == [("integer", "bookkeeping")] * 2 + [("number", "feature")] * 2
