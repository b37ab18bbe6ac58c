"""The search for wrong labels. The command, the button and training each queue one for `run_next`."""

import logging
from typing import TYPE_CHECKING

from django.conf import settings
from django.db import transaction
from django.db.models import F, Max, Q, QuerySet
from django.utils import timezone

from webapp.accounts.models import Court
from webapp.jobs.leases import MAX_ATTEMPTS, RELEASED, lease
from webapp.jobs.outages import database_is_away
from webapp.jobs.queues import Queue, wake
from webapp.oversight.models import Search, Suspect
from webapp.petitions.models import Petition
from webapp.review.models import Decision, Kind
from webapp.subjects.table import current_table
from webapp.training import data

if TYPE_CHECKING:
    from classifier.suspects import Doubt

logger = logging.getLogger(__name__)


def request_search(*, in_background: bool = True) -> Search:
    """Queues a search, or returns the one that is queued or under way."""
    search, _ = Search.objects.get_or_create(state=Search.State.WAITING)
    if in_background:
        wake(Queue.TRAIN)
    return search


def run_next() -> bool:
    """Carries out the search that waits, unless it is under way elsewhere. Returns whether it did."""
    with lease(Search.objects.filter(state=Search.State.WAITING)) as held:
        if held is None:
            return False
        try:
            if held.filter(attempts__lte=MAX_ATTEMPTS).exists():
                _search(held)
        except Exception as error:
            if database_is_away(error):
                raise  # The search is taken up again once the database is back.
            logger.exception("The search for wrong labels failed")
        _finish(held, Search.State.FAILED)
    return True


def checked() -> QuerySet[Suspect]:
    """Those that a person has decided again, here or at the workbench."""
    again = Suspect.objects.exclude(petition__decision=F("decision"))
    return again.filter(petition__decision__user__isnull=False)


def _search(held: QuerySet[Search]) -> None:
    from classifier.suspects import find_suspects

    table = current_table()
    newest = Decision.objects.aggregate(newest=Max("pk"))["newest"] or 0
    settled = Petition.objects.filter(
        Q(decision__kind__in=[Kind.SECOND, Kind.ADJUDICATED]) | Q(pk__in=checked().values("petition"))
    )
    findings = find_suspects(
        data.examples(Court.current(), table),
        table.subjects,
        cache=settings.HOME / "cache",
        settled=set(map(str, settled.values_list("pk", flat=True))),
    )
    with transaction.atomic():
        for _ in held.select_for_update():
            _replace_queue(findings.doubts, newest)
            _finish(held, Search.State.FINISHED, findings.examined)


def _replace_queue(doubts: list["Doubt"], newest: int) -> None:
    """Leaves out the petitions that were erased, or decided after decision `newest`, during the search."""
    still = Petition.objects.filter(pk__in=[int(doubt.case) for doubt in doubts], decision__lte=newest)
    decisions = dict(still.order_by("pk").select_for_update(no_key=True).values_list("pk", "decision"))
    Suspect.objects.exclude(pk__in=checked().values("pk")).delete()
    rows = [
        Suspect(
            petition_id=int(doubt.case),
            decision_id=decisions[int(doubt.case)],
            recorded=doubt.recorded,
            suggested=doubt.suggested,
            confidence=doubt.confidence,
            score=doubt.score,
        )
        for doubt in doubts
        if int(doubt.case) in decisions
    ]
    Suspect.objects.bulk_create(rows, ignore_conflicts=True)  # One may have been checked just now.


def _finish(held: QuerySet[Search], state: Search.State, examined: int = 0) -> None:
    held.update(state=state, examined=examined, finished_at=timezone.now(), **RELEASED)
