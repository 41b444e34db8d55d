"""Tables in the form in which programs for running and analysing experiments save them."""

import csv
import io
import json
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from analysis import tables
from analysis.errors import InputError
from analysis.tables import text, workbooks
from collectors.formats import write_table

TRIALS = {"mass": [2.5, 0.25, 12.0], "outcome": ["sink", "float", "sink"]}
QUALTRICS = [
    ["StartDate", "Progress", "mass", "outcome"],
    ["Start Date", "Progress", "1. How heavy?\n\nIn kg, please.", "What did it do?"],
    [json.dumps({"ImportId": name}) for name in ("startDate", "progress", "QID1_TEXT", "QID2")],
    *(["2024-03-01 10:00:00", 100, *row] for row in zip(*TRIALS.values(), strict=True)),
]
GORILLA = (
    "Event Index,Participant Private ID,Trial Number,mass,outcome\n1,4411,BEGIN TASK,,\n"
    "2,4411,1,2.5,sink\n3,4411,2,0.25,float\n4,4411,3,12,sink\n5,4411,END TASK,,\nEND OF FILE"
)


def as_csv(rows, **options):
    csv.writer(file := io.StringIO(), **options).writerows(rows)
    return file.getvalue()


def as_xlsx(rows):
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
    return file.getvalue()


EXPORTS = {
    "PsychoPy": "\ufeffmass,outcome,trials.thisN,mouse.x,key.keys,participant,\n"
    ",,,,space,007,\n"
    '2.5,sink,0,"[0.1, 0.2]",None,007,\n0.25,float,1,[],f,007,\n12,sink,2,[0.3],j,007,\n',
    "jsPsych": as_csv(
        [
            ["rt", "stimulus", "response", "trial_index", "mass", "outcome"],
            ["null", '<p style="a: b; c: d">\n  Press a key, now.</p>', " ", 0, "", ""],
            *([512, "x.png", '{"Q0":1}', 1, *row] for row in zip(*TRIALS.values(), strict=True)),
        ],
        quoting=csv.QUOTE_ALL,
    ),
    "Qualtrics": as_csv(QUALTRICS),
    "Qualtrics TSV": as_csv(QUALTRICS, delimiter="\t").encode("utf-16"),
    "Qualtrics Excel": as_xlsx(QUALTRICS[:2] + QUALTRICS[3:]),
    "Gorilla": GORILLA,
    "Gorilla with semicolons": GORILLA.replace(",", ";") + ";;;;\n",
    "E-Prime": (
        "C:\\Study\\merged.emrg2\r\nExperimentName\tSubject\tClock.Information\tmass\toutcome\r\n"
        + "".join(
            f'tank\t1\t<?xml version="1.0"?>\t{mass}\t{outcome}\r\n'
            for mass, outcome in zip(*TRIALS.values(), strict=True)
        )
    ).encode("utf-16"),
    "SPSS": "\ufeffage;mass;outcome\r\n ;2,5;sink\r\n20;,25;float\r\n21; ; \r\n22;12;sink\r\n",
    "SPSS Excel": as_xlsx(
        [["mass", "outcome"], [2.5, "sink"], ["#NULL!", "sink"], [0.25, "float"], [12, "sink"]]
    ),
    "write.csv2": '"";"mass";"outcome"\n"1";2,5;"sink"\n"2";0,25;"float"\n"3";3;NA\n"4";12;"sink"',
    "write.table": '"mass" "outcome"\n"1" 2.5 "sink"\n"2" 0.25 "float"\n"3" 12 "sink"\n',
    "write.table, commas": '"mass","outcome"\n"a",2.5,"sink"\n"b",0.25,"float"\n"c",12,"sink"\n',
    "write.table, no quotes": "mass\toutcome\n1\t2.5\tsink\n2\t0.25\tfloat\n3\t12\tsink\n",
    "Excel 97": (Path(__file__).parent / "data/trials.xls").read_bytes(),
    "OpenDocument": (Path(__file__).parent / "data/trials.ods").read_bytes(),
}


@pytest.fixture
def read(tmp_path):
    def read(content, *arguments, **options):
        path = tmp_path / "data.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return tables.read_table(path, *arguments, **options)

    return read


@pytest.mark.parametrize("expect", [(), tuple(TRIALS)], ids=["unknown", "expected"])
@pytest.mark.parametrize("program", EXPORTS)
def test_every_program_gives_the_same_trials(read, program, expect):
    frame = tables.complete_rows(read(EXPORTS[program], expect), TRIALS)
    assert frame[list(TRIALS)].to_dict("list") == TRIALS


@pytest.mark.parametrize(
    "content",
    [
        "word,ink,rt\ngreen,green,832\nblue,red,532\nred,red,600\n",
        "word,ink,right\nblue,red,no\nred,red,yes\ngreen,blue,no\n",
        "word,,right\nhouse,big,no\ntree,small,no\ncar,old,yes\n",
    ],
)
def test_values_that_look_like_names_are_not_taken_for_the_header(read, content):
    frame = read(content, ["red", "green", "blue"], typed=[])
    assert (frame.columns[0], len(frame)) == ("word", 3)


