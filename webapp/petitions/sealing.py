"""Whether a case is sealed."""

from collections.abc import Sequence

from classifier.taxonomy.tree import Taxonomy
from webapp.petitions.models import Petition, Step


def sealed_state(petition: Petition, subjects: Taxonomy) -> bool | None:
    """By its mark, its decided subjects or else the declared or first suggested one. None if unknown."""
    decision = petition.decision
    if decision and decision.main:
        # Of two decisions that differ, either may be the right one.
        disputed = decision.contests.subjects if decision.contests else []
        codes = [*decision.subjects, *disputed]
        return petition.marked_sealed or _any(codes, subjects) or _unless_unread(petition)
    suspected = [
        code for one in petition.declared for code in _meant(one["codes"], petition.suggested, subjects)
    ]
    if petition.marked_sealed or _any([*suspected, petition.suggested], subjects):
        return True
    return False if petition.suggested else None


def reseal_all(subjects: Taxonomy) -> None:
    """For when a table changes which subjects are sealed."""
    for petition in Petition.objects.select_related("decision").iterator():
        if (sealed := sealed_state(petition, subjects)) != petition.sealed:
            Petition.objects.filter(pk=petition.pk).update(sealed=sealed)


def _unless_unread(petition: Petition) -> bool | None:
    """The cover of a file that is still unread may seal it."""
    return None if petition.reason or petition.step in (Step.READ, Step.AWAIT_TOOL) else False


def _meant(codes: list[str], suggested: str, subjects: Taxonomy) -> list[str]:
    """Of the namesakes that a declared name fits, those in the suggestion's area of law, or else all."""
    area = subjects.path(suggested)[0] if suggested else None
    return [code for code in codes if subjects.path(code)[0] == area] or codes


def _any(codes: Sequence[str], subjects: Taxonomy) -> bool:
    return any(subjects.is_sealed(code) for code in codes if code)
