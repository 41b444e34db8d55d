"""The columns of an object's trial in a tank."""

import functools

from collectors import Column

_feature = functools.partial(Column, type="number", role="feature")
_bookkeeping = functools.partial(Column, type="number", role="bookkeeping")
COLUMNS: dict[str, Column] = {
    "mass": _feature("chosen", "mass units", "The object's mass; PAGI guy's is 50."),
    "area": _feature("chosen", "units²", "The square's area, from its whole pixels."),
    **{
        c: _feature(
            "chosen", "1 to 255", f"How much {c} the object's colour holds.", type="integer"
        )
        for c in ("red", "green", "blue")
    },
    "outcome": Column(
        "sensed", "", "float, sink or stationary, by the height change.", "text", "outcome"
    ),
    "height_change": _bookkeeping("sensed", "units", "How far the world says that it rose."),
    "start_y": _bookkeeping("chosen", "units", "The height of its lower edge at the start."),
    "end_y": _bookkeeping("sensed", "units", "The height of its lower edge at the end."),
    "seconds": _bookkeeping("sensed", "s", "How long it was watched, in the world's time."),
    "lane": _bookkeeping(
        "chosen", "", "Its third of the tank, from 1 on the left.", type="integer"
    ),
    **{
        f"seen_{when}_{what}": _bookkeeping("sensed", unit, f"{text} at the {when}, by his vision.")
        for when in ("start", "end")
        for what, unit, text in (
            ("area", "units²", "The area that lay in view"),
            ("x", "units", "The x of that area's centre"),
            ("y", "units", "The y of that area's centre"),
        )
    },
}
LANE_OF_SEVERAL_TANKS = COLUMNS["lane"]._replace(
    description="Its third of a tank: 1 to 3 in the first tank, 4 to 6 in the second, and so on."
)
