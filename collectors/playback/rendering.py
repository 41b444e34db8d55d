"""From a recording to a page, a GIF or a still."""

import base64
import html
import math
import os
from collections.abc import Collection
from numbers import Integral, Real
from pathlib import Path
from typing import NamedTuple

from collectors.playback import images
from collectors.playback.clips import Clip
from collectors.playback.filming import film
from collectors.playback.framing import fill, frame_action, mark_layer, with_marks
from collectors.playback.player import Player
from collectors.playback.spans import Contents, Span, TrialSpan, read_contents
from collectors.task import require
from mocks import view
from mocks.view.painter import checked_camera, checked_size
from pagiclient.cli import progress
from pagiclient.constants import STEP
from pagiclient.outputs import check_output, drafts
from pagiclient.recording import read_header

MOST_GIF_FRAMES = 3000
USUAL_GIF_SECONDS = 60  # a longer one is sped up, unless a speed is given
_SIZES = {".gif": (720, 405), ".png": (1280, 720)}
_FOLLOWING = view.Camera(0, 0, 24, 13.5)
_STILL_PICTURES = 200  # a still needs these only to place its camera
_MOST_BYTES_IN_A_NOTEBOOK = 10_000_000


class Rendered(NamedTuple):
    """What `render` made. A notebook shows the picture, the film or the player itself.

    Attributes:
        path: The file.
        seconds: How many seconds of the world's time it covers.
        speed: How many times faster than the world it plays.
        doubt: Why it is labelled a reconstruction, or None if it is exact.
    """

    path: Path
    seconds: float
    speed: float
    doubt: str | None

    def __repr__(self) -> str:
        kind = f"a reconstruction, since {self.doubt}" if self.doubt else "exact"
        return f"<Rendered {self.path}: {self.seconds:.2f} s of the world's time, {kind}>"

    def _repr_html_(self) -> str | None:
        """None makes a notebook print the `repr`, which is better than a huge cell."""
        if not self.path.is_file() or self.path.stat().st_size > _MOST_BYTES_IN_A_NOTEBOOK:
            return None
        kind, name = self.path.suffix.lower(), html.escape(self.path.name)
        if kind in _SIZES:
            data = base64.b64encode(self.path.read_bytes()).decode()
            return f'<img src="data:image/{kind[1:]};base64,{data}" alt="{name}">'
        page = html.escape(self.path.read_text(encoding="utf-8"))
        look = "width: 100%; height: 480px; border: 0; background: white"
        frame = f'title="{name}" sandbox="allow-scripts" style="{look}"'
        return f'<iframe {frame} srcdoc="{page}"></iframe>'


