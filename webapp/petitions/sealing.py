"""Whether a case is sealed."""

from collections.abc import Sequence

from django.db.models import QuerySet

from classifier.taxonomy.tree import Taxonomy
from webapp.petitions.declared import declared, might_mean
from webapp.petitions.models import Petition, Step
from webapp.subjects.table import Table


def sealed_state(petition: Petition, table: Table) -> bool | None:
    """By its mark, its decided subjects or else the declared or first suggested one. None if unknown."""
    subjects, decision = table.subjects, petition.decision
    # Of two decisions that differ, either may be the right one.
    decided: list[str] = []
    for one in filter(None, (decision, decision and decision.contests)):
        decided += _likeliest(one.candidates, petition.suggested, subjects) or one.candidates
        decided += one.complements
    if decided:
        return petition.marked_sealed or _any(decided, subjects) or _unless_unread(petition)
    suspected = [petition.suggested]
    for subject in declared(petition, table):
        suspected += _likeliest(subject.codes, petition.suggested, subjects) or might_mean(subject, table)
    if petition.marked_sealed or _any(suspected, subjects):
        return True
    return False if petition.suggested else None


def reseal(petitions: QuerySet[Petition], table: Table) -> None:
    """For when the table changes which subjects are sealed."""
    for petition in petitions.select_related("decision").iterator():
        if (sealed := sealed_state(petition, table)) != petition.sealed:
            Petition.objects.filter(pk=petition.pk, revision=petition.revision).update(sealed=sealed)


def _unless_unread(petition: Petition) -> bool | None:
    """The cover of a file that is still unread may seal it."""
    return None if petition.reason or petition.step in (Step.READ, Step.AWAIT_TOOL) else False


def _likeliest(namesakes: Sequence[str], suggested: str, subjects: Taxonomy) -> list[str]:
    """Those in the suggestion's area of law."""
    area = subjects.path(suggested)[0] if suggested else None
    return [code for code in namesakes if subjects.path(code)[0] == area]


def _any(codes: Sequence[str], subjects: Taxonomy) -> bool:
    return any(subjects.is_sealed(code) for code in codes if code)