@pytest.mark.parametrize("title", ["Study,Ann,May", "Study,Ann\nDate,May", "Study,,\n,by,Ann"])
@pytest.mark.parametrize("body", ["", "1,5,3\n2,6,3\n", "light,x,good\nheavy,y,good\n"])
def test_a_header_below_a_title_may_name_a_column_by_a_number(read, title, body):
    frame = read(f"{title}\nmass,2020,rating\n{body}", ["mass", "rating"])
    assert (list(frame), len(frame)) == (["mass", "2020", "rating"], body.count("\n"))


def test_a_value_that_is_its_own_name_is_no_row_of_labels(read):
    assert len(read("red,n,rt\nred,1,late\nblue,2,500\nred,3,600\n")) == 3


def test_a_cell_too_many_may_be_a_decimal_comma(read):
    with pytest.raises(InputError, match=r"Line 2 has '5' beyond.*start the header with a sep"):
        read("trial,mass\n1,2,5\n2,0,25\n")
    with pytest.raises(InputError, match="Line 2 has '5' beyond"):
        read("trial;mass\n1;2;5\n2;0;25\n")
    assert read(",trial,mass\n1,2,5\n2,0,25\n")["mass"].tolist() == [5, 25]


def test_a_key_pressed_on_the_first_screen_is_no_row_of_units(read):
    frame = read("screen,pill,rash,key\nwelcome,,,space\ntrial,1,0,3\ntrial,0,0,4\n")
    assert frame["key"].tolist() == ["space", "3", "4"]


def test_rows_keep_their_numbers_below_extra_header_rows(read):
    frame = read(as_csv([*QUALTRICS, ["2024", 100, "heavy", "sink"]]))
    with pytest.raises(InputError, match="Row 6, column 'mass'"):
        tables.numeric_column(frame, "mass")


LINES = ["1,x,", '2,"y, z",', ' 3, "w, v",', '4,"a\nb",', '5,5" disk,', "", ",,", "-,-,", "n,s,"]
LINES += ["6,é,", "7", "8,x,y", '9,"x"y,', '9,"open', "1.5,NA,", "END OF FILE,,", "10,x"]


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(LINES), max_size=4), st.sampled_from(["\n", "\r\n", "\r"]))
def test_a_tidy_file_is_read_as_an_untidy_one_is(tmp_path_factory, lines, line_end):
    path = tmp_path_factory.getbasetemp() / "long.csv"

    def result(last_row):
        rows = ["n,s,", *["0,q,"] * 8, *lines, last_row, "0,q,\n"]
        path.write_text("\n".join(rows), encoding="utf-8", newline=line_end)
        try:
            return tables.read_table(path).to_csv()
        except InputError as error:
            return str(error)

    assert result("0,q,") == result("0,q,,,")


def test_the_frame_can_be_changed(read):
    frame = read("a,b\n" + "1,2.5\n" * 30_000)
    frame.loc[0, "a"] = 30_002
    assert frame.sum().tolist() == [60_001, 75_000]


def test_a_long_cell_such_as_a_gaze_track_is_read(read):
    assert len(read(f'gaze,n\n"{"1," * 100_000}",1\n')["gaze"][0]) == 200_000


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "parquet"])
def test_roles_come_back_from_each_format(tmp_path, suffix):
    roles = {"mass": "feature", "outcome": "outcome"}
    about = {"columns": [{"name": name, "role": role} for name, role in roles.items()]}
    write_table(pa.table(TRIALS), about, path := tmp_path / f"trials.{suffix}")
    assert tables.column_roles(tables.read_table(path)) == roles


def test_tables_past_the_limits_are_refused(read, monkeypatch):
    monkeypatch.setattr(text, "MAX_CELLS", 5)
    for content in (EXPORTS["Gorilla"], pd.DataFrame(TRIALS).to_parquet()):
        with pytest.raises(InputError, match=r"limits are .* and 5 cells"):
            read(content)


def test_an_endless_row_is_refused(read, monkeypatch):
    monkeypatch.setattr(text, "MAX_ROW_BYTES", 1000)
    with pytest.raises(InputError, match=r"Line 3 cannot be split.*may have 1,000 bytes"):
        read("n\n1\n" + "a" * 3_000_000)


def test_small_files_that_unpack_to_much_are_refused(read, monkeypatch):
    monkeypatch.setattr(workbooks, "MAX_UNPACKED", 100_000)
    pq.write_table(pa.table({"a": ["x" * 1000] * 200}), file := io.BytesIO())
    with pytest.raises(InputError, match="unpacks to over 100,000 bytes"):
        read(file.getvalue())

    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "mass")
        sheet.write("XFD1048576", "stray")
    with pytest.raises(InputError, match="too large: the limits are 20,000,000 cells"):
        read(file.getvalue())
