"""Recognise that a user's task has been edited in a way that may change its trials."""

import ast
import hashlib
from pathlib import Path

from collectors.task import Task
from collectors.tasks.lookup import file_path
from pagiclient import InputError

# Editing these cannot change a trial, and people do so once they have seen the first results.
_AFTER_THE_TRIALS = {
    *("contingencies", "contingency_details", "report_note", "report_sections", "report_title"),
    *("default_trials", "sweep_sections"),
}


def code_checksum(kind: type[Task]) -> str | None:
    """A checksum of the task's class, and of whatever it uses from its own file.

    Comments, docstrings and layout do not count. It is None for our own tasks, and for a class
    whose source cannot be read, as in a notebook.
    """
    if (path := file_path(kind)) is None:
        return None
    try:
        module = ast.parse(path.read_bytes())
    except (OSError, SyntaxError, ValueError):  # since its import, it was moved or half edited
        return None
    for node in ast.walk(module):
        if isinstance(node, ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef):
            node.body = node.body[ast.get_docstring(node) is not None :]
        if isinstance(node, ast.ClassDef):
            node.body = [part for part in node.body if not _defined_by(part) & _AFTER_THE_TRIALS]
    used = _statements_behind(kind.__qualname__.partition(".")[0], module)
    return hashlib.sha256("\n".join(sorted(map(ast.unparse, used))).encode()).hexdigest()


def edited_task_error(trials: Path) -> InputError:
    """The refusal to add to the trials in this recording, or in this folder of recordings."""
    return InputError(
        f"The task has been edited since it made the trials in {trials}. Choose another --out, so "
        "that old and new trials are not mixed. If your edit would not have changed the finished "
        "trials, add --accept-edits (accept_edits=True in Python)."
    )


def _statements_behind(name: str, module: ast.Module) -> set[ast.stmt]:
    """Those that define `name`, those that define the names that they use, and so on."""
    names, found = {name}, set[ast.stmt]()
    while new := {part for part in module.body if _defined_by(part) & names} - found:
        found |= new
        names |= {node.id for part in new for node in ast.walk(part) if isinstance(node, ast.Name)}
    return found


def _defined_by(statement: ast.AST) -> set[str]:
    if isinstance(statement, ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef):
        return {statement.name}
    if isinstance(statement, ast.Name) and isinstance(statement.ctx, ast.Store):
        return {statement.id}
    return {name for part in ast.iter_child_nodes(statement) for name in _defined_by(part)}
