"""Find mistakes in a task's class that would otherwise be ignored, or give a confusing error."""

import dataclasses
import inspect
from collections.abc import Collection

from collectors.running.settings import default_settings
from collectors.task import Task, require

_PARAMETERS = {
    "columns": ("self",),
    "pictures": ("self", "seed", "trials"),
    "stage": ("self", "session"),
    "trial": ("self", "session", "number"),
    "trials": ("self", "session", "numbers"),
    "contingencies": ("self", "trials"),
    "report_sections": ("self", "findings"),
    "sweep_sections": ("self", "sweep"),
}


def check_class(kind: type[Task], given_settings: Collection[str]) -> None:
    """Raises `InputError` unless a run can start with this class and settings of these names."""
    require(not inspect.isabstract(kind), f"The task {kind.name} needs a method `columns`.")
    require(
        kind.trial is not Task.trial or kind.trials is not Task.trials,
        f"The task {kind.name} needs a method `trial` or `trials`.",
    )
    for name, parameters in _PARAMETERS.items():
        require(
            _takes(kind, name, len(parameters)),
            f"In the task {kind.name}, {name} must be a method: {name}({', '.join(parameters)}).",
        )
    require(
        not inspect.isasyncgenfunction(kind.stage) and not inspect.iscoroutinefunction(kind.stage),
        f"In the task {kind.name}, stage needs @contextlib.asynccontextmanager and one `yield`.",
    )
    known = [*default_settings(kind)]
    for name in given_settings:
        require(name in known, f"{kind.name} has no setting {name!r}, only {known}.")


def check_settings_are_declared(kind: type[Task]) -> None:
    """Raises `InputError` for a setting that the dataclass does not know of, and would ignore."""
    for name in {name for base in kind.__mro__ for name in vars(base)}:
        owner = next(base for base in kind.__mro__ if name in vars(base))
        is_field = isinstance(vars(owner)[name], dataclasses.Field)
        is_setting = is_field or any(field.name == name for field in dataclasses.fields(kind))
        if is_setting and issubclass(owner, Task):
            require(
                "__dataclass_fields__" in vars(owner) and name in inspect.get_annotations(owner),
                f"The setting {name} of {owner.__name__} would be ignored. Write @dataclass above "
                f"the class, and give the setting a type, as in `{name}: float = ...`.",
            )


def _takes(kind: type[Task], name: str, count: int) -> bool:
    method = inspect.getattr_static(kind, name)
    if not inspect.isfunction(method):  # such as a static method, which is left to its call
        return callable(getattr(kind, name))
    try:
        inspect.signature(method).bind(*range(count))
    except TypeError:
        return False
    return True
