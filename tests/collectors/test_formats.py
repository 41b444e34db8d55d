import csv
import errno
import json
import math
import os
import zipfile
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from python_calamine import load_workbook

from collectors.formats import check_destination, columns, npz, write_table
from pagiclient import InputError

FORMATS = ["csv", "parquet", "xlsx", "npz"]
ABOUT = {
    "table": "trials",
    "recordings": [{"file": "Zoë.jsonl", "seed": 2**63 - 1, "settings": {"mass": [0.5, 3]}}],
    "columns": [
        {
            "name": "mass",
            "unit": "kg",
            "kind": "chosen",
            "type": "number",
            "role": "feature",
            "description": "=heavy",
        }
    ],
}
RECORDING = b'{"format": "pagiclient-recording", "version": 1}\n'
SMALL = pa.table({"trial": [1, 2]})
GAPPY = {
    "trial": [1, None, 3],
    "seed": [2**63 - 1, None, -(2**53) - 1],
    "mass": [2.0, None, 0.1 + 0.2],
    "fed": [True, None, False],
    "note": ['é, "x"\ny', None, ""],
}
MAPS = [
    [["", "wall", 'a "b"'], ["é", "", None]],
    None,
    [["apple", "", ""], ["", "", "wall"]],
    None,
    [["wall"] * 3] * 2,
]


@pytest.fixture
def export(tmp_path):
    def export(table, extension):
        path = tmp_path / "new folder" / f"Ann's table.{extension}"
        write_table(pa.table(table), ABOUT, path)
        return path

    return export


def sheet(path, name="data"):
    with load_workbook(path) as book:
        return book.get_sheet_by_name(name, load_merged_cells=False).to_python()


def csv_rows(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file))


def arrays(path):
    with np.load(path, allow_pickle=False) as archive:
        return dict(archive)


def first_column(path):
    match path.suffix:
        case ".csv":
            return [row[0] for row in csv_rows(path)[1:]]
        case ".parquet":
            return pq.read_table(path)[0].to_pylist()
        case ".xlsx":
            return [row[0] for row in sheet(path)[1:]]
    return arrays(path)["x"].tolist()


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_csv_is_plain_with_its_description_beside_it(export):
    path = export(GAPPY, "CSV")
    assert path.read_bytes().decode() == (
        "trial,seed,mass,fed,note\n"
        '1,9223372036854775807,2.0,true,"é, ""x""\ny"\n'
        ",,,,\n"
        '3,-9007199254740993,0.30000000000000004,false,""\n'
    )
    assert json.loads(Path(f"{path}.json").read_bytes()) == ABOUT


def test_parquet_keeps_types_and_gaps(export):
    table = pq.read_table(export(GAPPY, "parquet"))
    assert table.equals(pa.table(GAPPY))
    assert json.loads(table.schema.metadata[b"about"]) == ABOUT


def test_excel_has_sheets_for_people(export):
    path = export(GAPPY, "xlsx")
    assert sheet(path) == [
        list(GAPPY),
        [1, "9223372036854775807", 2, True, 'é, "x"\ny'],
        [""] * 5,
        [3, "-9007199254740993", 0.30000000000000004, False, ""],
    ]
    assert sheet(path, "columns")[1:] == [["mass", "kg", "chosen", "number", "feature", "=heavy"]]
    assert sheet(path, "provenance")[1:] == [
        ["", "table", "trials"],
        [1, "file", "Zoë.jsonl"],
        [1, "seed", "9223372036854775807"],
        [1, "settings.mass", "[0.5, 3]"],
    ]


def test_npz_marks_its_gaps(export):
    saved = arrays(export(GAPPY, "npz"))
    np.testing.assert_array_equal(saved["trial"], [1, np.nan, 3])
    np.testing.assert_array_equal(saved["fed"], [1, np.nan, 0])
    assert saved["seed"].tolist() == [2**63 - 1, 0, -(2**53) - 1]
    assert saved["note"].tolist() == ['é, "x"\ny', "", ""]
    assert [saved[f"{name}.missing"].tolist() for name in GAPPY] == [[False, True, False]] * 5
    assert json.loads(saved["__about__"].item()) == ABOUT


