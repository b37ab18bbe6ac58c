"""Who reviews what next. A claim is a lease, so no two people get one petition and none is held for ever."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import timedelta

from django.core.exceptions import PermissionDenied
from django.db import models, transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from webapp.accounts.models import User
from webapp.petitions.models import Petition, Referral, State
from webapp.petitions.selectors import visible_to
from webapp.review.models import Decision, Kind, Skip

CLAIM = timedelta(minutes=10)
SKIP = timedelta(hours=8)
UNCLAIMED = {"claimed_by": None, "claimed_until": None}


class Lane(models.TextChoices):
    OPEN = "open", _("Petitions to review")
    REFERRED = "referred", _("Waiting for a reviewer")


class Order(models.TextChoices):
    OLDEST = "oldest", _("Oldest first")
    INFORMATIVE = "informative", _("Most doubtful first")
    CONFIDENT = "confident", _("Most confident first")


# The narrower the lead of the first suggestion over the second, the more a decision teaches the model.
ORDERING = {Order.OLDEST: ["pk"], Order.INFORMATIVE: ["margin", "pk"], Order.CONFIDENT: ["-confidence", "pk"]}


@dataclass(frozen=True)
class Selection:
    lane: Lane = Lane.OPEN
    order: Order = Order.OLDEST
    unit: int | None = None
    batch: int | None = None
    area: str = ""


def waiting_for(user: User, selection: Selection) -> QuerySet[Petition]:
    filters = {"unit": selection.unit, "batch": selection.batch, "area": selection.area}
    petitions = visible_to(user).filter(**{name: value for name, value in filters.items() if value})
    if selection.lane == Lane.OPEN:
        # An exclusion, so that the database walks the index of states and not that of referrals.
        petitions = petitions.filter(state=State.READY).exclude(referral=Referral.ESCALATED)
    elif user.is_reviewer:
        took_part = Exists(
            Decision.objects.filter(petition=OuterRef("pk"), user=user).exclude(kind=Kind.REOPENED)
        )
        petitions = petitions.filter(referral__in=[Referral.ESCALATED, Referral.SECOND, Referral.DISPUTED])
        petitions = petitions.exclude(referral=Referral.SECOND, decision__user=user)
        if not user.is_admin:
            petitions = petitions.exclude(took_part, referral=Referral.DISPUTED)
    else:
        raise PermissionDenied
    return petitions.order_by(*ORDERING[selection.order])


def claim_next(
    *, user: User, selection: Selection, besides: Collection[int] | None = None
) -> Petition | None:
    """Claims a petition that nobody holds.

    A page passes those that it has on hand as `besides`, and may then get the user's other claims back.
    """
    skipped = Skip.objects.filter(user=user, until__gt=timezone.now()).values_list("petition", flat=True)
    free = waiting_for(user, selection).filter(free_for(None if besides is None else user))
    free = free.exclude(pk__in=[*skipped, *(besides or [])]).select_related("prediction", "decision")
    # A new model locks every waiting petition for a moment, which must not look like an empty queue.
    return next(iter(_claim(free, user, most=1) or _claim(free, user, most=1, wait=True)), None)


def hold(*, user: User, keys: Collection[int]) -> None:
    """Claims or renews those of these petitions that wait for this user and that nobody else holds."""
    for lane in Lane if user.is_reviewer else [Lane.OPEN]:
        _claim(waiting_for(user, Selection(lane)).filter(free_for(user), pk__in=keys), user, most=len(keys))


def release(*, user: User, keys: Collection[int]) -> None:
    Petition.objects.filter(pk__in=keys, claimed_by=user).update(**UNCLAIMED)


@transaction.atomic
def skip(*, user: User, petition: Petition) -> None:
    Skip.objects.filter(user=user, until__lte=timezone.now()).delete()
    Skip.objects.create(user=user, petition=petition, until=timezone.now() + SKIP)
    release(user=user, keys=[petition.pk])


def skipped_by(user: User, selection: Selection) -> QuerySet[Petition]:
    skips = Skip.objects.filter(user=user, until__gt=timezone.now())
    return waiting_for(user, selection).filter(pk__in=skips.values("petition"))


def forget_skips(*, user: User) -> None:
    Skip.objects.filter(user=user).delete()


def free_for(user: User | None) -> Q:
    lapsed = Q(claimed_until=None) | Q(claimed_until__lt=timezone.now())
    return lapsed | Q(claimed_by=user) if user else lapsed


def holder(petition: Petition, *, other_than: User) -> User | None:
    held = petition.claimed_until and petition.claimed_until >= timezone.now()
    return petition.claimed_by if held and petition.claimed_by_id != other_than.pk else None


@transaction.atomic
def _claim(petitions: QuerySet[Petition], user: User, *, most: int, wait: bool = False) -> list[Petition]:
    """PostgreSQL passes over the rows that a rival has locked. On SQLite, transactions take turns."""
    claimed = list(petitions.select_for_update(of=["self"], no_key=True, skip_locked=not wait)[:most])
    keys = [petition.pk for petition in claimed]
    Petition.objects.filter(pk__in=keys).update(claimed_by=user, claimed_until=timezone.now() + CLAIM)
    for petition in claimed:
        petition.claimed_by = user
    return claimed
