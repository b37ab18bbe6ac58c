"""Updating the subject table, and its versions."""

from django.core.files.uploadedfile import UploadedFile
from django.shortcuts import get_object_or_404
from rest_framework.fields import (
    BooleanField,
    CharField,
    ChoiceField,
    DateField,
    DateTimeField,
    IntegerField,
)

from webapp.api import paging
from webapp.api.access import Caller
from webapp.api.fields import NamedSubject, OneFile, OrNull, Person, Shape
from webapp.api.rates import Kind
from webapp.api.routing import admin_call
from webapp.subjects import importing, selectors
from webapp.subjects.models import CHANGES, TableVersion
from webapp.subjects.table import current_table


class Version(Shape):
    id = IntegerField()
    source = ChoiceField(TableVersion.Source.values)  # type: ignore[assignment]
    title = CharField()
    summary = CharField()
    as_of = DateField(allow_null=True, help_text="The date of the newest national table merged so far.")
    older = BooleanField(
        help_text="The imported table was older than the one in use, so it only added to it."
    )
    by = Person(source="author")
    created_at = DateTimeField()


class TableChange(Shape):
    kind = ChoiceField(list(CHANGES))
    code = CharField()
    name = CharField()
    before = OrNull()
    after = OrNull()


class Orphan(Shape):
    subject = NamedSubject()
    decisions = IntegerField()


@admin_call("POST table/import/", takes=OneFile, gives=Version, statuses=[201], rate=Kind.COSTLY)
def subject_import(request: Caller, *, file: "UploadedFile[bytes]") -> TableVersion:
    """Import the CNJ's table from a file."""
    return importing.import_upload(author=request.user, file=file, name=file.name or "")


@admin_call("POST table/download/", gives=Version, statuses=[201], rate=Kind.COSTLY)
def subject_download(request: Caller) -> TableVersion:
    """Download the table from the CNJ, and import it."""
    return importing.download(author=request.user)


@admin_call("GET table/versions/", takes=paging.Newest, gives=paging.page_of(Version))
def version_list(request: Caller, **wanted: int) -> paging.Page:
    """List the table's versions. The first is the one in use."""
    return paging.newest(request, TableVersion.objects.select_related("author"), **wanted)


@admin_call("GET table/versions/<int:pk>/changes/", takes=paging.InOrder, gives=paging.page_of(TableChange))
def version_changes(request: Caller, pk: int, **wanted: int) -> paging.Page:
    """List what a version changed."""
    changes = get_object_or_404(TableVersion, pk=pk).changes
    rows = [{"kind": kind, **row} for kind in CHANGES for row in changes.get(kind, [])]
    return paging.in_order(request, rows, **wanted)


@admin_call("GET table/orphans/", takes=paging.InOrder, gives=paging.page_of(Orphan))
def orphan_list(request: Caller, **wanted: int) -> paging.Page:
    """List the inactive subjects that decisions name, and that need a successor."""
    orphans = selectors.in_need_of_a_successor(request.user, current_table())
    return paging.in_order(
        request, [{"subject": one, "decisions": count} for one, count in orphans], **wanted
    )
