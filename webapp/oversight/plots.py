"""The dashboard's figures as charts."""

from bisect import bisect_right
from collections import defaultdict
from datetime import date

from django.utils.translation import gettext as _

from webapp.charts import Axis, Chart, Series, chart, shares
from webapp.oversight.figures import Dashboard

_FEWEST_IN_A_BAND = 10


def plots(board: Dashboard) -> dict[str, Chart | None]:
    def series(name: str, figure: str, *, bars: bool = False) -> Series:
        return Series(name, [(step.start, getattr(step, figure)) for step in board.steps], bars)

    def with_models(title: str, *lines: Series) -> Chart | None:
        return chart(title, lines, y=shares(), events=changes, events_name=_("Model changed"))

    changes, counts = _model_changes(board), Axis(whole=True)
    bands = [
        (band.stated, band.observed) for band in board.reliability if band.decisions >= _FEWEST_IN_A_BAND
    ]
    return {
        "backlog": chart(_("Backlog"), [series(_("Waiting for a decision"), "backlog")], y=counts),
        "throughput": chart(
            _("Throughput"),
            [series(_("Petitions decided"), "decided", bars=True), series(_("Arrived"), "arrived")],
            y=counts,
        ),
        "acceptance": with_models(
            _("Suggestions accepted"),
            series(_("First suggestion"), "first"),
            series(_("One of the first three"), "top_three"),
        ),
        "time": chart(_("Time per petition"), [series(_("Median, in seconds"), "median_seconds")]),
        "confidence": with_models(
            _("Stated and observed confidence"),
            series(_("Observed"), "first"),
            series(_("Stated"), "confidence"),
        ),
        "reliability": chart(
            _("Acceptance at each confidence"),
            [Series(_("Observed"), bands)],
            x=shares(_("Stated confidence")),
            y=shares(),
            diagonal=_("As stated"),
        ),
        "corrected": chart(
            _("Declared subject corrected"), [series(_("Corrected"), "corrected")], y=shares()
        ),
    }


def _model_changes(board: Dashboard) -> list[tuple[date, str]]:
    """One mark for each step in which the model changed."""
    starts = [step.start for step in board.steps]
    changes: defaultdict[date, list[str]] = defaultdict(list)
    for change in board.model_changes:
        name = f"{_('Model')} {change.detail}" if change.detail else _("The guide")
        changes[starts[bisect_right(starts, change.at.date()) - 1]].append(f"{name} ({change.at:%d/%m})")
    return [
        (start, ", ".join(names if len(names) < 4 else [names[0], "…", names[-1]]))
        for start, names in changes.items()
    ]
