"""An evaluation's charts."""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from webapp.charts import Axis, Chart, Series, chart, share, shares
from webapp.evaluation.selectors import Row


class Panel(NamedTuple):
    chart: Chart
    explanation: str


def panels(results: dict[str, Any]) -> list[Panel]:
    drawn = (draw(results) for draw in (_reliability, _coverage, _top_k, _learning, _validation))
    return [Panel(figure, explanation) for figure, explanation in drawn if figure]


def _banded(name: str, rows: Sequence[Row], x: str, y: str) -> Series:
    points = [(row[x], row[y]["value"]) for row in rows]
    return Series(name, points, band=[(row[x], row[y]["low"], row[y]["high"]) for row in rows])


def _reliability(results: dict[str, Any]) -> tuple[Chart | None, str]:
    observed = _banded(_("First right"), results["reliability"], "confidence", "top1")
    title, across = _("Can its confidence be trusted?"), shares(_("Stated confidence"))
    return chart(title, [observed], across, shares(), diagonal=_("Right as often as stated")), _(
        "Reliability. Below the dashed line it is too sure of itself, and above it too modest."
    )


def _coverage(results: dict[str, Any]) -> tuple[Chart | None, str]:
    rows = results["coverage"]
    series = [
        Series(_("First right"), [(row["coverage"], row["precision"]) for row in rows]),
        Series(_("Lowest confidence taken"), [(row["coverage"], row["confidence"]) for row in rows]),
    ]
    across = shares(_("Share of the petitions, surest first"))
    return chart(_("How good are its surest suggestions?"), series, across, shares()), _(
        "Precision against coverage. It helps to choose the confidence from which to confirm in groups."
    )


def _top_k(results: dict[str, Any]) -> tuple[Chart | None, str]:
    line = partial(_banded, rows=results["top_k"], x="k")
    series = [line(_("By itself"), y="right"), line(_("With the area given"), y="right_given_root")]
    across = Axis(_("Suggestions read"), low=1, whole=True)
    return chart(_("How far down is the right subject?"), series, across, shares()), _(
        "Top-k: how often the right subject is among the first suggestions."
    )


def _learning(results: dict[str, Any]) -> tuple[Chart | None, str]:
    rows = results["learning"]
    series = [
        _banded(_("First right"), rows, "cases", "top1"),
        _banded(_("Right among three"), rows, "cases", "top3"),
        Series(_("First right, on cases it learned"), [(row["cases"], row["training_top1"]) for row in rows]),
    ]
    across = Axis(_("Cases trained on"), whole=True)
    return chart(_("Would more decisions help?"), series, across, shares()), _(
        "The learning curve of the sparse engine. If it still rises at the right, they would."
    )


def _validation(results: dict[str, Any]) -> tuple[Chart | None, str]:
    line = partial(_banded, rows=results["validation"], x="rare_bonus")
    series = [line(_("First right"), y="top1"), line(_("Macro-F1"), y="macro_f1")]
    across = Axis(_("Extra favour for rare subjects (0 is the engine's own)"))
    return chart(_("Does it weigh rare subjects well?"), series, across, Axis(show=share)), _(
        "The validation curve of the sparse engine. Macro-F1 counts a rare subject as much as a common one."
    )
