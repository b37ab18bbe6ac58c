"""Training: its runs, its schedule, and what it leaves out."""

from typing import Any

from django.http import Http404
from django.shortcuts import get_object_or_404
from rest_framework.fields import (
    BooleanField,
    CharField,
    ChoiceField,
    DateTimeField,
    DictField,
    FloatField,
    IntegerField,
)

from classifier.encoder.options import AUTO
from classifier.taxonomy.tree import Branch
from webapp.accounts.models import Court
from webapp.api import paging
from webapp.api.access import Caller
from webapp.api.fields import Code, OrNull, Person, Shape, Strings, checked
from webapp.api.rates import Kind
from webapp.api.routing import admin_call
from webapp.training import alerts, data, exclusions, forms, reports, runs, schedule, snapshots
from webapp.training.models import Policy, Run
from webapp.training.schedule import CASES, MOST_THRESHOLD


class TrainingPolicy(Shape):
    schedule = CharField(
        max_length=100, allow_blank=True, help_text="A cron expression, `never`, or blank for the default."
    )
    threshold = IntegerField(
        min_value=1,
        max_value=MOST_THRESHOLD,
        help_text="How many decisions must have changed for a scheduled run.",
    )
    most_cases = IntegerField(
        min_value=CASES[0], max_value=CASES[-1], help_text="The latest so many are used."
    )


class Training(TrainingPolicy):
    next_time = DateTimeField(allow_null=True)
    usable = IntegerField(help_text="Decided cases that can be trained on.")
    sealed_left_out = IntegerField()
    changes = IntegerField(help_text="Decisions that changed since the last run.")
    alerts = Strings()


class Source(Shape):
    source = CharField(help_text="`batch:3` or `person:5`.")  # type: ignore[assignment]
    name = CharField()


class Exclusion(Shape):
    source = CharField(max_length=30, help_text="`batch:3` or `person:5`.")  # type: ignore[assignment]
    excluded = BooleanField(default=True, help_text="False takes it back into training.")


class Merits(Shape):
    top1 = FloatField()
    top3 = FloatField()
    belief = FloatField(help_text="The mean confidence in the right subject.")


class Compared(Shape):
    name = CharField()
    cases = IntegerField()
    champion = Merits()
    challenger = Merits()


class GateCheck(Compared):
    group = ChoiceField(list(reports.GROUPS))
    branch = OrNull()
    failure = OrNull(help_text="`worse` or `random_labels`.")


class GateSource(Source, Compared):
    random = BooleanField(help_text="Its subjects look unrelated to their texts.")
    excluded = BooleanField()


class RunSummary(Shape):
    id = IntegerField()
    state = ChoiceField(Run.State.values)
    trigger = ChoiceField(Run.Trigger.values)
    by = Person(source="requested_by")
    root = OrNull()  # type: ignore[assignment]
    branch = OrNull()
    verdict = OrNull()
    outcome = OrNull(help_text="The verdict in words.")
    model = IntegerField(source="model.pk", allow_null=True)
    sealed_left_out = IntegerField()
    created_at = DateTimeField()
    finished_at = DateTimeField(allow_null=True)


class RunDetail(RunSummary):
    recipe = DictField(allow_null=True, help_text="The encoder's options.")
    progress = DictField(help_text="While an encoder trains: its `stage`, `step`, `steps` and losses.")
    checks = GateCheck(many=True, help_text="What the gate compared.")
    sources = GateSource(many=True, help_text="Who gave the recent cases their subjects.")

    def to_representation(self, instance: Run) -> dict[str, Any]:
        vars(instance).update(checks=reports.checks(instance), sources=reports.sources(instance))
        return super().to_representation(instance)


class Routine(Shape):
    drop_encoder = BooleanField(default=False, help_text="Otherwise the encoder in use is kept.")


