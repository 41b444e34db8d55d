"""The runs of a sweep, all checked before the first one starts."""

import hashlib
import itertools
import json
import math
import re
from collections.abc import Collection, Iterable, Mapping
from numbers import Integral
from typing import Any, NamedTuple

from collectors.running.plan import MAX_SEED, MAX_TRIALS, Plan
from collectors.running.settings import as_recorded, default_settings, restored_settings
from collectors.task import Task, require
from pagiclient import InputError
from pagiclient.text import nearest_hint

MAX_RUNS = 10_000
_READABLE_LENGTH = 60  # of a file name's first part. Windows allows 260 characters for a path.


class Run(NamedTuple):
    """One recording of a sweep.

    Attributes:
        varied: Its value of each setting that the sweep varies.
        seed: Its seed.
        settings: All of its settings, as its recording stores them.
    """

    varied: Mapping[str, Any]
    seed: int
    settings: Mapping[str, Any]

    def __str__(self) -> str:
        return f"{describe(self.varied)} and seed {self.seed}"

    @property
    def file_name(self) -> str:
        """A name that every system accepts, whatever the values are.

        Its first part is for people. The checksum at its end tells apart the values that look
        alike there, such as "Red" and "red", which Windows and macOS take for the same name.
        """
        values = sorted(self.varied.items())
        words = "_".join(f"{name}-{value}" for name, value in values)
        readable = re.sub(r"[^a-z0-9_.-]+", "-", words.lower())[:_READABLE_LENGTH].strip("-_.")
        checksum = hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()[:12]
        return f"{readable or 'run'}_seed-{self.seed}_{checksum}.jsonl"


class Grid:
    """Every combination of the varied settings' values, with every seed.

    Attributes:
        kind: The task's class.
        varied: The values of each varied setting, without repeats.
        fixed: The other settings that the user gave.
        seeds: The seeds, which all combinations share.
        runs: The runs, in the order of the joined table.
        first_task: The task with the settings of the first run.

    Raises:
        InputError: A name or a combination cannot be used, or there are too many runs.
    """

    def __init__(
        self,
        kind: type[Task],
        vary: Mapping[str, Iterable[Any]],
        fixed: Mapping[str, Any],
        first_seed: int,
        seeds: int,
    ) -> None:
        require(
            isinstance(vary, Mapping) and len(vary) > 0,
            "Name at least one setting to vary and its values, as in --set NAME=A,B "
            '(or {"NAME": [A, B]} in Python).',
        )
        _require_whole("The number of seeds", seeds, 1, MAX_RUNS)
        _require_whole("The first seed", first_seed, 0, MAX_SEED - seeds + 1)
        self.kind, self.seeds = kind, range(first_seed, first_seed + seeds)
        self.fixed = {name: _as_setting(kind, name, value) for name, value in fixed.items()}
        self.varied: dict[str, list[Any]] = {}
        for typed, values in vary.items():
            name = setting_named(kind, typed)
            require(
                name not in {*self.fixed, *self.varied},
                f"The setting {name} is given twice. Give all of its values in one place.",
            )
            self.varied[name] = _distinct_values(kind, name, values)

        combinations = math.prod(map(len, self.varied.values()))
        require(
            combinations * seeds <= MAX_RUNS,
            f"A sweep can have up to {MAX_RUNS:,} runs. This one would have "
            f"{combinations * seeds:,}: {combinations:,} combinations, each with {seeds:,} "
            f"seed{'s' * (seeds > 1)}. Give fewer values or seeds.",
        )
        self.runs = self._checked_runs()
        self.first_task = kind(**self.fixed, **self.runs[0].varied)

    def check_trials(self, trials: int) -> None:
        """The joined table must not be larger than the largest single run."""
        most = MAX_TRIALS // len(self.runs)
        _require_whole(f"With {len(self.runs):,} runs, the number of trials", trials, 1, most)

    def _checked_runs(self) -> list[Run]:
        runs: list[Run] = []
        refusals: list[str] = []
        combinations = [*itertools.product(*self.varied.values())]
        for values in combinations:
            varied = dict(zip(self.varied, values, strict=True))
            try:
                plan = Plan.choose(self.kind, self.seeds[0], None, self.fixed | varied, None)
            except InputError as error:
                refusals.append(f"{describe(varied)}: {error}")
            else:
                runs += (Run(varied, seed, plan.settings) for seed in self.seeds)
        if refusals:
            raise InputError(
                f"Nothing was run, because the task refuses {len(refusals):,} of the "
                f"{len(combinations):,} combinations.\n" + "\n".join(_first_few(refusals))
            )
        return runs


def setting_named(kind: type[Task], typed: str) -> str:
    """The task's setting that `typed` means, whatever its letter case, spaces and hyphens."""
    known = [*default_settings(kind)]
    alike = [name for name in known if _letters(name) == _letters(typed)]
    if typed in known or len(alike) == 1:
        return typed if typed in known else alike[0]
    require(
        _letters(typed) not in ("seed", "seeds", "trials"),
        f"{typed} is not a setting of the task. Use --seeds N for several seeds, and --trials N "
        "for the length of each run.",
    )
    raise InputError(
        f"The task {kind.name} has no setting {typed!r}.{nearest_hint(str(typed), known)} "
        + (f"Its settings are {', '.join(known)}." if known else "It has no settings at all.")
    )


def describe(settings: Mapping[str, Any]) -> str:
    """Settings as a phrase, such as "strength = 0.5, design = blocking"."""
    return ", ".join(f"{name} = {label(value)}" for name, value in settings.items())


def label(value: Any) -> str:
    """A setting's value as people write it."""
    if isinstance(value, str):
        return value or '""'
    return json.dumps(value, ensure_ascii=False).removesuffix(".0")


def _letters(name: object) -> str:
    return re.sub(r"[\s_-]", "", str(name)).casefold()


def _distinct_values(kind: type[Task], name: str, values: Iterable[Any]) -> list[Any]:
    require(
        isinstance(values, Iterable) and not isinstance(values, str | Mapping | set | frozenset),
        f"Give the values of {name} as a list, not as {values!r:.100}.",
    )
    given = [_as_setting(kind, name, value) for value in itertools.islice(values, MAX_RUNS + 1)]
    require(1 <= len(given) <= MAX_RUNS, f"The setting {name} needs from 1 to {MAX_RUNS:,} values.")
    return [*{json.dumps(value, sort_keys=True): value for value in given}.values()]


def _as_setting(kind: type[Task], name: str, value: object) -> Any:
    """The same value for 2, 2.0 and NumPy's 2, so that they name the same run."""
    value = as_recorded(name, value)
    if type(value) is int and isinstance(default_settings(kind).get(name), float):
        value = float(value)
    return restored_settings(kind, {name: value})[name]


def _require_whole(what: str, value: Any, least: int, most: int) -> None:
    require(
        isinstance(value, Integral) and least <= int(value) <= most,
        f"{what} must be a whole number from {least:,} to {most:,}, not {value!r}.",
    )


def _first_few(lines: Collection[str], most: int = 5) -> list[str]:
    more = [f"... and {len(lines) - most:,} more."] if len(lines) > most else []
    return [*itertools.islice(lines, most), *more]
