"""Measuring a model or a method on the court's decisions."""

from io import BytesIO
from typing import Any

from django.http import FileResponse
from django.shortcuts import get_object_or_404
from rest_framework.fields import (
    BooleanField,
    CharField,
    ChoiceField,
    DateField,
    DateTimeField,
    DictField,
    FloatField,
    IntegerField,
    JSONField,
)

from classifier.evaluation.plan import MOST_FOLDS, Level
from classifier.tabular.source import Format
from classifier.tabular.writing import CONTENT_TYPES
from webapp.api import paging
from webapp.api.access import Caller
from webapp.api.fields import Code, Id, OrNull, Shape
from webapp.api.petition_shapes import PetitionSummary, Seen
from webapp.api.rates import Kind
from webapp.api.routing import admin_call, reviewer_call
from webapp.evaluation import confusion, documents, selectors, services
from webapp.evaluation.models import Evaluation, Method
from webapp.subjects.table import current_table
from webapp.training.models import Model

BY_SUBJECT = ("subjects", "terms")


class Measuring(Shape):
    method = ChoiceField(Method.values, default=Method.MODEL.value)
    model = Id(help_text="For the method `model`. Left out, the one in use.")
    guide = BooleanField(default=False, help_text="Measure the subject guide alone instead.")
    folds = IntegerField(required=False, min_value=2, max_value=MOST_FOLDS)
    since = DateField(required=False, help_text="For the method `date`: test on those decided from then on.")
    curves = BooleanField(default=False, help_text="Add the learning and validation curves.")


class EvaluationSummary(Shape):
    id = IntegerField()
    method = ChoiceField(Method.values)
    model = IntegerField(source="model_id", allow_null=True)
    state = ChoiceField(Evaluation.State.values)
    error = OrNull()
    overall = DictField(help_text="Its headline figures. Empty until it is finished.")
    created_at = DateTimeField()


class EvaluationDetail(EvaluationSummary):
    progress = DictField(help_text="While it runs: its `stage`, `step` and `steps`.")
    results = DictField(help_text="As `triagem evaluate --json` prints them, but for those by subject.")

    def to_representation(self, instance: Evaluation) -> dict[str, Any]:
        results = {name: part for name, part in instance.results.items() if name not in BY_SUBJECT}
        return super().to_representation(instance) | {"results": results}


class AtLevel(Shape):
    level = ChoiceField(list(map(str, Level)), default=Level.LEAF.value, help_text="A cut of the table.")


class Narrowing(AtLevel, paging.InOrder):
    root_given = BooleanField(default=False, help_text="As ranked when the area of law is known.")
    order = ChoiceField(list(selectors.ORDERS), default="cases")
    q = CharField(source="words", default="", allow_blank=True, max_length=100)


class Estimate(Shape):
    """With the ends of its 95% interval."""

    value = FloatField()
    low = FloatField()
    high = FloatField()


class SubjectScores(Shape):
    code = CharField()
    cases = IntegerField()
    suggested = IntegerField()
    right = IntegerField()
    precision = Estimate(allow_null=True)
    recall = Estimate(allow_null=True)
    f1 = Estimate(allow_null=True)
    terms = JSONField(allow_null=True, help_text="The terms that weigh most for it, at the level `leaf`.")


class Confusing(AtLevel, paging.InOrder):
    within = Code(default="", allow_blank=True, help_text="Only the cases recorded at or below this subject.")


class Confusion(Shape):
    recorded = CharField()
    suggested = OrNull()
    cases = IntegerField()
    share = FloatField(help_text="Of the recorded subject's cases.")


class Cell(AtLevel, paging.Newest):
    recorded = Code()
    suggested = Code(default="", allow_blank=True)


class Reporting(Shape):
    type = ChoiceField(documents.EXTENSIONS, default="html", source="extension")
    table = CharField(source="sheet", default="", allow_blank=True, help_text="Which one, for a CSV.")


class CardChoice(Shape):
    model = Id(help_text="Left out, the subject guide's card.")