@pytest.mark.parametrize("extension", FORMATS)
def test_floats_come_back_bit_for_bit(export, extension):
    any_bits = np.frombuffer(np.random.default_rng(0).bytes(8000), np.float64)
    floats = [*any_bits.tolist(), 5e-324, 1.7976931348623157e308, 1e15, -0.0, math.inf, math.nan]
    back = first_column(export({"x": floats}, extension))
    assert [float(value).hex() for value in back] == [value.hex() for value in floats]


@pytest.mark.parametrize("extension", FORMATS)
def test_labels_survive_chunks_with_different_dictionaries(export, extension):
    chunks = [pa.array(labels).dictionary_encode() for labels in (["a", "b"], ["c", "a"])]
    assert first_column(export({"x": pa.chunked_array(chunks)}, extension)) == list("abca")


@pytest.mark.parametrize("extension", FORMATS)
def test_a_table_without_rows(export, extension):
    assert first_column(export({"x": pa.array([], pa.string())}, extension)) == []


def test_a_gap_in_a_lone_column_is_still_a_row(export):
    assert csv_rows(export({"x": [None, 1]}, "csv")) == [["x"], [""], ["1"]]


@pytest.fixture(params=[6, 12, 1000], ids=lambda cells: f"batches of {cells} cells")
def maps(request, monkeypatch):
    monkeypatch.setattr(columns, "_CELLS_PER_BATCH", request.param)
    kind = pa.list_(pa.list_(pa.dictionary(pa.int32(), pa.string())))
    return {"x": pa.chunked_array([pa.array(MAPS[:3], kind), pa.array(MAPS[3:], kind)])}


def test_maps_keep_their_shape_in_parquet(export, maps):
    assert first_column(export(maps, "parquet")) == MAPS


def test_maps_keep_their_shape_in_npz(export, maps):
    saved = arrays(export(maps, "npz"))
    blank = [[""] * 3] * 2
    expected = [[["", "wall", 'a "b"'], ["é", "", ""]], blank, MAPS[2], blank, MAPS[4]]
    assert saved["x.labels"][saved["x"]].tolist() == expected
    assert saved["x.missing"].tolist() == [False, True, False, True, False]
    assert saved["x"].dtype == np.uint8


@pytest.mark.parametrize(("extension", "read"), [("csv", csv_rows), ("xlsx", sheet)])
def test_maps_are_json_in_spreadsheets(export, maps, extension, read):
    assert [json.loads(cell or "null") for (cell,) in read(export(maps, extension))[1:]] == MAPS


def test_npz_maps_take_more_labels_than_fit_a_byte(export):
    grids = [[[f"item {number}"]] for number in range(300)]
    saved = arrays(export({"x": pa.array(grids, pa.list_(pa.list_(pa.string())))}, "npz"))
    assert saved["x.labels"][saved["x"]].tolist() == grids


def test_csv_text_is_never_a_formula(export):
    path = export({"=head": ["=1+1", "@x", "-3", "-a,b"]}, "csv")
    assert csv_rows(path) == [["'=head"], ["'=1+1"], ["'@x"], ["-3"], ["'-a,b"]]


def test_excel_text_stays_text(export):
    texts = [
        "=1+1",
        "{=A1}",
        "https://example.org",
        "007",
        "<r><t>x</t></r>",
        " a\r\n",
        "😀" * 16_383,
    ]
    path = export({"=head": texts}, "xlsx")
    assert sheet(path) == [["=head"], *([text] for text in texts)]
    with zipfile.ZipFile(path) as book:
        markup = b"".join(book.read(name) for name in book.namelist() if "worksheets/" in name)
    assert b"<f" not in markup
    assert b"<hyperlink" not in markup


