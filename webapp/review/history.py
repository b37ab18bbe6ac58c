"""What has happened to a petition."""

from datetime import datetime

from webapp.accounts.models import User
from webapp.audit.models import Action, Event
from webapp.petitions.models import Petition
from webapp.review.rules import is_blind

MOST_EVENTS = 200


def history_of(user: User, petition: Petition) -> list[tuple[str, datetime, object]]:
    """Its events, predictions and decisions, newest first, each with its kind and time."""
    told_by_decisions = [Action.DECIDED, Action.CLOSED, Action.REOPENED]
    events = Event.objects.filter(petition=petition.pk).exclude(action__in=told_by_decisions)
    decisions = [] if is_blind(user, petition) else petition.decisions.select_related("user")
    entries: list[tuple[str, datetime, object]] = [
        *(("event", one.at, one) for one in events.select_related("actor").order_by("-pk")[:MOST_EVENTS]),
        *(("prediction", one.created_at, one) for one in petition.predictions.defer("ranking")),
        *(("decision", one.created_at, one) for one in decisions),
    ]
    return sorted(entries, key=lambda entry: entry[1], reverse=True)
