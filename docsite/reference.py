"""The reference pages, as instructions for mkdocstrings."""

import json
import textwrap

import griffe

from docsite.names import PublicNames


def reference_pages(names: PublicNames, introductions: dict[str, str]) -> dict[str, str]:
    """The Markdown for each module. A name goes to the nearest module that has a page."""
    entries: dict[str, list[str]] = {module: [] for module in introductions}
    for name in names.objects:
        entries[max((m for m in entries if name.startswith(f"{m}.")), key=len)].append(name)
    pages = {}
    for module, listed in entries.items():
        listed.sort(key=lambda name: name.rpartition(".")[2].lower())
        parts = [f"# `{module}`", introductions[module]]
        for section in "Functions", "Classes", "Errors", "Values":
            if group := [name for name in listed if _section(names.objects[name]) == section]:
                parts += [f"## {section}", *(_entry(name, names) for name in group)]
        pages[module] = "\n\n".join(parts)
    return pages


def anchor(name: str, found: griffe.Object) -> str:
    """A call that shares its name with a folder can only be reached where it is defined."""
    return found.path if found.modules_collection[name].is_module else name


def _section(found: griffe.Object) -> str:
    if isinstance(found, griffe.Class):
        bases = {str(base) for cls in [found, *found.mro()] for base in cls.bases}
        return "Errors" if bases & {"Exception", "ValueError"} else "Classes"
    return "Functions" if found.is_function else "Values"


def _entry(name: str, names: PublicNames) -> str:
    found = names.objects[name]
    options: dict[str, object] = {"toc_label": found.name, "heading": name}
    if name in names.not_constructed:
        options["merge_init_into_class"] = False
        options["heading"] = found.name if name == found.path else name  # nobody imports it
    if isinstance(found, griffe.Class):
        listed = [key for key, member in names.members(found).items() if member.docstring]
        options |= {"members": listed, "inherited_members": listed}
    settings = textwrap.indent(f"options: {json.dumps(options)}", "    ")
    return f"::: {anchor(name, found)}\n{settings}"
