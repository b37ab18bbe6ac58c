from webapp.accounts.models import User
from webapp.audit.models import Action, Event


def record(actor: User | None, action: Action, *, petition: int | None = None, detail: object = "") -> None:
    Event.objects.create(actor=actor, action=action, petition=petition, detail=str(detail)[:300])


def record_each(actor: User | None, action: Action, *, petitions: list[int]) -> None:
    Event.objects.bulk_create(Event(actor=actor, action=action, petition=key) for key in petitions)
