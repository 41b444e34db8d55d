"""The marks that are part of the format. Any other name is the user's own."""

from collections.abc import Mapping
from typing import Any

TRIAL = "pagi:trial"
SPOILT = "pagi:spoilt"
WATCH = "pagi:watch"
UNFINISHED = "pagi:unfinished"
JOURNAL = "pagi:journal"  # facts that playback needs
STEP = "pagi:step"  # of a Gymnasium episode
MAX_STEP_TRIPS = 700  # for which one step may hold its action: ten seconds


def flaw(name: str, data: Mapping[str, Any]) -> str | None:
    """Say what a mark needs but lacks, or return None if it has all that its readers rely on."""
    if name in (TRIAL, SPOILT) and not _is_trial_number(data.get("trial")):
        return "a whole number as its trial"
    if name == WATCH:
        items = data.get("items")
        if not (isinstance(items, dict) and all(map(_is_trial_number, items.values()))):
            return "items, which gives a trial's number for each name"
        if not _is_between(data.get("gravity"), 1e-6, 1e6):
            return "a gravity from 0.000001 to 1,000,000"
        if not _is_between(data.get("speed", 0), 0, 1e6):
            return "a speed from 0 to 1,000,000"
    if name == JOURNAL:
        if not isinstance(data.get("entries"), list):
            return "a list of entries"
        if not (
            _is_trial_number(data.get("frame", 0)) and _is_between(data.get("stall", 0), 0, 1e6)
        ):
            return "a whole number as its frame, and seconds as its stall"
    if name == STEP:
        action = data.get("action")
        if not (_is_trial_number(data.get("episode")) and _is_trial_number(data.get("step"))):
            return "whole numbers as its episode and its step"
        if not (isinstance(action, dict) and all(_is_between(a, -1, 1) for a in action.values())):
            return "an action, which gives a number from -1 to 1 for each name"
        if not (
            _is_between(data.get("reward"), -1e9, 1e9) and type(data.get("terminated")) is bool
        ):
            return "a number as its reward, and true or false as terminated"
        if not (type(trips := data.get("trips", 1)) is int and 1 <= trips <= MAX_STEP_TRIPS):
            return f"a whole number from 1 to {MAX_STEP_TRIPS} as its trips"
    return None


def _is_trial_number(value: object) -> bool:
    return type(value) is int and abs(value) < 2**63


def _is_between(value: Any, least: float, most: float) -> bool:
    return type(value) in (int, float) and bool(least <= value <= most)