def render(
    recording: str | os.PathLike[str],
    out: str | os.PathLike[str],
    *,
    trial: int | None = None,
    start: float = 0.0,
    end: float | None = None,
    speed: float | None = None,
    size: tuple[int, int] | None = None,
    camera: tuple[float, float, float, float] | None = None,
    follow: bool = False,
    senses: Collection[str] = (),
    force: bool = False,
) -> Rendered:
    """Show a recording, or one of its trials, by running it again in the simulator.

    Args:
        recording: Any recording. The images and task files that it names are not needed.
        out: A `.html` page with a timeline, a `.gif`, or a `.png` still.
        trial: The one trial to show.
        start: Where to start, in the world's seconds since the recording or the trial began.
        end: Where to end, in the same seconds. A still shows this moment.
        speed: How many times faster than the world to play, from 0.01 to 1,000. The default is 1,
            but a long GIF is sped up so that it lasts a minute at most.
        size: The width and height of a GIF or a still, in pixels.
        camera: The x and y of the centre, then the width and height, in world units. By default
            it shows PAGI guy and all that moves near him.
        follow: Keep the camera on PAGI guy.
        senses: Which sensors to show: any of "detailed", "peripheral" and "touch".
        force: Replace `out` even if pagi did not write it. A recording is never replaced.

    Returns:
        The file's path, how long it plays, and whether it is exact.

    Raises:
        InputError: An option is impossible, there is no such trial, or `out` must not be replaced.
        RecordingError: The recording is damaged.
    """
    source, path = Path(recording), Path(out)
    kind = path.suffix.lower().replace(".html", ".htm")
    require(kind in (".htm", *_SIZES), f"{path}: the name must end in .html, .gif or .png.")
    require(not (size and kind == ".htm"), "A page fills its window, so it takes no size.")
    _check_times(start, end := math.inf if end is None else end, speed)
    pixels = checked_size(size or _SIZES.get(kind, (1, 1)))
    chosen = checked_camera(camera) if camera else _FOLLOWING if follow else None
    senses = view.checked_senses(senses)
    check_output(path, force=force)

    with progress("Running it again") as report:
        contents, found = _find(source, trial)
        clip = Clip(found.span, start=start, end=end, senses=senses)
        if kind == ".gif":
            clip.interval = max(STEP, images.GIF_INTERVAL * (speed or 1))
            clip.most_pictures = 2 * MOST_GIF_FRAMES
        elif kind == ".png":
            clip.most_pictures = _STILL_PICTURES
        next(film(source, contents, [clip], report))
    what = f"{source}" if trial is None else f"Trial {trial}"
    require(bool(clip.times), f"{what} ends after {clip.seconds:.2f} s, before the start.")
    if end == math.inf:
        clip.end_with(found.items)
    items, seconds = found.marked, clip.times[-1] - start
    speed = _gif_speed(clip, seconds, speed) if kind == ".gif" else speed or 1
    shot = images.Shot(chosen or frame_action(clip.pictures), pixels, follow)
    if not chosen and kind != ".htm":
        shot = shot._replace(camera=fill(shot.camera, pixels))

    with drafts(path, force=force) as (draft,):
        if kind == ".htm":
            layers = [*senses, *map(mark_layer, items)]
            player = Player(speed=speed, follow=follow, senses=senses, layers=layers)
            player.add(clip, shot.camera, items, items)
            title = source.name if trial is None else f"Trial {trial} of {source.name}"
            draft.write_text(player.page(title, _provenance(source)), encoding="utf-8")
        elif kind == ".png":
            picture = clip.fullest() if trial is not None and end == math.inf else clip.pictures[-1]
            images.paint(with_marks(picture, items), shot, images.tags_of(clip)).save(draft, "PNG")
        else:
            clip.pictures = [with_marks(picture, items) for picture in clip.pictures]
            with draft.open("wb") as file, progress("Painting") as report:
                images.write_gif(file, clip, shot, speed, report)
    return Rendered(path, seconds, speed, clip.doubt)


def _check_times(start: float, end: float, speed: float | None) -> None:
    require(
        isinstance(start, Real) and 0 <= start < math.inf, "The start must be 0 seconds or more."
    )
    require(isinstance(end, Real) and end >= start, "The end must not come before the start.")
    is_speed = speed is None or (isinstance(speed, Real) and 0.01 <= speed <= 1000)
    require(is_speed, f"The speed must lie between 0.01 and 1,000, not {speed!r}.")


def _find(source: Path, trial: int | None) -> tuple[Contents, TrialSpan]:
    read_header(source)
    if trial is None:
        contents = read_contents(source)
        return contents, TrialSpan(Span(0, contents.batches))
    require(isinstance(trial, Integral), f"A trial is a whole number, not {trial!r}.")
    contents = read_contents(source, [trial])
    numbers = sorted(contents.trials)
    require(bool(numbers), f"{source} holds no finished trial. Leave out the trial to see it all.")
    require(
        trial in contents.trials,
        f"{source} has no finished trial {trial}. Its trials run from {numbers[0]} to "
        f"{numbers[-1]}.",
    )
    return contents, contents.trials[trial]


def _gif_speed(clip: Clip, seconds: float, speed: float | None) -> float:
    speed = speed or max(math.ceil(seconds / USUAL_GIF_SECONDS), 1)
    longest = MOST_GIF_FRAMES * images.GIF_INTERVAL
    require(
        seconds / speed <= longest,
        f"The GIF would last {seconds / speed:,.0f} s, and the most is {longest:g} s. Give it a "
        "higher speed, a trial, or a start and an end. Or write a page.",
    )
    clip.thin_to(images.GIF_INTERVAL * speed)
    return speed


def _provenance(source: Path) -> str:
    header = read_header(source)
    world = "PAGI World" if header.origin == "live" else "the simulator"
    replayed = ", through a replay" * (header.source == "replay")
    return f"Recorded from {world}{replayed} on {str(header.started)[:10]}"
