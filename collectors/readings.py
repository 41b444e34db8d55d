"""The fields of sensor readings that tables show. Textures and visual features are left out,
since they are zero for every object that PAGI World has."""

from collectors.task import Column
from pagiclient.protocol import sensors

FIELDS = {
    "x": Column("sensed", "units; units/s for S", "The x of a position or a velocity.", "number"),
    "y": Column("sensed", "units; units/s for S", "The y of a position or a velocity.", "number"),
    "degrees": Column(
        "sensed", "degrees", "The body's angle, anticlockwise from upright.", "number"
    ),
    "touching": Column("sensed", "", "Whether anything lies under the touch sensor.", "boolean"),
    "temperature": Column(
        "sensed", "", "Its temperature: -1000 for ice, 1000 for lava, else 0.", "number"
    ),
    "endorphins": Column("sensed", "endorphins", "The reward that it holds.", "number"),
    "name": Column("sensed", "", "The object's name. The JSON build gives none for touch.", "text"),
    "category": Column("sensed", "", "The kind of object that a vision cell sees.", "text"),
}
_VECTORS = {
    "BP": ("his body's position", "units"),
    "S": ("his body's velocity", "units/s"),
    "LP": ("his left hand's position, from his centre", "units"),
    "RP": ("his right hand's position, from his centre", "units"),
}


def reading_columns(code: str) -> dict[str, Column]:
    """Describe the columns that hold one sensor's reading, for a task's `columns`.

    Args:
        code: The sensor, such as "BP" or "B4".

    Returns:
        A `Column` for each field of the reading, under the field's name. A vision map has none,
        because it is too large for a cell.

    Examples:
        >>> [*reading_columns("BP")]
        ['x', 'y']
    """
    if code in _VECTORS:
        what, unit = _VECTORS[code]
        return {axis: Column("sensed", unit, f"The {axis} of {what}.", "number") for axis in "xy"}
    return {field: FIELDS[field] for field in _fields_of(code)}


def _fields_of(code: str) -> tuple[str, ...]:
    if code in sensors.TOUCH:
        return "touching", "temperature", "endorphins", "name"
    if code in sensors.MAPS:
        return ()  # too large for a cell: the sensors table has columns for them
    return ("degrees",) if code == "A" else ("name", "category")
