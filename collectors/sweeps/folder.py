"""A sweep's folder: which sweep it belongs to, and which of its runs are finished."""

import contextlib
import itertools
import json
import logging
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from collectors.formats import check_destination
from collectors.running.plan import Plan
from collectors.running.settings import are_same, as_recorded, default_settings
from collectors.running.task_code import code_checksum, edited_task_error
from collectors.sweeps.grid import Grid, Run, label
from collectors.task import require
from pagiclient import InputError
from pagiclient.outputs import check_output, write_output
from pagiclient.recording import Mark, holds_nothing, marks, read_records
from pagiclient.recording.lock import sole_writer

_log = logging.getLogger(__name__)


def has_begun(recording: Path) -> bool:
    return recording.exists() and not holds_nothing(recording)


class SweepFolder:
    """The files of one sweep.

    Attributes:
        path: The folder.
        description: `sweep.json`, which says what all the recordings have in common.
        table: `trials.csv`.
        page: `report.html`.
    """

    def __init__(self, path: Path, grid: Grid) -> None:
        self.path, self._grid = path, grid
        self.description = path / "sweep.json"
        self.table, self.page = path / "trials.csv", path / "report.html"
        self._recordings = path / "recordings"
        self._code = code_checksum(grid.kind)

    def recording(self, run: Run) -> Path:
        return self._recordings / run.file_name

    def check(self, trials: int | None, force: bool, accept_edits: bool) -> int:
        """Refuse a folder that holds anything else, and return the trials of each run.

        Without `trials`, a sweep that has begun keeps its number.
        """
        earlier = self._earlier_sweep()
        if earlier is None:
            for path in (self.table, self.page):
                require(
                    not path.exists(),
                    f"{path} exists, and does not belong to a sweep. Choose another folder.",
                )
        elif difference := self._difference_from(earlier):
            raise InputError(
                f"{self.path} holds a different sweep: {difference}. Choose another folder. You "
                "can add values, seeds and trials to a sweep, but you cannot change anything else."
            )
        elif not accept_edits and self._has_trials_of_other_code(earlier):
            raise edited_task_error(self.path)
        if trials is None:
            trials = earlier["trials"] if earlier else self._grid.kind.default_trials
        self._grid.check_trials(trials)
        if earlier and trials < earlier["trials"]:
            raise InputError(
                f"The runs in {self.path} have {earlier['trials']:,} trials each, and cannot be "
                f"shortened to {trials:,}. Ask for at least that many, or choose another folder."
            )
        check_destination(self.table, force=force)
        check_output(self.page, force=force)
        return int(trials)

    @contextlib.contextmanager
    def locked(self) -> Iterator[None]:
        """Keep a second sweep out of the folder."""
        self.path.mkdir(parents=True, exist_ok=True)
        with sole_writer(self.description):
            yield

    def describe(self, trials: int) -> None:
        """Write `sweep.json`. `check` has made sure that any file of that name is a sweep's."""
        content = json.dumps({**self._identity(), "code": self._code, "trials": trials}, indent=2)
        write_output(self.description, f"{content}\n".encode(), force=True)

    def missing_trials(self, run: Run, trials: int) -> int:
        """Raises a `PagiError` if the run's recording is damaged, or is of some other run."""
        if not has_begun(path := self.recording(run)):
            return trials
        plan = Plan.choose(self._grid.kind, run.seed, trials, run.settings, path)
        return sum(map(len, plan.groups()))

    def mention_other_recordings(self) -> None:
        named = {run.file_name for run in self._grid.runs}
        if others := sum(path.name not in named for path in self._recordings.glob("*.jsonl")):
            _log.warning(
                "The table and the report leave out %d of the recordings in %s, because their "
                "values or seeds were not asked for this time. To include them, list the old "
                "values and seeds together with the new ones.",
                *(others, self._recordings),
            )

    def _identity(self) -> dict[str, Any]:
        grid = self._grid
        settings = default_settings(grid.kind) | grid.fixed
        return {
            "task": grid.kind.name,
            "varied": sorted(grid.varied),
            "fixed": {n: as_recorded(n, v) for n, v in settings.items() if n not in grid.varied},
        }

    def _earlier_sweep(self) -> dict[str, Any] | None:
        if not self.description.exists():
            return None
        with contextlib.suppress(ValueError, RecursionError):
            match found := json.loads(self.description.read_bytes()):
                case {"task": str(), "varied": list(), "fixed": dict(), "trials": int()}:
                    return {**found}
        raise InputError(
            f"{self.description} is not the description of a sweep that pagi wrote. Choose "
            "another folder."
        )

    def _has_trials_of_other_code(self, earlier: dict[str, Any]) -> bool:
        """A task that failed before its first row may be mended freely."""
        if earlier.get("code") == self._code:
            return False
        begun = filter(has_begun, self._recordings.glob("*.jsonl"))
        records = itertools.chain.from_iterable(map(read_records, begun))
        return any(isinstance(record, Mark) and record.is_a(marks.TRIAL) for record in records)

    def _difference_from(self, earlier: dict[str, Any]) -> str | None:
        asked = self._identity()
        if earlier["task"] != asked["task"]:
            return f"its task is {earlier['task']}, not {asked['task']}"
        if earlier["varied"] != asked["varied"]:
            old, new = (" and ".join(map(str, sweep["varied"])) for sweep in (earlier, asked))
            return f"it varies {old}, not {new}"
        for name, value in asked["fixed"].items():
            if not are_same(old := earlier["fixed"].get(name, value), value):
                return f"its {name} is {label(old)}, not {label(value)}"
        return None
