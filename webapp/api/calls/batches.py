"""Bulk uploads, and imports of a court's history."""

from dataclasses import asdict
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.http import StreamingHttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from rest_framework.fields import (
    BooleanField,
    CharField,
    ChoiceField,
    DateTimeField,
    DictField,
    FileField,
    IntegerField,
    ListField,
)

from classifier.history.columns import Field
from webapp.api import idempotency, paging
from webapp.api.access import Caller
from webapp.api.fields import Shape, Strings, UnitByName
from webapp.api.models import Receipt
from webapp.api.rates import Kind
from webapp.api.routing import Answer, admin_call
from webapp.batches import reports, services
from webapp.batches.models import Batch, Stage
from webapp.batches.progress import progress_of
from webapp.downloads import table_download
from webapp.errors import Refused
from webapp.petitions.facts import displayable
from webapp.petitions.models import State

MOST_LISTED = 100


class BatchListing(paging.Newest):
    page_size = IntegerField(default=paging.MOST_PER_PAGE, min_value=1)


class Files(Shape):
    file = ListField(
        child=FileField(allow_empty_file=True), default=list, help_text="Petitions, ZIPs of them, and tables."
    )
    more = BooleanField(default=False, help_text="Further files will follow, so do not start yet.")


class NewBatch(Files):
    name = CharField(default="", allow_blank=True)
    unit = UnitByName()
    sealed = BooleanField(default=False)
    check_columns = BooleanField(
        default=False, help_text="Its tables wait for their columns to be confirmed."
    )


class Columns(Shape):
    columns = DictField(
        child=DictField(child=CharField(allow_blank=True)),
        default=dict,
        help_text=f"By table id, the heading of each of: {', '.join(Field)}. Left out, it is guessed.",
    )


class BatchSummary(Shape):
    id = IntegerField()
    name = CharField()
    stage = ChoiceField(Stage.values)
    created_at = DateTimeField()


class Failure(Shape):
    id = IntegerField()
    name = CharField()
    error = CharField()


class Rejection(Shape):
    name = CharField(source="source")
    error = CharField(source="message")


class WaitingTable(Shape):
    id = IntegerField()
    name = CharField()
    headings = Strings()
    columns = DictField(child=CharField(), help_text="The guess.")


class BatchDetail(BatchSummary):
    working = BooleanField()
    states = DictField(child=IntegerField(), help_text="How many of its petitions are in each state.")
    duplicates = IntegerField()
    rejected = IntegerField()
    awaiting_ocr = IntegerField()
    remaining = IntegerField()
    total = IntegerField()
    seconds_left = IntegerField(allow_null=True)
    notes = DictField(child=DictField(child=IntegerField()), help_text="Under `ambiguous` and `bad_numbers`.")
    failures = Failure(many=True, help_text=f"The first {MOST_LISTED}. The list of petitions has them all.")
    rejections = Rejection(many=True, help_text=f"The first {MOST_LISTED}. `rejected/` has them all.")
    tables = WaitingTable(many=True, help_text="Those whose columns wait to be confirmed.")

    def to_representation(self, instance: Batch) -> dict[str, Any]:
        progress = progress_of(instance)
        tables = [
            {"id": item.pk, "name": item.name, "headings": found.headings, "columns": found.columns}
            for item, found in reports.previews(instance)
        ]
        more = {
            "total": progress.total,
            "working": progress.working,
            "failures": instance.petitions.filter(state=State.FAILED).order_by("pk")[:MOST_LISTED],
            "rejections": instance.rejections.defer("cells")[:MOST_LISTED],
            "tables": tables,
        }
        return super().to_representation(vars(instance) | asdict(progress) | more)


_UPLOAD = {"gives": BatchDetail, "rate": Kind.UPLOADS, "idempotent": True}


@admin_call("GET batches/", takes=BatchListing, gives=paging.page_of(BatchSummary))
def batch_list(request: Caller, **wanted: int) -> paging.Page:
    """List the batches, newest first."""
    return paging.newest(request, Batch.objects.defer("notes"), **wanted)


