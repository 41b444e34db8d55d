"""Fill the templates. Whatever a recording says reaches the page as escaped text, never as code."""

import base64
import hashlib
from importlib import resources
from typing import Any

import jinja2
import pandas as pd
from markupsafe import Markup

from analysis.papers.licato import OUTCOMES
from collectors import findings as models
from collectors.findings import Findings
from collectors.reports.axis import Axis
from collectors.reports.repeat import repeat
from collectors.reports.swims import PARTS_OF_A_UNIT, read_rises
from collectors.tasks.tank import PARTS, Tank
from pagiclient.facts import PIXELS_PER_UNIT, STEP
from pagiclient.text import printable

MOST_DRAWN = 1000  # objects are random, so the first ones are a fair sample
_LANE_OF = {"float": 0, "stationary": 1, "sink": 2}


def render(findings: Findings) -> str:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=_visible,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["number"] = format
    templates.globals.update(Axis=Axis, models=models)
    style, script = _read("report.css"), _read("tank.js")
    facts, drawn = findings.provenance, findings.trials.head(MOST_DRAWN)
    return templates.get_template("report.html").render(
        findings=findings,
        facts=facts,
        drawn=drawn.assign(kind=drawn["outcome"].where(drawn["outcome"].isin(OUTCOMES), "other")),
        tank=_tank(findings, drawn),
        repeat=repeat(facts),
        style=Markup(style),
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _tank(findings: Findings, drawn: pd.DataFrame) -> dict[str, Any]:
    """The tank in PAGI guy's own frame, with a lane for each outcome that occurred."""
    start_y = dict(zip(drawn["trial"], drawn["start_y"], strict=True))
    rises = read_rises(findings.recording, start_y)
    lanes: dict[str, list[dict[str, Any]]] = {outcome: [] for outcome in _LANE_OF}
    for trial in drawn.to_dict("records"):
        if trial["outcome"] in lanes and trial["trial"] in rises:
            side = round(abs(trial["area"]) ** 0.5, 4)
            x, y = Tank(0, 0).start(_LANE_OF[trial["outcome"]], side)
            swim = {"x": x, "y": y, "side": side, "rises": rises[trial["trial"]]}
            lanes[trial["outcome"]].append({"trial": trial, **swim})
    return {
        "parts": PARTS,
        "lanes": {outcome: swims for outcome, swims in lanes.items() if swims},
        "seconds": drawn["seconds"].max(),
        "step": STEP,
        "pixels": PIXELS_PER_UNIT,
        "parts_of_a_unit": PARTS_OF_A_UNIT,
    }


def _read(name: str) -> str:
    """As text, so that any CRLF becomes LF: that is how a browser hashes a script."""
    return (resources.files(__package__) / "templates" / name).read_text(encoding="utf-8")


def _visible(value: object) -> object:
    """Spell out what could reorder the text about it, or could not be encoded."""
    return printable(value) if type(value) is str else value
