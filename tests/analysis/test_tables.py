import csv
import datetime
import io
import math

import numpy as np
import pandas as pd
import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from analysis.errors import InputError
from analysis.tables import files, find_column, numeric_column, read_table

CLEAN = "trial,mass,outcome\n1,2.5,float\n2,-0.25,sink\n3,12.0,sink\n"
COLUMNS = {"trial": [1, 2, 3], "mass": [2.5, -0.25, 12.0], "outcome": ["float", "sink", "sink"]}
ROWS = [list(COLUMNS), *zip(*COLUMNS.values(), strict=True)]
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")


@pytest.fixture
def read(tmp_path):
    def read(content, expect=(), name="my table.csv"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path, expect)

    return read


def workbook(**sheets):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"default_date_format": "yyyy-mm-dd"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return file.getvalue()


def column(*cells):
    return "id;x\n" + "".join(f"a;{cell}\n" for cell in cells)


SAME_TABLE = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "decimal commas": EUROPEAN,
    "decimal commas and tabs": EUROPEAN.replace(";", "\t"),
    "quoted decimal commas": 'trial,mass,outcome\n1,"2,5",float\n2,"-0,25",sink\n3,12,sink',
    "sep line": "sep=;\n" + EUROPEAN,
    "windows": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "utf-32": CLEAN.encode("utf-32"),
    "old mac": CLEAN.replace("\n", "\r"),
    "utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "spaces": CLEAN.replace(",", " , "),
    "empty rows": "\n" + CLEAN.replace("\n", "\n\n  \n,,\n"),
    "row of dashes": CLEAN.replace("outcome\n", "outcome\n-,-,\n"),
    "trailing separators": CLEAN.replace("\n", ",,\n"),
    "some trailing separators": CLEAN.replace("float", "float,").replace("12.0,sink", "12,sink,,"),
    "spaces before quotes": CLEAN.replace(",sink", ', "sink"'),
    "empty margin": "".join(f",{line}\n" for line in CLEAN.splitlines()),
    "title": "Tank study\n\n" + CLEAN,
    "padded title": "Mass;;\nExported;2024;\n" + EUROPEAN,
    "group names": ",object,\n" + CLEAN,
    "joined files": CLEAN.replace("3,", "trial,mass,outcome\n3,"),
    "pandas index": pd.DataFrame(COLUMNS).to_csv(),
    "pandas index saved twice": "Unnamed: 0" + pd.DataFrame(COLUMNS).to_csv(),
    "r index": '"","trial","mass","outcome"\n"1",1,2.5,float\n"2",2,-0.25,sink\n"3",3,12,sink',
    "typography": CLEAN.replace("-", "−").replace("12", "１２"),
    "excel": workbook(data=ROWS),
    "excel with margins": workbook(empty=[], data=[["Title"], [], *(["", *row] for row in ROWS)]),
    "parquet": pd.DataFrame(COLUMNS, index=[7, 3, 5]).to_parquet(),
    "parquet with a named index": pd.DataFrame(COLUMNS).set_index("trial").to_parquet(),
}


@pytest.mark.parametrize("expect", [(), tuple(COLUMNS)], ids=["unknown", "expected"])
@pytest.mark.parametrize("form", SAME_TABLE)
def test_every_way_of_saving_gives_the_same_table(read, form, expect):
    frame = read(SAME_TABLE[form], expect).reset_index(drop=True)
    pd.testing.assert_frame_equal(frame, pd.DataFrame(COLUMNS))


