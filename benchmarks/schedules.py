"""A million replies through seeded histories of losses, delays and cancellations."""

import itertools
from collections import Counter
from collections.abc import Iterator

from benchmarks.harness import Result
from tests.schedules import check_history

REPLIES = 1_000_000


def run() -> Iterator[Result]:
    counts, broken = Counter[str](), []
    for seed in itertools.count():
        try:
            counts += check_history(seed)
        except AssertionError as error:
            broken.append(f"seed {seed}: {error}")
        if counts["replies"] >= REPLIES or len(broken) == 3:
            break
    yield Result(
        "Histories with a wrong reply: " + ", ".join(f"{n:,} {what}" for what, n in counts.items()),
        "; ".join(broken) or f"none of {seed + 1:,}",
        target="none",
        met=not broken,
    )