class Encoder(Shape):
    encoder = CharField(
        max_length=300, help_text="A name on Hugging Face, or a folder on the worker's machine."
    )
    preset = ChoiceField(list(forms.PRESETS), default=AUTO)
    approach = ChoiceField(list(map(str, forms.APPROACHES)), required=False)
    strategy = ChoiceField(list(map(str, forms.STRATEGIES)), required=False)
    root = Code(default="", allow_blank=True)  # type: ignore[assignment]
    branch = ChoiceField(list(map(str, Branch)), default="", allow_blank=True)
    pretrain = BooleanField(default=False, source="pretrain_epochs")
    contrastive = BooleanField(default=False)
    prompts = BooleanField(default=False)


_QUEUES = {"gives": RunDetail, "statuses": [202], "rate": Kind.COSTLY}


@admin_call("GET training/", gives=Training)
def training_detail(request: Caller) -> dict[str, Any]:
    """Get the schedule, and what there is to train on."""
    return _training(Policy.current())


@admin_call("PATCH training/", takes=TrainingPolicy, example={"schedule": "0 2 * * *"}, gives=Training)
def training_change(request: Caller, **fields: Any) -> dict[str, Any]:
    """Change when to train, and on how much."""
    policy = Policy.current()
    kept: dict[str, Any] = {"schedule": policy.schedule, "threshold": policy.threshold}
    return _training(schedule.save_policy(user=request.user, **kept | fields))


@admin_call("GET training/exclusions/", takes=paging.InOrder, gives=paging.page_of(Source))
def exclusion_list(request: Caller, **wanted: int) -> paging.Page:
    """List the batches and people whose decisions are not trained on."""
    rows = [
        {"source": exclusions.key_of(one), "name": exclusions.name_of(one)} for one in exclusions.excluded()
    ]
    return paging.in_order(request, rows, **wanted)


@admin_call("POST training/exclusions/", takes=Exclusion, example={"source": "batch:1"})
def exclusion_change(request: Caller, *, source: str, excluded: bool) -> None:
    """Leave a batch or a person out of training, or take it back. A change asks for a run."""
    if (found := exclusions.source_of(source)) is None:
        raise Http404
    exclusions.set_excluded(user=request.user, source=found, excluded=excluded)


@admin_call("GET runs/", takes=paging.Newest, gives=paging.page_of(RunSummary))
def run_list(request: Caller, **wanted: int) -> paging.Page:
    """List the runs, newest first."""
    listed = Run.objects.select_related("model", "requested_by").defer("model__card", "report", "progress")
    return paging.newest(request, listed, **wanted)


@admin_call("POST runs/", takes=Routine, **_QUEUES)
def run_request(request: Caller, *, drop_encoder: bool) -> Run:
    """Train now.

    The new model is put in use if it passes the gate. A like run that is already waiting is given instead."""
    return runs.request_run(
        trigger=Run.Trigger.BUTTON, user=request.user, recipe={} if drop_encoder else None
    )


@admin_call("POST runs/encoder/", takes=Encoder, **_QUEUES)
def run_encoder(request: Caller, **fields: Any) -> Run:
    """Fine-tune an encoder. The worker downloads it if it is given by name."""
    recipe, scope = (
        checked(forms.EncoderForm(fields)).recipe,
        {name: fields[name] for name in ("root", "branch")},
    )
    return runs.request_run(trigger=Run.Trigger.BUTTON, user=request.user, recipe=recipe, **scope)


@admin_call("GET runs/<int:pk>/", gives=RunDetail)
def run_detail(request: Caller, pk: int) -> Run:
    """Follow a run, and see why the gate passed or refused its model."""
    return get_object_or_404(Run, pk=pk)


@admin_call("POST runs/<int:pk>/cancel/")
def run_cancel(request: Caller, pk: int) -> None:
    """Cancel a run."""
    runs.cancel(get_object_or_404(Run, pk=pk))


def _training(policy: Policy) -> dict[str, Any]:
    court = Court.current()
    return vars(policy) | {
        "schedule": schedule.expression(policy),
        "next_time": schedule.next_time(policy),
        "usable": data.usable(court).count(),
        "sealed_left_out": data.sealed_left_out(court),
        "changes": snapshots.changes_since(schedule.last_snapshot(), court),
        "alerts": [alert.text for alert in alerts.alerts()],
    }
