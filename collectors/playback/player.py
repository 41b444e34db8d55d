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
    """One entry of the player's chooser."""

    trial: int
    clip: int
    text: str
    layers: Sequence[str]


class Player:
    """Add clips, and any choices among them. A page needs `markup`, `script` and `style`."""

    def __init__(self, **options: Any) -> None:
        """The options are those of `pagi.Player`."""
        self.choices: list[Choice] = []
        self.characters = 0
        self.script = view.stage_script() + static_text("player.js")
        self.style = view.stage_style() + static_text("player.css")
        self._options = options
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
        """Returns the clip's number. Each `marked` item gets a layer that marks it."""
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
            shot = images.Shot(camera, _STILL_SIZE, self._options.get("follow", False))
            file, picture = io.BytesIO(), with_marks(clip.fullest(), still_marks)
            images.paint(picture, shot, images.tags_of(clip)).save(file, "PNG")
            self._still = base64.b64encode(file.getvalue()).decode()
        return len(self._clips) - 1

    @property
    def script_source(self) -> str:
        """For a Content-Security-Policy."""
        return f"'{view.script_hash(self.script)}'"

    def first_trial_in_words(self) -> str:
        return f"Trial {self.choices[0].trial}. {self.choices[0].text}"

    def markup(self, still_caption: str) -> Markup:
        """A still of the first clip stands in for it in print, and where scripts do not run."""
        choices = [choice._replace(text=printable(choice.text)) for choice in self.choices]
        data = f"[{_json(self._options)},{_json(choices)},[{','.join(self._clips)}]]"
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
    """Without a "<", nothing can end the element that holds it."""
    return json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")


def _template(name: str) -> jinja2.Template:
    text = (resources.files(__package__) / "templates" / name).read_text(encoding="utf-8")
    return jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined).from_string(text)
