"""Who did what."""

from typing import Any

from rest_framework.fields import ChoiceField, DateTimeField, IntegerField

from webapp.api import paging
from webapp.api.access import Caller
from webapp.api.fields import Id, OrNull, Person, Shape
from webapp.api.routing import admin_call
from webapp.audit import models


class EventListing(paging.Newest):
    actor = Id(help_text="A person's id.")
    action = ChoiceField(models.Action.values, required=False)
    petition = Id()


class Event(Shape):
    id = IntegerField()
    at = DateTimeField()
    by = Person(source="actor")
    action = ChoiceField(models.Action.values)
    petition = IntegerField(allow_null=True)
    detail = OrNull()


@admin_call("GET audit/", takes=EventListing, gives=paging.page_of(Event))
def audit_trail(request: Caller, *, page_size: int, before: int | None = None, **filters: Any) -> paging.Page:
    """List the audit trail, newest first."""
    events = models.Event.objects.filter(**filters).select_related("actor")
    return paging.newest(request, events, page_size=page_size, before=before)
