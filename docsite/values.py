"""A griffe extension that shows the values which help a reader, and hides the others."""

from typing import Any

import griffe

_LONGEST_VALUE = 60  # characters


class UsefulValues(griffe.Extension):
    def on_attribute(self, *, attr: griffe.Attribute, **others: Any) -> None:
        """A long value is the code that computes it, and so is that of an instance's attribute."""
        is_constant = attr.labels & {"module-attribute", "class-attribute"}
        if not is_constant or len(str(attr.value)) > _LONGEST_VALUE:
            attr.value = None

    def on_function(self, *, func: griffe.Function, **others: Any) -> None:
        """`port=42209` tells a reader more than `port=DEFAULT_PORT` does."""
        for parameter in func.parameters:
            default = parameter.default
            if isinstance(default, griffe.ExprName | griffe.ExprAttribute):
                parameter.default = _literal(func.modules_collection, default) or default


def _literal(modules: griffe.ModulesCollection, name: griffe.Expr) -> str | None:
    try:
        constant = modules[name.canonical_path]
        if constant.is_attribute and constant.parent.is_module:  # an enum's member says more
            return constant.value if isinstance(constant.value, str) else None
    except (KeyError, griffe.AliasResolutionError):
        pass  # it is in another package
    return None
