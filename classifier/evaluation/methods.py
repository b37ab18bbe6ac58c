"""The ways to evaluate: a stored model as it is served, or the sparse engine fitted anew on some parts."""

from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any, NamedTuple

from classifier.evaluation.bench import Bench, Stored, Trial
from classifier.evaluation.curves import curves
from classifier.evaluation.parts import Parts, by_date, newest_from, stratified
from classifier.evaluation.plan import MOST_SERVED, MOST_TESTED, NotMeasurable, Reason, Stage
from classifier.evaluation.summary import Cells, confusion, summarise
from classifier.evaluation.terms import heaviest_terms
from classifier.ranking.model import Model
from classifier.training.fit import Fitter
from classifier.training.metrics import scores

LEAST_TRAINING = 2


class Findings(NamedTuple):
    results: dict[str, Any]
    """Figures, subject codes and public wording. Nothing in it names a case."""
    cells: Cells


def stored_model(bench: Bench, stored: Stored, *, with_curves: bool = False) -> Findings:
    """Raises `UnreadableModel`. The guide alone has learned no case, so any will do to test it."""
    model = Model.load(stored.folder) if stored.folder else None
    testing = bench.cases[:MOST_SERVED] if stored.is_guide else bench.unseen_by(stored, model)
    trials = bench.served(testing, stored)
    counts = {
        "trained": len(model.arrays["case_labels"]) if model else 0,
        "repeats": 0 if stored.is_guide else len(bench.split.repeats),
    }
    usual = Parts(bench.split.training, bench.split.held_out)
    findings = _findings(bench, trials, model, counts, usual if with_curves else None)
    if stored.is_guide:
        findings.results["guide"] = findings.results["overall"]
    return findings


def hold_out(bench: Bench, folds: int, *, with_curves: bool = False) -> Findings:
    """Tests on one part in `folds` of each subject's cases."""
    return _fitted(bench, stratified(bench.cases, folds)[:1], with_curves)


def cross_validation(bench: Bench, folds: int, *, with_curves: bool = False) -> Findings:
    """Every case is tested once, and the figures are those of all folds together."""
    return _fitted(bench, stratified(bench.cases, folds), with_curves)


def split_by_date(
    bench: Bench, days: Mapping[str, date], since: date | None, *, with_curves: bool = False
) -> Findings:
    dated = [case for case in bench.cases if case.id in days]
    since = since or newest_from([days[case.id] for case in dated])
    parts = by_date(dated, days, since)
    findings = _fitted(bench, [parts], with_curves)
    findings.results["since"] = since.isoformat()
    findings.results["counts"]["repeats"] = len(dated) - len(parts.training) - len(parts.testing)
    return findings


def can_fit(parts: Parts) -> bool:
    return len(parts.training) >= LEAST_TRAINING and bool(parts.testing)


def _fitted(bench: Bench, folds: Sequence[Parts], with_curves: bool) -> Findings:
    if not all(map(can_fit, folds)):
        raise NotMeasurable(Reason.TOO_FEW_CASES)
    trials, rows = [], []
    for step, parts in enumerate(folds):
        bench.report(Stage.FITTING, step, len(folds))
        model = Fitter(parts.training, bench.guided).fit()
        tried = bench.trials(parts.testing[: MOST_TESTED // len(folds)], model)
        measured = {name: round(value, 4) for name, value in scores([one.answer for one in tried]).items()}
        rows.append({"fold": step + 1, "trained": len(parts.training), "cases": len(tried)} | measured)
        trials += tried
    counts = {"trained": sum(len(parts.training) for parts in folds) // len(folds), "repeats": 0}
    findings = _findings(bench, trials, model, counts, folds[0] if with_curves else None)
    findings.results["folds"] = rows if len(rows) > 1 else []
    return findings


def _findings(
    bench: Bench, trials: Sequence[Trial], model: Model | None, counts: dict[str, int], studied: Parts | None
) -> Findings:
    by_guide = bench.answers([trial.case for trial in trials], None)
    results = {
        "counts": counts
        | {
            "decided": len(bench.cases),
            "tested": len(trials),
            "subjects": len({trial.answer.accepted[0] for trial in trials}),
            "encoded": sum(trial.encoded for trial in trials),
            "left_out": dict(bench.split.left_out),
        },
        **summarise(trials, by_guide, bench.taxonomy),
        **(curves(bench, studied) if studied and can_fit(studied) else {"learning": [], "validation": []}),
        "folds": [],
        "terms": heaviest_terms(model, bench.taxonomy) if model else {},
    }
    return Findings(results, confusion(trials, bench.taxonomy))
