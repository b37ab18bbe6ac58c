"""Bulk upload and export, for administrators."""

from dataclasses import asdict
from typing import Any

from django.http import StreamingHttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from rest_framework import status, viewsets
from rest_framework.decorators import action, api_view, permission_classes
from rest_framework.request import Request
from rest_framework.response import Response

from classifier.history.columns import Field
from webapp.api import serializers
from webapp.api.access import IsAdmin, caller
from webapp.batches import reports, services
from webapp.batches.models import Batch
from webapp.batches.progress import progress_of
from webapp.downloads import table_download
from webapp.errors import Refused
from webapp.petitions.models import State
from webapp.review.export import export

MOST_LISTED = 100


def _detail(batch: Batch, code: int = status.HTTP_200_OK) -> Response:
    progress = progress_of(batch)
    failed = batch.petitions.filter(state=State.FAILED)[:MOST_LISTED]
    rejections = batch.rejections.defer("cells")[:MOST_LISTED]
    body = {
        "id": batch.pk,
        "name": batch.name,
        **asdict(progress),
        "total": progress.total,
        "working": progress.working,
        "notes": batch.notes,
        "failures": [
            {"id": petition.pk, "name": petition.name, "error": petition.error} for petition in failed
        ],
        "rejections": [{"name": rejection.source, "error": rejection.message} for rejection in rejections],
        "tables": [
            {"id": item.pk, "name": item.name, "headings": found.headings, "columns": found.columns}
            for item, found in reports.previews(batch)
        ],
    }
    return Response(body, status=code)


def _receive(batch: Batch, fields: dict[str, Any]) -> None:
    for file in fields["file"]:
        services.add_file(batch=batch, file=file, name=file.name)
    if not fields["more"]:
        services.start(batch=batch)


class Batches(viewsets.ViewSet):
    permission_classes = [IsAdmin]
    lookup_value_regex = "[0-9]{1,18}"

    def list(self, request: Request) -> Response:
        return Response({"results": Batch.objects.values("id", "name", "stage", "created_at")[:1000]})

    def create(self, request: Request) -> Response:
        fields = serializers.NewBatch.parse(request.data)
        if not (fields["file"] or fields["more"]):
            raise Refused(_("Choose at least one file."))
        batch = services.open_batch(
            sender=caller(request),
            name=fields["name"] or ", ".join(file.name for file in fields["file"][:3]),
            unit=fields.get("unit"),
            sealed=fields["sealed"],
            check_columns=fields["check_columns"],
        )
        _receive(batch, fields)
        return _detail(batch, status.HTTP_201_CREATED)

    def retrieve(self, request: Request, pk: int) -> Response:
        return _detail(get_object_or_404(Batch, pk=pk))

    @action(detail=True, methods=["post"])
    def files(self, request: Request, pk: int) -> Response:
        _receive(batch := get_object_or_404(Batch, pk=pk), serializers.Files.parse(request.data))
        return _detail(batch)

    @action(detail=True, methods=["post"])
    def columns(self, request: Request, pk: int) -> Response:
        batch, chosen = get_object_or_404(Batch, pk=pk), serializers.Columns.parse(request.data)["columns"]
        try:
            columns = {
                int(item): {Field(name): to for name, to in fields.items()} for item, fields in chosen.items()
            }
        except ValueError as error:
            raise Refused(_("Give the columns by table id and field: %s.") % ", ".join(Field)) from error
        services.confirm_columns(batch=batch, columns=columns)
        return _detail(batch)

    @action(detail=True, methods=["post"])
    def cancel(self, request: Request, pk: int) -> Response:
        services.cancel(user=caller(request), batch=(batch := get_object_or_404(Batch, pk=pk)))
        return _detail(batch)

    @action(detail=True, methods=["post"])
    def retry(self, request: Request, pk: int) -> Response:
        services.retry(batch=(batch := get_object_or_404(Batch, pk=pk)))
        return _detail(batch)

    @action(detail=True, methods=["post"])
    def withdraw(self, request: Request, pk: int) -> Response:
        services.withdraw(user=caller(request), batch=(batch := get_object_or_404(Batch, pk=pk)))
        return _detail(batch)

    @action(detail=True)
    def rejected(self, request: Request, pk: int) -> StreamingHttpResponse:
        rows = reports.rejected_rows(user=caller(request), batch=get_object_or_404(Batch, pk=pk))
        return table_download(rows, f"rejected-{pk}", "csv")


@api_view(["GET"])
@permission_classes([IsAdmin])
def export_decisions(request: Request) -> StreamingHttpResponse:
    fields = serializers.Export.parse(request.query_params)
    return table_download(export(user=caller(request), **fields), "decisions", fields["extension"])
