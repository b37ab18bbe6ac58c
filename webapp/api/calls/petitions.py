"""Uploading, finding and changing petitions."""

from typing import Any

from django.db import transaction
from django.http import FileResponse
from rest_framework.fields import BooleanField, CharField, ChoiceField, FileField, IntegerField

from webapp.api import idempotency, paging
from webapp.api.access import Caller
from webapp.api.fields import Code, Id, Shape, UnitByName
from webapp.api.petition_shapes import PetitionDetail, PetitionSummary, Seen, seen
from webapp.api.rates import Kind
from webapp.api.routing import Answer, call
from webapp.audit.models import Action
from webapp.audit.trail import record
from webapp.petitions import changes, intake, search
from webapp.petitions.downloads import original_download
from webapp.petitions.listing import matching
from webapp.petitions.models import Petition, State
from webapp.petitions.selectors import petition_for
from webapp.subjects.table import current_table


class Listing(paging.Newest):
    q = CharField(
        default="", allow_blank=True, max_length=500, help_text="Words of the name or text, or a case number."
    )
    state = ChoiceField(State.values, required=False, allow_blank=True)
    unit = Id()
    batch = Id()
    area = Code(required=False, help_text="The code of a root of the table.")
    sealed = BooleanField(default=False, help_text="Only sealed cases.")
    mine = BooleanField(default=False, help_text="Only the caller's uploads.")


class CaseNumber(CharField):
    example = "0001234-37.2025.8.26.0100"


class Upload(Shape):
    file = FileField(allow_empty_file=True)
    case_number = CaseNumber(required=False, allow_blank=True, source="number")
    unit = UnitByName()
    sealed = BooleanField(default=False)


class Flag(BooleanField):
    also = [{"type": "integer", "enum": [0, 1]}, {"type": "string", "enum": ["true", "false"]}]


class PetitionChange(Shape):
    case_number = CaseNumber(required=False, allow_blank=True)
    sealed = Flag(required=False, allow_null=True, help_text="Only a cleared reviewer may unseal.")


class PetitionText(Shape):
    id = IntegerField(source="pk")
    text = CharField(source="content.text")


@call("GET petitions/", takes=Listing, gives=paging.page_of(PetitionSummary))
def petition_list(
    request: Caller, *, q: str, page_size: int, before: int | None = None, **filters: Any
) -> paging.Page:
    """List or search petitions.

    Newest first, each with three subjects."""
    table = current_table()
    petitions = matching(request.user, table, filters).select_related("prediction")
    found = search.page_of(petitions, query=q, before=before, size=page_size)
    results = [Seen(petition, request.user, table) for petition in found.petitions]
    return paging.page(request, results, "before", found.next_before)


@call(
    "POST petitions/",
    takes=Upload,
    gives=PetitionDetail,
    statuses=(201, 200),
    rate=Kind.UPLOADS,
    idempotent=True,
)
def petition_upload(request: Caller, **fields: Any) -> Answer:
    """Upload a petition.

    A duplicate gets 200 with the earlier petition. Ask for the petition until its `state` is `ready`."""
    with idempotency.receipt_for(request, fields) as receipt:
        if receipt.target and receipt.status:
            earlier = petition_for(request.user, receipt.target)
            return Answer(seen(earlier, request.user), receipt.status, idempotency.REPLAYED)
        petition, created = intake.upload(user=request.user, name=fields["file"].name, **fields)
        idempotency.note(receipt, petition.pk, status := 201 if created else 200)
    return Answer(seen(petition, request.user), status)


@call("GET petitions/<int:pk>/", gives=PetitionDetail)
def petition_detail(request: Caller, pk: int) -> Seen:
    """Get a petition, with its ranked subjects."""
    return seen(petition_for(request.user, pk), request.user)


@call("PATCH petitions/<int:pk>/", takes=PetitionChange, gives=PetitionDetail)
@transaction.atomic
def petition_change(
    request: Caller, pk: int, *, case_number: str | None = None, sealed: bool | None = None
) -> Seen:
    """Change its case number, or seal it."""
    user, petition = request.user, petition_for(request.user, pk)
    if case_number is not None:
        petition = changes.renumber(user=user, petition=petition, number=case_number)
    if sealed is not None:
        petition = changes.mark_sealed(user=user, petition=petition, sealed=sealed)
    return seen(petition, user)


@call("DELETE petitions/<int:pk>/")
def petition_delete(request: Caller, pk: int) -> None:
    """Erase a petition.

    One's own while it is undecided, or any, for an administrator."""
    changes.delete(user=request.user, petition=petition_for(request.user, pk))


@call("GET petitions/<int:pk>/text/", gives=PetitionText)
def petition_text(request: Caller, pk: int) -> Petition:
    """Get its text, without covers or stamps."""
    petition = petition_for(request.user, pk)
    record(request.user, Action.SAW, petition=petition.pk)
    return petition


@call("GET petitions/<int:pk>/original/", downloads=["*/*"])
def petition_original(request: Caller, pk: int) -> FileResponse:
    """Download the file as it was sent."""
    return original_download(request.user, petition_for(request.user, pk), inline=False)


@call("POST petitions/<int:pk>/retry/")
def petition_retry(request: Caller, pk: int) -> None:
    """Queue a failed petition again."""
    changes.retry(Petition.objects.filter(pk=petition_for(request.user, pk).pk))


@call("POST petitions/samples/", rate=Kind.UPLOADS)
def petition_samples(request: Caller) -> None:
    """Upload a few fictitious, model-written petitions."""
    intake.upload_samples(user=request.user)
