"""Run a notebook in a fresh kernel, and write it as Markdown with its outputs."""

import html
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import nbformat
from nbclient import NotebookClient


def run(notebook: Any, folder: Path) -> Any:
    """Run every cell in `folder`. An error in a cell is raised."""
    client = NotebookClient(notebook, timeout=100, resources={"metadata": {"path": folder}})
    client.extra_arguments = ["--log-level=ERROR"]  # the kernel's own notices are not the manual's
    return client.execute()


def read(path: Path) -> Any:
    return nbformat.read(path, as_version=4)  # type: ignore[no-untyped-call]


def markdown(notebook: Any) -> str:
    return "\n\n".join(part for cell in notebook.cells for part in _parts(cell))


def _parts(cell: Any) -> Iterator[str]:
    if cell.cell_type == "markdown":
        yield cell.source
        return
    yield f"```python\n{cell.source}\n```"
    for output in cell.outputs:
        if shown := _html(output.get("data") or {"text/plain": output.get("text", "")}):
            yield f'<div class="output">{shown}</div>'


def _html(data: dict[str, str]) -> str:
    if kind := next((kind for kind in data if kind in ("image/png", "image/gif")), None):
        source = f"data:{kind};base64,{data[kind].strip()}"
        return f'<img alt="The picture that the code above makes" src="{source}">'
    if page := data.get("text/html"):
        return page.replace(' border="1" class="dataframe"', "")  # the theme styles plain tables
    text = data.get("text/plain", "").strip("\r\n")
    return text and f"<pre>{html.escape(text)}</pre>"
