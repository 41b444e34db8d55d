"""A player with as many of a task's trials as fit in a report."""

import contextlib
import os
import pickle
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

from collectors.playback.clips import Clip
from collectors.playback.filming import Progress, film
from collectors.playback.framing import frame_action, mark_layer
from collectors.playback.player import Choice, Player
from collectors.playback.spans import Span, read_contents

MOST_TRIALS = 1000  # as many as a report's plots have marks for
MOST_CHARACTERS = 3_500_000  # of pictures
MOST_SECONDS = 1200  # of the world's time, that are run again
_INTERVAL = 0.04
_MOST_PICTURES = 1500  # of one trial
_WORTH_A_PROCESS = 2**21  # bytes of a recording, which take half a second to run again
_GZIP_RATIO = 8

GetPlayer = Callable[[Progress], Player]


def trial_player(path: Path, progress: Progress) -> Player:
    """A player of the first trials, as many as the limits allow. It has no texts yet."""
    contents = read_contents(path, range(1, MOST_TRIALS + 1))
    together: defaultdict[Span, list[int]] = defaultdict(list)
    for number in sorted(contents.trials)[:MOST_TRIALS]:
        together[contents.trials[number].span].append(number)
    player = Player(embedded=True)
    clips = [Clip(span, _INTERVAL, _MOST_PICTURES) for span in together]
    for clip in film(path, contents, clips, progress) if clips else ():
        trials = {number: contents.trials[number] for number in together[clip.span]}
        clip.end_with({name for trial in trials.values() for name in trial.items})
        marked = {name for trial in trials.values() for name in trial.marked}
        place = player.add(clip, frame_action(clip.pictures), marked, trials[min(trials)].marked)
        for number, trial in trials.items():
            player.choices.append(Choice(number, place, [*map(mark_layer, trial.marked)]))
        clip.pictures.clear()
        if player.characters > MOST_CHARACTERS or clip.began + clip.seconds > MOST_SECONDS:
            break
    return player


@contextlib.contextmanager
def making_player(path: Path) -> Iterator[GetPlayer]:
    """Start on a long recording's player in a second process, while this one runs the models.

    Yields the function that gets the player. If that process fails, the function does the work
    itself, so that the caller sees the error.
    """
    with contextlib.ExitStack() as stack:
        process = None
        with contextlib.suppress(OSError):
            size = path.stat().st_size * (_GZIP_RATIO if path.suffix == ".gz" else 1)
            if size > _WORTH_A_PROCESS and (os.cpu_count() or 1) > 1:
                result = stack.enter_context(tempfile.TemporaryFile())
                command = [sys.executable, "-P", "-m", __name__, str(path)]
                quiet = subprocess.DEVNULL
                process = subprocess.Popen(command, stdin=quiet, stdout=result, stderr=quiet)
                stack.enter_context(process)
                stack.callback(process.kill)

        def get(progress: Progress) -> Player:
            if process is None or process.wait():
                return trial_player(path, progress)
            result.seek(0)
            player: Player = pickle.load(result)
            return player

        yield get


if __name__ == "__main__":
    pickle.dump(trial_player(Path(sys.argv[1]), lambda done, total: None), sys.stdout.buffer)
