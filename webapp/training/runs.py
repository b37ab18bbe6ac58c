"""Training. The command, the button and the schedule each queue a run, and `run_next` carries it out."""

import logging
import shutil
from uuid import uuid4

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from webapp.accounts.models import Court, User
from webapp.audit.models import Action
from webapp.audit.trail import record
from webapp.jobs.leases import MAX_ATTEMPTS, RELEASED, lease
from webapp.jobs.queues import Queue, wake
from webapp.petitions.changes import rank_again
from webapp.subjects.table import current_table
from webapp.training import data, verdicts
from webapp.training.models import Model, Run, folder_path

logger = logging.getLogger(__name__)


def request_run(*, trigger: Run.Trigger, user: User | None = None, in_background: bool = True) -> Run:
    """Queues a run, or returns the one that is queued already."""
    run, _ = Run.objects.get_or_create(
        state=Run.State.QUEUED, defaults={"trigger": trigger, "requested_by": user}
    )
    if in_background:
        wake(Queue.TRAIN)
    return run


def request_run_if_changed() -> None:
    court, last = Court.current(), Run.objects.exclude(verdict=verdicts.FAILED).first()
    if data.usable(court).exists() and not (
        last and last.data_mark == data.data_mark(court, current_table())
    ):
        request_run(trigger=Run.Trigger.SCHEDULE)


def run_next() -> bool:
    """Carries out the oldest unfinished run, unless it is under way elsewhere. Returns whether it did."""
    unfinished = Run.objects.exclude(state=Run.State.FINISHED)
    oldest = list(unfinished.order_by("pk").values_list("pk", flat=True)[:1])
    with lease(unfinished.filter(pk__in=oldest), state=Run.State.RUNNING) as held:
        if held is None:
            return False
        folder = uuid4().hex
        try:
            if held.filter(attempts__lte=MAX_ATTEMPTS).exists():
                _train(held, folder)
        except Exception:
            logger.exception("Training failed")
        finally:
            _finish(held, verdicts.FAILED)
            if not Model.objects.filter(folder=folder).exists():
                shutil.rmtree(folder_path(folder), ignore_errors=True)
    return True


@transaction.atomic
def activate(*, model: Model | None, user: User | None = None) -> None:
    """Puts a model in use, or with None the guide alone. Undecided petitions are then ranked again."""
    list(Court.objects.select_for_update())  # One change at a time.
    Model.objects.filter(active=True).update(active=False)
    if model:
        Model.objects.filter(pk=model.pk).update(active=True)
    record(user, Action.CHANGED_MODEL, detail=f"#{model.pk}" if model else "")
    rank_again()


def _train(held: QuerySet[Run], folder: str) -> None:
    from classifier.training.run import train

    court, table, champion = Court.current(), current_table(), Model.objects.filter(active=True).first()
    held.update(data_mark=data.data_mark(court, table), sealed_left_out=data.sealed_left_out(court))
    outcome = train(
        data.examples(court, table),
        table.subjects,
        into=folder_path(folder),
        champion=champion.path if champion else None,
        cache=settings.HOME / "cache",
    )
    with transaction.atomic():
        for run in held.select_for_update():
            if outcome.written:
                model = Model.objects.create(run=run, folder=folder, card=outcome.card)
                if outcome.passed:
                    activate(model=model)
            _finish(held, outcome.verdict)


def _finish(held: QuerySet[Run], verdict: str) -> None:
    held.update(state=Run.State.FINISHED, verdict=verdict, finished_at=timezone.now(), **RELEASED)
