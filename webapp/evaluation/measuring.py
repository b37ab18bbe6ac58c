"""Gives the classifier the court's cases and models, for the method that an evaluation asks for."""

from datetime import date
from functools import partial

from django.conf import settings
from django.utils import timezone

from classifier.evaluation import methods
from classifier.evaluation.bench import Bench, Stored
from classifier.evaluation.methods import Findings
from classifier.evaluation.plan import Report
from webapp.accounts.models import Court
from webapp.evaluation.models import Evaluation, Method
from webapp.subjects.table import current_table
from webapp.training import data
from webapp.training.models import Model, in_use
from webapp.training.serving import encoder_of


def measure(evaluation: Evaluation, report: Report) -> Findings:
    court, table, curves = Court.current(), current_table(), evaluation.curves
    examples = partial(data.examples, court, table)
    bench = Bench(examples, table.subjects, cache=settings.HOME / "cache", report=report)
    encoders: list[Model] = []
    match evaluation.method:
        case Method.HOLD_OUT:
            findings = methods.hold_out(bench, evaluation.folds, with_curves=curves)
        case Method.CROSS_VALIDATION:
            findings = methods.cross_validation(bench, evaluation.folds, with_curves=curves)
        case Method.DATE:
            findings = methods.split_by_date(bench, _days(court), evaluation.since, with_curves=curves)
        case _:
            sparse, encoders = _as_served(evaluation.model)
            stored = Stored(sparse.path if sparse else None, list(map(encoder_of, encoders)))
            if evaluation.is_comparison:
                from classifier.evaluation.comparison import compare  # scikit-learn is slow to import.

                findings = Findings(compare(bench, stored), {})
            else:
                findings = methods.stored_model(bench, stored, with_curves=curves)
    findings.results.update(encoders=[model.encoder for model in encoders], table_version=table.version)
    findings.results["counts"]["sealed_left_out"] = data.sealed_left_out(court)
    return findings


def _as_served(model: Model | None) -> tuple[Model | None, list[Model]]:
    """The models that give the sparse part and the encoders. The one in use has the narrower ones' too."""
    active = Model.objects.filter(active=True).first()
    if model == active:
        return active, list(in_use().exclude(encoder=""))
    if model and model.encoder:
        return model if model.court_wide else active, [model]
    return model, []


def _days(court: Court) -> dict[str, date]:
    rows = data.usable(court).values_list("pk", "decision__decided_on", "decision__created_at")
    return {
        str(key): given or timezone.localdate(recorded)
        for page in data.pages(rows, "pk")
        for key, given, recorded in page
    }