REFUSED = {
    "empty": ("", "is empty"),
    "only separators": (",\n,\n", "is empty"),
    "points and commas": ('n,m\n1.125,2\n"1,000",2\n', "Line 3, column 'n': '1,000' is ambiguous"),
    "empty workbook": (workbook(data=[]), "is empty"),
    "no header": ("8,0,0,8\n6,2,2,6\n", "Line 1 holds only numbers"),
    "short row": (CLEAN + "4,1.5\n", "Line 5 has 2 of the header's 3 cells"),
    "unquoted decimal comma": ("a,b\n1,2\n3,4,5\n", "Line 3 has '5' beyond"),
    "decimal comma in a margin": ("a,b,\n1,2,5\n3,4,\n", "Line 2 has '5' beyond"),
    "line after a two-line cell": ('a,b\n"x\ny",2\n\n3\n', "Line 5 has 1 of"),
    "unnamed column": ("a,,b\n1,,2\n3,4,5\n", "Line 3 has '4' in column 2"),
    "open quote": ('a,b\n1,"x\n2,y\n', "Line 2 cannot be split"),
    "quote inside quotes": ('a,b\n1,x\n2,"a "b" c"\n', "Line 3 cannot be split"),
    "same name twice": ("a,a\n1,2\n", "2 columns are named 'a'"),
    "two spellings": ("Mass,mass \n1,2\n", "'Mass' and 'mass' both stand for 'mass'"),
    "units": (CLEAN.replace("outcome\n", "outcome\n,kg,\n"), "Line 2 has text, such as 'kg'"),
    "totals": (CLEAN + "Total,14.25,\n", "Line 5 starts with 'Total'"),
    "mixed marks": (column("1.5", "2,5"), "Line 3, column 'x': '2,5' and '1.5' have different"),
    "thousands comma": ('n,m\n8,1\n"1,000",2\n', "Line 3, column 'n': '1,000' .* Write 1000"),
    "thousands point": ("n;m\n8;1\n1.250;2\n", "Line 3, column 'n': '1.250' .* Write 1250"),
    "thousands point alone": ("n,m\n1.000,2\n", "'1.000' is ambiguous"),
    "thousands point beside decimals": ("n,m\n8,0.5\n1.000,2.5\n", "'1.000' is ambiguous"),
    "thousands comma beside decimals": ("n;m\n8;0,5\n1,000;2,5\n", "'1,000' is ambiguous"),
    "thousands or a slip": (column("2.5", "1,234"), "'1,234' is ambiguous"),
    "sheet row": (workbook(s=[[], ["n"], [8], ["1,000"]]), "Sheet 's', row 4, column 'n'"),
    "json": ('{"format": "pagi"}\n', "pagi export"),
    "picture": (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01", "not text"),
    "cut workbook": (workbook(data=ROWS)[:500], "cannot be read as a workbook"),
    "cut parquet": (SAME_TABLE["parquet"][:500], "Parquet file is damaged"),
}


@pytest.mark.parametrize("form", REFUSED)
def test_doubtful_files_are_refused_with_the_cause(read, form):
    content, message = REFUSED[form]
    with pytest.raises(InputError, match=f"my table.csv: .*{message}"):
        read(content, ["mass"])


@pytest.mark.parametrize("name", ["run.jsonl", "RUN.JSONL.GZ"])
def test_a_recording_points_to_export(read, name):
    with pytest.raises(InputError, match="pagi export"):
        read(b"\x1f\x8b", name=name)


def test_size_limits(read, monkeypatch):
    with pytest.raises(InputError, match="16,385 columns"):
        read(",".join(f"c{i}" for i in range(16_385)))
    monkeypatch.setattr(files, "MAX_BYTES", 10)
    with pytest.raises(InputError, match="the limit is 10"):
        read(CLEAN)


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["007", "12"], ["007", "12"]),
        (["1", "1a"], ["1", "1a"]),
        (["NA", "EU"], ["NA", "EU"]),
        (["0x1F", "10²"], ["0x1F", "10²"]),
        (["10²", "3"], ["10²", "3"]),
        (["12345678901234567890", "1"], ["12345678901234567890", "1"]),
        (["9007199254740993", "1"], [9007199254740993, 1]),
        (["1.5", "NA", "", "#N/A"], [1.5, math.nan, math.nan, math.nan]),
        (["3", ""], [3.0, math.nan]),
        (["1e3", "+.5", "-Inf"], [1000.0, 0.5, -math.inf]),
        (["1,234.5", "1,000"], [1234.5, 1000.0]),
        (["1.234,5", "1.000"], [1234.5, 1000.0]),
        (["1\u202f000", "2'000", "8"], [1000, 2000, 8]),
        (["0,125", "1,250"], [0.125, 1.25]),
        (["TRUE", "false"], [True, False]),
        (["Zoe\u0308 A", "Zoë\xa0A"], ["Zoë A", "Zoë A"]),
    ],
)
def test_a_column_gets_the_type_that_keeps_its_meaning(read, cells, values):
    pd.testing.assert_series_equal(read(column(*cells))["x"], pd.Series(values, name="x"))


@pytest.mark.parametrize("text", ["a,b\n1.125,x\n2.250,y\n", "a;b\n1,125;0,5\n2,250;1,5\n"])
def test_three_decimals_follow_the_rest_of_the_file(read, text):
    assert read(text)["a"].tolist() == [1.125, 2.25]


