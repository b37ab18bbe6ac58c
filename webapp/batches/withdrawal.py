"""Takes back what a batch brought, except for the petitions that someone else has since sent or decided."""

from functools import partial

from django.db import transaction
from django.db.models import Q

from webapp.batches.models import Batch, Stage
from webapp.petitions import originals
from webapp.petitions.changes import erase
from webapp.petitions.models import Petition, Repeat
from webapp.review.decisions import put_in_force
from webapp.review.models import Decision, Kind
from webapp.subjects.table import current_table
from webapp.upkeep.traces import ask_for_scrub

AT_ONCE = 200
GONE = [Stage.WITHDRAWING, Stage.WITHDRAWN]


def withdraw_some(batch: Batch) -> bool:
    """Does a short stretch of the work, and returns whether there was any."""
    if _hand_over(batch):
        return True
    if relabelled := list(
        Petition.objects.filter(decision__batch=batch).exclude(batch__stage__in=GONE)[:AT_ONCE]
    ):
        for petition in relabelled:
            _restore(petition)
        return True
    own = Petition.objects.filter(Q(batch=batch, decision=None) | Q(decision__batch=batch))
    if keys := list(own.select_for_update(of=["self"]).values_list("pk", flat=True)[:AT_ONCE]):
        erase(keys)
        return True
    if items := dict(batch.items.values_list("pk", "digest")[:AT_ONCE]):
        batch.items.filter(pk__in=items).delete()
        transaction.on_commit(partial(originals.discard_unused, list(items.values())))
        return True
    if batch.rejections.all().delete()[0]:
        ask_for_scrub()
    batch.repeats.all().delete()
    return False


def _hand_over(batch: Batch) -> bool:
    """Gives the petitions and decisions that came again later to whoever sent them then."""
    standing = Repeat.objects.exclude(batch__stage__in=GONE)
    decisions = list(standing.filter(agrees_with__batch=batch).values_list("agrees_with", "batch")[:AT_ONCE])
    for key, heir in decisions:
        Decision.objects.filter(pk=key).update(batch=heir)
    petitions = list(
        standing.filter(petition__batch=batch).values_list("petition", "batch", "sender")[:AT_ONCE]
    )
    for key, heir, sender in petitions:
        Petition.objects.filter(pk=key).update(batch=heir, uploader=sender)
    return bool(decisions or petitions)


def _restore(petition: Petition) -> None:
    """Puts back the decision that it had before the batch, or none."""
    earlier = petition.decisions.exclude(batch__stage__in=GONE).last()
    put_in_force(petition, earlier if earlier and earlier.kind != Kind.REOPENED else None, current_table())
    petition.save()
