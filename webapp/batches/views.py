from django import forms
from django.http import HttpResponse, JsonResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from classifier.history.columns import Field
from webapp.accounts.access import SignedIn, admins_only
from webapp.accounts.models import Unit
from webapp.batches import reports, services
from webapp.batches.models import Batch
from webapp.batches.progress import progress_of
from webapp.downloads import table_download
from webapp.forms import Id, parsed
from webapp.jobs.heartbeats import attended
from webapp.jobs.queues import Queue
from webapp.limits import MAX_BULK_BYTES, too_large
from webapp.petitions.models import State

MOST_LISTED = 50
FIELDS = {
    Field.TEXT: _("The petition's text"),
    Field.FILE: _("File name"),
    Field.SUBJECT: _("Main subject"),
    Field.SUBJECT_NAME: _("Subject's name, as a check"),
    Field.COMPLEMENTS: _("Further subjects"),
    Field.NAMESAKES: _("Namesakes"),
    Field.ID: _("Identifier"),
    Field.CASE_NUMBER: _("Case number"),
    Field.UNIT: _("Unit"),
    Field.BRANCH: _("Branch"),
    Field.SEALED: _("Sealed"),
    Field.DECIDED_ON: _("Date of the decision"),
}


class NewBatch(forms.Form):
    name = forms.CharField()
    unit = Id()
    sealed = forms.BooleanField(required=False)


@admins_only
def batch_list(request: SignedIn) -> HttpResponse:
    context = {
        "batches": Batch.objects.select_related("sender")[:200],
        "units": list(Unit.objects.all()),
        "limit": MAX_BULK_BYTES,
        "too_large": too_large(MAX_BULK_BYTES),
    }
    return render(request, "batches/list.html", context)


@admins_only
@require_POST
def create(request: SignedIn) -> HttpResponse:
    fields = parsed(NewBatch, request.POST)
    fields["unit"] = get_object_or_404(Unit, pk=fields["unit"]) if fields["unit"] else None
    return JsonResponse(
        {"url": services.open_batch(sender=request.user, check_columns=True, **fields).get_absolute_url()}
    )


@admins_only
@require_POST
def add_files(request: SignedIn, pk: int) -> HttpResponse:
    """Browsers send a file's name without its folders, so the page sends each path beside it."""
    batch, paths = get_object_or_404(Batch, pk=pk), iter(request.POST.getlist("path"))
    for file in request.FILES.getlist("file"):
        services.add_file(batch=batch, file=file, name=next(paths, "") or file.name or "")
    return HttpResponse(status=204)


@admins_only
def detail(request: SignedIn, pk: int) -> HttpResponse:
    batch = get_object_or_404(Batch, pk=pk)
    progress = progress_of(batch)
    context = {
        "batch": batch,
        "progress": progress,
        "unattended": progress.working and not attended(Queue.READ, Queue.CLASSIFY),
        "failed": batch.petitions.filter(state=State.FAILED).order_by("pk")[:MOST_LISTED],
        "rejections": batch.rejections.defer("cells")[:MOST_LISTED],
        "ambiguous": sorted(batch.notes.get("ambiguous", {}).items(), key=lambda pair: -pair[1]),
        "bad_numbers": list(batch.notes.get("bad_numbers", {})),
        "tables": [
            {
                "item": item,
                "headings": found.headings,
                "rows": [
                    [row.cells.get(heading, "")[:200] for heading in found.headings] for row in found.rows
                ],
                "fields": [(field, title, found.columns.get(field)) for field, title in FIELDS.items()],
            }
            for item, found in reports.previews(batch)
        ],
    }
    return render(
        request, "batches/status.html" if "HX-Request" in request.headers else "batches/detail.html", context
    )


@admins_only
@require_POST
def columns(request: SignedIn, pk: int) -> HttpResponse:
    batch, chosen = get_object_or_404(Batch, pk=pk), {}
    for item, found in reports.previews(batch):
        picked = {field: heading for field in Field if (heading := request.POST.get(f"{item.pk}-{field}"))}
        # Left to its headings, a workbook may name its columns differently on each sheet.
        if picked != found.columns:
            chosen[item.pk] = picked
    services.confirm_columns(batch=batch, columns=chosen)
    return redirect(batch)


@admins_only
@require_POST
def act(request: SignedIn, pk: int) -> HttpResponse:
    batch = get_object_or_404(Batch, pk=pk)
    match request.POST.get("action"):
        case "start":
            services.start(batch=batch)
        case "cancel":
            services.cancel(user=request.user, batch=batch)
        case "retry":
            services.retry(batch=batch)
        case "withdraw":
            services.withdraw(user=request.user, batch=batch)
    return redirect(batch)


@admins_only
def rejected(request: SignedIn, pk: int) -> StreamingHttpResponse:
    rows = reports.rejected_rows(user=request.user, batch=get_object_or_404(Batch, pk=pk))
    return table_download(rows, _("rejected-%d") % pk, "csv")
