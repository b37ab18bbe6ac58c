"""The list of petitions, as one person sees it."""

import zlib
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django import forms
from django.db.models import Q, QuerySet

from webapp.accounts.models import User
from webapp.forms import Id
from webapp.jobs.heartbeats import attended
from webapp.jobs.queues import Queue
from webapp.petitions.models import Petition, Referral, State
from webapp.petitions.search import Page, page_of
from webapp.petitions.selectors import rough_count, visible_to
from webapp.review.queue import Selection, waiting_for
from webapp.review.rules import is_blind
from webapp.subjects.labels import Label
from webapp.subjects.table import Table

PAGE = 50


class Filters(forms.Form):
    q = forms.CharField(required=False, max_length=500)
    state = forms.ChoiceField(choices=State.choices, required=False)
    unit = Id()
    batch = Id()
    area = forms.CharField(required=False, max_length=30)
    sealed = forms.BooleanField(required=False)
    mine = forms.BooleanField(required=False)
    before = Id()


def matching(user: User, table: Table, wanted: dict[str, Any]) -> QuerySet[Petition]:
    """Those that pass the `Filters`, but for the search's words."""
    exact = {name: wanted[name] for name in ("state", "unit", "batch", "sealed") if wanted.get(name)}
    petitions = visible_to(user).select_related("decision").filter(**exact)
    if wanted.get("mine"):
        petitions = petitions.filter(uploader=user)
    if area := wanted.get("area"):
        # A decision that is hidden for a blind review must not show through the filter.
        within = table.subjects.subtree(table.require(area).code)
        by_suggestion = Q(decision=None) | Q(referral=Referral.SECOND)
        petitions = petitions.filter(
            (by_suggestion & Q(area=area)) | (~by_suggestion & Q(decision__main__in=within))
        )
    return petitions


@dataclass(frozen=True)
class Row:
    petition: Petition
    subject: Label | None
    decided: bool
    blind: bool


@dataclass(frozen=True)
class Listing:
    user: User
    wanted: dict[str, Any]
    table: Table

    @cached_property
    def page(self) -> Page:
        wanted, petitions = self.wanted, matching(self.user, self.table, self.wanted)
        return page_of(petitions, query=wanted["q"], before=wanted["before"], size=PAGE)

    @cached_property
    def rows(self) -> list[Row]:
        return [self._row(petition) for petition in self.page.petitions]

    @property
    def filtered(self) -> bool:
        return any(self.wanted.values())

    @cached_property
    def busy(self) -> bool:
        return any(petition.in_progress for petition in self.page.petitions)

    @cached_property
    def unattended(self) -> bool:
        return not attended(Queue.READ, Queue.CLASSIFY)

    @cached_property
    def to_review(self) -> str:
        return rough_count(waiting_for(self.user, Selection()))

    @cached_property
    def sealed_waiting(self) -> str:
        """Clerks without clearance never meet these, so administrators are told of them."""
        return (
            rough_count(visible_to(self.user).filter(state=State.READY, sealed=True))
            if self.user.is_admin
            else "0"
        )

    @cached_property
    def signature(self) -> str:
        """Changes when what is shown does, so that a page left open is redrawn only then."""
        rows = [(p.pk, p.state, p.reason, p.revision, p.prediction_id, p.sealed) for p in self.page.petitions]
        return str(zlib.crc32(repr([rows, self.unattended, self.to_review, self.sealed_waiting]).encode()))

    def _row(self, petition: Petition) -> Row:
        blind = is_blind(self.user, petition)
        code = "" if blind else petition.decision.main if petition.decision else petition.suggested
        return Row(petition, Label(self.table, code) if code else None, petition.decision is not None, blind)
