"""Who sees which petitions. Every query for petitions on someone's behalf starts here."""

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.shortcuts import get_object_or_404

from webapp.accounts.models import User
from webapp.petitions.models import Petition
from webapp.review.models import Decision

MOST_COUNTED = 1000


def visible_to(user: User) -> QuerySet[Petition]:
    if user.is_admin:
        return Petition.objects.all()
    theirs = Petition.objects.filter(unit__in=user.units.values("pk"))
    if user.cleared:
        return theirs
    decided = Decision.objects.filter(petition=OuterRef("pk"), user=user).exclude(main="")
    return theirs.filter(Q(sealed=False) | Q(uploader=user) | Exists(decided))


def petition_for(user: User, pk: int) -> Petition:
    """One that they may not see is as absent as one that does not exist."""
    return get_object_or_404(visible_to(user).select_related("prediction", "decision"), pk=pk)


def rough_count(petitions: QuerySet[Petition]) -> str:
    """Stops counting at a thousand, so that a page costs the same however long the backlog is."""
    count = petitions.order_by()[:MOST_COUNTED].count()
    return f"{MOST_COUNTED - 1}+" if count == MOST_COUNTED else str(count)
