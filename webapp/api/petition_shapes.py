"""A petition as the API gives it.

These are the hot answers, so they are built directly. The fields describe them, and a test holds them to it.
"""

from dataclasses import asdict
from typing import Any, NamedTuple

from rest_framework.fields import (
    BooleanField,
    CharField,
    ChoiceField,
    DateTimeField,
    FloatField,
    IntegerField,
    ListField,
)

from classifier.taxonomy.tree import Branch
from webapp.accounts.models import User
from webapp.api.fields import NamedSubject, OrNull, Shape, Strings
from webapp.petitions.declared import declared
from webapp.petitions.models import Petition, Referral, State
from webapp.petitions.rankings import ranking_json
from webapp.review.models import Kind
from webapp.review.rules import is_blind
from webapp.subjects.table import Table, current_table


class Seen(NamedTuple):
    petition: Petition
    user: User
    table: Table


def seen(petition: Petition, user: User) -> Seen:
    return Seen(petition, user, current_table())


class RankedSubject(NamedSubject):
    confidence = FloatField()
    levels = ListField(
        child=FloatField(), help_text="The confidence at each node, from the root to the subject itself."
    )


class Ranking(Shape):
    model = IntegerField(allow_null=True, help_text="Null when the guide alone ranked it.")
    subjects = RankedSubject(many=True)
    safe = OrNull(help_text="The deepest node that is safe to name.")
    close_second = BooleanField(help_text="The case may have the second subject too.")
    complements = Strings(help_text="Likely further subjects.")


class DecisionInForce(Shape):
    kind = ChoiceField(Kind.values)
    main = OrNull(help_text="Null when it was closed as not a petition.")
    namesakes = Strings(help_text="Other codes that an imported name fits. The subject is one of them all.")
    complements = Strings()
    at = DateTimeField()


class DeclaredSubject(Shape):
    name = CharField()
    codes = Strings(help_text="A name may fit several subjects, or none.")


class PetitionSummary(Ranking):
    id = IntegerField()
    name = CharField()
    state = ChoiceField(State.values)
    error = OrNull(help_text="Why it failed, or why it waits.")
    case_number = OrNull()
    sealed = BooleanField(
        allow_null=True, help_text="Null until it is read, and guarded as sealed till then."
    )
    unit = IntegerField()
    batch = IntegerField(allow_null=True)
    referral = ChoiceField(list(filter(None, Referral.values)), allow_null=True)
    revision = IntegerField(help_text="Rises with each decision.")
    created_at = DateTimeField()
    decision = DecisionInForce(allow_null=True, help_text="Hidden during a blind second review.")

    most_subjects: int | None = 3

    def to_representation(self, instance: Seen) -> dict[str, Any]:
        petition, user, table = instance
        decision, prediction = None if is_blind(user, petition) else petition.decision, petition.prediction
        return {
            "id": petition.pk,
            "name": petition.name,
            "state": petition.state,
            "error": petition.error or None,
            "case_number": petition.case_number or None,
            "sealed": petition.sealed,
            "unit": petition.unit_id,
            "batch": petition.batch_id,
            "referral": petition.referral or None,
            "revision": petition.revision,
            "created_at": petition.created_at,
            "model": prediction and prediction.model_id,
            **ranking_json(prediction.ranking if prediction else {}, table, top=self.most_subjects),
            "decision": decision
            and {
                "kind": decision.kind,
                "main": decision.main or None,
                "namesakes": decision.namesakes,
                "complements": decision.complements,
                "at": decision.created_at,
            },
        }


class PetitionDetail(PetitionSummary):
    procedural_class = OrNull()
    declared_subjects = DeclaredSubject(many=True, help_text="The lawyer's, from the cover, main one first.")
    looks_like = OrNull(help_text="`appeal` or `defence`, when it seems not to be an initial petition.")
    branch = ChoiceField(list(map(str, Branch)), allow_null=True, help_text="Null for the court's own.")
    has_original = BooleanField(help_text="False for a row of an imported table.")
    pages = IntegerField()
    ocr_pages = IntegerField(help_text="How many were read from a scan.")

    most_subjects = None

    def to_representation(self, instance: Seen) -> dict[str, Any]:
        petition = instance.petition
        return super().to_representation(instance) | {
            "procedural_class": petition.procedural_class or None,
            "declared_subjects": [asdict(subject) for subject in declared(petition, instance.table)],
            "looks_like": petition.looks_like or None,
            "branch": petition.branch or None,
            "has_original": petition.has_original,
            "pages": petition.pages,
            "ocr_pages": petition.ocr_pages,
        }
