"""Say which public names, members, parameters and options have no documentation."""

import ast
from collections.abc import Iterator

import griffe

from docsite.commands import command_gaps
from docsite.names import PublicNames


def gaps(names: PublicNames) -> list[str]:
    """One line for each gap, with the file and the line to mend."""
    lines = [f"The manual shows {name}, which does not exist." for name in names.unknown]
    for name, found in names.objects.items():
        lines += _own_gaps(name, found)
        if isinstance(found, griffe.Class):
            lines += _class_gaps(name, found, names)
    return [*sorted(lines), *command_gaps()]


def _own_gaps(name: str, found: griffe.Object) -> Iterator[str]:
    if not (found.docstring and found.docstring.value.strip()):
        yield _line(found, f"{name} has no docstring")
    elif isinstance(found, griffe.Function) and not _is_fixture(found):
        yield from _parameter_gaps(name, found, _described(found))


def _class_gaps(name: str, cls: griffe.Class, names: PublicNames) -> Iterator[str]:
    constructor = cls.members.get("__init__") or cls.members.get("__new__")
    is_written = isinstance(constructor, griffe.Function) and constructor.lineno  # no dataclass's
    described = _described(cls) | (_described(constructor) if is_written else set())
    for member_name, member in names.members(cls).items():
        if not (member.is_attribute and member_name in described):
            yield from _own_gaps(f"{name}.{member_name}", member)
    for attribute in _assigned(cls) - described - cls.all_members.keys():
        yield _line(cls, f"{name}.{attribute} lacks an entry under Attributes:")
    if is_written and name not in names.not_constructed:
        yield from _parameter_gaps(name, constructor, described)


def _assigned(cls: griffe.Class) -> set[str]:
    """griffe misses an attribute that is set in a tuple, or outside the constructor."""
    nodes = ast.walk(ast.parse(cls.source))
    stores = (n for n in nodes if isinstance(n, ast.Attribute) and isinstance(n.ctx, ast.Store))
    return {n.attr for n in stores if ast.unparse(n.value) == "self" and n.attr[0] != "_"}


def _parameter_gaps(name: str, function: griffe.Function, described: set[str]) -> Iterator[str]:
    taken = [parameter.name for parameter in function.parameters]
    if missing := [each for each in taken if each not in {"self", "cls", *described}]:
        yield _line(function, f"{name} lacks an entry under Args: for {', '.join(missing)}")


def _described(found: griffe.Object) -> set[str]:
    """The names that have an entry of their own under `Args:` or `Attributes:`."""
    sections = found.docstring.parse(warnings=False) if found.docstring else []
    return {
        entry.name.lstrip("*")
        for section in sections
        if section.kind.value in ("parameters", "other parameters", "attributes")
        for entry in section.value
        if entry.description.strip()
    }


def _is_fixture(function: griffe.Function) -> bool:
    """pytest supplies a fixture's arguments."""
    return any(each.callable_path == "pytest.fixture" for each in function.decorators)


def _line(found: griffe.Object, text: str) -> str:
    return f"{found.relative_package_filepath.as_posix()}:{found.lineno}: {text}"
