from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from webapp.accounts.access import SignedIn, admins_only
from webapp.accounts.models import Court
from webapp.forms import Id, parsed
from webapp.jobs.heartbeats import attended
from webapp.jobs.queues import Queue
from webapp.training import data, runs
from webapp.training.models import Model, Run


class Choosing(forms.Form):
    model = Id()


@admins_only
def models(request: SignedIn) -> HttpResponse:
    court, recent = Court.current(), list(Run.objects.select_related("model", "requested_by")[:30])
    busy = any(run.state != Run.State.FINISHED for run in recent)
    context = {
        "runs": recent,
        "busy": busy,
        "unattended": busy and not attended(Queue.TRAIN),
        "active": Model.objects.filter(active=True).first(),
        "usable": data.usable(court).count(),
        "left_out": data.sealed_left_out(court),
    }
    return render(
        request, "training/runs.html" if "HX-Request" in request.headers else "training/models.html", context
    )


@admins_only
@require_POST
def train(request: SignedIn) -> HttpResponse:
    runs.request_run(trigger=Run.Trigger.BUTTON, user=request.user)
    return redirect("training:models")


@admins_only
@require_POST
def use(request: SignedIn) -> HttpResponse:
    key = parsed(Choosing, request.POST)["model"]
    runs.activate(model=get_object_or_404(Model, pk=key) if key else None, user=request.user)
    messages.success(request, _("Done. The undecided petitions are being ranked again."))
    return redirect("training:models")
