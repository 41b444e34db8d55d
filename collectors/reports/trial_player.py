"""The player of a report, with as many trials as fit."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from collectors.playback.clips import Clip
from collectors.playback.filming import Progress, film
from collectors.playback.framing import frame_action, mark_layer
from collectors.playback.player import Choice, Player
from collectors.playback.spans import Span, read_contents
from collectors.reports.figures import MOST_DRAWN
from collectors.reports.findings import Findings

MOST_CHARACTERS = 3_000_000  # of pictures
MOST_SECONDS = 1200  # of the world's time, that are run again
_INTERVAL = 0.04
_MOST_PICTURES = 1500  # of one trial
_MOST_DESCRIBED = 6  # features


def trial_player(findings: Findings, progress: Progress) -> Player | None:
    """Plays the first trials, up to the limits. None if the recording tells of none."""
    rows = {row["trial"]: row for row in findings.trials.head(MOST_DRAWN).to_dict("records")}
    contents = read_contents(findings.recording, rows)
    together: defaultdict[Span, list[int]] = defaultdict(list)
    for number in filter(contents.trials.__contains__, rows):
        together[contents.trials[number].span].append(number)
    if not together:
        return None

    player = Player(embedded=True)
    clips = (Clip(span, _INTERVAL, _MOST_PICTURES) for span in together)
    features, outcomes = (findings.columns(role) for role in ("feature", "outcome"))
    for clip in film(findings.recording, contents, clips, progress):
        items = {number: contents.trials[number].items for number in together[clip.span]}
        marked = {name for names in items.values() for name in names}
        place = player.add(clip, frame_action(clip.pictures), marked)
        for number, names in items.items():
            text = _describe(rows[number], features[:_MOST_DESCRIBED], outcomes[:_MOST_DESCRIBED])
            player.choices.append(Choice(number, place, text, [*map(mark_layer, names)]))
        clip.pictures.clear()
        if player.characters > MOST_CHARACTERS or clip.began + clip.seconds > MOST_SECONDS:
            break
    return player


def _describe(row: Mapping[Any, Any], *groups: list[dict[str, Any]]) -> str:
    parts = (", ".join(_phrase(c["name"], row[c["name"]]) for c in group) for group in groups)
    return " → ".join(filter(None, parts))


def _phrase(name: str, value: object) -> str:
    if value is None or value != value:
        value = "unknown"
    elif isinstance(value, bool):
        value = "yes" if value else "no"
    return f"{name[:30]} {value:.3g}" if isinstance(value, float) else f"{name[:30]} {value!s:.30}"
