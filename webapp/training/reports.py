"""Why the gate passed or refused a model, as people are shown it."""

from typing import Any

from django.utils.translation import gettext_lazy as _

from webapp.accounts.models import BRANCHES
from webapp.training import exclusions
from webapp.training.models import Run

GROUPS = {
    "earlier": _("Those that judged the previous model"),
    "recent": _("Recent ones"),
    "earlier_repeats": _("Repetitive ones that judged the previous model"),
    "recent_repeats": _("Recent repetitive ones"),
    "all": _("All together"),
}
FAILURES = {"": _("Passed"), "worse": _("Clearly worse"), "random_labels": _("Little better than chance")}


def checks(run: Run) -> list[dict[str, Any]]:
    return [
        check
        | {
            "name": " · ".join(
                str(part) for part in (GROUPS[check["group"]], dict(BRANCHES).get(check["branch"])) if part
            ),
            "result": str(FAILURES[check["failure"]]),
        }
        for check in run.report.get("checks", [])
    ]


def sources(run: Run) -> list[dict[str, Any]]:
    """Who gave the recent cases their subjects, the likeliest cause of a refusal first."""
    excluded = exclusions.excluded()
    return [
        row | {"name": exclusions.name_of(source), "excluded": source in excluded}
        for row in run.report.get("sources", [])
        if (source := exclusions.source_of(row["source"]))
    ]
