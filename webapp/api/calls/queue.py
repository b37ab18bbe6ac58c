"""Who reviews what next."""

from typing import Any

from rest_framework.fields import CharField, ChoiceField, ListField, empty

from webapp.api.access import Caller
from webapp.api.fields import Code, Id, Shape
from webapp.api.petition_shapes import PetitionDetail, Seen, seen
from webapp.api.routing import call
from webapp.petitions.selectors import petition_for, visible_to
from webapp.review import queue
from webapp.review.backlog import Backlog

MOST_HELD = 100


class Selection(Shape):
    lane = ChoiceField(queue.Lane.values, required=False, help_text="`referred` is for reviewers.")
    order = ChoiceField(queue.Order.values, required=False)
    unit = Id()
    batch = Id()
    area = Code(required=False)


class Next(Selection):
    def run_validation(self, data: Any = empty) -> Any:
        """With no body, the same fields may come in the query."""
        return super().run_validation(data if data != {} else self.context["request"].query_params)


class QueueCounts(Shape):
    """Counting stops at a thousand, which is given as `999+`."""

    left = CharField(help_text="Waiting for a decision.")
    skipped = CharField(help_text="Those among them that the caller skipped.")
    coming = CharField(help_text="Still being read or ranked.")


class Held(Shape):
    petitions = ListField(child=Id(required=True), max_length=MOST_HELD)


@call("POST queue/next/", takes=Next, example={"order": "oldest"}, gives=PetitionDetail, statuses=(200, 204))
def queue_next(request: Caller, **selection: Any) -> Seen | None:
    """Claim the next petition.

    It is one that nobody holds, and is the caller's for ten minutes. With none left, the answer is 204."""
    petition = queue.claim_next(user=request.user, selection=queue.Selection(**selection))
    return seen(petition, request.user) if petition else None


@call("GET queue/", takes=Selection, gives=QueueCounts)
def queue_counts(request: Caller, **selection: Any) -> Backlog:
    """Count what waits for the caller."""
    return Backlog(request.user, queue.Selection(**selection))


@call("POST queue/hold/", takes=Held, gives=Held)
def queue_hold(request: Caller, *, petitions: list[int]) -> dict[str, Any]:
    """Claim these petitions, or renew the claims.

    The answer lists those among them that the caller now holds."""
    queue.hold(user=request.user, keys=petitions)
    held = visible_to(request.user).filter(pk__in=petitions, claimed_by=request.user)
    return {"petitions": held.order_by("pk").values_list("pk", flat=True)}


@call("POST queue/release/", takes=Held)
def queue_release(request: Caller, *, petitions: list[int]) -> None:
    """Give up the claims on these petitions."""
    queue.release(user=request.user, keys=petitions)


@call("POST petitions/<int:pk>/skip/")
def petition_skip(request: Caller, pk: int) -> None:
    """Keep a petition out of the caller's queue for eight hours."""
    queue.skip(user=request.user, petition=petition_for(request.user, pk))


@call("POST queue/unskip/")
def queue_unskip(request: Caller) -> None:
    """Bring back what the caller skipped."""
    queue.forget_skips(user=request.user)
