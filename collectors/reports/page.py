"""Put sections together as one page that needs no network."""

from collections.abc import Callable, Sequence

from collectors.playback.player import Player
from collectors.reports.column_summaries import summarise
from collectors.reports.findings import Findings
from collectors.reports.layout import Block, lay_out, template
from collectors.reports.parts import Definition, Part, TrialPlayer
from collectors.reports.repeat import repeat
from collectors.reports.section import Section
from collectors.reports.words import counted


def sections_page(
    title: str,
    sections: Sequence[Section],
    *,
    kicker: str = "",
    tags: Sequence[str] = (),
    note: str = "",
) -> str:
    """A page of sections that belong to no single recording, and so have no player.

    Args:
        title: The page's heading.
        sections: Their findings are summarised at the top.
        kicker: A small line above the heading.
        tags: Short facts under the headline. The first says what kind of data this is.
        note: Where the data came from.
    """
    return template("page.html").render(
        title=title, sections=_laid_out(sections), kicker=kicker, tags=tags, note=note, player=None
    )


def report_page(findings: Findings, get_player: Callable[[], Player | None]) -> str:
    """One recording's report. The player is asked for last, since it may still be in the making."""
    facts, trials = findings.provenance, counted(len(findings.trials), "trial")
    return template("report.html").render(
        title=findings.title,
        sections=_laid_out(findings.sections),
        kicker=f"PAGI World · the {facts['task']} task",
        tags=[findings.label(), trials, facts["file"], str(facts["started"])[:10]],
        note=findings.where_from(),
        facts=facts,
        keeps_wall_time=findings.task.keeps_wall_time,
        summaries=summarise(findings.trials),
        repeat=repeat(facts, findings.task),
        player=get_player(),
    )


def _laid_out(sections: Sequence[Section]) -> list[tuple[Section, list[Block]]]:
    """The player and each definition stand only in the first section that has them."""
    shown: set[str | type] = set()

    def is_new(part: Part) -> bool:
        if not isinstance(part, Definition | TrialPlayer):
            return True
        if (key := part if isinstance(part, Definition) else TrialPlayer) in shown:
            return False
        shown.add(key)
        return True

    return [(s, lay_out(filter(is_new, s.parts), s.title)) for s in sections]
