"""A griffe extension: a default that is a named constant is shown as its value."""

from typing import Any

import griffe


class ShowDefaults(griffe.Extension):
    """`port=42209` tells a reader more than `port=DEFAULT_PORT` does."""

    def on_function(self, *, func: griffe.Function, **others: Any) -> None:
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
