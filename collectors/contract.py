"""The one test that every task should pass, a user's included."""

from pathlib import Path
from typing import Any, get_args

import pandas as pd

import analysis
import mocks
from collectors.exports import export, load
from collectors.reports.writing import report
from collectors.running.runner import collect, write_images
from collectors.task import Task, require
from collectors.tasks.lookup import TaskChoice, task_class
from pagiclient import ItemInfo
from pagiclient.actions import CreateItem, QueryItem
from pagiclient.pictures import scratch_folder
from pagiclient.protocol.codec import CODECS, Dialect
from pagiclient.protocol.commands import LoadTask
from pagiclient.recording import Batch, read_records


def check_task(task: TaskChoice, *, trials: int = 4, **settings: Any) -> None:
    """Run a task for a few trials in the simulator, and check that it keeps the rules.

    - It runs in both dialects, and uses only the pictures that it lists.
    - It removes the items that it creates.
    - The same seed gives the same trials again, also in a replay.
    - A resumed run chooses the same values as an unbroken one.
    - Its table can be exported and read back, and its report can be written.

    Args:
        task: Its name, its class, or the Python file that defines it.
        trials: How many trials each run has. It must be 2 or more.
        **settings: The task's own settings.

    Raises:
        AssertionError: The task breaks one of those rules. An error in a run is raised as it is.
        InputError: There are fewer than 2 trials, or a setting is refused.
    """
    kind = task_class(task)
    require(trials >= 2, f"The check needs 2 trials or more to test resuming, not {trials}.")

    def run(path: Path, trials: int = trials, **options: Any) -> Path:
        return collect(kind, path, seed=0, trials=trials, **settings, **options).path

    with scratch_folder() as scratch:
        folder = Path(scratch)
        write_images(kind, folder / "images", seed=0, trials=trials, **settings)
        for dialect in get_args(Dialect):
            with mocks.simulator(dialect, lockstep=not kind.keeps_wall_time) as sim:
                path = run(folder / dialect, port=sim.port, images=str(folder / "images"))
                with sim.connect_sync() as world:
                    replies = world.attempt(*map(QueryItem, _created_items(path, dialect)))
            left = [reply.name for reply in replies if isinstance(reply, ItemInfo)]
            _expect(not left, f"It leaves {', '.join(left)} in the world. See `Session.using`.")

        first = load(folder / "text")
        _compare(kind, first, load(run(folder / "again")), "A second run with the same seed")
        with mocks.replay(folder / "text") as replay:
            _compare(kind, first, load(run(folder / "replayed", port=replay.port)), "A replay")

        run(folder / "resumed", trials=trials // 2)
        chosen = [c["name"] for c in first.attrs["about"]["columns"] if c["kind"] == "chosen"]
        resumed = load(run(folder / "resumed", resume=True))
        _compare(kind, first[chosen], resumed[chosen], "A resumed run")

        export(folder / "text", folder / "trials.parquet")
        _compare(kind, first, analysis.read_table(folder / "trials.parquet"), "Its export")
        report(folder / "text", folder / "report.html", task=kind)


def _created_items(recording: Path, dialect: Dialect) -> list[str]:
    """The names of the items that the task created. A scene's boxes may stay, and are left out."""
    batches = (record for record in read_records(recording) if isinstance(record, Batch))
    names: set[str] = set()
    for batch in batches:
        commands = [*map(CODECS[dialect].parse, batch.send)]
        if not any(isinstance(command, LoadTask) for command in commands):
            names.update(command.name for command in commands if isinstance(command, CreateItem))
    return sorted(names)


def _compare(kind: type[Task], first: pd.DataFrame, second: pd.DataFrame, what: str) -> None:
    """A task that reads the wall clock cannot repeat, so only its trials' numbers must agree."""
    for name in ["trial"] if kind.keeps_wall_time else first.columns:
        _expect(
            first[name].astype(object).equals(second[name].astype(object)),
            f"{what} gives another {name}. Take random numbers from `draws`, and the time from "
            "`session.clock`.",
        )


def _expect(condition: bool, problem: str) -> None:
    if not condition:
        raise AssertionError(problem)
