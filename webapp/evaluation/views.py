from typing import Any

from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.loader import render_to_string
from django.utils import translation
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_POST

from classifier.evaluation.plan import FOLDS, MOST_FOLDS, Level
from webapp.accounts.access import SignedIn, admins_only, reviewers_only
from webapp.accounts.models import Court
from webapp.evaluation import card, confusion, documents, selectors, services, sheets, wording
from webapp.evaluation.forms import Asking, Looking
from webapp.evaluation.models import Evaluation
from webapp.forms import parsed
from webapp.jobs.heartbeats import attended
from webapp.jobs.queues import Queue
from webapp.subjects.labels import Label
from webapp.subjects.table import current_table
from webapp.training import data
from webapp.training.models import Model, in_use

_PAGE = 50
_MISTAKES_ON_SUMMARY = 5
_MODELS_OFFERED = 30


@reviewers_only
def listing(request: SignedIn) -> HttpResponse:
    active = Model.objects.filter(active=True).defer("card").first()
    latest = selectors.latest_of(active)
    models = Model.objects.filter(discarded=False).defer("card").order_by("-pk")
    context = {
        "page": _page(request, selectors.evaluations()),
        "active": active,
        "latest": latest,
        "findings": wording.findings(latest)[:2] if latest else [],
        "caution": wording.caution(latest) if latest else "",
        "has_cases": data.usable(Court.current()).exists(),
        "models": dict.fromkeys([*in_use().defer("card"), *models[:_MODELS_OFFERED]]),
        "folds": FOLDS,
        "fold_choices": range(2, MOST_FOLDS + 1),
        "busy": services.unfinished().exists(),
    }
    return render(request, "evaluation/list.html", context)


@admins_only
@require_POST
def start(request: SignedIn) -> HttpResponse:
    asked = parsed(Asking, request.POST)
    key = asked.pop("model", None)
    model = get_object_or_404(Model, pk=key) if key else None
    return redirect(services.request_evaluation(user=request.user, model=model, guide=key == 0, **asked))


@admins_only
@require_POST
def cancel(request: SignedIn, key: int) -> HttpResponse:
    services.cancel(get_object_or_404(selectors.evaluations(), pk=key))
    return redirect("evaluation:list")


@reviewers_only
def detail(request: SignedIn, key: int) -> HttpResponse:
    evaluation = Evaluation.objects.filter(pk=key).first()
    if "HX-Request" in request.headers and not (evaluation and evaluation.under_way):
        return HttpResponse(headers={"HX-Refresh": "true"})
    if not evaluation:
        raise Http404
    if evaluation.state != Evaluation.State.FINISHED:
        unattended = evaluation.state == Evaluation.State.QUEUED and not attended(Queue.TRAIN)
        return render(
            request, "evaluation/waiting.html", {"evaluation": evaluation, "unattended": unattended}
        )
    context = documents.summary(evaluation)
    if not evaluation.is_comparison:
        pairs = confusion.pairs(evaluation, Level.LEAF, current_table().subjects)
        context["mistakes"] = confusion.mistakes(pairs)[:_MISTAKES_ON_SUMMARY]
    return _show(request, "detail", **context)


@reviewers_only
def scores(request: SignedIn, key: int) -> HttpResponse:
    evaluation, wanted = selectors.detailed(key), parsed(Looking, request.GET)
    groups = {
        by: selectors.scores(evaluation, by=by, level=wanted["level"], root_given=wanted["root_given"])
        for by in ("all", "branch", "root")
    }
    return _show(request, "scores", evaluation, groups=groups, **wanted)


@reviewers_only
def subjects(request: SignedIn, key: int) -> HttpResponse:
    evaluation, wanted = selectors.detailed(key), parsed(Looking, request.GET)
    narrowing = {name: wanted[name] for name in ("level", "root_given", "order")}
    rows = selectors.subjects(evaluation, current_table(), words=wanted["q"], **narrowing)
    terms = evaluation.results["terms"] if wanted["level"] == Level.LEAF else {}
    return _show(request, "subjects", evaluation, page=_page(request, rows), terms=terms, **wanted)


@reviewers_only
def subject(request: SignedIn, key: int, code: str) -> HttpResponse:
    evaluation, level = selectors.detailed(key), parsed(Looking, request.GET)["level"]
    label = _label(code)
    pairs = confusion.pairs(evaluation, level, label.table.subjects)
    rows = [row for row in evaluation.results["subjects"] if (row["code"], row["level"]) == (code, level)]
    context = {
        "rows": sorted(rows, key=lambda row: row["root_given"]),
        "given": [pair for pair in pairs if pair.recorded == code],
        "drawn": [pair for pair in confusion.mistakes(pairs) if pair.suggested == code],
        "terms": evaluation.results["terms"].get(code) if level == Level.LEAF else None,
    }
    return _show(request, "subject", evaluation, label=label, level=level, **context)


@reviewers_only
def confusions(request: SignedIn, key: int) -> HttpResponse:
    evaluation, wanted = selectors.detailed(key), parsed(Looking, request.GET)
    taxonomy, within = current_table().subjects, wanted["within"]
    label = _label(within) if within else None
    level = confusion.level_below(within, taxonomy) if within else Level.N1
    level = Level(wanted["level"]) if "level" in request.GET else level
    context = {
        "matrix": confusion.matrix(evaluation, level, taxonomy, within=within),
        "page": _page(
            request, confusion.mistakes(confusion.pairs(evaluation, level, taxonomy, within=within))
        ),
    }
    return _show(request, "confusion", evaluation, within=label, level=level, **context)


@reviewers_only
def cell(request: SignedIn, key: int) -> HttpResponse:
    evaluation, wanted = selectors.detailed(key), parsed(Looking, request.GET)
    place = {name: wanted[name] for name in ("level", "recorded", "suggested")}
    cases, petitions = confusion.petitions_in(evaluation, user=request.user, **place)
    if not cases:
        raise Http404
    return _show(request, "cell", evaluation, cases=cases, page=_page(request, petitions), **place)


@reviewers_only
def report(request: SignedIn, key: int, extension: str) -> HttpResponse:
    return _download(documents.report(selectors.finished(key), extension, request.GET.get("table", "")))


@reviewers_only
def model_card(request: SignedIn, key: int | None = None) -> HttpResponse:
    model = None if key is None else get_object_or_404(Model, pk=key)
    if "download" in request.GET:
        return _download(documents.model_card(model))
    with translation.override(card.LANGUAGE):
        facts = card.facts(model)
        body = render_to_string("evaluation/parts/card.html", facts)
    return render(request, "evaluation/card.html", facts | {"body": body})


def _label(code: str) -> Label:
    if code not in (table := current_table()).subjects:
        raise Http404
    return Label(table, code)


def _page(request: SignedIn, rows: Any) -> Any:
    return Paginator(rows, _PAGE).get_page(request.GET.get("page"))


def _show(request: SignedIn, tab: str, evaluation: Evaluation, **context: Any) -> HttpResponse:
    shared = {
        "tab": tab,
        "table": current_table(),
        "levels": wording.LEVELS,
        "tables": sheets.available(evaluation),
    }
    return render(request, f"evaluation/{tab}.html", {"evaluation": evaluation, **shared, **context})


def _download(document: documents.Document) -> HttpResponse:
    disposition = content_disposition_header(True, document.name)
    return HttpResponse(document.content, document.content_type, headers={"Content-Disposition": disposition})
