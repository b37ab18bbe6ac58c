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
_RANKED = ["prediction", "suggested", "area", "confidence", "margin", "state", "step", "ready_at", "sealed"]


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


def _save(held: QuerySet[Petition], rankings: dict[int, Ranked], served: Served) -> None:
    """As little as possible is done in the transaction, since on SQLite decisions wait for it."""
    predictions = {key: _prediction(key, ranked, served) for key, ranked in rankings.items()}
    with transaction.atomic():
        petitions = list(held.filter(pk__in=rankings).select_for_update(no_key=True))
        Prediction.objects.bulk_create(predictions[petition.pk] for petition in petitions)
        for petition in petitions:
            prediction = petition.prediction = predictions[petition.pk]
            _, second, *_ = [*(one.confidence for one in rankings[petition.pk].ranking.suggestions), 0.0, 0.0]
            petition.suggested, petition.confidence = prediction.code, prediction.confidence
            petition.area = served.table.subjects.path(prediction.code)[0] if prediction.code else ""
            petition.margin = prediction.confidence - second
            petition.state, petition.step = State.READY, Step.NONE
            petition.ready_at = petition.ready_at or timezone.now()
            petition.sealed = sealed_state(petition, served.table)
            petition.release()
            petition.save(update_fields=[*_RANKED, *RELEASED])


def _prediction(key: int, ranked: Ranked, served: Served) -> Prediction:
    first = next(iter(ranked.ranking.suggestions), None)
    return Prediction(
        petition_id=key,
        model_id=ranked.model,
        table_id=served.table.version,
        code=first.code if first else "",
        confidence=first.confidence if first else 0.0,
        ranking=ranked.as_stored(),
    )
