"""The subjects of the table in use, and what the court chooses about them."""

from typing import Any

from django.db import transaction
from rest_framework.fields import BooleanField, CharField, IntegerField

from webapp.api import paging
from webapp.api.access import Caller
from webapp.api.fields import Code, NamedSubject, OrNull, Shape, Strings
from webapp.api.routing import admin_call, call
from webapp.subjects import choices, selectors
from webapp.subjects.labels import Label, label_or_404
from webapp.subjects.table import current_table


class Browsing(paging.InOrder):
    q = CharField(default="", allow_blank=True, max_length=200, help_text="A code or everyday words.")
    under = Code(default="", allow_blank=True, help_text="Without `q`, list this node's children.")


class SubjectSummary(NamedSubject):
    parent = OrNull(source="subject.parent")  # type: ignore[assignment]
    active = BooleanField(source="subject.active")
    children = IntegerField()
    seals = BooleanField(help_text="A case with this subject is sealed.")


class Guidance(Shape):
    """From the model-written subject guide."""

    about = CharField()
    contrast = OrNull(help_text="What tells it from its namesakes and neighbours.")
    titles = Strings()
    articles = Strings()


class SubjectDetail(SubjectSummary):
    glossary = OrNull(source="subject.glossary")
    norm = OrNull(source="subject.norm")
    article = OrNull(source="subject.article")
    guide = Guidance(allow_null=True)
    retired = BooleanField(source="row.retired", help_text="By the CNJ.")
    switched_off = BooleanField(source="row.switched_off", help_text="By the court.")
    local = BooleanField(source="row.local")
    successor = OrNull(source="row.successor")
    namesakes = NamedSubject(many=True, help_text="Other active subjects with its name.")


class LocalSubject(Shape):
    parent = Code()  # type: ignore[assignment]
    name = CharField(max_length=200)
    glossary = CharField(default="", allow_blank=True, max_length=5000, help_text="When to use it.")
    number = IntegerField(required=False, min_value=1, max_value=10**18, help_text="The court's own code.")


class SubjectChange(Shape):
    switched_off = BooleanField()
    with_subtree = BooleanField(help_text="Switch those under it too.")
    successor = Code(allow_blank=True, help_text="What training counts its decisions as. Blank for none.")


@call("GET subjects/", takes=Browsing, gives=paging.page_of(SubjectSummary))
def subject_list(request: Caller, *, q: str, under: str, **wanted: int) -> paging.Page:
    """Search the table, or list one level of it.

    With neither `q` nor `under`, it lists the roots. A search gives its best 60."""
    return paging.in_order(request, selectors.listed(current_table(), words=q, under=under), **wanted)


@admin_call("POST subjects/", takes=LocalSubject, gives=SubjectDetail, statuses=[201])
def subject_add(request: Caller, **fields: Any) -> Label:
    """Add a local subject.

    Its code is `L` and its number."""
    return label_or_404(choices.add_local(author=request.user, **fields).code)


@call("GET subjects/<slug:code>/", gives=SubjectDetail)
def subject_detail(request: Caller, code: str) -> Label:
    """Get a subject, with its glossary."""
    return label_or_404(code)


@admin_call("PATCH subjects/<slug:code>/", takes=SubjectChange, gives=SubjectDetail)
@transaction.atomic
def subject_change(
    request: Caller,
    code: str,
    *,
    switched_off: bool | None = None,
    with_subtree: bool = False,
    successor: str | None = None,
) -> Label:
    """Switch a subject off or on, or name its successor."""
    label_or_404(code)
    if switched_off is not None:
        choices.switch(author=request.user, code=code, off=switched_off, with_subtree=with_subtree)
    if successor is not None:
        choices.map_to_successor(author=request.user, code=code, successor=successor)
    return label_or_404(code)
