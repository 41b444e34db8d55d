"""Find the public names, by reading the source and the manual. Nothing is imported."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import griffe

_NOT_FOR_USERS = {"architecture.md", "benchmarks.md"}  # these pages name what is inside, too


@dataclass
class PublicNames:
    """Each public object once, under the name by which users know it."""

    objects: dict[str, griffe.Object] = field(default_factory=dict)
    not_constructed: set[str] = field(default_factory=set)  # classes that users are only given
    unknown: list[str] = field(default_factory=list)  # names that lead nowhere

    def add(self, name: str, found: griffe.Object) -> None:
        if not found.is_module and not self.holds(found):
            self.objects[name] = found

    def holds(self, found: griffe.Object) -> bool:
        return any(found is known for known in self.objects.values())

    def members(self, cls: griffe.Class) -> dict[str, griffe.Object]:
        """What is listed under a class: all that is public, and not listed under a base."""
        listed = {name for base in cls.mro() if self.holds(base) for name in base.all_members}
        return {
            name: member
            for owner in [*reversed(cls.mro()), cls]
            for name, member in owner.members.items()
            if isinstance(member, griffe.Object) and not name.startswith("_")
            if name not in listed or (owner is cls and member.docstring)
            if not _wraps_a_method(member)
        }


def public_names(root: Path, settings: dict[str, Any]) -> PublicNames:
    """What the listed modules offer, what the manual shows, and what those calls return."""
    loader = griffe.GriffeLoader(
        search_paths=[root], docstring_parser="google", allow_inspection=False
    )
    packages = {module.partition(".")[0] for module in settings["pages"]}
    for package in packages:
        loader.load(package)
    modules = loader.modules_collection
    names = PublicNames(not_constructed={*settings["not_constructed"]})

    def add(name: str, path: str) -> None:
        try:
            names.add(*_first_object(modules, name, path))
        except (KeyError, griffe.AliasResolutionError):
            names.unknown.append(name)

    for module in settings["pages"]:
        for member, path in _offered(_target(modules[module])):
            add(f"{module}.{member}", path)
    shown = _shown_in_manual(root, packages)
    for name in [*settings["also"], *settings["not_constructed"], *shown]:
        if not any(f"{name}.".startswith(f"{known}.") for known in names.objects):
            add(name, name)
    _add_results(names, packages, settings["internal"])
    return names


def _add_results(names: PublicNames, packages: set[str], internal: list[str]) -> None:
    """Add the classes that public calls return, and note which of them users never construct."""
    for found in [*names.objects.values()]:
        methods = [each for name, each in found.members.items() if not name.startswith("_")]
        for call in methods if found.is_class else [found]:
            for result in _returned_classes(call, packages):
                if result.path not in internal and not names.holds(result):
                    names.add(result.path, result)
                    names.not_constructed.add(result.path)
                elif call is found and "dataclass" not in result.labels:  # a function makes it
                    names.not_constructed |= {n for n, o in names.objects.items() if o is result}


def _wraps_a_method(member: griffe.Object) -> bool:
    """As in `tick = _blocking(World.tick)`, which takes the docstring of what it wraps."""
    match member:
        case griffe.Attribute(value=griffe.ExprCall(arguments=[griffe.ExprAttribute() as wrapped])):
            return "class-attribute" in member.labels and wrapped.last.name == member.name
    return False


def _target(member: griffe.Object | griffe.Alias) -> griffe.Object:
    return member.final_target if isinstance(member, griffe.Alias) else member


def _first_object(
    modules: griffe.ModulesCollection, name: str, path: str
) -> tuple[str, griffe.Object]:
    """Follow a dotted path until it leaves the modules: `Scene.read` stands for `Scene`."""
    package, *parts = path.split(".")
    found = modules[package]
    while parts and found.is_module:
        found = _target(found.members[parts.pop(0)])
    return name.rsplit(".", len(parts))[0], found


def _offered(module: griffe.Object) -> Iterator[tuple[str, str]]:
    """Each name that a module offers, and the path of its definition."""
    assert isinstance(module.filepath, Path)
    stub = module.filepath.with_suffix(".pyi")
    if stub.exists():  # read directly, since a call may share its name with a folder
        for line in ast.parse(stub.read_text("utf-8")).body:
            if isinstance(line, ast.ImportFrom):
                home = ".".join(filter(None, [module.path, line.module]))
                yield from ((each.name, f"{home}.{each.name}") for each in line.names)
        return
    own = [name for name, member in module.members.items() if not member.is_alias]
    for name in map(str, module.exports or own):
        if not name.startswith(("_", "pytest_")):
            yield name, f"{module.path}.{name}"


def _shown_in_manual(root: Path, packages: set[str]) -> list[str]:
    pages = [root / "README.md", *root.glob("docs/*.md"), *root.glob("docs/*.ipynb")]
    text = "\n".join(page.read_text("utf-8") for page in pages if page.name not in _NOT_FOR_USERS)
    package = rf"(?<![\w/.-])(?:{'|'.join(packages)})"
    shown = set(re.findall(rf"{package}(?:\.(?!py\b)\w+)+", text))
    for module, members in re.findall(rf"from ({package}[\w.]*) import (\w+(?:, \w+)*)", text):
        shown |= {f"{module}.{member}" for member in members.split(", ")}
    return sorted(shown)


def _returned_classes(
    function: griffe.Object | griffe.Alias, packages: set[str]
) -> Iterator[griffe.Object]:
    if not (isinstance(function, griffe.Function) and isinstance(function.returns, griffe.Expr)):
        return
    modules = function.modules_collection
    for part in function.returns.iterate(flat=True):
        path = part.canonical_path if isinstance(part, griffe.ExprName) else ""
        if path.partition(".")[0] in packages and (found := _target(modules[path])).is_class:
            yield found
