"""The queue of probably wrong labels. An answer is an ordinary decision, made on the revision shown."""

from dataclasses import dataclass
from typing import Any

from django.db.models import Count, F, Q, QuerySet

from classifier.legal.structure import structure
from webapp.accounts.models import User
from webapp.oversight.models import Suspect
from webapp.oversight.scope import in_view
from webapp.oversight.searching import checked
from webapp.petitions.models import Petition, Referral
from webapp.review.markup import jumps
from webapp.subjects.labels import Label
from webapp.subjects.table import Table

_MOST_READ = 60_000
_LENGTHS = {"facts": 900, "requests": 350}


@dataclass(frozen=True)
class Progress:
    waiting: int
    kept: int
    changed: int


@dataclass(frozen=True)
class Question:
    """A suspect in the terms of the table in use."""

    suspect: Suspect
    table: Table

    @property
    def recorded(self) -> Label:
        return Label(self.table, self.table.today(self.suspect.recorded))

    @property
    def suggested(self) -> Label:
        return Label(self.table, self.table.today(self.suspect.suggested))

    @property
    def complements(self) -> list[str]:
        """The further subjects, which either answer carries over."""
        codes = map(self.table.today, self.suspect.decision.complements)
        return [code for code in codes if self.table.subjects[code].active]

    def as_json(self) -> dict[str, Any]:
        petition = self.suspect.petition
        return {
            "id": petition.pk,
            "name": petition.name,
            "case_number": petition.case_number or None,
            "revision": petition.revision,
            "recorded": self.recorded.as_json(),
            "complements": self.complements,
            "suggested": self.suggested.as_json() | {"confidence": self.suspect.confidence},
            "score": self.suspect.score,
        }


def waiting(petitions: QuerySet[Petition]) -> QuerySet[Suspect]:
    """Among these petitions, the labels in doubt that still stand, the likeliest to be wrong first."""
    standing = _among(Suspect.objects.all(), petitions).filter(petition__decision=F("decision"))
    return standing.select_related("petition", "decision")


def waiting_for(user: User, *, unit: int | None = None) -> QuerySet[Suspect]:
    return waiting(in_view(user, unit))


def progress(user: User, *, unit: int | None = None) -> Progress:
    same = Q(petition__decision__main=F("recorded"))
    answers = _among(checked(), in_view(user, unit)).aggregate(
        kept=Count("pk", filter=same), changed=Count("pk", filter=~same)
    )
    return Progress(waiting_for(user, unit=unit).count(), **answers)


def gist(text: str) -> dict[str, str]:
    """The title, and the start of the facts and of the requests, for those that the text has."""
    if len(text) <= sum(_LENGTHS.values()):
        return {"facts": text}
    parts = structure(text[:_MOST_READ])
    starts = {"facts": 0} | jumps(parts)
    found = {"title": parts.title.text} if parts.title else {}
    for name, length in _LENGTHS.items():
        if name in starts:
            start = starts[name]
            end = min([start + length, *(other for other in starts.values() if other > start)])
            found[name] = text[start:end] + ("…" if end == start + length < len(text) else "")
    return found


def _among(suspects: QuerySet[Suspect], petitions: QuerySet[Petition]) -> QuerySet[Suspect]:
    """Never one that waits for a second review, whose decision is hidden."""
    doubted = petitions.filter(pk__in=Suspect.objects.values("petition"))
    return suspects.filter(petition__in=doubted.exclude(referral__in=[Referral.SECOND, Referral.DISPUTED]))
