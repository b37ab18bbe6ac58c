"""An evaluation in plain words, the same on its page, in its report and on the command line."""

from collections.abc import Mapping
from datetime import date
from typing import Any

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from classifier.evaluation.plan import Level
from webapp.accounts.models import BRANCHES
from webapp.charts import number, share
from webapp.evaluation.models import Evaluation, Method
from webapp.subjects.table import Table

_ENOUGH = 100

LEVELS = {
    Level.N1: _("N1 (area)"),
    Level.N2: _("N2"),
    Level.N3: _("N3"),
    Level.LEAF: _("Exact subject"),
}
GROUPINGS = {"all": _("By level"), "branch": _("By branch"), "root": _("By area")}
SYSTEMS = {
    "in_use": _("Triagem: the model in use"),
    "engine": _("Triagem: trained for this comparison"),
    "guide": _("Triagem: the guide alone"),
    "naive_bayes_counts": _("Naive Bayes, on counts"),
    "naive_bayes_tfidf": _("Naive Bayes, on TF-IDF"),
    "neighbours_counts": _("Nearest neighbours, on counts"),
    "neighbours_tfidf": _("Nearest neighbours, on TF-IDF"),
    "boosting_counts": _("Gradient boosting, on counts"),
    "boosting_tfidf": _("Gradient boosting, on TF-IDF"),
    "lstm": _("LSTM neural network"),
}
_HOW = {
    Method.MODEL: _(
        "Cases tested: %(tested)s, none of which the model learned from. Cases it learned from: %(trained)s."
    ),
    Method.HOLD_OUT: _(
        "A model was trained anew, and tested on one part in %(folds)s of each subject's cases. "
        "Cases trained on: %(trained)s. Cases tested: %(tested)s."
    ),
    Method.CROSS_VALIDATION: _(
        "The cases were dealt into %(folds)s parts, and each was tested by a model trained anew on the "
        "others. Cases tested: %(tested)s."
    ),
    Method.DATE: _(
        "A model was trained anew on the cases decided before %(since)s, and tested on later ones. "
        "Cases trained on: %(trained)s. Cases tested: %(tested)s."
    ),
    Method.COMPARE: _(
        "Each method was trained on the same cases and tested on the same others. "
        "Cases trained on: %(trained)s. Cases tested: %(tested)s."
    ),
}


def group_name(row: Mapping[str, Any], table: Table) -> str:
    """What a row of scores is about."""
    if row["by"] == "branch":
        return str(dict(BRANCHES).get(row["group"], _("Branch not known")))
    return f"{row['group']} {table.subjects[row['group']].name}" if row["group"] else gettext("All cases")


def findings(evaluation: Evaluation) -> list[str]:
    """What a manager wants to know, most important first."""
    if evaluation.is_comparison:
        return _of_comparison(evaluation.results["systems"])
    overall, guide = evaluation.overall, evaluation.results["guide"]
    said = [
        gettext(
            "The first suggestion is right for %(top1)s of the petitions, and the right subject is among "
            "the first three for %(top3)s."
        )
        % _tops(overall)
    ]
    if evaluation.results["counts"]["trained"]:
        said.append(gettext("With no training, the guide alone gets %(top1)s and %(top3)s.") % _tops(guide))
    if 0.01 <= overall["coverage_at_90"] < 0.995:
        said.append(
            gettext("On the %s of the petitions that it is surest of, it is right nine times in ten or more.")
            % share(overall["coverage_at_90"])
        )
    said.append(
        gettext("The confidence that it states differs from how often it is right by %s points on average.")
        % number(round(100 * overall["calibration_error"], 1))
    )
    return said


def _tops(scores: Mapping[str, Any]) -> dict[str, str]:
    return {name: share(scores[name]["value"]) for name in ("top1", "top3")}


def _of_comparison(systems: list[dict[str, Any]]) -> list[str]:
    engine = next(row for row in systems if row["system"] == "engine")
    rival = next(row for row in systems if row["system"] not in ("in_use", "engine", "guide"))
    gap = rival["against_engine"]
    if gap["high"] < 0:
        verdict = gettext("Triagem's lead is more than chance would explain.")
    elif gap["low"] > 0:
        verdict = gettext("That method's lead is more than chance would explain.")
    else:
        verdict = gettext("On so many cases, chance could explain the difference.")
    both = gettext(
        "Triagem's first suggestion is right for %(ours)s of the petitions. The best of the other methods "
        "(%(name)s) gets %(theirs)s."
    )
    shares = {"ours": share(engine["top1"]["value"], 1), "theirs": share(rival["top1"]["value"], 1)}
    return [both % {"name": SYSTEMS[rival["system"]], **shares}, verdict]


def caution(evaluation: Evaluation) -> str:
    if evaluation.results["counts"]["tested"] >= _ENOUGH:
        return ""
    return gettext("Fewer than %d cases were tested, so these figures are only a rough guide.") % _ENOUGH


def method(evaluation: Evaluation) -> list[str]:
    """What was measured, and on what."""
    results, counts = evaluation.results, evaluation.results["counts"]
    facts = {name: number(counts[name]) for name in ("tested", "trained", "encoded")} | {
        "folds": len(results.get("folds") or []) or evaluation.folds,
        "since": f"{date.fromisoformat(results['since']):%d/%m/%Y}" if "since" in results else "",
        "names": ", ".join(results["encoders"]),
    }
    how = _HOW[Method(evaluation.method)]
    if evaluation.method == Method.MODEL and not counts["trained"]:
        how = _("The guide learns from no case, so any decided case can test it. Cases tested: %(tested)s.")
    said = [str(how) % facts]
    if results["encoders"]:
        encoders = gettext(
            "The model was measured with its encoders (%(names)s). Cases they ranked: %(encoded)s."
        )
        said.append(encoders % facts)
    elif counts["trained"]:
        said.append(gettext("The engine measured is the sparse one, with no encoder."))
    if counts.get("repeats"):
        said.append(
            gettext("Not tested, as they nearly repeat a training case: %s.") % number(counts["repeats"])
        )
    if counts["sealed_left_out"]:
        said.append(gettext("Sealed cases left out: %d") % counts["sealed_left_out"] + ".")
    said.append(gettext("“Right” means the subject that the court recorded, which may itself be mistaken."))
    return said
