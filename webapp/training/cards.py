"""A model's card and a run's progress, as people are shown them."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from django.utils.translation import gettext_lazy as _

from webapp import charts
from webapp.filters import percent
from webapp.training.models import Model

STAGES = {
    "reading": _("Reading the cases"),
    "language": _("Learning the court's language"),
    "words": _("Learning the words"),
    "subjects": _("Learning the subjects"),
    "judging": _("Judging the encoder"),
}


class Curves(NamedTuple):
    loss: charts.Chart | None
    checks: Sequence[Mapping[str, float]]


def chart(progress: Mapping[str, Any]) -> Curves | None:
    """A stage's loss, on the training cases and on the held-out ones."""
    if not progress.get("losses"):
        return None
    checks = progress["checks"]
    series = [
        charts.Series(str(_("Loss on training cases")), progress["losses"]),
        charts.Series(str(_("Loss on held-out cases")), [(check["step"], check["loss"]) for check in checks]),
    ]
    steps = charts.Axis(str(_("Steps")), low=0, high=progress["steps"] or 1, whole=True)
    return Curves(charts.chart(str(STAGES[progress["stage"]]), series, steps), checks)


def score_rows(model: Model) -> list[tuple[str, Mapping[str, float]]]:
    """Rows of one table, all measured on the same cases."""
    if model.encoder:
        own, sparse, previous = map(model.card["encoder"]["scores"].get, ("combined", "sparse", "previous"))
    else:
        sparse, (own, previous) = None, model.compared
    rows = [(_("This model"), own), (_("The sparse engine alone"), sparse), (_("Previous model"), previous)]
    return [(str(name), scores) for name, scores in rows if scores]


def encoder_summary(model: Model) -> str:
    facts = model.card["encoder"]
    if not facts["blend"]:
        return str(
            _("The encoder did not clearly help on held-out cases, so the sparse engine serves alone.")
        )
    return _("First right on held-out cases: %(combined)s with the encoder, %(sparse)s without.") % {
        name: percent(facts["scores"][name]["top1"]) for name in ("combined", "sparse")
    }
