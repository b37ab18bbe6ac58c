"""A model's card and a run's progress, as people are shown them."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from django.utils.translation import gettext_lazy as _

from webapp.filters import percent
from webapp.training.models import Model

STAGES = {
    "reading": _("Reading the cases"),
    "language": _("Learning the court's language"),
    "words": _("Learning the words"),
    "subjects": _("Learning the subjects"),
    "judging": _("Judging the encoder"),
}
_WIDTH, _HEIGHT = 400, 140


class Chart(NamedTuple):
    """Lines are the `points` of an SVG polyline, in a box of 400 by 140."""

    title: str
    steps: int
    top: float
    training: str
    held_out: str
    checks: Sequence[Mapping[str, float]]


def chart(progress: Mapping[str, Any]) -> Chart | None:
    """A stage's loss, on the training cases and on the held-out ones."""
    training = progress.get("losses")
    if not training:
        return None
    held_out = [(check["step"], check["loss"]) for check in progress["checks"]]
    steps, top = progress["steps"] or 1, max(loss for _step, loss in [*training, *held_out]) or 1

    def line(points: Sequence[Sequence[float]]) -> str:
        return " ".join(
            f"{_WIDTH * step / steps:.1f},{_HEIGHT * (1 - loss / top):.1f}" for step, loss in points
        )

    return Chart(
        str(STAGES[progress["stage"]]), steps, top, line(training), line(held_out), progress["checks"]
    )


def score_rows(model: Model) -> list[tuple[str, Mapping[str, float]]]:
    """Rows of one table, all measured on the same cases."""
    own, previous = model.compared
    sparse = model.card["encoder"]["scores"].get("sparse") if model.encoder else None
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
