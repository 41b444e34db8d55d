"""Say where a recording's data came from."""

from collections.abc import Mapping
from typing import Any

WORLDS = {
    "sim": "pagiclient's simulator, which only approximates PAGI World's physics",
    "live": "a live PAGI World",
    "replay": "a world that is not named",
}
LABELS = {"sim": "Simulated data", "live": "Live data", "replay": "Data of unknown origin"}


def label(provenance: Mapping[str, Any]) -> str:
    """What kind of data this is, in a few words."""
    kind = LABELS[provenance["origin"]]
    return f"{kind}, replayed" if "replay" in provenance["source"] else kind


def sentences(provenance: Mapping[str, Any], finished: int) -> list[str]:
    source, planned = provenance["source"], provenance["trials"]
    replayed = "a replay of data from " if "replay" in source else ""
    said = [
        f"The data came from {replayed}{WORLDS[provenance['origin']]}. "
        "PAGI World is a two-dimensional virtual world, and PAGI guy is the figure who lives in "
        f"it. The task's random choices follow from one number, the seed {provenance['seed']}."
    ]
    if provenance["segments"] > 1:
        said.append(f"The run was resumed, and has {provenance['segments']:,} parts.")
    if finished < planned:
        said.append(f"It is unfinished, with {finished:,} of its {planned:,} trials.")
    return said