@reviewer_call("GET evaluations/", takes=paging.Newest, gives=paging.page_of(EvaluationSummary))
def evaluation_list(request: Caller, **wanted: int) -> paging.Page:
    """List the evaluations, newest first."""
    return paging.newest(request, selectors.evaluations(), **wanted)


@admin_call(
    "POST evaluations/",
    takes=Measuring,
    example={"method": "model"},
    gives=EvaluationSummary,
    statuses=[202],
    rate=Kind.COSTLY,
)
def evaluation_request(request: Caller, *, model: int | None = None, **fields: Any) -> Evaluation:
    """Start an evaluation."""
    return services.request_evaluation(user=request.user, model=_model(model), **fields)


@reviewer_call("GET evaluations/<int:pk>/", gives=EvaluationDetail)
def evaluation_detail(request: Caller, pk: int) -> Evaluation:
    """Follow an evaluation, and get its figures."""
    return get_object_or_404(Evaluation.objects.defer("cells"), pk=pk)


@admin_call("POST evaluations/<int:pk>/cancel/")
def evaluation_cancel(request: Caller, pk: int) -> None:
    """Cancel an unfinished evaluation, which removes it."""
    services.cancel(get_object_or_404(selectors.evaluations(), pk=pk))


@reviewer_call("GET evaluations/<int:pk>/subjects/", takes=Narrowing, gives=paging.page_of(SubjectScores))
def evaluation_subjects(request: Caller, pk: int, *, page_size: int, offset: int, **by: Any) -> paging.Page:
    """List its figures for each subject."""
    evaluation = selectors.detailed(pk)
    terms = evaluation.results["terms"] if by["level"] == Level.LEAF else {}
    rows = [
        row | {"terms": terms.get(row["code"])}
        for row in selectors.subjects(evaluation, current_table(), **by)
    ]
    return paging.in_order(request, rows, page_size=page_size, offset=offset)


@reviewer_call("GET evaluations/<int:pk>/confusion/", takes=Confusing, gives=paging.page_of(Confusion))
def evaluation_confusion(request: Caller, pk: int, *, level: str, within: str, **wanted: int) -> paging.Page:
    """List the cells of its confusion matrix, the fullest first."""
    pairs = confusion.pairs(selectors.detailed(pk), level, current_table().subjects, within=within)
    return paging.in_order(request, pairs, **wanted)


@reviewer_call("GET evaluations/<int:pk>/petitions/", takes=Cell, gives=paging.page_of(PetitionSummary))
def evaluation_cell(
    request: Caller, pk: int, *, page_size: int, before: int | None = None, **cell: str
) -> paging.Page:
    """List the petitions of one cell that the caller may see."""
    _cases, petitions = confusion.petitions_in(selectors.detailed(pk), user=request.user, **cell)
    table = current_table()
    page = paging.newest(request, petitions.select_related("prediction"), page_size=page_size, before=before)
    return {"next": page["next"], "results": [Seen(one, request.user, table) for one in page["results"]]}


@reviewer_call(
    "GET evaluations/<int:pk>/report/",
    takes=Reporting,
    downloads=["text/html", CONTENT_TYPES[Format.XLSX], "text/csv"],
)
def evaluation_report(request: Caller, pk: int, **wanted: str) -> FileResponse:
    """Download its report."""
    return _download(documents.report(selectors.finished(pk), **wanted))


@reviewer_call("GET evaluations/card/", takes=CardChoice, downloads=["text/html"])
def evaluation_card(request: Caller, *, model: int | None = None) -> FileResponse:
    """Download a model's description, in Portuguese, for the court to file."""
    return _download(documents.model_card(_model(model)))


def _download(file: documents.Document) -> FileResponse:
    return FileResponse(
        BytesIO(file.content), as_attachment=True, filename=file.name, content_type=file.content_type
    )


def _model(key: int | None) -> Model | None:
    return None if key is None else get_object_or_404(Model, pk=key)
