"""Say how a controller's requests differ from the recording."""

import dataclasses
import difflib
from collections.abc import Sequence

from pagiclient.errors import ReplayMiss
from pagiclient.protocol.codec import TEXT
from pagiclient.protocol.commands import Command
from pagiclient.text import printable

WINDOW = 10_000  # requests searched on each side, so that the answer comes at once


def miss_in_segment(segment: int, reason: str) -> ReplayMiss:
    """The message is one line of ASCII, since it may go out on the wire."""
    message = printable(f"Replay miss in segment {segment}, {reason}")
    return ReplayMiss(message.encode("ascii", "backslashreplace").decode())


def explain_unplayed(played: int, ahead: Sequence[Command]) -> str:
    count = f"{'at least ' if len(ahead) == WINDOW else ''}{len(ahead):,}"
    verdict = "the controller stopped early" if played else "no controller sent it"
    return (
        f"request {played + 1}: {verdict}, which leaves {count} of the recorded requests "
        f"unplayed. Next is {_quote(ahead[0])}. A loose replay lets requests be left out."
    )


def explain_miss(
    asked: Command, served: Sequence[Command], ahead: Sequence[Command], complete: bool
) -> str:
    """Say why the request `asked` does not match.

    `served` has the recorded requests before this place, and `ahead` those after it. `complete`
    says whether these two hold the whole segment.
    """
    request = _quote(asked)
    if asked in ahead:
        early = ahead.index(asked)
        return f"{request} is out of order: it comes {early} later, and {_quote(ahead[0])} is next."
    if asked in served:
        what_next = f"Next is {_quote(ahead[0])}." if ahead else "The recording is at its end."
        return f"{request} is used up: it was recorded, and has been answered. {what_next}"
    where = "" if complete else f" within {WINDOW:,} requests of here"
    verdict = f"{request} was never recorded{where}."
    if not ahead and not served:
        return f"{verdict} The recording holds no requests."
    nearest = _nearest(asked, ahead, served)
    what_next = f" Next is {_quote(ahead[0])}." if ahead and nearest != ahead[0] else ""
    return f"{verdict} The nearest is {_quote(nearest)}: {_difference(asked, nearest)}.{what_next}"


def _nearest(asked: Command, ahead: Sequence[Command], served: Sequence[Command]) -> Command:
    if ahead and ahead[0].key == asked.key:
        return ahead[0]  # the same subject at the same place is surely what was meant
    recorded = [*dict.fromkeys([*ahead, *reversed(served)])]
    alike = [c for c in recorded if c.key == asked.key] or [
        c for c in recorded if type(c) is type(asked)
    ]
    text = _quote(asked)
    return max(
        (alike or recorded)[:200],
        key=lambda command: difflib.SequenceMatcher(None, text, _quote(command)).ratio(),
    )


def _difference(asked: Command, recorded: Command) -> str:
    if type(asked) is not type(recorded):
        return "it is another command"
    ours, theirs = dataclasses.asdict(asked), dataclasses.asdict(recorded)
    return "; ".join(
        f"{field} was {theirs[field]!r:.80}, and is now {ours[field]!r:.80}"
        for field in ours
        if ours[field] != theirs[field]
    )


def _quote(command: Command) -> str:
    return f"`{TEXT.encode(command):.200}`"
