"""Which cues come together, and when."""

from typing import NamedTuple

A, B = "cue", "second_cue"  # their columns

Cues = tuple[str, ...]
KINDS: dict[Cues, str] = {(): "No cue", (A,): "A", (B,): "B", (A, B): "A and B"}
_INDEPENDENT: tuple[Cues, ...] = (A, B), (A,), (B,), ()
_A_ALONE: tuple[Cues, ...] = (A,), ()
_TOGETHER: tuple[Cues, ...] = (A, B), ()


class Design(NamedTuple):
    """Each phase lists its kinds of trial, which are equally likely."""

    phases: tuple[tuple[Cues, ...], ...]
    description: str

    @property
    def cues(self) -> Cues:
        return (A, B) if any(B in kind for kind in self.kinds) else (A,)

    @property
    def kinds(self) -> set[Cues]:
        return {kind for phase in self.phases for kind in phase}


DESIGNS = {
    "single": Design((_A_ALONE,), "There is one cue."),
    "blocking": Design((_A_ALONE, _TOGETHER), "First A comes alone, and then A and B together."),
    "backward": Design((_TOGETHER, _A_ALONE), "First A and B come together, and then A alone."),
    "overshadowing": Design((_TOGETHER,), "A and B always come together."),
    "independent": Design((_INDEPENDENT,), "A and B come independently of each other."),
}