@admin_call("POST batches/", takes=NewBatch, statuses=[201], **_UPLOAD)
def batch_upload(request: Caller, *, file: list["UploadedFile[bytes]"], more: bool, **fields: Any) -> Answer:
    """Start a batch."""
    if not (file or more):
        raise Refused(_("Choose at least one file."))
    fields["name"] = fields["name"] or ", ".join(one.name or "" for one in file[:3])
    with idempotency.receipt_for(request, {"file": file, "more": more, **fields}) as receipt:
        if receipt.target:
            return _receive(_batch(receipt.target), file, more, receipt, 201)
        with transaction.atomic():
            batch = services.open_batch(sender=request.user, **fields)
            idempotency.note(receipt, batch.pk)
        return _receive(batch, file, more, receipt, 201)


@admin_call("GET batches/<int:pk>/", gives=BatchDetail)
def batch_detail(request: Caller, pk: int) -> Batch:
    """Follow a batch."""
    return _batch(pk)


@admin_call("POST batches/<int:pk>/files/", takes=Files, **_UPLOAD)
def batch_files(request: Caller, pk: int, *, file: list["UploadedFile[bytes]"], more: bool) -> Answer:
    """Add files to a batch whose last call said `more`."""
    with idempotency.receipt_for(request, {"file": file, "more": more}) as receipt:
        return _receive(_batch(pk), file, more, receipt, 200)


@admin_call(
    "POST batches/<int:pk>/columns/",
    takes=Columns,
    example={"columns": {"1": {"text": "Peça"}}},
    gives=BatchDetail,
)
def batch_columns(request: Caller, pk: int, *, columns: dict[str, dict[str, str]]) -> Batch:
    """Confirm or correct its tables' columns."""
    batch = _batch(pk)
    try:
        chosen = {int(key): {Field(name): to for name, to in named.items()} for key, named in columns.items()}
    except ValueError as error:
        raise Refused(_("Give the columns by table id and field: %s.") % ", ".join(Field)) from error
    services.confirm_columns(batch=batch, columns=chosen)
    return batch


@admin_call("POST batches/<int:pk>/cancel/", gives=BatchDetail)
def batch_cancel(request: Caller, pk: int) -> Batch:
    """Stop what is yet to be done."""
    services.cancel(user=request.user, batch=(batch := _batch(pk)))
    return batch


@admin_call("POST batches/<int:pk>/retry/", gives=BatchDetail)
def batch_retry(request: Caller, pk: int) -> Batch:
    """Queue again what failed or was cancelled."""
    services.retry(batch=(batch := _batch(pk)))
    return batch


@admin_call("POST batches/<int:pk>/withdraw/", gives=BatchDetail)
def batch_withdraw(request: Caller, pk: int) -> Batch:
    """Take out what it brought in."""
    services.withdraw(user=request.user, batch=(batch := _batch(pk)))
    return batch


@admin_call("GET batches/<int:pk>/rejected/", downloads=["text/csv"])
def batch_rejected(request: Caller, pk: int) -> StreamingHttpResponse:
    """Download its rejected rows, each with the reason."""
    return table_download(reports.rejected_rows(user=request.user, batch=_batch(pk)), f"rejected-{pk}", "csv")


def _batch(pk: int) -> Batch:
    return get_object_or_404(Batch, pk=pk)


def _is_in(batch: Batch, file: "UploadedFile[bytes]") -> bool:
    return batch.items.filter(digest=idempotency.digest_of(file), name=displayable(file.name or "")).exists()


def _receive(
    batch: Batch, files: list["UploadedFile[bytes]"], more: bool, receipt: Receipt, status: int
) -> Answer:
    """A repeat of a request that was cut short takes up where that one stopped."""
    if receipt.status:
        return Answer(batch, status, idempotency.REPLAYED)
    if receipt.key:
        files = [file for file in files if not _is_in(batch, file)]
    for file in files:
        services.add_file(batch=batch, file=file, name=file.name or "")
    with transaction.atomic():
        if not more:
            services.start(batch=batch)
        idempotency.note(receipt, batch.pk, status)
    return Answer(batch, status)
