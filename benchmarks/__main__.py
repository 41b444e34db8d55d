"""Run the benchmarks, or only those named, and print one table: `python -m benchmarks client`."""

import importlib
import logging
import sys

from benchmarks.harness import Result

TIMED = (
    *("client", "servers", "embedded", "view", "scenes", "collecting", "tanks", "collision"),
    *("gym_forces", "sweep", "playback", "reading", "causal", "fitting", "features", "learning"),
    "commands",
)
NAMES = (*TIMED, "false_causes", "schedules", "simulated_studies")  # these run only by name
HEADER = ("What", "Ours", "Alternative", "Ratio", "Target", "Met")


def cells(result: Result) -> tuple[str, ...]:
    ratio = result.ratio
    times = "" if ratio is None else f"{ratio:,.0f}×" if ratio >= 20 else f"{ratio:.2f}×"
    met = {True: "yes", False: "NO", None: ""}[None if result.met is None else bool(result.met)]
    return result.what, result.ours, result.alternative, times, result.target, met


def main(names: list[str]) -> None:
    if unknown := {*names} - {*NAMES}:
        sys.exit(f"There is no benchmark {unknown.pop()!r}, only {', '.join(NAMES)}.")
    logging.disable(logging.WARNING)  # the models would name their columns at each call
    rows = [HEADER]
    for name in names or TIMED:
        print(f"Measuring: {name}", file=sys.stderr)
        rows += map(cells, importlib.import_module(f"benchmarks.{name}").run())
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, tuple("-" * width for width in widths))
    for row in rows:
        print(f"| {' | '.join(map(str.ljust, row, widths))} |")


if __name__ == "__main__":
    main(sys.argv[1:])