def test_a_late_cell_decides_the_type_too(read):
    frame = read("n,label\n" + "1,1\n" * 30_000 + "2.5,1a\n")
    assert frame.iloc[[0, -1]].to_numpy().tolist() == [[1.0, "1"], [2.5, "1a"]]


def test_expected_names_are_respelt_and_others_kept(read):
    frame = read("My Note,E1 C1,e0.c1\nx,8,0\n", ["e0_c1", "e1_c1", "absent"])
    assert list(frame) == ["My Note", "e1_c1", "e0_c1"]
    assert (find_column(frame, "my_note"), find_column(frame, "note")) == ("My Note", None)


def test_expected_names_find_a_header_below_a_wordier_row(read, caplog):
    assert read("a,b,c\nTrial,Mass\n1,2\n", ["trial", "mass"]).to_dict("list") == {
        "trial": [1],
        "mass": [2],
    }
    assert "Line 2 is the header" in caplog.text


def test_labels_of_an_expected_column_get_one_spelling(read, caplog):
    text = "outcome,note,type\nSINK,Yes,A\nsink,yes,a\nsink,yes,a\nsink.,yes,a\n"
    assert read(text, ["outcome", "type"]).to_dict("list") == {
        "outcome": ["sink"] * 4,
        "note": ["Yes", "yes", "yes", "yes"],
        "type": ["A", "a", "a", "a"],
    }
    assert "'SINK' as 'sink'" in caplog.text


def test_row_names_are_kept(read):
    assert read(",x\nann,1\nbo,2\n").to_dict("list") == {"row_name": ["ann", "bo"], "x": [1, 2]}


def test_a_header_alone_is_a_table_without_rows(read):
    assert read("trial,mass\n").to_dict("list") == {"trial": [], "mass": []}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", ["Müller", "São João – “é”", "Suë Gânâ-Veçvöné"])
def test_accents_survive(read, caplog, encoding, name):
    assert read(f"who,x\n{name},1\n".encode(encoding))["who"].tolist() == [name]
    assert ("CSV UTF-8" in caplog.text) == (encoding == "cp1252")


def test_another_code_page_keeps_its_numbers_and_gets_a_remark(read, caplog):
    assert read("who,x\n実験、結果,1.5\n".encode("cp932"))["x"].tolist() == [1.5]
    assert "CSV UTF-8" in caplog.text


def test_the_sheet_with_the_expected_names_is_read(read, caplog):
    book = workbook(notes=[["mass"], ["in kg"]], first=ROWS, second=ROWS[:2])
    assert read(book, COLUMNS).to_dict("list") == COLUMNS
    assert "only the sheet 'first', not 'second'" in caplog.text


def test_excel_cells_keep_their_meaning(read):
    book = workbook(data=[["id", "day", "ok"], ["007", datetime.date(2024, 3, 1), True]])
    assert read(book).to_numpy().tolist() == [["007", "2024-03-01", True]]


def test_numeric_column_reads_text_and_gaps():
    frame = pd.DataFrame({"a": ["007", None, " 1.5", "NA"], "b": pd.array([1, None, 3, 4])})
    np.testing.assert_array_equal(numeric_column(frame, "a"), [7, np.nan, 1.5, np.nan])
    np.testing.assert_array_equal(numeric_column(frame, "b"), [1, np.nan, 3, 4])


@pytest.mark.parametrize("cell", ["about 3", "#DIV/0!", "(3)", "1,000"])
def test_numeric_column_names_the_cell_that_is_text(cell):
    with pytest.raises(InputError) as error:
        numeric_column(pd.DataFrame({"mass": [1, cell]}, index=[10, 20]), "mass")
    assert str(error.value) == f"Row 2, column 'mass': {cell!r} is not a number."


@settings(max_examples=40)
@given(
    st.lists(st.tuples(st.floats(allow_nan=False), st.text(',;\t"\n é1')), min_size=1, max_size=5),
    st.sampled_from(",;\t"),
)
def test_what_the_csv_module_writes_comes_back(tmp_path_factory, pairs, separator):
    rows = [[0.5, "x"], *([number, f"<{text}>"] for number, text in pairs)]
    path = tmp_path_factory.getbasetemp() / "written.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=separator).writerows([["number", "text"], *rows])
    assert read_table(path).to_numpy().tolist() == rows
