"""Whether a case is sealed."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.db.models import QuerySet

from classifier.taxonomy.tree import Taxonomy
from webapp.petitions.declared import declared, might_mean
from webapp.petitions.models import Petition, Step
from webapp.subjects.table import Table

MOST_DOUBT = 0.1


def sealed_state(petition: Petition, table: Table) -> bool | None:
    """By its mark, its decided subjects or else the declared or first suggested one. None if unknown."""
    subjects, decision = table.subjects, petition.decision
    # Of two decisions that differ, either may be the right one.
    decided: list[str] = []
    for one in filter(None, (decision, decision and decision.contests)):
        decided += _likeliest(one.candidates, petition, subjects) or one.candidates
        decided += one.complements
    if decided:
        return petition.marked_sealed or _any(decided, subjects) or _unless_unread(petition)
    suspected = [petition.suggested]
    for subject in declared(petition, table):
        suspected += _likeliest(subject.codes, petition, subjects) or might_mean(subject, table)
    if petition.marked_sealed or _any(suspected, subjects):
        return True
    return False if petition.suggested else None


def clearly_public(suggestions: Sequence[Mapping[str, Any]], subjects: Taxonomy) -> bool:
    """Whether a ranking leaves little chance that the subject is a sealed one."""
    listed = 0.0
    subtrees: dict[str, float] = {}
    for found in suggestions:
        if found["code"] in subjects and subjects.is_sealed(found["code"]):
            listed += found["confidence"]
            # A subtree's level also counts its subjects that are too far down the ranking to be listed.
            levels = zip(subjects.path(found["code"]), found["levels"], strict=False)
            subtrees.update([step for step in levels if subjects.is_sealed(step[0])][:1])
    return max(listed, sum(subtrees.values())) < MOST_DOUBT


def reseal(petitions: QuerySet[Petition], table: Table) -> None:
    """For when the table changes which subjects are sealed."""
    for petition in petitions.select_related("decision").iterator():
        if (sealed := sealed_state(petition, table)) != petition.sealed:
            Petition.objects.filter(pk=petition.pk, revision=petition.revision).update(sealed=sealed)


def _unless_unread(petition: Petition) -> bool | None:
    """The cover of a file that is still unread may seal it."""
    return None if petition.reason or petition.step in (Step.READ, Step.AWAIT_TOOL) else False


def _likeliest(namesakes: Sequence[str], petition: Petition, subjects: Taxonomy) -> list[str]:
    """Those in the first suggestion's area, unless a doubtful ranking would rule out a sealed one."""
    area = subjects.path(petition.suggested)[0] if petition.suggested else None
    likeliest = [code for code in namesakes if subjects.path(code)[0] == area]
    # A suggestion without a prediction is an imported row's, which got it only by passing the same test.
    if likeliest and _any(namesakes, subjects) and (prediction := petition.prediction):
        return likeliest if clearly_public(prediction.ranking["suggestions"], subjects) else []
    return likeliest


def _any(codes: Sequence[str], subjects: Taxonomy) -> bool:
    return any(subjects.is_sealed(code) for code in codes if code)
