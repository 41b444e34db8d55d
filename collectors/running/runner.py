"""The runner that all tasks share: connect, record, and repeat any trial that is spoilt."""

import contextlib
import itertools
import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import mocks
import pagiclient
from collectors.running import clock
from collectors.running.finished_trials import FinishedTrials
from collectors.running.plan import Plan
from collectors.running.session import Session
from collectors.running.task_code import edited_task_error
from collectors.running.unawaited import noticing_unawaited
from collectors.running.worlds import chosen_address, reach
from collectors.task import Row, Spoilt, Task, awaited, require
from collectors.tasks.lookup import TaskChoice, file_name, task_class
from pagiclient import PagiError, RecordingError, ReplayMiss
from pagiclient.cli import progress
from pagiclient.pictures import scratch_folder
from pagiclient.recording import Recorder, holds_nothing, marks

MAX_RERUNS = 25  # the run stops after so many attempts in a row in which every trial was spoilt
_PICTURES_TO_LIST = 1000


class Collected(NamedTuple):
    """What `collect` did.

    Attributes:
        path: The recording.
        source: Where the data came from: "live", "sim" or "replay".
        seed: The run's seed, which was drawn at random if none was given.
        trials: How many finished trials the recording holds.
        tally: How many trials were spoilt and run again, and anything else that the task counted.
    """

    path: Path
    source: str
    seed: int
    trials: int
    tally: Mapping[str, int]

    def __repr__(self) -> str:
        counts = ", ".join(filter(None, [f"{self.trials:,} finished", _describe(self.tally)]))
        return f"<Collected {self.path}: {counts}; source {self.source}, seed {self.seed}>"


def collect(
    task: TaskChoice,
    out: str | os.PathLike[str],
    *,
    trials: int | None = None,
    seed: int | None = None,
    host: str | None = None,
    port: int | None = None,
    resume: bool = False,
    accept_edits: bool = False,
    images: str | None = None,
    timeout: float = 5.0,
    **settings: Any,
) -> Collected:
    """Run a task and record it.

    Without `host` or `port`, it runs in the embedded simulator. However the run ends, the recording
    keeps every finished trial.

    Args:
        task: The name of one of our tasks, a class that derives from `Task`, or the Python file
            that defines one.
        out: The recording, which is a new file whose name ends in `.jsonl` or `.jsonl.gz`.
        trials: How many trials to run, from 1 to 10,000,000. Each task has its own default.
        seed: A whole number from 0 to 2**53 that fixes the random draws. If it is left out, one is
            drawn and stored in the recording.
        host: The address of the machine on which the world runs.
        port: The world's port.
        resume: Go on with the run in `out`, with its stored seed and settings. Only `trials` may
            change, and only upwards.
        accept_edits: Resume although you have edited your task's code since the finished trials.
        images: For a world on another machine, the folder there that holds the files from
            `write_images`.
        timeout: How many seconds a round trip to the world may take.
        **settings: The task's own settings.

    Returns:
        A summary of the run. `load` reads its trials from the recording.

    Raises:
        InputError: A setting is refused, the task to resume has been edited, or a trial gave a row
            that cannot be stored.
        RecordingError: `out` exists already, or holds another task than the one to resume.
        ConnectionFailed: No world answers at that address.
        Interference: Another controller changed the world.
        PagiError: The world does not suit the task, or 25 attempts in a row were spoilt.
    """
    kind, path = task_class(task), Path(out)
    if os.path.lexists(path) and not resume and not holds_nothing(path):
        raise RecordingError(
            f"{path} exists, and a recording never replaces a file. Choose another name, or go "
            "on with that run by adding --resume."
        )
    with contextlib.ExitStack() as stack:
        recorder = stack.enter_context(Recorder(path, append=resume))
        plan = Plan.choose(kind, seed, trials, settings, path if resume else None)
        if plan.earlier and not any(plan.groups()):
            return Collected(path, plan.earlier.source, plan.seed, plan.trials, {})
        if not accept_edits and plan.would_mix_edits():
            raise edited_task_error(path)
        recorder.experiment = plan.header_fields()

        scratch = Path(stack.enter_context(scratch_folder()))
        if (address := chosen_address(host, port)) is None and kind.keeps_wall_time:
            # PAGI World's pace comes partly from TCP, so only a socket can show it.
            server = stack.enter_context(mocks.simulator(lockstep=False))
            address = server.host, server.port
        # Lockstep makes thousands of batches a second, and those of a killed trial are of no use.
        recorder.gathers = address is None
        thread = stack.enter_context(reach(address or mocks.EmbeddedSimulator(), timeout, recorder))
        finished = FinishedTrials(path, plan.task)
        session = Session(thread.world, plan.seed, scratch, images, finished)
        status = stack.enter_context(progress(plan.task.name, plan.trials))

        def report() -> None:
            status(len(plan.finished), note=_describe(session.tally))

        report()
        try:
            thread.call(lambda: _run(plan, path, session, report))
        except (PagiError, KeyboardInterrupt) as error:
            if not isinstance(error, ReplayMiss):
                error.add_note(f"{path} holds every finished trial. To go on, add --resume.")
            raise
    return Collected(path, session.world.source, plan.seed, plan.trials, dict(session.tally))


