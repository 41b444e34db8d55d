"""The runner that all tasks share: connect, record, run each trial until it is sound."""

import contextlib
import itertools
import os
import tempfile
from collections import Counter, deque
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import mocks
import pagiclient
from collectors.plan import Plan
from collectors.session import Session
from collectors.task import Row, Spoilt, Task, require
from collectors.tasks import TASKS
from collectors.worlds import chosen_address
from pagiclient import PagiError, RecordingError, ReplayMiss
from pagiclient.client.loop_thread import LoopThread
from pagiclient.recording import Recorder, marks

MAX_RERUNS = 25  # attempts in a row that may come to nothing


class Collected(NamedTuple):
    """What a run did. `tally` counts its reruns, and whatever else the task reports."""

    path: Path
    source: str
    seed: int
    trials: int
    tally: Mapping[str, int]


def collect(
    task: str | type[Task],
    out: str | os.PathLike[str],
    *,
    trials: int | None = None,
    seed: int | None = None,
    host: str | None = None,
    port: int | None = None,
    resume: bool = False,
    images: str | None = None,
    timeout: float = 5.0,
    **settings: Any,
) -> Collected:
    """Run a task and record it to `out`, a new `.jsonl` or `.jsonl.gz` file.

    With neither `host` nor `port`, it runs in an embedded simulator. Without a `seed`, one is
    drawn and stored. `resume` goes on with `out`'s stored settings. `images` is the folder, on
    the world's machine, that `write_images` filled. Other keywords are the task's settings.
    """
    kind, path = _task_class(task), Path(out)
    if os.path.lexists(path) and not resume:
        raise RecordingError(
            f"{path} exists, and a recording never replaces a file. Choose another name, or go "
            "on with that run by adding --resume."
        )
    with contextlib.ExitStack() as stack:
        recorder = stack.enter_context(Recorder(path, append=resume))
        plan = Plan.choose(kind, seed, trials, settings, path if resume else None)
        if plan.earlier and len(plan.finished) == plan.trials:
            return Collected(path, plan.earlier.source, plan.seed, plan.trials, {})
        recorder.experiment = plan.header_fields()

        if (address := chosen_address(host, port)) is None:
            server = stack.enter_context(mocks.simulator(lockstep=not kind.keeps_wall_time))
            address = server.host, server.port
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="pagi-")))
        connection = pagiclient.connect(*address, timeout=timeout, record=recorder)
        thread = stack.enter_context(LoopThread(connection))
        session = Session(thread.world, plan.seed, scratch, images)
        advance = stack.enter_context(_progress_bar(plan, session.tally))
        try:
            thread.call(lambda: _run(plan, path, session, advance))
        except (PagiError, KeyboardInterrupt) as error:
            if not isinstance(error, ReplayMiss):
                error.add_note(f"{path} holds every finished trial. To go on, add --resume.")
            raise
    return Collected(path, session.world.source, plan.seed, plan.trials, dict(session.tally))


def write_images(
    task: str | type[Task],
    folder: str | os.PathLike[str],
    *,
    trials: int | None = None,
    seed: int | None = None,
    resume: str | os.PathLike[str] | None = None,
    **settings: Any,
) -> int:
    """Write the images that a run will need, for copying to the world's machine.

    `resume` names a recording whose run is to go on. Returns the seed, which a new run must be
    given too.
    """
    plan = Plan.choose(_task_class(task), seed, trials, settings, Path(resume) if resume else None)
    Path(folder).mkdir(parents=True, exist_ok=True)
    for picture in plan.task.pictures(plan.seed, plan.trials):
        picture.write(Path(folder))
    return plan.seed


def _task_class(task: str | type[Task]) -> type[Task]:
    if not isinstance(task, str):
        return task
    require(task in TASKS, f"There is no task {task!r}, only {', '.join(TASKS)}.")
    return TASKS[task]


async def _run(plan: Plan, path: Path, session: Session, advance: Callable[[], None]) -> None:
    task, world = plan.task, session.world
    fresh = (n for n in range(1, plan.trials + 1) if n not in plan.finished)
    again: deque[int] = deque()
    reruns, fruitless = Counter(plan.reruns), 0
    columns = {*task.columns()}
    await _try_an_image(plan, path, session)
    async with task.stage(session):
        while numbers := [*again, *itertools.islice(fresh, task.at_once - len(again))]:
            again.clear()
            for number, result in (await _attempt(task, session, numbers)).items():
                if isinstance(result, Spoilt):
                    await world.mark(marks.SPOILT, trial=number, why=str(result))
                    reruns[number] += 1
                    session.tally["spoilt and run again"] += 1
                    again.append(number)
                    why = result
                else:
                    _check_row(result, columns)
                    row = {"trial": number, **result, "reruns": reruns[number]}
                    await world.mark(marks.TRIAL, **row)
                    advance()
            fruitless = fruitless + 1 if len(again) == len(numbers) else 0
            if fruitless == MAX_RERUNS:
                raise PagiError(
                    f"Trial {numbers[0]} was spoilt {MAX_RERUNS} times in a row, lastly because "
                    f"{why}. `pagi doctor` shows whether the world is fast and steady enough."
                )


async def _try_an_image(plan: Plan, path: Path, session: Session) -> None:
    """One failure leaves one stray block in the world, and a run of them would leave hundreds."""
    # The last, since a folder that was written for fewer trials lacks it.
    for picture in deque(plan.task.pictures(plan.seed, plan.trials), maxlen=1):
        if problem := await session.why_unseen(picture):
            raise PagiError(
                f"{problem}\nWrite the run's images with `pagi collect {plan.task.name} --out "
                f"{path} --resume --write-images FOLDER`, copy that folder to a plain path on the "
                "world's machine, and give that path as --images."
            )


def _check_row(row: Row, columns: set[str]) -> None:
    """Now, and not at the export after hours of collecting."""
    keys = row.keys() if isinstance(row, dict) else set()
    require(keys == columns, f"A trial must return a dict of {sorted(columns)}, not {row!r:.200}.")
    for name, value in row.items():
        plain = value is None or isinstance(value, int | float | str)
        single = plain or getattr(value, "shape", None) == ()  # one of NumPy's numbers
        require(single, f"A trial's {name} must be one number or text, not {value!r:.200}.")


async def _attempt(task: Task, session: Session, numbers: list[int]) -> Mapping[int, Row | Spoilt]:
    try:
        return await task.trials(session, numbers)
    except Spoilt as spoilt:
        return dict.fromkeys(numbers, spoilt)
    except pagiclient.ReplyLost as error:
        return dict.fromkeys(numbers, Spoilt(str(error)))


@contextlib.contextmanager
def _progress_bar(plan: Plan, tally: Mapping[str, int]) -> Iterator[Callable[[], None]]:
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress, TextColumn

    console = Console(stderr=True)
    columns = (
        *Progress.get_default_columns(),
        MofNCompleteColumn(),
        TextColumn("{task.fields[tally]}"),
    )
    hidden = not (console.is_terminal or console.is_jupyter)
    with Progress(*columns, console=console, transient=True, disable=hidden) as progress:
        bar = progress.add_task(
            plan.task.name, total=plan.trials, completed=len(plan.finished), tally=""
        )
        yield lambda: progress.update(bar, advance=1, tally=_describe(tally))


def _describe(tally: Mapping[str, int]) -> str:
    return ", ".join(f"{count} {what}" for what, count in tally.items())
