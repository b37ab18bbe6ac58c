"""The dashboard, and the queue of probably wrong labels."""

from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from webapp.accounts.access import SignedIn, reviewers_only
from webapp.audit.models import Action
from webapp.audit.trail import record_each
from webapp.forms import Id, parsed
from webapp.jobs.heartbeats import attended
from webapp.jobs.queues import Queue
from webapp.oversight import drops, figures, searching
from webapp.oversight import suspects as doubts
from webapp.oversight.models import Search
from webapp.oversight.periods import Period
from webapp.oversight.plots import plots
from webapp.subjects.table import current_table

PAGE = 20


class Watching(forms.Form):
    period = forms.ChoiceField(choices=Period.choices, required=False)
    unit = Id()


class Checking(forms.Form):
    unit = Id()
    after = Id()


@reviewers_only
def dashboard(request: SignedIn) -> HttpResponse:
    wanted = parsed(Watching, request.GET)
    period, unit = Period(wanted["period"] or Period.DAYS), wanted["unit"]
    board = figures.dashboard(request.user, period=period, unit=unit)
    context = {
        "board": board,
        "total": board.total,
        "plots": plots(board),
        "period": period,
        "periods": Period,
        "unit": unit,
        "units": list(request.user.reachable_units()),
        "recent_days": drops.RECENT_DAYS,
        "earlier_days": drops.EARLIER_DAYS,
    }
    return render(request, "oversight/dashboard.html", context)


@reviewers_only
def suspects(request: SignedIn) -> HttpResponse:
    user, wanted, table = request.user, parsed(Checking, request.GET), current_table()
    queue = doubts.waiting_for(user, unit=wanted["unit"]).filter(pk__gt=wanted["after"] or 0)
    found = list(queue.select_related("petition__content", "decision__user")[: PAGE + 1])
    shown = found[:PAGE]
    record_each(user, Action.SAW, petitions=[one.petition_id for one in shown])
    context = {
        "questions": [(doubts.Question(one, table), doubts.gist(one.petition.content.text)) for one in shown],
        "next_after": shown[-1].pk if found[PAGE:] else None,
        "progress": doubts.progress(user, unit=wanted["unit"]),
        "unit": wanted["unit"],
        "units": list(user.reachable_units()),
    }
    return render(request, "oversight/suspects.html", context | _search_state())


@reviewers_only
def search_state(request: SignedIn) -> HttpResponse:
    """What the page asks for while a search is under way."""
    return render(request, "oversight/search.html", _search_state() | {"polled": True})


@reviewers_only
@require_POST
def search(request: SignedIn) -> HttpResponse:
    searching.request_search()
    return redirect("oversight:suspects")


def _search_state() -> dict[str, object]:
    last = Search.objects.first()
    busy = last is not None and last.state == Search.State.WAITING
    return {"search": last, "busy": busy, "unattended": busy and not attended(Queue.TRAIN)}
