"""Deciding petitions, one at a time or in groups, and exporting the decisions."""

from typing import Any

from django.http import StreamingHttpResponse
from rest_framework.fields import BooleanField, CharField, ChoiceField, FloatField, IntegerField, ListField

from classifier.tabular.writing import CONTENT_TYPES
from webapp.api import paging
from webapp.api.access import Caller
from webapp.api.fields import Code, Id, NamedSubject, OrNull, Shape
from webapp.api.petition_shapes import PetitionDetail, seen
from webapp.api.rates import Kind
from webapp.api.routing import Answer, admin_call, call
from webapp.audit.models import Action
from webapp.audit.trail import record_each
from webapp.downloads import FORMATS, table_download
from webapp.petitions.selectors import petition_for
from webapp.review import decisions, groups
from webapp.review.export import Contents, export
from webapp.subjects.labels import Label, label_or_404
from webapp.subjects.table import current_table


class Revised(Shape):
    revision = Id(
        help_text="The petition's, as the caller saw it. If it has changed since, the answer is 409."
    )


class Deciding(Revised):
    main = Code()
    complements = ListField(child=Code(), default=list)
    seconds = FloatField(required=False, min_value=0, max_value=10**9, help_text="How long the person took.")


class Escalating(Revised):
    text = CharField(default="", allow_blank=True, max_length=5000)


class Threshold(Shape):
    threshold = IntegerField(default=90, min_value=50, max_value=100, help_text="The least confidence, in %.")


class Grouping(Threshold, paging.InOrder):
    pass


class Precision(Shape):
    """How often such a first suggestion stood lately, when a person read the petition on its own."""

    right = IntegerField()
    total = IntegerField()


class Group(Shape):
    subject = NamedSubject()
    size = IntegerField()


class Member(Shape):
    id = IntegerField(source="petition.pk")
    name = CharField(source="petition.name")
    case_number = OrNull(source="petition.case_number")
    revision = IntegerField(source="petition.revision")
    confidence = FloatField(source="petition.confidence")
    excerpt = CharField()
    cover_agrees = BooleanField(help_text="False when the lawyer declared another subject.")


class Groups(paging.page_of(Group)):  # type: ignore[misc]
    precision = Precision()


class Members(paging.page_of(Member)):  # type: ignore[misc]
    precision = Precision()


class Ticked(Shape):
    id = Id(required=True)
    revision = Id(required=True)


class Confirming(Shape):
    petitions = ListField(child=Ticked(), max_length=groups.MOST_AT_ONCE)


class Confirmed(Shape):
    confirmed = IntegerField(help_text="Any that had changed meanwhile was left as it was.")


class Exporting(Shape):
    type = ChoiceField(list(FORMATS), default="jsonl", source="extension")
    contents = ChoiceField(Contents.values, default=Contents.DECISIONS.value)


@call(
    "POST petitions/<int:pk>/decision/",
    takes=Deciding,
    example={"main": "7779", "complements": []},
    gives=PetitionDetail,
    statuses=(201, 200),
)
def petition_decide(request: Caller, pk: int, **fields: Any) -> Answer:
    """Decide a petition.

    A repeat gets 200. A decision may replace the caller's own. To replace someone else's, a reviewer sends
    the current `revision`."""
    petition = petition_for(request.user, pk)
    decision, created = decisions.decide(user=request.user, petition=petition, **fields)
    if decision.petition.prediction_id == petition.prediction_id:
        decision.petition.prediction = petition.prediction  # Saves reading it again.
    return Answer(seen(decision.petition, request.user), 201 if created else 200)


@call("POST petitions/<int:pk>/close/", takes=Revised)
def petition_close(request: Caller, pk: int, **fields: Any) -> None:
    """Close what is not an initial petition."""
    decisions.close(user=request.user, petition=petition_for(request.user, pk), **fields)


@call("POST petitions/<int:pk>/reopen/", takes=Revised)
def petition_reopen(request: Caller, pk: int, **fields: Any) -> None:
    """Undo a decision, or a request for a reviewer.

    One's own, or for a reviewer anyone's."""
    decisions.reopen(user=request.user, petition=petition_for(request.user, pk), **fields)


@call("POST petitions/<int:pk>/escalate/", takes=Escalating)
def petition_escalate(request: Caller, pk: int, **fields: Any) -> None:
    """Ask for a reviewer."""
    decisions.escalate(user=request.user, petition=petition_for(request.user, pk), **fields)


@call("GET groups/", takes=Grouping, gives=Groups)
def group_list(request: Caller, *, threshold: int, **wanted: int) -> dict[str, Any]:
    """List the subjects that most confident petitions share."""
    table, largest = current_table(), groups.largest_groups(request.user, threshold)
    rows = [{"subject": Label(table, code), "size": size} for code, size in largest]
    precision = groups.measured_precision(request.user, threshold)
    return {**paging.in_order(request, rows, **wanted), "precision": precision}


@call("GET groups/<slug:code>/", takes=Grouping, gives=Members)
def group_members(request: Caller, code: str, *, threshold: int, **wanted: int) -> dict[str, Any]:
    """List a group's 50 most confident petitions."""
    members = groups.members(request.user, threshold, label_or_404(code).code)
    rows = [{"petition": one, "excerpt": excerpt, "cover_agrees": agrees} for one, excerpt, agrees in members]
    page = paging.in_order(request, rows, **wanted)
    record_each(request.user, Action.SAW, petitions=[row["petition"].pk for row in page["results"]])
    return {**page, "precision": groups.measured_precision(request.user, threshold, code)}


@call("POST groups/<slug:code>/confirm/", takes=Confirming, gives=Confirmed)
def group_confirm(request: Caller, code: str, *, petitions: list[dict[str, int]]) -> dict[str, int]:
    """Confirm the group's subject for these petitions."""
    revisions = {one["id"]: one["revision"] for one in petitions}
    code = label_or_404(code).code
    return {"confirmed": groups.confirm_together(user=request.user, code=code, revisions=revisions)}


@admin_call("GET export/", takes=Exporting, downloads=list(CONTENT_TYPES.values()), rate=Kind.COSTLY)
def export_decisions(request: Caller, *, extension: str, contents: Contents) -> StreamingHttpResponse:
    """Export the decisions.

    A row for each decided petition that is not in dispute, with DataJud's `assunto` and `nivelSigilo`."""
    rows = export(user=request.user, extension=extension, contents=contents)
    return table_download(rows, "decisions", extension)
