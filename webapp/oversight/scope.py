"""Which petitions a page of oversight covers."""

from django.db.models import QuerySet

from webapp.accounts.models import User
from webapp.petitions.models import Petition
from webapp.petitions.selectors import visible_to


def in_view(user: User, unit: int | None) -> QuerySet[Petition]:
    return visible_to(user).filter(unit=unit) if unit else visible_to(user)
