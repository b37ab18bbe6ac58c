from collections.abc import Iterable
from typing import Any

from django.contrib import messages
from django.http import FileResponse, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from webapp.accounts.access import SignedIn, admins_only
from webapp.accounts.models import Court, User
from webapp.batches.models import Batch, Stage
from webapp.errors import Refused
from webapp.forms import parsed
from webapp.jobs.heartbeats import attended
from webapp.jobs.queues import Queue
from webapp.subjects.table import current_table
from webapp.training import (
    cards,
    data,
    discarding,
    exclusions,
    reports,
    runs,
    schedule,
    snapshots,
    transfer,
    verdicts,
)
from webapp.training.forms import Choosing, EncoderForm, PolicyForm
from webapp.training.models import Model, Policy, Run

MOST_BATCHES = 200


@admins_only
def models(request: SignedIn) -> HttpResponse:
    court, recent = Court.current(), list(Run.objects.select_related("model", "requested_by")[:30])
    busy = any(run.state != Run.State.FINISHED for run in recent)
    progress: dict[str, Any] = next((run.progress for run in recent if run.progress), {})
    active = Model.objects.filter(active=True).first()
    context = {
        "runs": recent,
        "refusals": verdicts.REFUSALS,
        "busy": busy,
        "unattended": busy and not attended(Queue.TRAIN),
        "progress": progress,
        "stage": cards.STAGES.get(progress.get("stage", "")),
        "chart": cards.chart(progress),
        "active": active,
        "summary": cards.encoder_summary(active) if active and active.encoder else "",
        "narrow": Model.objects.filter(active_in_scope=True),
        "table": current_table(),
        "usable": data.usable(court).count(),
        "left_out": data.sealed_left_out(court),
    }
    if busy and "HX-Request" in request.headers:  # The last poll also takes the count of changes.
        return render(request, "training/runs.html", context)
    excluded = exclusions.excluded()
    others: list[exclusions.Source] = [
        *Batch.objects.exclude(stage=Stage.WITHDRAWN)[:MOST_BATCHES],
        *User.objects.all(),
    ]
    context |= {
        "policy": PolicyForm(),
        "next_time": schedule.next_time(Policy.current()),
        "changes": snapshots.changes_since(schedule.last_snapshot(), court),
        "excluded": _named(excluded),
        "sources": _named(source for source in others if source not in excluded),
    }
    return render(request, "training/models.html", context)


@admins_only
def run(request: SignedIn, key: int) -> HttpResponse:
    found = get_object_or_404(Run, pk=key)
    context = {
        "run": found,
        "refused": found.verdict in verdicts.REFUSALS,
        "checks": reports.checks(found),
        "sources": reports.sources(found),
    }
    return render(request, "training/run.html", context)


@admins_only
@require_POST
def policy(request: SignedIn) -> HttpResponse:
    chosen = parsed(PolicyForm, request.POST)
    expression = chosen.pop("frequency").replace("{hour}", str(chosen.pop("hour")))
    schedule.save_policy(user=request.user, schedule=expression, **chosen)
    messages.success(request, _("Saved."))
    return redirect("training:models")


@admins_only
@require_POST
def exclude(request: SignedIn) -> HttpResponse:
    if (source := exclusions.source_of(request.POST.get("source", ""))) is None:
        raise Refused(_("Choose a batch or a person."))
    exclusions.set_excluded(user=request.user, source=source, excluded="include" not in request.POST)
    return redirect("training:models")


@admins_only
def model(request: SignedIn, key: int) -> HttpResponse:
    found = get_object_or_404(Model, pk=key)
    facts = found.card["encoder"] if found.encoder else {}
    context = {
        "model": found,
        "refusals": verdicts.REFUSALS,
        "facts": facts,
        "summary": cards.encoder_summary(found) if facts else "",
        "scores": cards.score_rows(found),
        "charts": [cards.chart(stage) for stage in facts.get("stages", [])],
        "table": current_table(),
    }
    return render(request, "training/model.html", context)


@admins_only
@require_POST
def train(request: SignedIn) -> HttpResponse:
    recipe: dict[str, object] | None = {} if "no_encoder" in request.POST else None
    runs.request_run(trigger=Run.Trigger.BUTTON, user=request.user, recipe=recipe)
    return redirect("training:models")


@admins_only
def train_encoder(request: SignedIn) -> HttpResponse:
    form = EncoderForm(request.POST if request.method == "POST" else None)
    if not form.is_valid():
        return render(request, "training/encoder.html", {"form": form})
    root, branch = form.cleaned_data["root"], form.cleaned_data["branch"]
    runs.request_run(
        trigger=Run.Trigger.BUTTON, user=request.user, recipe=form.recipe, root=root, branch=branch
    )
    return redirect("training:models")


@admins_only
@require_POST
def cancel(request: SignedIn, key: int) -> HttpResponse:
    runs.cancel(get_object_or_404(Run, pk=key))
    return redirect("training:models")


@admins_only
@require_POST
def use(request: SignedIn) -> HttpResponse:
    key = parsed(Choosing, request.POST)["model"]
    runs.activate(model=get_object_or_404(Model, pk=key) if key else None, user=request.user)
    return _changed(request)


@admins_only
@require_POST
def retire(request: SignedIn, key: int) -> HttpResponse:
    runs.retire(model=get_object_or_404(Model, pk=key), user=request.user)
    return _changed(request)


@admins_only
@require_POST
def discard(request: SignedIn, key: int) -> HttpResponse:
    discarding.discard(model=(found := get_object_or_404(Model, pk=key)), user=request.user)
    return redirect(found)


@admins_only
def export(request: SignedIn, key: int) -> FileResponse:
    return transfer.model_download(model=get_object_or_404(Model, pk=key), user=request.user)


@admins_only
@require_POST
def import_model(request: SignedIn) -> HttpResponse:
    if "file" not in request.FILES:
        raise Refused(_("Choose the file of an exported model."))
    imported = transfer.import_model(source=request.FILES.getlist("file")[0], user=request.user)
    messages.success(request, _("The model was imported. It is not in use until you choose it."))
    return redirect(imported)


def _changed(request: SignedIn) -> HttpResponse:
    messages.success(request, _("Done. The undecided petitions are being ranked again."))
    return redirect("training:models")


def _named(sources: Iterable[exclusions.Source]) -> list[tuple[str, str]]:
    return [(exclusions.key_of(source), exclusions.name_of(source)) for source in sources]