@pytest.mark.parametrize(
    ("table", "extension", "message"),
    [
        ({"x": pa.nulls(1_048_576)}, "xlsx", "1,048,576 rows, and Excel holds 1,048,575"),
        ({f"c{i}": pa.nulls(0) for i in range(16_385)}, "xlsx", "16,385 columns"),
        ({"x": ["😀" * 16_384]}, "xlsx", "Column 'x' has a text of 32,768 characters"),
        ({"x": ["a\0"]}, "npz", "Column 'x' .* NUL"),
        (
            {"x": ["a" * (npz.MAX_TEXT_BYTES // 40_000)] + [""] * 10_000},
            "npz",
            "Column 'x' would take",
        ),
        ({"x": [1, None], "x.missing": [1, 2]}, "npz", "Two arrays would be named 'x.missing'"),
    ],
)
def test_what_does_not_fit_is_refused_and_spares_the_earlier_file(
    export, table, extension, message
):
    folder = export(SMALL, extension).parent
    before = contents(folder)
    with pytest.raises(InputError, match=message):
        export(table, extension)
    assert contents(folder) == before


@pytest.mark.parametrize("has_earlier", [True, False])
def test_a_locked_csv_keeps_its_own_sidecar(tmp_path, monkeypatch, has_earlier):
    path = tmp_path / "trials.csv"
    if has_earlier:
        write_table(SMALL, {"table": "earlier"}, path)
    before = contents(tmp_path)
    replace = Path.replace

    def refuse_csv(draft, target):  # as Windows does while Excel has the file open
        if target.suffix == ".csv":
            raise PermissionError(errno.EACCES, "In use", str(draft))
        return replace(draft, target)

    monkeypatch.setattr(Path, "replace", refuse_csv)
    with pytest.raises(PermissionError) as error:
        write_table(pa.table(GAPPY), ABOUT, path)
    assert error.value.filename == str(path)
    assert contents(tmp_path) == before


@pytest.mark.skipif(os.name == "nt", reason="Windows has no modes, and links need privileges")
def test_permissions_and_links_behave_as_for_any_written_file(tmp_path):
    ordinary, path, link = (tmp_path / name for name in ("plain", "a.npz", "link.npz"))
    ordinary.touch()
    write_table(SMALL, ABOUT, path)
    assert path.stat().st_mode == ordinary.stat().st_mode
    path.chmod(0o600)
    link.symlink_to(path)
    write_table(pa.table({"x": [5]}), ABOUT, link)
    assert (first_column(path), path.stat().st_mode & 0o777) == ([5], 0o600)


@pytest.mark.parametrize("name", ["run.csv", "run.csv.json"])
def test_a_recording_is_never_overwritten(tmp_path, name):
    (tmp_path / name).write_bytes(RECORDING)
    with pytest.raises(InputError, match="is a recording"):
        write_table(SMALL, ABOUT, tmp_path / "run.csv", force=True)
    assert contents(tmp_path) == {name: RECORDING}


@pytest.mark.parametrize("edited", ["t.csv", "t.csv.json", "t.parquet", "t.xlsx", "t.npz"])
def test_an_edited_export_is_the_user_s_own(tmp_path, edited):
    path = tmp_path / edited.removesuffix(".json")
    write_table(SMALL, ABOUT, path)
    write_table(pa.table(GAPPY), ABOUT, path)
    with (tmp_path / edited).open("ab") as file:
        file.write(b"\n")
    before = contents(tmp_path)
    with pytest.raises(InputError, match=f"{edited} exists"):
        write_table(SMALL, ABOUT, path)
    assert contents(tmp_path) == before
    write_table(pa.table({"x": ["new"]}), ABOUT, path, force=True)
    assert first_column(path) == ["new"]


def test_impossible_destinations_are_refused_before_any_work(tmp_path):
    (tmp_path / "folder.csv").mkdir()
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match=r"\.csv, \.parquet, \.xlsx, \.npz"):
        check_destination(tmp_path / "trials.txt")
    with pytest.raises(IsADirectoryError):
        check_destination(tmp_path / "folder.csv")
    with pytest.raises(NotADirectoryError):
        check_destination(tmp_path / "file" / "deeper" / "trials.csv")
