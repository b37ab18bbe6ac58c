"""The facts on a model's card. A court files it, so it is in Portuguese whatever the reader's language."""

from importlib.metadata import version
from typing import Any

from django.utils import timezone

from webapp.accounts.models import Court
from webapp.evaluation import selectors, wording
from webapp.subjects.table import current_table
from webapp.training.models import Model

LANGUAGE = "pt-br"
_WEAKEST = 8


def facts(model: Model | None) -> dict[str, Any]:
    """Call it with `LANGUAGE` active. Until the model is evaluated, its figures are those of its training."""
    table, evaluation = current_table(), selectors.latest_of(model)
    found = {
        "model": model,
        "in_use": model.in_use if model else not Model.objects.filter(active=True).exists(),
        "court": Court.current(),
        "table": table,
        "today": timezone.localdate(),
        "release": version("triagem"),
        "active_subjects": sum(subject.active for subject in table.subjects.values()),
        "evaluation": evaluation,
    }
    if not evaluation:
        return found
    subjects = selectors.subjects(evaluation, table, order="f1")
    return found | {
        "findings": wording.findings(evaluation),
        "caution": wording.caution(evaluation),
        "method": wording.method(evaluation),
        "groups": [(title, selectors.scores(evaluation, by=by)) for by, title in wording.GROUPINGS.items()],
        "weakest": [row for row in subjects if row["cases"] >= selectors.FEW_CASES][:_WEAKEST],
    }
