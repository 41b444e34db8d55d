"""A script that reads a workbook from stdin, and pickles its visible sheets as CSV to stdout.

It has a process of its own, because the parser ends its process when memory runs out. Even a
small workbook can take gigabytes: one stray cell in the last row is enough.
"""

import csv
import io
import pickle
import sys
import zipfile

import python_calamine as calamine

MAX_CELLS, MAX_TEXT, MAX_UNPACKED = 20_000_000, 500_000_000, 1_000_000_000
LIMITS = f"{MAX_CELLS:,} cells, up to the last filled row and column, 500 MB of text, 1 GB unpacked"


def _sheets(data: bytes) -> dict[str, bytes]:
    parts = zipfile.ZipFile(io.BytesIO(data)).infolist() if data.startswith(b"PK") else []
    if sum(part.file_size for part in parts) > MAX_UNPACKED:
        raise MemoryError
    book = calamine.load_workbook(io.BytesIO(data))
    sheets, cells, size = {}, 0, 0
    for entry in book.sheets_metadata:
        if entry.visible == calamine.SheetVisibleEnum.Visible:
            sheet = book.get_sheet_by_name(entry.name, load_merged_cells=False)
            cells += sheet.height * sheet.width
            writer = csv.writer(text := io.StringIO())
            for row in sheet.iter_rows(preserve_errors=True) if sheet.height else ():
                size += writer.writerow(map(_cell_text, row))
                if size > MAX_TEXT or cells > MAX_CELLS:
                    raise MemoryError
            sheets[entry.name] = text.getvalue().encode()
    return sheets


def _cell_text(cell: object) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")  # Excel has no integers
    return cell.value if isinstance(cell, calamine.CellError) else str(cell)


if __name__ == "__main__":
    pickle.dump(_sheets(sys.stdin.buffer.read()), sys.stdout.buffer)