def write_images(
    task: TaskChoice,
    folder: str | os.PathLike[str],
    *,
    trials: int | None = None,
    seed: int | None = None,
    resume: str | os.PathLike[str] | None = None,
    **settings: Any,
) -> int:
    """Write the images that a run will need, so that you can copy them to the world's machine.

    Args:
        task: The task, as for `collect`.
        folder: Where to write them. It is made if it does not exist.
        trials: How many trials the run will have.
        seed: The run's seed. If it is left out, one is drawn.
        resume: A recording whose run is to go on. Its seed and settings are then used.
        **settings: The task's own settings.

    Returns:
        The seed. Give the same one to `collect`.

    Raises:
        InputError: A setting is refused.
        RecordingError: The recording in `resume` holds another task.
    """
    plan = Plan.choose(task_class(task), seed, trials, settings, Path(resume) if resume else None)
    Path(folder).mkdir(parents=True, exist_ok=True)
    for picture in itertools.chain([clock.PICTURE], plan.task.pictures(plan.seed, plan.trials)):
        picture.write(Path(folder))
    return plan.seed


async def _run(plan: Plan, path: Path, session: Session, report: Callable[[], None]) -> None:
    with noticing_unawaited(type(plan.task)) as check_awaits:
        async with session.alone():
            await _try_an_image(plan, path, session)
            async with plan.task.stage(session):
                for numbers in plan.groups():
                    await _finish(plan, session, numbers, check_awaits)
                    report()


async def _finish(
    plan: Plan, session: Session, numbers: list[int], check_awaits: Callable[[], None]
) -> None:
    """Run a group of trials, and repeat the spoilt ones until each has a row."""
    world, fruitless = session.world, 0
    while numbers:
        results = await _attempt(plan.task, session, numbers)
        world.check_sole_control()
        check_awaits()
        spoilt = {}
        for number in filter(results.__contains__, numbers):
            if isinstance(result := results[number], Spoilt):
                await world.mark(marks.SPOILT, trial=number, why=str(result))
                plan.reruns[number] += 1
                session.tally["spoilt and run again"] += 1
                spoilt[number] = result
            else:
                row = {"trial": number, **plan.rows.check(result), "reruns": plan.reruns[number]}
                await world.mark(marks.TRIAL, **row)
                plan.finished.add(number)
                session.finished.add(row)
        require(
            results.keys() == {*numbers},
            f"trials() must return a row or a Spoilt for each of the trials {numbers} and no "
            f"other, but returned {[*results]!r:.200}.",
        )
        fruitless = fruitless + 1 if len(spoilt) == len(numbers) else 0
        if fruitless == MAX_RERUNS:
            raise PagiError(
                f"Trial {numbers[0]} was spoilt {MAX_RERUNS} times in a row, the last time because "
                f"{spoilt[numbers[0]]}. `pagi doctor` shows whether the world is fast and steady "
                "enough."
            )
        numbers = [*spoilt]


async def _attempt(task: Task, session: Session, numbers: list[int]) -> Mapping[int, Row | Spoilt]:
    try:
        results = await awaited("trials", task.trials(session, [*numbers]))
    except Spoilt as spoilt:
        return dict.fromkeys(numbers, spoilt)
    except pagiclient.ReplyLost as error:
        return dict.fromkeys(numbers, Spoilt(str(error)))
    require(
        isinstance(results, Mapping),
        f"trials() must return a dict by trial number, not a {type(results).__name__}.",
    )
    return results


async def _try_an_image(plan: Plan, path: Path, session: Session) -> None:
    """Stop early if the world cannot open the images, since each failure leaves a stray block."""
    pictures = [*itertools.islice(plan.task.pictures(plan.seed, plan.trials), _PICTURES_TO_LIST)]
    # Try the first and the last, since a folder that was written for fewer trials lacks one.
    for picture in dict.fromkeys(pictures[:1] + pictures[-1:]):
        if problem := await session.why_unseen(picture):
            named = file_name(type(plan.task)) or plan.task.name
            raise PagiError(
                f"{problem}\nWrite the run's images with `pagi collect {named} --out "
                f"{path} --resume --write-images FOLDER`, copy that folder to a plain path on the "
                "world's machine, and give that path as --images."
            )


def _describe(tally: Mapping[str, int]) -> str:
    return ", ".join(f"{count} {what}" for what, count in tally.items())
