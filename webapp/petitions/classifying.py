"""The workers' second step: from clean text to ranked subjects."""

import logging

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from classifier.ranking.results import Query
from webapp.accounts.models import Court
from webapp.jobs.leases import MAX_ATTEMPTS, RELEASED, free, lease
from webapp.jobs.outages import is_outage
from webapp.petitions.models import Petition, Prediction, State, Step
from webapp.petitions.reading import fail
from webapp.petitions.reasons import GAVE_UP
from webapp.petitions.sealing import sealed_state
from webapp.training.serving import Ranked, Served, branch_or_courts, current_engine, rank_with_encoders

logger = logging.getLogger(__name__)

AT_ONCE = 16
SUGGESTIONS = 10


def classify_next() -> bool:
    """Ranks the few petitions whose turn it is. Returns whether there were any."""
    waiting = Petition.objects.filter(step=Step.CLASSIFY).order_by("turn", "pk")
    attempts = free(waiting).values_list("attempts", flat=True).first()
    if attempts is None:
        return False
    current_engine()  # A model that does not load is no petition's fault, so it fails before any is claimed.
    # After a worker has died, they go one by one: a text that kills it must not take the others along.
    with lease(waiting, count=1 if attempts else AT_ONCE) as held:
        if held is None:
            return False
        # Looked up after the claim, as a change of model takes back only the claims made before it.
        served, court = current_engine(), Court.current()
        _give_up(held.filter(attempts__gt=MAX_ATTEMPTS))
        queries = {
            key: Query(text, branch_or_courts(branch, court))
            for key, text, branch in held.values_list("pk", "content__text", "branch")
        }
        _save(held, _rank(served, queries), served)
        logger.info("Petitions %s were ranked by model %s", list(queries), served.model)
        _give_up(held)
    return True


def _rank(served: Served, queries: dict[int, Query]) -> dict[int, Ranked]:
    """A text on which the engine fails is left out, and does not take the others with it."""
    try:
        ranked = rank_with_encoders(served, list(queries.values()), SUGGESTIONS)
        return dict(zip(queries, ranked, strict=True))
    except Exception as error:
        if is_outage(error):
            raise
        logger.exception("Ranking failed among petitions %s", list(queries))
        if len(queries) < 2:
            return {}
        return {key: found for key in queries for found in _rank(served, {key: queries[key]}).values()}


def _give_up(petitions: QuerySet[Petition]) -> None:
    """One that has earlier suggestions keeps them."""
    if petitions.exists():
        petitions.exclude(prediction=None).update(step=Step.NONE, **RELEASED)
        fail(petitions, GAVE_UP)


@transaction.atomic
def _save(held: QuerySet[Petition], rankings: dict[int, Ranked], served: Served) -> None:
    subjects = served.table.subjects
    for petition in held.filter(pk__in=rankings).select_for_update(no_key=True):
        ranked = rankings[petition.pk]
        ranking = ranked.ranking
        first, second = [*(suggestion.confidence for suggestion in ranking.suggestions), 0.0, 0.0][:2]
        petition.suggested = ranking.suggestions[0].code if ranking.suggestions else ""
        petition.area = subjects.path(petition.suggested)[0] if petition.suggested else ""
        petition.confidence, petition.margin = first, first - second
        petition.prediction = Prediction.objects.create(
            petition=petition,
            model_id=ranked.model,
            table_id=served.table.version,
            code=petition.suggested,
            confidence=first,
            ranking=ranked.as_stored(),
        )
        petition.state, petition.step = State.READY, Step.NONE
        petition.ready_at = petition.ready_at or timezone.now()
        petition.sealed = sealed_state(petition, served.table)
        petition.release()
        petition.save()
