"""Training. The command, the button and the schedule each queue a run, and `run_next` carries it out."""

import logging
import shutil
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any
from uuid import uuid4

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from classifier.encoder.options import resolve
from classifier.encoder.problems import EncoderProblem, Reason
from webapp.accounts.models import Court, User
from webapp.audit.models import Action
from webapp.audit.trail import record
from webapp.jobs.leases import LEASE, MAX_ATTEMPTS, RELEASED, lease
from webapp.jobs.outages import database_is_away
from webapp.jobs.queues import Queue, wake
from webapp.oversight.searching import request_search
from webapp.petitions.changes import rank_again
from webapp.subjects.table import current_table
from webapp.training import data, discarding, forgetting, snapshots, verdicts
from webapp.training.models import Model, Run, folder_path, in_use

if TYPE_CHECKING:
    from classifier.encoder.contract import Progress

logger = logging.getLogger(__name__)

Watcher = Callable[["Progress"], None]


def request_run(
    *,
    trigger: Run.Trigger,
    user: User | None = None,
    in_background: bool = True,
    recipe: dict[str, Any] | None = None,
    root: str = "",
    branch: str = "",
) -> Run:
    """Queues a run, or returns the like one that is waiting already. For `recipe`, see `Run.recipe`."""
    asked: dict[str, Any] = {"trigger": trigger, "requested_by": user, "root": root, "branch": branch}
    if recipe is None:
        run = Run.queue_routine(**asked)
        Run.objects.filter(pk=run.pk).update(not_before=None)
    else:
        _check(recipe, root)
        same = [run for run in unfinished().filter(root=root, branch=branch) if run.recipe == recipe]
        run = same[0] if same else Run.objects.create(recipe=recipe, **asked)
    if in_background:
        wake(Queue.TRAIN)
    return run


def unfinished() -> QuerySet[Run]:
    return Run.objects.exclude(state=Run.State.FINISHED)


def cancel(run: Run) -> None:
    """Whoever is training loses the lease, and stops on its next report."""
    _finish(unfinished().filter(pk=run.pk), Reason.CANCELLED)
    wake(Queue.TRAIN)


def run_next(watcher: Watcher = lambda _: None) -> bool:
    """Carries out the oldest unfinished run, unless it is under way elsewhere. Returns whether it did."""
    due = unfinished().exclude(state=Run.State.QUEUED, not_before__gt=timezone.now())
    # "running" sorts after "queued", and comes first as a run that waited may be older than it.
    oldest = list(due.order_by("-state", "pk").values_list("pk", flat=True)[:1])
    with lease(unfinished().filter(pk__in=oldest), term=4 * LEASE, state=Run.State.RUNNING) as held:
        if held is None:
            return False
        try:
            for run in list(held.filter(attempts__lte=MAX_ATTEMPTS)):
                _train(run, held, watcher)
        except EncoderProblem as problem:
            if problem.__cause__:
                logger.warning("%s (%s)", problem, problem.__cause__)
            _finish(held, problem.reason, problem.detail)
        except KeyboardInterrupt:
            _finish(held, Reason.CANCELLED)
            _clear_workshops()
            raise
        except Exception as error:
            if database_is_away(error):
                raise  # The run is taken up again once the database is back.
            logger.exception("Training failed")
        _finish(held, verdicts.FAILED)
        _clear_workshops()
    return True


@transaction.atomic
def activate(*, model: Model | None, user: User | None = None) -> None:
    """Puts a model in use, or with None the guide alone. Undecided petitions are then ranked again."""
    list(Court.objects.select_for_update())  # One change at a time.
    if model:
        Model.objects.only("discarded").get(pk=model.pk).require_files()
    court_wide = model is None or model.court_wide
    flag = "active" if court_wide else "active_in_scope"
    in_use().filter(**model.scope if model else {"active": True}).update(**{flag: False})
    if model:
        Model.objects.filter(pk=model.pk).update(**{flag: True})
    record(user, Action.CHANGED_MODEL, detail=f"#{model.pk}" if model else "")
    rank_again()
    # These were weighed against the sparse model that has just been replaced.
    for narrow in Model.objects.filter(active_in_scope=True) if court_wide else ():
        request_run(trigger=Run.Trigger.SCHEDULE, root=narrow.root, branch=narrow.branch)


@transaction.atomic
def retire(*, model: Model, user: User | None = None) -> None:
    """Takes a model out of use. Its petitions go to the next wider one."""
    if Model.objects.filter(pk=model.pk, active=True).exists():
        activate(model=None, user=user)
    elif Model.objects.filter(pk=model.pk, active_in_scope=True).update(active_in_scope=False):
        _finish(unfinished().filter(recipe__isnull=True, **model.scope), Reason.CANCELLED)
        record(user, Action.CHANGED_MODEL, detail=f"−#{model.pk}")
        rank_again()


def _check(recipe: dict[str, Any], root: str) -> None:
    if root:
        current_table().require(root)
    try:
        resolve(recipe, gpu=False)
    except EncoderProblem as problem:
        raise verdicts.refusal(problem) from problem


def _train(run: Run, held: QuerySet[Run], watcher: Watcher) -> None:
    from webapp.training.building import Builder

    def report(progress: "Progress") -> None:
        # An attempt that gets further than the last one is no sign of a loop of crashes.
        further = progress.stage == run.progress.get("stage") and progress.step > run.progress["step"]
        if not held.update(progress=asdict(progress), **{"attempts": 1} if further else {}):
            raise EncoderProblem(Reason.CANCELLED)
        watcher(progress)

    court, table, workshop = Court.current(), current_table(), _workshop(run.pk)
    run.snapshot = snapshots.take(court, table)
    held.update(snapshot=run.snapshot, sealed_left_out=data.sealed_left_out(court))
    draft = workshop / uuid4().hex
    verdict, model = Builder(run, court, table, report).build(draft, checkpoints=workshop / "checkpoints")
    forgetting.forget_sealed()
    with transaction.atomic():
        for _ in held.select_for_update():
            held.update(report=run.report)
            _finish(held, verdict)
            if model:
                model.save()
                if verdict in verdicts.PASSING:
                    activate(model=model)
                    forgetting.retrain_outdated()
                draft.replace(model.path)
            elif verdict == verdicts.NO_DATA and forgetting.outdated().filter(active=True).exists():
                activate(model=None)  # What it learned from is gone, and nothing can take its place.
    discarding.discard_surplus()
    if model and run.court_wide and run.trigger in (Run.Trigger.SCHEDULE, Run.Trigger.BUTTON):
        request_search()


def _finish(runs: QuerySet[Run], verdict: str, detail: str = "") -> None:
    ending = {"state": Run.State.FINISHED, "verdict": verdict, "detail": detail[:300], "progress": {}}
    runs.update(finished_at=timezone.now(), **ending, **RELEASED)


def _workshop(key: int) -> Path:
    """Holds a run's checkpoints and drafts, and outlives a crash."""
    return folder_path(f".run-{key}")


def _clear_workshops() -> None:
    for folder in set(folder_path("").glob(".run-*")) - {_workshop(run.pk) for run in unfinished()}:
        shutil.rmtree(folder, ignore_errors=True)
