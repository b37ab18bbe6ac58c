"""The workbench, and the pieces that it loads."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from webapp.accounts.access import SignedIn
from webapp.batches.models import Batch
from webapp.forms import parsed
from webapp.jobs.heartbeats import attended
from webapp.jobs.queues import Queue
from webapp.petitions.models import Petition
from webapp.petitions.pasted import rank_pasted
from webapp.petitions.selectors import petition_for, visible_to
from webapp.review import queue
from webapp.review.advice import Advice
from webapp.review.backlog import Backlog
from webapp.review.forms import Holding, Picking, Trying, selection_of
from webapp.review.history import history_of
from webapp.review.picker import picks
from webapp.review.rules import is_blind
from webapp.review.screen import open_screen, query_for
from webapp.subjects.labels import Label, areas
from webapp.subjects.table import current_table
from webapp.training.serving import current_engine

RECENT_BATCHES = 20


def bench(request: SignedIn, pk: int | None = None) -> HttpResponse:
    """Without a petition, the page claims the next one as soon as it has loaded."""
    user, selection = request.user, selection_of(request.GET)
    queue.waiting_for(user, selection)  # Refuses a lane that is not for this role.
    batches = Batch.objects.all()[:RECENT_BATCHES]
    context = {
        "selection": selection,
        "orders": queue.Order,
        "lanes": queue.Lane,
        "units": list(user.reachable_units()),
        "areas": areas(current_table()),
        "batches": [
            b for b in batches if b.pk == selection.batch or visible_to(user).filter(batch=b).exists()
        ],
    }
    if pk:
        context |= _case(request, petition_for(user, pk)) | {"left": Backlog(user, selection).left}
    return render(request, "review/bench.html", context)


@require_POST
def next_case(request: SignedIn) -> HttpResponse:
    user, selection, besides = (
        request.user,
        selection_of(request.POST),
        parsed(Holding, request.POST)["besides"],
    )
    backlog = Backlog(user, selection, besides)
    left = backlog.left
    if petition := queue.claim_next(user=user, selection=selection, besides=besides):
        return render(request, "review/case.html", _case(request, petition) | {"left": left})
    context = {
        "selection": selection,
        "left": left,
        "skipped": backlog.skipped,
        "coming": backlog.coming,
        "unattended": not attended(Queue.READ, Queue.CLASSIFY),
    }
    return render(request, "review/empty.html", context)


def case(request: SignedIn, pk: int) -> HttpResponse:
    return render(request, "review/case.html", _case(request, petition_for(request.user, pk)))


def picker(request: SignedIn, pk: int) -> HttpResponse:
    served, wanted = current_engine(), parsed(Picking, request.GET)
    found = picks(served, query_for(petition_for(request.user, pk)), words=wanted["q"], under=wanted["under"])
    under = Label(served.table, wanted["under"]) if wanted["under"] and not wanted["q"] else None
    return render(
        request, "review/picks.html", {"picks": found, "under": under, "searching": bool(wanted["q"])}
    )


def history(request: SignedIn, pk: int) -> HttpResponse:
    petition = petition_for(request.user, pk)
    entries, blind = history_of(request.user, petition), is_blind(request.user, petition)
    context = {"petition": petition, "entries": entries, "blind": blind, "table": current_table()}
    return render(request, "review/history.html", context)


def try_text(request: SignedIn) -> HttpResponse:
    form = Trying(request.POST or None)
    advice = Advice(*rank_pasted(**form.cleaned_data)) if form.is_valid() else None
    return render(request, "review/try.html", {"form": form, "advice": advice})


def _case(request: SignedIn, petition: Petition) -> dict[str, Any]:
    screen = open_screen(request.user, petition, request.GET.get("root"))
    unattended = petition.in_progress and not attended(Queue.READ, Queue.CLASSIFY)
    return {"screen": screen, "petition": petition, "table": screen.served.table, "unattended": unattended}
