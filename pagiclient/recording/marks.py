"""The marks that are part of the format. Any other name is the user's own."""

from typing import Any

TRIAL = "pagi:trial"
SPOILT = "pagi:spoilt"
WATCH = "pagi:watch"
TANK = "pagi:tank"
UNFINISHED = "pagi:unfinished"


def is_sound(name: str, data: dict[str, Any]) -> bool:
    """Whether a mark holds what its readers rely on."""
    if name in (TRIAL, SPOILT):
        return type(data["trial"]) is int
    if name == WATCH:
        return data["gravity"] > 0 and all(type(n) is int for n in {**data["items"]}.values())
    return True
