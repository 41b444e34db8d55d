"""The player's markup, for a page of its own or for a report."""

import base64
import io
import json
from collections.abc import Collection, Sequence
from importlib import resources
from typing import Any, NamedTuple

import jinja2
from markupsafe import Markup

from collectors.playback import images
from collectors.playback.clips import Clip
from collectors.playback.framing import with_marks
from mocks import view
from mocks.view.browser import static_text
from pagiclient.text import printable

_STILL_SIZE = 880, 495


class Choice(NamedTuple):
    """A trial that can be played: its number, its clip, and the layers that ring its items."""

    trial: int
    clip: int
    layers: Sequence[str]


class Player:
    """Add clips, and any choices among them. A page needs `markup`, `script` and `style`.

    Attributes:
        choices: The trials that can be played.
        numbers: The numbers of all trials, which can be chosen even if they cannot be played.
        texts: The values of each trial in words, by its number.
        options: Those of `pagi.Player`, in player.js.
        characters: How much room the clips take in a page.
    """

    def __init__(self, **options: Any) -> None:
        self.choices: list[Choice] = []
        self.numbers = range(0)
        self.texts: dict[int, str] = {}
        self.options = options
        self.characters = 0
        self.script = view.stage_script() + static_text("trial_links.js") + static_text("player.js")
        self.style = view.stage_style() + static_text("player.css")
        self._encoder = view.Encoder()
        self._clips: list[str] = []
        self._still = ""

    def add(
        self,
        clip: Clip,
        camera: view.Camera,
        marked: Collection[str] = (),
        still_marks: Collection[str] = (),
    ) -> int:
        """Add a clip and return its number. Each `marked` item gets a layer with a ring on it."""
        frames = [self._encoder.encode(with_marks(picture, marked)) for picture in clip.pictures]
        data = {
            "times": [round(seconds * 1000) for seconds in clip.times],
            "frames": frames,
            "camera": [round(value, 2) for value in camera],
            "doubt": printable(clip.doubt or ""),
        }
        self._clips.append(_json(data))
        self.characters += len(self._clips[-1])
        if not self._still:
            shot = images.Shot(camera, _STILL_SIZE, self.options.get("follow", False))
            file, picture = io.BytesIO(), with_marks(clip.fullest(), still_marks)
            images.paint(picture, shot, images.tags_of(clip)).save(file, "PNG")
            self._still = base64.b64encode(file.getvalue()).decode()
        return len(self._clips) - 1

    @property
    def script_source(self) -> str:
        """For a Content-Security-Policy."""
        return f"'{view.script_hash(self.script)}'"

    def first_trial_in_words(self) -> str:
        trial = self.choices[0].trial
        return f"Trial {trial}: {self.texts.get(trial, '')}"

    def markup(self, still_caption: str) -> Markup:
        """The player. In print, and where scripts do not run, a still picture takes its place."""
        texts = {trial: printable(text) for trial, text in self.texts.items()}
        trials = {"first": self.numbers.start, "last": self.numbers.stop - 1, "texts": texts}
        settings = ",".join(map(_json, (self.options, self.choices, trials)))
        data = f"[{settings},[{','.join(self._clips)}]]"
        return Markup(
            _template("player.html").render(
                still=self._still,
                caption=printable(still_caption),
                data=Markup(data),
                script=Markup(self.script),
            )
        )

    def page(self, title: str, subtitle: str) -> str:
        return _template("page.html").render(
            title=printable(title),
            subtitle=printable(subtitle),
            player=self,
            style=Markup(self.style),
        )


def _json(data: object) -> str:
    """JSON without any "<", so that no text in it can close the script element around it."""
    return json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")


def _template(name: str) -> jinja2.Template:
    text = (resources.files(__package__) / "templates" / name).read_text(encoding="utf-8")
    return jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined).from_string(text)
