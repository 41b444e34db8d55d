"""Recognise that a user's task has been edited in a way that may change its trials."""

import ast
import hashlib

from collectors.task import Task
from collectors.tasks.lookup import file_path

# Editing these cannot change a trial, and people do so once they have seen the first results.
_AFTER_THE_TRIALS = {
    *("contingencies", "contingency_details", "report_note", "report_sections", "report_title"),
    *("default_trials", "sweep_sections"),
}


def code_checksum(kind: type[Task]) -> str | None:
    """A checksum of the task's class, and of whatever it uses from its own file.

    Comments, docstrings and layout do not count. It is None for our own tasks, and for a class
    that has no file, as in a notebook.
    """
    if (path := file_path(kind)) is None or not path.is_file():
        return None
    module = ast.parse(path.read_bytes())
    for node in ast.walk(module):
        if isinstance(node, ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef):
            node.body = node.body[ast.get_docstring(node) is not None :]
        if isinstance(node, ast.ClassDef):
            node.body = [part for part in node.body if not _defined_by(part) & _AFTER_THE_TRIALS]
    used = _statements_behind(kind.__qualname__.partition(".")[0], module)
    return hashlib.sha256("\n".join(sorted(map(ast.unparse, used))).encode()).hexdigest()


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
