"""The dashboard, and the decided subjects that are probably wrong."""

from typing import Any

from rest_framework.fields import (
    CharField,
    ChoiceField,
    DateTimeField,
    FloatField,
    IntegerField,
)
from rest_framework_dataclasses.serializers import DataclassSerializer

from webapp.api import paging
from webapp.api.access import Caller
from webapp.api.fields import Id, NamedSubject, OrNull, Shape, Strings
from webapp.api.rates import Kind
from webapp.api.routing import reviewer_call
from webapp.oversight import figures, searching, suspects
from webapp.oversight.models import Search
from webapp.oversight.periods import Period
from webapp.subjects.table import current_table


class Watching(Shape):
    period = ChoiceField(Period.values, default=Period.DAYS.value)
    unit = Id()


class Dashboard(DataclassSerializer[figures.Dashboard]):
    class Meta:
        dataclass = figures.Dashboard


class Checking(paging.Sized):
    unit = Id()
    after = Id(help_text="`next` sets it, so that answering some skips none.")


class LikelierSubject(NamedSubject):
    confidence = FloatField()


class Suspect(Shape):
    id = IntegerField(help_text="The petition's.")
    name = CharField()
    case_number = OrNull()
    revision = IntegerField()
    recorded = NamedSubject()
    complements = Strings()
    suggested = LikelierSubject()
    score = FloatField(help_text="Higher is likelier to be wrong.")


class Checked(DataclassSerializer[suspects.Progress]):
    class Meta:
        dataclass = suspects.Progress
        ref_name = "Checked"


class Suspects(paging.page_of(Suspect)):  # type: ignore[misc]
    progress = Checked()


class SuspectSearch(Shape):
    id = IntegerField()
    state = ChoiceField(Search.State.values)
    examined = IntegerField()
    finished_at = DateTimeField(allow_null=True)


@reviewer_call("GET dashboard/", takes=Watching, gives=Dashboard)
def dashboard(request: Caller, *, period: str, unit: int | None = None) -> figures.Dashboard:
    """Get the dashboard's figures, over the petitions that the caller may see."""
    return figures.dashboard(request.user, period=Period(period), unit=unit)


@reviewer_call("GET suspects/", takes=Checking, gives=Suspects)
def suspect_list(
    request: Caller, *, page_size: int, unit: int | None = None, after: int = 0
) -> dict[str, Any]:
    """List the subjects in doubt, the likeliest to be wrong first.

    To answer one, decide its petition with either subject, these `complements` and this `revision`."""
    found = list(suspects.waiting_for(request.user, unit=unit).filter(pk__gt=after)[: page_size + 1])
    table, last = current_table(), found[page_size - 1].pk if len(found) > page_size else None
    rows = [suspects.Question(one, table).as_json() for one in found[:page_size]]
    return {
        **paging.page(request, rows, "after", last),
        "progress": suspects.progress(request.user, unit=unit),
    }


@reviewer_call("GET suspects/searches/", takes=paging.Newest, gives=paging.page_of(SuspectSearch))
def search_list(request: Caller, **wanted: int) -> paging.Page:
    """List the searches for wrong subjects, newest first."""
    return paging.newest(request, Search.objects.all(), **wanted)


@reviewer_call("POST suspects/searches/", gives=SuspectSearch, statuses=[202], rate=Kind.COSTLY)
def search_request(request: Caller) -> Search:
    """Search for wrong subjects again."""
    return searching.request_search()
