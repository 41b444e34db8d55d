"""Turn the sheets of a workbook into CSV, in a process that runs this file.

The parser ends its process when memory runs out, and a small workbook can take any amount: one
stray cell in the last row is enough. This file imports nothing of ours, so that it starts quickly.
"""

import csv
import io
import pickle
import re
import subprocess
import sys
import zipfile

import python_calamine as calamine

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # .xlsx and .ods; .xls
MAX_CELLS = 20_000_000
MAX_UNPACKED_BYTES = 1_000_000_000
MAX_TEXT_BYTES = 500_000_000

_TOO_LARGE = (
    f"it is too large: the limits are {MAX_CELLS:,} cells, counted up to the last filled row and "
    f"column, {MAX_TEXT_BYTES:,} bytes of text, and {MAX_UNPACKED_BYTES:,} bytes unpacked"
)


def sheets_as_csv(file: io.BytesIO) -> dict[str, bytes] | str:
    """Return each visible sheet by its name, or else the reason why that cannot be done."""
    command = [sys.executable, "-P", __file__]
    done = subprocess.run(command, input=file.getvalue(), capture_output=True, check=False)
    if done.returncode:
        reason = done.stderr.decode(errors="replace").strip()
        is_large = not reason or re.search("(?i)memory|cell limit", reason)
        return _TOO_LARGE if is_large else reason.splitlines()[-1]
    sheets: dict[str, bytes] = pickle.loads(done.stdout)
    return sheets


def _convert(file: io.BytesIO) -> dict[str, bytes]:
    parts = zipfile.ZipFile(file).infolist() if zipfile.is_zipfile(file) else []
    if sum(part.file_size for part in parts) > MAX_UNPACKED_BYTES:
        sys.exit(_TOO_LARGE)
    file.seek(0)
    book = calamine.load_workbook(file)
    sheets, cells, size = {}, 0, 0
    for entry in book.sheets_metadata:
        if entry.visible != calamine.SheetVisibleEnum.Visible:
            continue
        sheet = book.get_sheet_by_name(entry.name, load_merged_cells=False)
        if (cells := cells + sheet.height * sheet.width) > MAX_CELLS:
            sys.exit(_TOO_LARGE)
        text = io.TextIOWrapper(output := io.BytesIO(), "utf-8", newline="")
        writer = csv.writer(text)
        for row in sheet.iter_rows(preserve_errors=True) if sheet.height else ():
            if (size := size + writer.writerow(map(_cell_text, row))) > MAX_TEXT_BYTES:
                sys.exit(_TOO_LARGE)
        text.flush()
        sheets[entry.name] = output.getvalue()
    return sheets


def _cell_text(cell: object) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")  # Excel has no integers
    return cell.value if isinstance(cell, calamine.CellError) else str(cell)


if __name__ == "__main__":
    try:
        pickle.dump(_convert(io.BytesIO(sys.stdin.buffer.read())), sys.stdout.buffer)
    except (calamine.CalamineError, zipfile.BadZipFile) as error:
        sys.exit(str(error))
