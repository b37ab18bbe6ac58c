"""Evaluating. The page, the API and the commands each queue a row, and `run_next` carries it out."""

import logging
import time
from collections.abc import Callable
from datetime import date
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from classifier.evaluation.plan import FOLDS, MOST_FOLDS, NotMeasurable, Reason, Stage
from webapp.accounts.models import Court, User
from webapp.errors import Refused
from webapp.evaluation.models import BROKEN, FAILURES, UNREADABLE, Evaluation, Method
from webapp.jobs.leases import LEASE, MAX_ATTEMPTS, RELEASED, lease
from webapp.jobs.outages import database_is_away
from webapp.jobs.queues import Queue, wake
from webapp.training import data
from webapp.training.models import Model

logger = logging.getLogger(__name__)

Watcher = Callable[[Evaluation], None]
State = Evaluation.State
_SECONDS_BETWEEN_REPORTS = 1


class _Cancelled(Exception):
    pass


def request_evaluation(
    *,
    method: str = Method.MODEL,
    model: Model | None = None,
    guide: bool = False,
    folds: int | None = None,
    since: date | None = None,
    curves: bool = False,
    user: User | None = None,
    in_background: bool = True,
) -> Evaluation:
    """Queues one, or returns the like one that is unfinished. By default, of the model in use."""
    _check(method, model or guide, folds, since, curves)
    if not data.usable(Court.current()).exists():
        raise Refused(FAILURES[Reason.TOO_FEW_CASES])
    if method in (Method.MODEL, Method.COMPARE):
        model = None if guide else model or Model.objects.filter(active=True).first()
    if model:
        model.require_files()
    asked = {"method": method, "model": model, "folds": folds or FOLDS, "since": since, "curves": curves}
    with transaction.atomic():
        evaluation = unfinished().filter(**asked).first() or Evaluation.objects.create(
            requested_by=user, **asked
        )
    if in_background:
        wake(Queue.TRAIN)
    return evaluation


def _check(method: str, model: object, folds: int | None, since: date | None, curves: bool) -> None:
    if method not in Method.values:
        raise Refused(_("The method must be one of: %s.") % ", ".join(Method.values))
    if model and method != Method.MODEL:
        raise Refused(_("This method trains anew, so it takes no model."))
    if folds is not None and method not in (Method.HOLD_OUT, Method.CROSS_VALIDATION):
        raise Refused(_("Only a hold-out and cross-validation take a number of folds."))
    if folds is not None and not 2 <= folds <= MOST_FOLDS:
        raise Refused(_("The number of folds must be from 2 to %d.") % MOST_FOLDS)
    if since and method != Method.DATE:
        raise Refused(_("Only a split by date takes a date."))
    if curves and method == Method.COMPARE:
        raise Refused(_("A comparison has no curves."))


def unfinished() -> QuerySet[Evaluation]:
    return Evaluation.objects.filter(state__in=[State.QUEUED, State.RUNNING])


def cancel(evaluation: Evaluation) -> None:
    """Removes an unfinished one. Whoever is measuring stops at the next step."""
    unfinished().filter(pk=evaluation.pk).delete()


def run_next() -> bool:
    """Carries out the oldest evaluation that nobody holds. Returns whether there was one."""
    return _run(unfinished().order_by("pk"), lambda _evaluation: None)


def run_here(evaluation: Evaluation, watcher: Watcher = lambda _evaluation: None) -> Evaluation:
    """Carries this one out in this process, or waits for the worker that took it. Returns it finished."""
    waiting = unfinished().filter(pk=evaluation.pk)
    try:
        while waiting.exists():
            if not _run(waiting, watcher):
                time.sleep(1)
    except KeyboardInterrupt:
        cancel(evaluation)
    if finished := Evaluation.objects.filter(pk=evaluation.pk).first():
        return finished
    raise Refused(_("The evaluation was cancelled."))


def _run(waiting: QuerySet[Evaluation], watcher: Watcher) -> bool:
    with lease(waiting, term=4 * LEASE, state=State.RUNNING) as held:
        if held is None:
            return False
        ending: dict[str, Any] = {"state": State.FAILED, "reason": BROKEN}
        for evaluation in list(held.filter(attempts__lte=MAX_ATTEMPTS)):
            ending |= _measure(evaluation, held, watcher)
        held.update(progress={}, finished_at=timezone.now(), **ending, **RELEASED)
    return True


def _measure(evaluation: Evaluation, held: QuerySet[Evaluation], watcher: Watcher) -> dict[str, Any]:
    from classifier.ranking.model import UnreadableModel  # These bring SciPy, which pages do without.
    from webapp.evaluation.measuring import measure

    due = 0.0

    def report(stage: Stage, step: int, steps: int) -> None:
        nonlocal due
        if time.monotonic() >= due or stage not in (Stage.READING, Stage.RANKING):
            due = time.monotonic() + _SECONDS_BETWEEN_REPORTS
            evaluation.progress = {"stage": stage, "step": step, "steps": steps}
            if not held.update(progress=evaluation.progress):
                raise _Cancelled
            watcher(evaluation)

    try:
        results, cells = measure(evaluation, report)
    except NotMeasurable as problem:
        return {"reason": problem.reason}
    except UnreadableModel:
        return {"reason": UNREADABLE}
    except _Cancelled:
        return {}
    except Exception as error:
        if database_is_away(error):
            raise  # It is taken up again once the database is back.
        logger.exception("Evaluation %d failed", evaluation.pk)
        return {}
    found = {"overall": results["overall"], "results": results, "cells": cells}
    return {"state": State.FINISHED, "reason": "", **found}
